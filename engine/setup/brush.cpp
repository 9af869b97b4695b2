#include "engine/setup/brush.hpp"

#include <algorithm>

#include "engine/scene/keys.hpp"
#include "engine/setup/operations.hpp"
#include "engine/setup/solid.hpp"

namespace wakelab {
namespace {

/// Slivers thinner than this do not count as something left or touched.
double grain(const Scene& scene) { return scene.domain.size.y / scene.domain.cells / 8; }

Box domain_box(const Scene& scene) { return {Vec3(0), scene.domain.size}; }

}  // namespace

void BrushStroke::move_to(Scene& scene, const Vec3& point) {
  if (last_ && glm::distance(*last_, point) < std::min(brush_.width / 8, 4 * grain(scene))) return;
  if (brush_.erases) {
    erase(scene, last_.value_or(point), point);
  } else {
    paint(scene, point);
  }
  last_ = point;
}

Body BrushStroke::stroke_through(const Scene& scene, std::initializer_list<Vec3> points) const {
  Body stroke = new_body(scene, ShapeKind::stroke);
  stroke.axis = brush_.axis;
  stroke.at = *points.begin() * brush_.axis + 0.0;  // never -0
  for (const Vec3& point : points) stroke.points.emplace_back(own_frame(stroke).to_local(point));
  stroke.width = brush_.width;
  stroke.span = brush_.span;
  stroke.blowing = brush_.blowing;
  stroke.thermal = brush_.thermal;
  return stroke;
}

void BrushStroke::paint(Scene& scene, const Vec3& to) {
  const auto body = std::ranges::find(scene.bodies, painted_, &Body::name);
  if (body == scene.bodies.end() || painted_.empty()) {
    painted_ = scene.bodies.emplace_back(stroke_through(scene, {to})).name;
    scene.bodies.back().hollow = brush_.hollow;
  } else if (body->points.size() < max_points) {
    body->points.emplace_back(own_frame(*body).to_local(to));
  }
}

void BrushStroke::erase(Scene& scene, const Vec3& from, const Vec3& to) {
  const Solid eraser(stroke_through(scene, {from, to}), scene.dimension());
  for (Body& body : scene.bodies) {
    // Erasing the solid around the passages widens the first of them.
    if ((body.hollow && &body != first_hollow(scene)) ||
        !touch(eraser, body.hollow ? Solid::around_passages(scene) : Solid(body, scene.dimension()),
               domain_box(scene), grain(scene))) {
      if (touching_.contains(body.name)) touching_[body.name] = false;
      continue;
    }
    Erasure cut{.points = {}, .width = brush_.width, .span = brush_.span};
    cut.axis = rounded(brush_.axis * own_frame(body).turn, 1, 12) + 0.0;
    const BodyFrame frame = frame_of(cut, body);
    if (!touching_[body.name] || body.erased.empty()) {
      cut.points = {frame.to_local(from)};
      cut.z = brush_.span ? frame.to_local(to).z : 0;
      body.erased.push_back(cut);
    }
    body.erased.back().points.emplace_back(frame.to_local(to));
    touching_[body.name] = true;
  }
}

void BrushStroke::finish(Scene& scene) const {
  remove_bodies(scene, [&](const Body& body) {
    if (body.hollow || (!touching_.contains(body.name) && body.name != painted_)) return false;
    const Solid solid(body, scene.dimension());
    return !touch(solid, solid, domain_box(scene), grain(scene));
  });
}

}  // namespace wakelab
