#include "app/ui/tools/handles.hpp"

namespace wakelab {
namespace {

/// The point of a body that is under the pointer, if one is.
std::optional<Vec3> hit(const Solid& solid, const Pointer& pointer) {
  const Camera& camera = pointer.camera;
  const double near = pointer.ems(0.5F);
  if (!camera.is_orbit)
    return solid.distance(pointer.world()) < near ? std::optional(pointer.world()) : std::nullopt;
  Vec3 at = camera.eye;
  for (int n = 0; n < 200; ++n) {
    const double gap = std::max(solid.distance(at), camera.domain.distance(at));
    if (gap < near / 2) return at;
    at += gap * camera.ray(pointer.point);
  }
  return std::nullopt;
}

/// The solid around a passage is everywhere, so that is held by its outline in a flat picture.
std::optional<Vec3> hit_wall(const Body& hollow, const Grip& grip) {
  const Vec3 at = grip.pointer.world();
  const double gap = Solid(hollow, grip.workspace.scene.dimension()).distance(at);
  return !grip.pointer.camera.is_orbit && std::abs(gap) < grip.pointer.ems(0.5F) ? std::optional(at)
                                                                                 : std::nullopt;
}

std::optional<Drag> drag_body(const Grip& grip) {
  const Obstacles& at_home = grip.workspace.obstacles();
  const Obstacles obstacles =
      placed_obstacles(grip.workspace.scene, grip.workspace.shown_places, at_home);
  const Obstacle* held = nullptr;
  Vec3 grabbed(0);
  double nearest = infinity;
  for (const Obstacle& obstacle : obstacles.all()) {
    const std::optional<Vec3> at =
        obstacle.body.hollow ? hit_wall(obstacle.body, grip) : hit(*obstacle.solid, grip.pointer);
    if (!at) continue;
    const double distance = obstacle.body.hollow ? 1e300
                            : grip.pointer.camera.is_orbit
                                ? glm::distance(*at, grip.pointer.camera.eye)
                                : obstacle.solid->distance(*at);
    if (distance <= nearest)
      std::tie(held, grabbed, nearest) = std::tuple(&obstacle, *at, distance);
  }
  if (held == nullptr) return std::nullopt;
  grip.settings.select_body(held->body.name);
  // While the flow is paused, a free body is given a new place like any other.
  if (const BodyGroup& group = at_home.groups().at(held->group);
      group.rigid && !grip.workspace.paused())
    return pull(grip, group, grabbed);
  const Selection selection = selection_of(grip.workspace, held->body.name).value();
  return Drag{[&scene = grip.workspace.scene, selection,
               start = grip.pointer.through(grabbed).inside()](const Pointer& pointer) {
    Vec3 shift = pointer.through(start).inside() - start;
    if (pointer.shift) shift *= inward_normal(2 * longest_axis(glm::abs(shift)));
    selection.shift(scene, shift, pointer.ems(0.3F));
  }};
}

Drag turn(const Grip& grip) {
  return {[&orbit = grip.workspace.scene.view.camera,
           last = grip.pointer.point](const Pointer& pointer) mutable {
    const Vec2 degrees =
        220.0 * (std::exchange(last, pointer.point) - pointer.point) / pointer.camera.size.y;
    orbit.azimuth = std::remainder(orbit.azimuth + degrees.x, 360);
    orbit.elevation = std::clamp(orbit.elevation + degrees.y, -90.0, 90.0);
  }};
}

}  // namespace

Drag move_anything(const Grip& grip) {
  for (const auto take : {drag_handle, drag_probe, drag_instrument, drag_rake, drag_body}) {
    if (auto drag = take(grip)) return *drag;
  }
  // The view can be turned to get at another handle, so only a click lets go of the body.
  const Drag view = grip.pointer.camera.is_orbit && !grip.pointer.shift ? turn(grip) : pan(grip);
  return {view.move, [&scene = grip.workspace.scene, &settings = grip.settings,
                      before = grip.workspace.scene.view] {
            if (scene.view == before) settings.select_body("");
          }};
}

/// The middle of the view stays over the domain, so the flow cannot be lost.
Drag pan(const Grip& grip) {
  return {[&scene = grip.workspace.scene,
           last = grip.pointer.point](const Pointer& pointer) mutable {
    const Camera& camera = pointer.camera;
    const Vec2 shift = (std::exchange(last, pointer.point) - pointer.point) * camera.pixel;
    if (shift == Vec2(0)) return;
    if (camera.is_orbit) {
      scene.view.camera = framed_orbit(scene);
      std::optional<Vec3>& target = scene.view.camera.target;
      target = glm::clamp(
          target.value_or(camera.domain.centre()) + shift.x * camera.right + shift.y * camera.up,
          camera.domain.low, camera.domain.high);
      return;
    }
    const Vec2 centre = glm::clamp(camera.area.centre() + shift, Vec2(0), Vec2(scene.domain.size));
    scene.view.region = {centre - camera.area.size() / 2.0, centre + camera.area.size() / 2.0};
  }};
}

void zoom(Scene& scene, const Pointer& about, double notches) {
  const double factor = std::pow(1.2, notches);
  if (about.camera.is_orbit) {
    scene.view.camera = framed_orbit(scene);
    scene.view.camera.zoom = std::clamp(scene.view.camera.zoom * factor, 0.3, 30.0);
    return;
  }
  const Rect region = about.camera.zoomed(about.inside(), factor);
  if (notches < 0 &&
      glm::all(glm::greaterThanEqual(region.size(), 0.999 * Vec2(scene.domain.size)))) {
    scene.view.region.reset();
  } else if (notches < 0 || region.size().y > 8 * grid_of(scene.domain).spacing) {
    scene.view.region = region;
  }
}

void fit_view(Scene& scene) {
  scene.view.region.reset();
  scene.view.camera = {scene.view.camera.azimuth, scene.view.camera.elevation};
}

}  // namespace wakelab
