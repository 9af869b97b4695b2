// The operations that change the domain, and keep all that is in it valid.
#include "engine/setup/operations.hpp"
#include "engine/setup/section.hpp"

namespace wakelab {
namespace {

void extrude(Scene& scene, int64_t max_cells) {
  const double depth = scene.domain.size.y / 2;
  scene.domain.size.z = depth;
  scene.sides[4] = scene.sides[5] = {SideKind::periodic};
  for (Body& body : scene.bodies) {
    body.at.z = depth / 2;
    body.free.scale_supports(depth);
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

void flatten(Scene& scene) {
  cut_to_slice(scene);
  for (Probe& probe : scene.probes) probe.at.z = 0;
  scene.sides[4] = scene.sides[5] = {};
  for (Side& side : scene.sides) side.velocity[2] = {};
  if (scene.initial.velocity) (*scene.initial.velocity)[2] = {};
  scene.domain.size.z = scene.fluid.acceleration.z = scene.fluid.gravity.z = 0;
  scene.reference.area.reset();
  for (Instrument& instrument : scene.instruments) instrument.from.z = instrument.to.z = 0;
  std::vector<Event> events = scene.events.all();
  for (Event& event : events) event.stir.from.z = event.stir.to.z = 0;
  scene.events = Events(std::move(events));
  // One that ran only along z would be a point.
  std::erase_if(scene.rakes, [](const Rake& rake) {
    return rake.from != rake.to && Vec2(rake.from) == Vec2(rake.to);
  });
  for (Rake& rake : scene.rakes) rake.from.z = rake.to.z = 0;
  for (Refinement& box : scene.refinements) box.from.z = box.to.z = 0;
  scene.view.slice = scene.view.slice_x = scene.view.slice_y = std::nullopt;
  const View usual;
  std::tie(scene.view.slice_z, scene.view.surface, scene.view.bodies) =
      std::tie(usual.slice_z, usual.surface, usual.bodies);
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

void resize_domain(Scene& scene, const Vec3& size) {
  Domain& domain = scene.domain;
  const int cells = std::max(
      8,
      8 * static_cast<int>(std::lround(std::min(1e6, domain.cells * size.y / domain.size.y / 8))));
  if (size.y != domain.size.y) {
    domain.cells = cells;
    domain.fits_pace = false;
  }
  domain.size = size;
  const auto keep_inside = [&](Vec3& point) { point = glm::min(point, size); };
  for (Probe& probe : scene.probes) keep_inside(probe.at);
  for (Rake& rake : scene.rakes) keep_inside(rake.from), keep_inside(rake.to);
  for (Instrument& one : scene.instruments) keep_inside(one.from), keep_inside(one.to);
  std::erase_if(scene.refinements, [&](const Refinement& box) {
    return glm::any(glm::greaterThan(box.box().low, 0.999 * size));
  });
  View& view = scene.view;
  for (int axis = 0; std::optional<double> * place : {&view.slice_x, &view.slice_y, &view.slice}) {
    if (*place > size[axis++]) place->reset();
  }
  view.region.reset();
  view.camera = {view.camera.azimuth, view.camera.elevation};
}

void set_side(Scene& scene, int side, SideKind kind) {
  Side& opposite = scene.sides[side ^ 1];
  const SideKind before = std::exchange(scene.sides[side], {kind}).kind;
  if (kind == SideKind::periodic) {
    opposite = {kind};
  } else if (before == SideKind::periodic) {
    opposite = {kind == SideKind::inflow    ? SideKind::outflow
                : kind == SideKind::outflow ? SideKind::inflow
                                            : kind};
  }
}

}  // namespace wakelab
