#include "app/ui/panels.hpp"
#include "engine/setup/operations.hpp"

namespace wakelab {
namespace {

void add_buttons(Interface& ui) {
  Scene& scene = ui.workspace.scene;
  const bool is_3d = scene.dimension() == 3;
  const std::array shapes{is_3d ? ShapeKind::sphere : ShapeKind::circle, ShapeKind::box,
                          ShapeKind::airfoil};
  std::vector<std::string> labels{is_3d ? "Sphere" : "Circle", "Box", "Airfoil", "Import", "Clear"};
  if (is_3d) labels.insert(labels.begin() + 3, "Rotor");
  const int pressed = ui.controls.buttons(
      labels,
      "Adds a body to the running flow, or one from an "
      "airfoil, image or mesh file. A rotor is a hub with blades. Clear removes them all.");
  const std::string choice = pressed < 0 ? "" : labels[pressed];
  if (choice == "Import") ui.documents.ask_to_import();
  if (choice == "Clear") scene.bodies.clear();
  if (choice == "Rotor") {
    ui.canvas.settings.select_body(scene.view.plot =
                                       add_rotor(scene, ui.workspace.reference().speed));
    scene.view.quantity = Plotted::power;
  }
  if (pressed < 0 || pressed >= std::ssize(shapes)) return;
  add_body(scene, shapes[pressed]);
  ui.canvas.settings.select_body(scene.bodies.back().name);
}

void brush_rows(Interface& ui) {
  const Scene& scene = ui.workspace.scene;
  ToolSettings& settings = ui.canvas.settings;
  const double height = scene.domain.size.y;
  if (double width = settings.brush_width(scene);
      ui.controls.number("Brush (m)", width, {height / 400, height},
                         "The width of the brush. Ctrl and the wheel change it too."))
    settings.set_brush_width(scene, width);
  const std::array<std::string, 4> surfaces{"Wall", "Blow", "Suck", "Pipe"};
  ui.controls.segments(
      "New shapes", settings.surface, surfaces,
      "What is painted or drawn next is a plain wall, or blows or sucks through "
      "its whole surface. A pipe is hollow: the fluid is inside it, and all else is solid.");
  if (scene.dimension() == 2) return;
  const WorkPlane plane = ui.canvas.camera().plane;
  const double length = scene.domain.size[plane.axis];
  if (double depth = settings.depth(scene, plane.axis).value_or(length); ui.controls.number(
          "Drawn depth", depth, {0, length, false},
          "In metres, how far the next stroke or shape reaches across the plane that "
          "you draw on. At the most, it goes right through."))
    settings.depth_shares[plane.axis] = std::max(depth / length, 1e-3);
  if (double place = plane.place;
      ui.controls.number("Plane (m)", place, {0, length, false},
                         "Moves the plane that you draw on. Turn the view to draw on one across "
                         "another axis.")) {
    place = std::clamp(place, 0.0, length);
    if (plane.axis == 2) ui.workspace.scene.view.slice = place;
    if (plane.axis < 2) settings.plane_shares[plane.axis] = place / length;
  }
}

/// The bodies, then the probes. With nothing selected, the first body is shown.
void choose_part(Interface& ui, const std::string& shown) {
  const Scene& scene = ui.workspace.scene;
  std::vector<std::string> names;
  names.reserve(scene.bodies.size() + scene.probes.size());
  for (const Body& body : scene.bodies) names.push_back(body.name);
  for (const Probe& probe : scene.probes) names.push_back("Probe: " + probe.name);
  const int chosen = ui.controls.choice(
      "Selected", names, shown,
      "The body or probe that the rows below change. The Move tool selects too.");
  if (chosen < 0) return;
  if (chosen < std::ssize(scene.bodies)) return ui.canvas.settings.select_body(names[chosen]);
  ui.canvas.settings.select(&ToolSettings::selected_probe,
                            scene.probes[chosen - scene.bodies.size()].name);
}

}  // namespace

Body* shown_body(Interface& ui) {
  std::vector<Body>& bodies = ui.workspace.scene.bodies;
  const auto body = std::ranges::find(bodies, ui.canvas.settings.selected_body, &Body::name);
  return bodies.empty() ? nullptr : body == bodies.end() ? bodies.data() : &*body;
}

void obstacle_panel(Interface& ui) {
  Scene& scene = ui.workspace.scene;
  ToolSettings& settings = ui.canvas.settings;
  add_buttons(ui);
  brush_rows(ui);
  auto probe = std::ranges::find(scene.probes, settings.selected_probe, &Probe::name);
  Body* body = probe == scene.probes.end() ? shown_body(ui) : nullptr;
  if (body == nullptr && probe == scene.probes.end()) probe = scene.probes.begin();
  if (body == nullptr && scene.probes.empty()) return;

  std::string& name = body != nullptr ? body->name : probe->name;
  const auto kind = body != nullptr ? &ToolSettings::selected_body : &ToolSettings::selected_probe;
  choose_part(ui, (body != nullptr ? "" : "Probe: ") + name);
  if (body != nullptr) body_rows(ui, *body);
  if (body == nullptr) place_rows(ui, probe->at);
  if (std::string typed = name;
      ui.controls.text("Name", typed,
                       "As it is called in the plots, the exports and the scene file.") &&
      !typed.empty()) {
    for (Instrument& instrument : scene.instruments) {
      if (body != nullptr && instrument.body == name) instrument.body = typed;
    }
    for (Body& part : scene.bodies) {
      if (body != nullptr && part.part_of == name) part.part_of = typed;
    }
    if (scene.view.plot == name) scene.view.plot = typed;
    name = typed;
    settings.select(kind, name);
  }
  const std::array<std::string, 2> labels{"Duplicate", "Delete"};
  if (const int pressed = ui.controls.buttons(
          labels, "Ctrl+D and the Delete key do the same to what the Move tool has selected.");
      pressed >= 0) {
    settings.select(kind, name);
    (pressed == 0 ? duplicate_selection : delete_selection)(ui.workspace, settings);
  }
}

}  // namespace wakelab
