#include "engine/scene/frame.hpp"

#include <glm/gtc/quaternion.hpp>
#include "engine/scene/figure.hpp"

namespace wakelab {

glm::dmat3 alignment_to(const Vec3& axis) {
  const Vec3 z = glm::normalize(axis);
  if (z.z < 1e-12 - 1) return {1, 0, 0, 0, -1, 0, 0, 0, -1};
  const Vec2 bend = Vec2(z) / (1 + z.z);
  return {Vec3(1 - z.x * bend.x, -z.y * bend.x, -z.x), Vec3(-z.x * bend.y, 1 - z.y * bend.y, -z.y),
          z};
}

Box BodyFrame::around(const Box& box) const {
  Box found{origin, origin};
  for (int inner = 0; inner < 3; ++inner) {
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(turn[inner][axis]) < 1e-12) continue;
      const Vec2 ends = turn[inner][axis] * Vec2(box.low[inner], box.high[inner]);
      found.low[axis] += std::min(ends.x, ends.y);
      found.high[axis] += std::max(ends.x, ends.y);
    }
  }
  return box.empty() ? box : found;
}

BodyFrame axial_frame(const Pose& pose) {
  const double cosine = std::cos(glm::radians(pose.angle));
  const double sine = std::sin(glm::radians(pose.angle));
  return {pose.at,
          alignment_to(pose.axis) * glm::dmat3(cosine, -sine, 0, sine, cosine, 0, 0, 0, 1)};
}

BodyFrame own_frame(const Body& body) {
  const BodyFrame axial = axial_frame(body);
  if (body.is_flat()) return axial;
  return {body.at, axial.turn * glm::transpose(alignment_to(body.axis))};
}

Box rough_bounds(const Body& body) {
  const Vec3 half = (body.size + body.diameter + body.length) / 2.0;
  Box own{-half, half};
  if (body.chord > 0) own = {body.chord * Vec3(-0.25, -0.1, 0), body.chord * Vec3(0.75, 0.1, 0)};
  if (body.figure && body.length > 0)
    own = {body.length * body.figure->bounds.low, body.length * body.figure->bounds.high};
  if (!body.points.empty()) own = {};
  for (const Vec2& point : body.points) own.include({point, 0});
  own = own.grown(body.width / 2);
  if (body.is_flat()) own.low.z = -(own.high.z = body.span.value_or(infinity) / 2);
  return own_frame(body).around(own);
}

Pose carried(const Body& body, const BodyFrame& motion) {
  const BodyFrame next = motion * own_frame(body);
  Vec3 axis = motion.turn * body.axis;
  if (glm::distance(axis, body.axis) < 1e-9 * glm::length(axis)) {
    axis = body.axis;
  } else if (!body.is_flat()) {
    const glm::dquat whole = glm::quat_cast(next.turn);
    const Vec3 about(whole.x, whole.y, whole.z);
    axis = glm::length(about) < 1e-12 ? body.axis : glm::normalize(about);
  }
  const glm::dmat3 level = alignment_to(axis);
  const Vec3 x = (next.turn * (body.is_flat() ? Vec3(1, 0, 0) : level[0])) * level;
  const double turned = std::remainder(-glm::degrees(std::atan2(x.y, x.x)) - body.angle, 360);
  return {next.origin, body.angle + (std::abs(turned) < 1e-10 ? 0 : turned), axis};
}

void carry_parts(std::vector<Body>& bodies, const std::vector<Body>& before) {
  for (Body& part : bodies) {
    if (part.part_of.empty()) continue;
    const auto old_part = std::ranges::find(before, part.name, &Body::name);
    const auto old_whole = std::ranges::find(before, part.part_of, &Body::name);
    const auto whole = std::ranges::find(bodies, part.part_of, &Body::name);
    if (old_part == before.end() || old_whole == before.end() || whole == bodies.end() ||
        old_part->part_of != part.part_of || !old_part->Pose::operator==(part) ||
        old_whole->Pose::operator==(*whole))
      continue;
    static_cast<Pose&>(part) = carried(part, own_frame(*whole) * own_frame(*old_whole).inverse());
  }
}

}  // namespace wakelab
