#include "app/ui/tools/tool.hpp"
#include "engine/scene/frame.hpp"

namespace wakelab {

Drag pull(const Grip& grip, const BodyGroup& group, const Vec3& grabbed) {
  Scene& scene = grip.workspace.scene;
  const Body home = grip.workspace.obstacles().first_of(group);
  const std::vector<Placement>& places = grip.workspace.shown_places;
  const auto shown = std::ranges::find(places, home.name, &Placement::name);
  const Pose now = shown == places.end() ? static_cast<Pose>(home) : static_cast<Pose>(*shown);
  const Vec3 centre = (axial_frame(now) * axial_frame(home).inverse()).to_world(group.centre);
  const Vec3 start = grip.pointer.through(grabbed).inside();
  const auto change = [&scene, name = home.name](const std::function<void(Freedom&)>& edit) {
    if (const auto body = std::ranges::find(scene.bodies, name, &Body::name);
        body != scene.bodies.end())
      edit(body->free);
  };
  const auto move = [=, away = centre - group.centre, last = start,
                     angle = now.angle - home.angle](const Pointer& pointer) mutable {
    const Vec3 at = pointer.through(start).inside();
    // One that can only turn follows the hand around its hinge.
    const Vec3 axis = glm::normalize(home.axis);
    const auto arm = [&](const Vec3& p) { return glm::cross(axis, p - centre); };
    if (home.free.along.empty())
      angle -= glm::degrees(
          std::atan2(glm::dot(glm::cross(arm(last), arm(at)), axis), glm::dot(arm(last), arm(at))));
    last = at;
    change([&](Freedom& free) {
      free.held = true;
      free.offset =
          rounded((away + at - start) * mask_of(free.along), pointer.camera.pixel, 2) + 0.0;
      free.angle = free.turns() ? rounded(angle, 1, 3) + 0.0 : 0;
    });
  };
  return {move, [change, before = home.free] {
            change([&](Freedom& free) {
              std::tie(free.held, free.offset, free.angle) =
                  std::tuple(false, before.offset, before.angle);
            });
          }};
}

}  // namespace wakelab
