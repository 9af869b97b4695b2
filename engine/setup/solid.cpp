#include "engine/setup/solid.hpp"

#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>

#include "engine/geometry/naca.hpp"
#include "engine/scene/figure.hpp"

namespace wakelab {
namespace {

Path placed(Path points, const BodyFrame& pose, const Vec2& scale = Vec2(1)) {
  for (Vec2& point : points) point = pose.to_world(point * scale);
  return points;
}

Path unit_circle() {
  constexpr int corners = 360;
  Path circle;
  for (int n = 0; n < corners; ++n)
    circle.emplace_back(std::cos(glm::radians(1.0 * n)), std::sin(glm::radians(1.0 * n)));
  return circle;
}

std::unique_ptr<Shape> shape_of(const Body& body, int dimension) {
  const BodyFrame pose(body);
  const Depth depth{body.at.z, depth_of(body)};
  const auto polygon = [&](std::vector<Path> loops, const Vec2& scale) {
    for (Path& loop : loops) loop = placed(std::move(loop), pose, scale);
    return make_polygon(loops, depth);
  };
  switch (body.shape) {
    case ShapeKind::sphere:
      if (dimension == 3) return make_sphere(body.at, body.diameter);
      [[fallthrough]];
    case ShapeKind::circle: return make_stroke({Vec2(body.at)}, body.diameter, depth);
    case ShapeKind::ellipse: return polygon({unit_circle()}, Vec2(body.size) / 2.0);
    case ShapeKind::box:
      return polygon({{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}}, Vec2(body.size) / 2.0);
    case ShapeKind::polygon: return polygon({body.points}, Vec2(1));
    case ShapeKind::stroke: return make_stroke(placed(body.points, pose), body.width, depth);
    case ShapeKind::airfoil:
      return polygon(
          body.has_file() ? body.figure->loops : std::vector<Path>{naca_outline(body.naca)},
          Vec2(body.chord));
    case ShapeKind::mesh:
      if (dimension == 3) return make_mesh(body.figure->mesh, mesh_to_world(body));
      [[fallthrough]];
    case ShapeKind::image: break;
  }
  return polygon(body.figure->loops, Vec2(body.length));
}

}  // namespace

BodyFrame::BodyFrame(const Pose& pose)
    : at_(pose.at),
      x_axis_(std::cos(glm::radians(pose.angle)), -std::sin(glm::radians(pose.angle))) {}

double depth_of(const Body& body) {
  return body.size.z > 0 ? body.size.z : body.span.value_or(infinity);
}

glm::dmat4 mesh_to_world(const Body& body) {
  const glm::dmat4 turned =
      glm::rotate(glm::translate(glm::dmat4(1), body.at), -glm::radians(body.angle), Vec3(0, 0, 1));
  return glm::scale(turned, Vec3(body.length)) * glm::dmat4(body.figure->turn);
}

Solid::Solid(const Body& body, int dimension)
    : shape_(shape_of(body, dimension)), bounds_(shape_->bounds()), axis_(body.at) {
  for (const Erasure& cut : body.erased) {
    auto shape = make_stroke(placed(cut.points, BodyFrame(body)), cut.width,
                             {body.at.z + cut.z, cut.span.value_or(infinity)});
    const Box bounds = shape->bounds();
    cuts_.push_back({std::move(shape), bounds});
  }
}

double Solid::distance(const Vec3& p) const {
  double gap = shape_->distance(p);
  for (const Cut& cut : cuts_) {
    if (cut.bounds.distance(p) <= std::max(0.0, -gap)) gap = std::max(gap, -cut.shape->distance(p));
  }
  return gap;
}

std::vector<double> Solid::crossings(const Vec3& a, const Vec3& b) const {
  const Box path{glm::min(a, b), glm::max(a, b)};
  std::vector<double> found;
  found.reserve(16);
  shape_->add_crossings(a, b, found);
  for (const Cut& cut : cuts_) {
    if (!(path & cut.bounds).empty()) cut.shape->add_crossings(a, b, found);
  }
  std::erase_if(found, [](double t) { return !(t > 0 && t < 1); });
  found.push_back(1);
  std::ranges::sort(found);
  return found;
}

double Solid::share_inside(const Vec3& a, const Vec3& b) const {
  double share = 0;
  double start = 0;
  for (const double end : crossings(a, b)) {
    if (distance(glm::mix(a, b, (start + end) / 2)) < 0) share += end - start;
    start = end;
  }
  return share;
}

std::optional<double> Solid::first_entry(const Vec3& a, const Vec3& b) const {
  const Box path{glm::min(a, b), glm::max(a, b)};
  if ((path & bounds_).empty()) return std::nullopt;
  if (has_sheets() &&
      std::ranges::all_of(cuts_, [&](const Cut& cut) { return (path & cut.bounds).empty(); }))
    return shape_->first_crossing(a, b);

  const double graze = 1e-9 * glm::distance(a, b);
  double start = 0;
  for (const double end : crossings(a, b)) {
    if (has_sheets() && start > 0 && distance(glm::mix(a, b, start)) <= 0) return start;
    if (distance(glm::mix(a, b, (start + end) / 2)) < -graze) return start;
    start = end;
  }
  return std::nullopt;
}

}  // namespace wakelab
