#include "engine/simulation/moving_body.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

namespace wakelab {
namespace {

/// The frame that turns with a body that is displaced.
BodyFrame displaced_frame(const Pose& pose, const Displacement& by) {
  return axial_frame({pose.at + Vec3(by), pose.angle - glm::degrees(by.w), pose.axis});
}

/// What carries a body there from its pose.
BodyFrame motion_of(const Pose& pose, const Displacement& by) {
  return displaced_frame(pose, by) * axial_frame(pose).inverse();
}

Box bounds_of(const std::vector<Obstacle>& members) {
  Box bounds;
  for (const Obstacle& member : members) bounds = bounds | member.solid->bounds();
  return bounds;
}

double distance_to(const std::vector<Obstacle>& members, const Vec3& point) {
  double nearest = infinity;
  for (const Obstacle& member : members) nearest = std::min(nearest, member.solid->distance(point));
  return nearest;
}

/// In cells of this size.
DistanceField field_of(const std::vector<Obstacle>& members, const Grid& grid) {
  const BodyFrame frame = axial_frame(members[0].body);
  // Of a huge body, only the part that is nearest to the grid.
  const Box whole = bounds_of(members);
  const Vec3 nearest = glm::clamp(grid.bounds().centre(), whole.low, whole.high);
  const Box world = whole & Box{nearest, nearest}.grown(1.5 * glm::length(grid.bounds().size()));
  Box local = frame.inverse().around(world);
  local = {local.low / grid.spacing, local.high / grid.spacing};
  const auto is_endless = [&](const Obstacle& member) {
    return member.body.is_flat() && !member.body.span &&
           glm::cross(member.body.axis, members[0].body.axis) == Vec3(0);
  };
  if (grid.dimension() == 2 || std::ranges::all_of(members, is_endless))
    local.low.z = local.high.z = 0;
  const auto distance = [&](const Vec3& p) {
    return distance_to(members, frame.to_world(p * grid.spacing)) / grid.spacing;
  };
  return sample_distances(distance, local);
}

}  // namespace

BodyState MovingBody::displaced(const Displacement& by) const {
  const BodyFrame frame = displaced_frame(first(), by);
  return {frame.to_world(centre), frame.turn, by.w - glm::radians(first().angle)};
}

Box MovingBody::bounds_at(const BodyState& state) const {
  const Box turned = motion_to(state).around(bounds_of(members));
  if (members.size() > 1 || !is_round(first()) ||
      (first().is_flat() && !first().free.about.empty()))
    return turned;
  const Vec3 shift = frame_of(state).origin - first().at;
  return group.bounds + shift;
}

std::vector<Obstacle> members_of(const Obstacles& obstacles, const BodyGroup& group) {
  std::vector<Obstacle> members;
  members.reserve(group.members.size());
  for (const size_t index : group.members) members.push_back(obstacles.all()[index]);
  return members;
}

std::optional<Displacement> jump_between(const std::vector<Obstacle>& before,
                                         const std::vector<Obstacle>& now) {
  if (before.size() != now.size()) return std::nullopt;
  const Body& first = before[0].body;
  const Displacement jump(now[0].body.at - first.at,
                          -glm::radians(std::remainder(now[0].body.angle - first.angle, 360)));
  const BodyFrame motion = motion_of(first, jump);
  for (size_t n = 0; n < now.size(); ++n) {
    const Body& moved = before[n].body;
    const Body& body = now[n].body;
    const BodyFrame error = (motion * own_frame(moved)).inverse() * own_frame(body);
    if (glm::length(error.origin) > 1e-7 * now[n].solid->reach() ||
        error.turn[0][0] + error.turn[1][1] < 2 - 1e-12 || !body.is_shaped_like(moved) ||
        body.name != moved.name)
      return std::nullopt;
  }
  return now[0].body.axis == first.axis ? std::optional(jump) : std::nullopt;
}

std::shared_ptr<const MovingBody> moving_body(const Setup& setup, const BodyGroup& group,
                                              std::vector<Pose> poses) {
  std::vector<Obstacle> members = members_of(setup.obstacles, group);
  for (size_t n = 0; n < members.size(); ++n) {
    Pose& pose = members[n].body;
    if (n == poses.size()) poses.push_back(pose);
    if (std::exchange(pose, poses[n]) != poses[n])
      members[n].solid = std::make_shared<Solid>(members[n].body, setup.grid.dimension());
  }
  auto fields = std::make_shared<std::vector<DistanceField>>();
  for (int level = setup.spec.finest_level(); level > 0; --level)
    fields->push_back(field_of(members, setup.grid.halved(level)));
  for (const Block& block : setup.outer | std::views::reverse)
    fields->push_back(field_of(members, block.grid));
  return std::make_shared<MovingBody>(
      MovingBody{group, members_of(setup.obstacles, group), std::move(fields), std::move(poses)});
}

}  // namespace wakelab
