#include "engine/setup/operations.hpp"

#include <algorithm>
#include <cmath>

namespace wakelab {
namespace {

void extrude(Scene& scene, int64_t max_cells) {
  const double depth = scene.domain.size.y / 2;
  scene.domain.size.z = depth;
  scene.sides[4] = scene.sides[5] = {SideKind::periodic};
  for (Body& body : scene.bodies) {
    body.at.z = depth / 2;
    if (body.shape == ShapeKind::sphere) body.shape = ShapeKind::circle;
  }
  for (Probe& probe : scene.probes) probe.at.z = depth / 2;
  for (Rake& rake : scene.rakes) rake.from.z = rake.to.z = depth / 2;
  for (Refinement& box : scene.refinements) box.to.z = depth;
  for (Instrument& instrument : scene.instruments) {
    const bool fills_depth = instrument.kind == InstrumentKind::volume;
    if (instrument.kind != InstrumentKind::surface) instrument.from.z = fills_depth ? 0 : depth / 2;
    if (instrument.has_two_ends()) instrument.to.z = fills_depth ? depth : depth / 2;
  }
  scene.view.mode = Mode::flat;
  // Each level of refinement about doubles the work, and needs room on a grid that is now coarse.
  scene.domain.refine = std::min(scene.domain.refine, 1);
  const auto cells =
      static_cast<double>(grid_of(scene.domain).cells().count() << scene.finest_level());
  const double shrink = std::min(1.0, std::cbrt(static_cast<double>(max_cells) / cells));
  if (scene.domain.stated_cells) scene.domain.fits_pace = false;  // which were for 2D
  scene.domain.cells = std::max(8, static_cast<int>(scene.domain.cells * shrink) / 2 * 2);
}

/// Turns a body into its section at `z`. False if it does not reach that far.
bool take_section(Body& body, double z) {
  if (body.axis != Pose{}.axis) {
    // The section of one that is turned out of the plane is no shape of its kind.
    if (body.is_flat() || body.angle != 0) return false;
    body.axis = Pose{}.axis;
    static_cast<BodyMotion&>(body) = {};
  }
  const double offset = z - body.at.z;
  const double depth = body.shape == ShapeKind::sphere ? body.diameter
                       : body.shape == ShapeKind::mesh ? body.length
                                                       : depth_of(body);
  if (std::abs(offset) >= depth / 2) return false;
  if (body.shape == ShapeKind::sphere) {
    body.shape = ShapeKind::circle;
    body.diameter = std::sqrt(depth * depth - 4 * offset * offset);
  }
  std::erase_if(body.erased, [&](const Erasure& cut) {
    return cut.axis != Pose{}.axis || std::abs(offset - cut.z) >= cut.span.value_or(infinity) / 2;
  });
  for (Erasure& cut : body.erased) cut = {cut.points, cut.width, std::nullopt, 0};
  body.at.z = body.size.z = body.oscillation.amplitude.z = body.jet.z = 0;
  body.motion.offset[2] = {};
  body.span.reset();
  return true;
}

void flatten(Scene& scene) {
  std::set<std::string> missed;
  for (Body& body : scene.bodies) {
    if (!take_section(body, scene.slice())) missed.insert(body.name);
  }
  remove_bodies(scene, [&](const Body& body) { return missed.contains(body.name); });
  for (Probe& probe : scene.probes) probe.at.z = 0;
  scene.sides[4] = scene.sides[5] = {};
  for (Side& side : scene.sides) side.velocity[2] = {};
  if (scene.initial.velocity) (*scene.initial.velocity)[2] = {};
  scene.domain.size.z = scene.fluid.acceleration.z = 0;
  scene.reference.area.reset();
  for (Instrument& instrument : scene.instruments) instrument.from.z = instrument.to.z = 0;
  std::vector<Event> events = scene.events.all();
  for (Event& event : events) event.stir.from.z = event.stir.to.z = 0;
  scene.events = Events(std::move(events));
  for (Rake& rake : scene.rakes) rake.from.z = rake.to.z = 0;
  for (Refinement& box : scene.refinements) box.from.z = box.to.z = 0;
  scene.view.slice = scene.view.slice_x = scene.view.slice_y = std::nullopt;
  const View usual;
  std::tie(scene.view.mode, scene.view.camera, scene.view.volume, scene.view.opacity,
           scene.view.q_level) =
      std::tie(usual.mode, usual.camera, usual.volume, usual.opacity, usual.q_level);
  if (scene.view.field == Field::velocity_z) scene.view.field = Field::speed;
}

}  // namespace

void set_lattice(Scene& scene, Lattice lattice, int64_t max_cells) {
  if (dimension(lattice) > scene.dimension()) extrude(scene, max_cells);
  if (dimension(lattice) < scene.dimension()) flatten(scene);
  scene.solver.lattice = lattice;
  if (!works_on(scene.solver.collision, lattice)) scene.solver.collision = Collision::automatic;
}

void pin_derived_values(Scene& scene, const Reference& reference) {
  scene.fluid.viscosity = reference.viscosity;
  scene.fluid.reynolds.reset();
  scene.view.pace = pace_of(scene, reference);
}

bool keep_reference(Scene& scene, const Reference& before, const Reference& after) {
  // With no body, a channel or a cavity is measured by its height, and an open tunnel by what
  // comes.
  const bool still_holds = before.body.empty()
                               ? !scene.has_side(SideKind::free_stream)
                               : std::ranges::count(scene.bodies, before.body, &Body::name) > 0;
  if (scene.reference.length || after.body == before.body || !still_holds) return false;
  scene.reference.length = before.length;
  if (scene.dimension() == 3 && !scene.reference.area) scene.reference.area = before.area;
  return true;
}

std::optional<double> driving_speed(const Scene& scene) {
  if (scene.is_fed()) return scene.inflow.speed;
  double fastest = 0;
  for (const Side& side : scene.sides) {
    const VectorFormula& velocity = side.velocity;
    fastest = std::max(
        fastest, std::hypot(velocity[0].constant, velocity[1].constant, velocity[2].constant));
  }
  return fastest > 0 ? std::optional(fastest) : std::nullopt;
}

void set_driving_speed(Scene& scene, double speed) {
  const double before = driving_speed(scene).value_or(0);
  if (scene.is_fed()) scene.inflow.speed = speed;
  if (before == 0 || speed == 0) return;
  // A moving floor keeps up with the wind, and a stated reference speed with both.
  for (Side& side : scene.sides) {
    for (Formula& part : side.velocity) part.constant *= speed / before;
  }
  if (scene.reference.speed) *scene.reference.speed *= speed / before;
}

void add_body(Scene& scene, ShapeKind shape) {
  Body body = new_body(scene, shape);
  body.at.z = scene.slice();
  if (shape == ShapeKind::airfoil) body.angle = 8;
  move_to_a_free_place(scene, body);
  scene.bodies.push_back(body);
}

void move_to_a_free_place(const Scene& scene, Body& body) {
  std::vector<Box> taken;
  for (const Body& other : scene.bodies) {
    if (other.name != body.name && !other.hollow)
      taken.push_back(Solid(other, scene.dimension()).bounds());
  }
  const auto is_free = [&] {
    const Box room = Solid(body, scene.dimension()).bounds().grown(scene.domain.size.y / 32);
    return std::ranges::all_of(taken, [&](const Box& other) { return (other & room).empty(); });
  };
  for (int place = 0; place < 15 && !taken.empty() && !is_free(); ++place) {
    const int column = place / 3;
    body.at.x = scene.domain.size.x * (0.4 + 0.1 * column);
    body.at.y = scene.domain.size.y * std::array{0.5, 0.75, 0.25}[place % 3];
  }
}

void remove_bodies(Scene& scene, const std::function<bool(const Body&)>& is_removed) {
  std::erase_if(scene.bodies, is_removed);
  std::map<std::string, std::string> heirs;
  for (Body& body : scene.bodies) {
    if (body.part_of.empty() || std::ranges::count(scene.bodies, body.part_of, &Body::name) > 0)
      continue;
    const auto [heir, is_first] = heirs.try_emplace(body.part_of, body.name);
    body.part_of = is_first ? "" : heir->second;
  }
}

void join(Scene& scene, const std::string& part, const std::string& whole) {
  for (Body& body : scene.bodies) {
    if (body.name != part && (whole.empty() || body.part_of != part)) continue;
    body.part_of = whole;
    if (!whole.empty()) static_cast<BodyMotion&>(body) = {};
  }
}

std::string duplicate_bodies(Scene& scene, const std::vector<std::string>& names) {
  std::vector<Body> copies = scene.bodies;
  std::erase_if(copies,
                [&](const Body& body) { return std::ranges::count(names, body.name) == 0; });
  Box bounds;
  for (const Body& body : copies) bounds = bounds | Solid(body, scene.dimension()).bounds();
  bounds = bounds & Box{Vec3(0), scene.domain.size};
  if (bounds.empty()) bounds = {Vec3(0), Vec3(0)};
  const double gap = bounds.size().x + scene.domain.size.y / 16;
  const bool fits_behind = bounds.centre().x + gap < scene.domain.size.x;
  std::map<std::string, std::string> renamed{{"", ""}};
  for (Body& copy : copies) {
    std::string& name = renamed[copy.name];
    name = copy.name = unused_name(
        copy.name.substr(0, std::max<size_t>(1, copy.name.find_last_not_of("0123456789") + 1)),
        scene.bodies);
    copy.at.x += fits_behind ? gap : -std::min(gap, bounds.centre().x / 2);
    scene.bodies.push_back(copy);
  }
  for (Body& copy : std::span(scene.bodies).last(copies.size()))
    copy.part_of = renamed[copy.part_of];
  return copies.empty() ? "" : copies.front().name;
}

}  // namespace wakelab
