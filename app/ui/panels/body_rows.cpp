#include "app/ui/panels.hpp"
#include "engine/setup/operations.hpp"
#include "engine/setup/shaping.hpp"

namespace wakelab {
namespace {

void file_rows(Controls& controls, Body& body, const Scene& scene) {
  FileOptions& options = body.options;
  Controls::note(std::filesystem::path(body.file).filename().string());
  if (const size_t count = body.figure ? body.figure->file->sections.size() : 0; count > 1) {
    std::vector<std::string> sections;
    for (size_t n = 1; n <= count; ++n) sections.push_back(std::to_string(n));
    if (const int chosen = controls.choice("Section", sections, std::to_string(options.section),
                                           "The file holds several airfoils.");
        chosen >= 0)
      options.section = chosen + 1;
  }
  if (body.shape == ShapeKind::image) {
    controls.choice(
        "Solid is", options.solid,
        "On auto, what is opaque if the image has transparency, and otherwise what is dark.");
    if (double level = options.threshold.value_or(0.5);
        controls.number("Threshold", level, {0.02, 0.98, false, true},
                        "The lightness or opacity at the outline. Until it is set, a photo's "
                        "uneven light is allowed for."))
      options.threshold = level;
    controls.checkbox("Invert", options.invert, "Swaps solid and fluid.");
  }
  if (body.shape == ShapeKind::mesh) {
    const std::array<std::string, 3> axes{"x up", "y up", "z up"};
    controls.segments(
        "Stands with", options.up, axes,
        "The file's axis that points up. CAD programs mostly use z, and game engines y.");

    controls.number("Yaw (°)", options.yaw, {-180, 180, false, true},
                    "Turns it about that axis, to face the wind.");
    std::vector<std::string> others;
    for (const Body& other : scene.bodies) {
      if (other.shape == ShapeKind::mesh && other.name != body.name) others.push_back(other.name);
    }
    const int whole =
        others.empty() ? -1
                       : controls.choice("Part of", others, "",
                                         "Puts it where it lies beside that mesh in their files.");
    if (whole >= 0) body.frame = others[whole];
    if (body.figure && body.figure->file->mesh->surface().lids > 0)
      controls.choice(
          "Holes", options.holes,
          "On auto they are closed, but for the ends of a tube that the wind can blow through.");
  }
}

void size_rows(Controls& controls, Body& body, const Scene& scene) {
  const Controls::Slider size{scene.domain.size.y / 50, scene.domain.size.y};
  if (body.diameter > 0)
    controls.number("Diameter (m)", body.diameter, size,
                    "At the same speed, a larger body has a higher Reynolds number.");
  if (body.size.x > 0)
    controls.vector("Size (m)", "Size", body.size, body.size.z > 0 ? 3 : 2, "Along its own axes.");
  if (body.width > 0)
    controls.number("Width (m)", body.width, {size.low / 8, size.high / 3},
                    "A plate may be thinner than a cell.");
  if (body.length > 0)
    controls.number("Extent (m)", body.length, size, "The longest side of the box around it.");
  if (body.shape == ShapeKind::airfoil && body.file.empty())
    controls.text("NACA", body.naca,
                  "Four digits: camber in percent, its place in tenths, and thickness in percent. "
                  "Or five, as in 23012.");
  if (body.chord > 0)
    controls.number("Chord (m)", body.chord, size, "From the leading edge to the trailing edge.");
  const double longest = scene.domain.size[longest_axis(glm::abs(body.axis))];
  if (double span = body.span.value_or(longest);
      scene.dimension() == 3 && body.is_flat() &&
      controls.number("Span (m)", span, {0, longest, false},
                      "Its length along its axis. A wing that ends sheds a vortex from its tip."))
    body.span = span > 0 && span < longest ? std::optional(span) : std::nullopt;
}

void axis_row(Controls& controls, Body& body) {
  const std::array<std::string, 3> labels{"Along x", "Along y", "Along z"};
  int axis = longest_axis(glm::abs(body.axis));
  if (body.axis != inward_normal(2 * axis)) axis = -1;
  if (controls.segments("Axis", axis, labels,
                        "It is turned and spins about this axis, and a flat shape is drawn out "
                        "along it. A propeller's is x."))
    body.axis = inward_normal(2 * axis);
}

void whole_row(Interface& ui, const Body& body) {
  Scene& scene = ui.workspace.scene;
  std::vector<std::string> wholes{"Nothing"};
  for (const Body& other : scene.bodies) {
    if (other.part_of.empty() && other.name != body.name) wholes.push_back(other.name);
  }
  if (wholes.size() == 1) return;
  const int chosen = ui.controls.choice(
      "Joined to", wholes, body.part_of.empty() ? wholes[0] : body.part_of,
      "It moves with that body, and counts in its forces, as a spoiler does on a car.");
  if (chosen < 0) return;
  join(scene, body.name, chosen == 0 ? "" : wholes[chosen]);
  // The coefficients with and without a part can be compared only if they are on one size.
  if (const Reference& reference = ui.workspace.reference();
      chosen > 0 && reference.body == wholes[chosen]) {
    scene.reference.length = reference.length;
    if (scene.dimension() == 3) scene.reference.area = reference.area;
  }
}

void motion_rows(Controls& controls, Body& body, const Scene& scene, const Reference& reference) {
  const double usual = 1 / reference.passing_time();
  controls.number("Spin (rad/s)", body.spin, {-6 * usual, 6 * usual, false},
                  "Positive is clockwise, which lifts the body upward.");
  const bool was_still = !body.oscillation.is_on();
  controls.number("Heave (m)", body.oscillation.amplitude.y, {0, scene.domain.size.y / 8, false},
                  "How far the body swings up and down.");
  controls.number("Pitch (°)", body.oscillation.angle, {0, 45, false},
                  "How far it swings about its axis.");
  if (was_still && body.oscillation.is_on()) body.oscillation.frequency = 0.2 * usual;
  if (!was_still)
    controls.number("Frequency (Hz)", body.oscillation.frequency, {usual / 50, usual},
                    "Near the frequency of shedding, the wake locks on to it.");
  controls.number("Blowing (m/s)", body.blowing, {-reference.speed, reference.speed, false},
                  "Fluid leaves through the whole surface at this speed. Negative is suction.");
  controls.vector(
      "Jet (m/s)", "Jet", body.jet, scene.dimension(),
      "Fluid passes through it with this velocity, as through a nozzle or a fan. It turns "
      "with the body.");
}

}  // namespace

void place_rows(Interface& ui, Vec3& at) {
  ui.controls.vector("Place (m)", "Place", at, ui.workspace.scene.dimension(),
                     "From the bottom left. An airfoil's is its quarter-chord point.");
}

void body_rows(Interface& ui, Body& body) {
  const Scene& scene = ui.workspace.scene;
  whole_row(ui, body);
  // A stroke's `at` is only an offset, so the rows work on a copy whose `at` is its middle.
  Body centred = body;
  recentre(centred);
  Body edited = centred;
  const bool is_wing = body.shape == ShapeKind::airfoil;
  if (scene.dimension() == 3) axis_row(ui.controls, edited);
  if (body.diameter == 0 || body.jet != Vec3(0))
    ui.controls.number(
        is_wing ? "Attack (°)" : "Angle (°)", edited.angle,
        is_wing ? Controls::Slider{-30, 30, false} : Controls::Slider{-180, 180, false},
        "The angle of attack. Positive is nose up, which gives lift until the flow separates.");
  size_rows(ui.controls, edited, scene);
  ui.controls.checkbox("Hollow", edited.hollow,
                       "The fluid is inside the shape, and all outside is solid. Hollow bodies "
                       "that touch make one passage.");
  if (body.has_file()) file_rows(ui.controls, edited, scene);
  place_rows(ui, edited.at);
  thermal_rows(ui, edited.thermal, true);
  if (body.part_of.empty() && !body.hollow) freedom_rows(ui, edited);
  if (body.part_of.empty()) motion_rows(ui.controls, edited, scene, ui.workspace.reference());
  if (edited != centred) {
    std::vector<Body>& bodies = ui.workspace.scene.bodies;
    body = centred;
    const std::vector<Body> before = bodies;
    body = edited;
    carry_parts(bodies, before);
  }
}

}  // namespace wakelab
