#include "engine/setup/shaping.hpp"

#include "engine/geometry/shape.hpp"

namespace wakelab {
namespace {

/// Along the axes of its own frame, about its `at`.
void scale_own(Body& body, const Vec3& factors) {
  for (double* size : {&body.diameter, &body.chord, &body.length}) *size *= factors.x;
  if (factors.x == factors.y) body.width *= factors.x;
  body.size *= factors;
  if (body.span) *body.span *= factors.z;
  for (Vec2& point : body.points) point *= Vec2(factors);
  for (Erasure& cut : body.erased) {
    const glm::dmat3 turn = alignment_to(cut.axis);
    const Vec3 own(glm::length(factors * turn[0]), glm::length(factors * turn[1]),
                   glm::length(factors * turn[2]));
    for (Vec2& point : cut.points) point *= Vec2(own);
    if (std::abs(own.x - own.y) < 1e-9) cut.width *= own.x;
    cut.z *= own.z;
    if (cut.span) *cut.span *= own.z;
  }
}

/// Which of its own sizes go with the one along this direction of its own frame.
glm::bvec3 sizes_along(const Body& body, const Vec3& way) {
  if (!body.is_extruded()) return glm::bvec3(true);
  const int axis = longest_axis(glm::abs(way));
  const bool is_square = std::abs(way[axis]) > 0.9;
  if (is_square && (axis == 2 || body.size.x > 0 || !body.points.empty()))
    return glm::equal(Cell(0, 1, 2), Cell(axis));
  return {true, true, std::abs(way.z) > 0.1};
}

}  // namespace

void recentre(Body& body) {
  if (body.points.empty() || keeps_moving(body, false)) return;
  const Vec2 middle = bounds_of({&body.points, 1}).centre();
  body.at = own_frame(body).to_world({middle, 0});
  for (Vec2& point : body.points) point -= middle;
  for (Erasure& cut : body.erased) {
    const Vec3 shift = Vec3(middle, 0) * alignment_to(cut.axis);
    for (Vec2& point : cut.points) point -= Vec2(shift);
    cut.z -= shift.z;
  }
}

void turn_about(Body& body, const Line& axis, double degrees) {
  if (degrees == 0) return;
  const BodyFrame motion = axial_frame({axis.point, degrees, axis.direction}) *
                           axial_frame({axis.point, 0, axis.direction}).inverse();
  static_cast<Pose&>(body) = carried(body, motion);
  body.angle = std::remainder(body.angle, 360);
  body.axis = rounded(body.axis, 1, 12) + 0.0;
}

void scale_about(Body& body, const Vec3& pivot, double factor) {
  body.at = pivot + factor * (body.at - pivot);
  scale_own(body, Vec3(factor));
}

void stretch(Body& body, int axis, const Vec3& pivot, double factor, const Box& domain) {
  const Vec3 way = inward_normal(2 * axis) * own_frame(body).turn;
  const glm::bvec3 sizes = sizes_along(body, way);
  if (body.is_flat() && !body.span && sizes.z && !sizes.x) {
    body.span = domain.size()[axis];
    body.at[axis] = domain.centre()[axis];
  }
  body.at[axis] = pivot[axis] + factor * (body.at[axis] - pivot[axis]);
  scale_own(body, glm::mix(Vec3(1), Vec3(factor), sizes));
}

}  // namespace wakelab
