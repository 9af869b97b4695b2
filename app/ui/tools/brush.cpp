#include "engine/setup/brush.hpp"

#include "app/ui/tools/tool.hpp"
#include "engine/setup/heat_edits.hpp"

namespace wakelab {
namespace {

Drag brush(const Grip& grip, bool erases, const ThermalSurface& thermal = {}) {
  Scene& scene = grip.workspace.scene;
  Body model;
  const WorkPlane& plane = grip.pointer.camera.plane;
  dress(model, plane, grip.workspace, grip.settings);
  // Unless it is given a depth, the eraser cuts through all that is behind it.
  if (erases && !grip.settings.depth_shares[plane.axis]) model.span.reset();
  const auto stroke =
      std::make_shared<BrushStroke>(Brush{grip.settings.brush_width(scene), model.span, erases,
                                          model.blowing, model.hollow, model.axis, thermal});
  return {[&scene, stroke, middle = model.at, start = grip.pointer.point](const Pointer& pointer) {
            // A dab is often meant to be central, as the hole in a plate is.
            Vec3 at = pointer.camera.is_orbit && pointer.point == start ? pointer.snapped()
                                                                        : pointer.world();
            at[pointer.camera.plane.axis] = middle[pointer.camera.plane.axis];
            stroke->move_to(scene, at);
          },
          [&scene, stroke] { stroke->finish(scene); }};
}

Drag warm_brush(const Grip& grip, bool is_hot) {
  if (grip.workspace.scene.bodies.empty()) grip.workspace.scene.view.quantity = Plotted::nusselt;
  add_heat(grip.workspace.scene, grip.workspace.reference());
  return brush(grip, false, {.temperature = usual_temperature(grip.workspace.scene, is_hot)});
}

}  // namespace

Drag paint(const Grip& grip) { return brush(grip, false); }

Drag paint_hot(const Grip& grip) { return warm_brush(grip, true); }
Drag paint_cold(const Grip& grip) { return warm_brush(grip, false); }

Drag erase(const Grip& grip) {
  Scene& scene = grip.workspace.scene;
  const Pointer& pointer = grip.pointer;
  // In 3D, an instrument may only lie in front of the body that is meant, or behind it.
  const auto is_there = [&](const Obstacle& obstacle) {
    return !obstacle.body.hollow && obstacle.solid->distance(pointer.world()) < 0;
  };
  if (pointer.camera.is_orbit && std::ranges::any_of(grip.workspace.obstacles().all(), is_there))
    return brush(grip, true);
  const size_t removed =
      std::erase_if(scene.probes, [&](const Probe& probe) { return pointer.is_on(probe.at); }) +
      std::erase_if(scene.instruments, [&](const Instrument& one) { return is_on(one, pointer); }) +
      std::erase_if(scene.rakes, [&](const Rake& rake) {
        return uses_rakes(scene) && (pointer.is_on(rake.from) || pointer.is_on(rake.to));
      });
  return removed > 0 ? Drag{} : brush(grip, true);
}

}  // namespace wakelab
