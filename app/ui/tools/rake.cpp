#include "app/render/line_pass.hpp"
#include "app/ui/tools/tool.hpp"

namespace wakelab {
namespace {

/// Moves either end or both, each in its own plane.
Drag hold(const Grip& grip, const Rake& held, bool moves_from, bool moves_to) {
  grip.settings.select(&ToolSettings::selected_rake, held.name);
  const Vec3 end_held = moves_from ? held.from : held.to;
  return {[&scene = grip.workspace.scene, held, moves_from, moves_to,
           start = grip.pointer.through(end_held).inside()](const Pointer& pointer) {
    const Box& domain = pointer.camera.domain;
    Vec3 shift = pointer.through(start).inside() - start;
    for (const auto& [moves, end] : {std::pair(moves_from, held.from), {moves_to, held.to}}) {
      if (moves) shift = glm::clamp(end + shift, domain.low, domain.high) - end;
    }
    for (Rake& rake : scene.rakes) {
      if (rake.name != held.name) continue;
      if (moves_from) rake.from = held.from + shift;
      if (moves_to) rake.to = held.to + shift;
    }
  }};
}

}  // namespace

bool uses_rakes(const Scene& scene) {
  return scene.shows(Layer::smoke) || !line_layers(scene).empty();
}

std::optional<Drag> drag_rake(const Grip& grip) {
  Scene& scene = grip.workspace.scene;
  if (!uses_rakes(scene)) return std::nullopt;
  const Pointer& pointer = grip.pointer;
  for (const Rake& rake : rakes_of(scene)) {
    if (!pointer.is_on(rake.from, rake.to)) continue;
    scene.rakes = rakes_of(scene);
    const bool is_point = rake.from == rake.to;
    return hold(grip, rake, is_point || !pointer.is_on(rake.to),
                is_point || pointer.is_on(rake.to) || !pointer.is_on(rake.from));
  }
  return std::nullopt;
}

Drag place_rake(const Grip& grip) {
  if (auto drag = drag_rake(grip)) return *drag;
  Scene& scene = grip.workspace.scene;
  if (!uses_rakes(scene)) scene.view.layers.insert(Layer::smoke);
  const Vec3 at = grip.pointer.inside();
  const Rake rake = scene.rakes.emplace_back(Rake{unused_name("rake", scene.rakes), at, at, 1});
  Drag drag = hold(grip, rake, false, true);
  drag.finish = [&scene, name = rake.name] {
    for (Rake& drawn : scene.rakes) {
      if (drawn.name == name)
        drawn.count = 1 + static_cast<int>(std::min(60.0, 30 * glm::distance(drawn.from, drawn.to) /
                                                              scene.domain.size.y));
    }
  };
  return drag;
}

}  // namespace wakelab
