#include "app/ui/tools/selection.hpp"

#include <glm/trigonometric.hpp>

#include "app/render/gui.hpp"
#include "engine/setup/operations.hpp"
#include "engine/setup/shaping.hpp"

namespace wakelab {

std::array<Vec2, 5> Selection::handles(const Camera& camera) const {
  const Rect frame = Rect{Vec2(bounds.low), Vec2(bounds.high)}.grown(em(0.6F) * camera.pixel);
  const auto at = [&](double x, double y) { return camera.to_picture({x, y, pivot.z}); };
  return {at(frame.low.x, frame.low.y), at(frame.high.x, frame.low.y),
          at(frame.high.x, frame.high.y), at(frame.low.x, frame.high.y),
          at(frame.centre().x, frame.high.y + em(1.5F) * camera.pixel)};
}

std::optional<Selection> selection_of(const Workspace& workspace, const std::string& body) {
  const Obstacles& obstacles = workspace.obstacles();
  for (const Obstacle& obstacle : obstacles.all()) {
    if (obstacle.body.name != body) continue;
    const BodyGroup& group = obstacles.groups()[obstacle.group];
    Selection selection{{}, group.bounds & Box{Vec3(0), workspace.scene.domain.size}, group.centre};
    if (selection.bounds.empty()) selection.bounds = {group.centre, group.centre};
    for (const size_t member : group.members)
      selection.names.push_back(obstacles.all()[member].body.name);
    return selection;
  }
  return std::nullopt;
}

std::optional<Drag> drag_handle(const Grip& grip) {
  const std::optional<Selection> selection =
      selection_of(grip.workspace, grip.settings.selected_body);
  if (!selection) return std::nullopt;
  const auto handles = selection->handles(grip.pointer.camera);
  const auto held = std::ranges::find_if(handles, [&](const Vec2& handle) {
    return glm::distance(handle, grip.pointer.point) < em(0.55F);
  });
  if (held == handles.end()) return std::nullopt;

  std::vector<Body> before = grip.workspace.scene.bodies;
  std::erase_if(before, [&](const Body& body) {
    return std::ranges::count(selection->names, body.name) == 0;
  });
  if (before.empty()) return std::nullopt;
  if (before.size() == 1) recentre(before[0]);
  const Vec3 pivot = before.size() == 1 ? before[0].at : selection->pivot;
  const auto arm_to = [pivot](Pointer pointer) {
    pointer.camera.z = pivot.z;
    return Vec2(pointer.camera.to_world(pointer.point) - pivot);
  };
  return Drag{[&scene = grip.workspace.scene, before, pivot, arm_to,
               turns = held == handles.end() - 1,
               start = arm_to(grip.pointer)](const Pointer& pointer) {
    const Vec2 arm = arm_to(pointer);
    const double step = pointer.shift ? 15 : 0.1;
    const double angle =
        before[0].angle - glm::degrees(std::atan2(cross(start, arm), glm::dot(start, arm)));
    const double factor = std::max(0.05, glm::dot(arm, start) / glm::dot(start, start));
    for (Body body : before) {
      if (turns)
        turn_about(body, {pivot, {0, 0, 1}}, std::round(angle / step) * step - before[0].angle);
      if (!turns)
        scale_about(
            body, pivot,
            pointer.shift ? std::max(0.25, std::round(4 * factor) / 4) : rounded(factor, 1, 3));
      body.angle = rounded(body.angle, 1, 6);
      std::ranges::replace_if(
          scene.bodies, [&](const Body& old) { return old.name == body.name; }, body);
    }
  }};
}

void duplicate_selection(Workspace& workspace, ToolSettings& settings) {
  Scene& scene = workspace.scene;
  if (const auto selection = selection_of(workspace, settings.selected_body))
    settings.selected_body = duplicate_bodies(scene, selection->names);
  const auto probe = std::ranges::find(scene.probes, settings.selected_probe, &Probe::name);
  if (probe == scene.probes.end()) return;
  const Probe copy{unused_name("probe", scene.probes),
                   glm::min(probe->at + Vec3(scene.domain.size.y / 8, 0, 0), scene.domain.size)};
  settings.selected_probe = scene.probes.emplace_back(copy).name;
}

void delete_selection(Workspace& workspace, ToolSettings& settings) {
  if (const auto selection = selection_of(workspace, settings.selected_body))
    remove_bodies(workspace.scene, [&](const Body& body) {
      return std::ranges::count(selection->names, body.name) > 0;
    });
  const auto remove = [](auto& things, const std::string& name) {
    std::erase_if(things, [&](const auto& thing) { return thing.name == name; });
  };
  remove(workspace.scene.probes, settings.selected_probe);
  remove(workspace.scene.instruments, settings.selected_instrument);
  if (uses_rakes(workspace.scene)) remove(workspace.scene.rakes, settings.selected_rake);
  settings.select_body("");
}

}  // namespace wakelab
