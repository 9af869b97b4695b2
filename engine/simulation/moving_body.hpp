#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/analysis/body_state.hpp"
#include "engine/geometry/distance_field.hpp"
#include "engine/setup/setup.hpp"
#include "engine/simulation/trajectory.hpp"

namespace wakelab {

/// A group of bodies that moves as one. It never changes.
struct MovingBody {
  BodyGroup group;
  std::vector<Obstacle> members;
  /// In the frame of the first member, for each level from the finest on.
  std::shared_ptr<const std::vector<DistanceField>> fields;
  std::vector<Pose> sampled_at;  // the members' poses when that was sampled
  Vec3 centre = axial_frame(first()).to_local(group.centre);  // in that frame

  [[nodiscard]] int index() const { return members[0].group; }
  [[nodiscard]] const Body& first() const { return members[0].body; }
  [[nodiscard]] const DistanceField& field_at(const Setup& setup, int level) const {
    return (*fields)[setup.spec.finest_level() - level];
  }

  /// At rest there.
  [[nodiscard]] BodyState displaced(const Displacement& by) const;
  [[nodiscard]] BodyFrame frame_of(const BodyState& state) const {
    return {state.centre - state.axes * centre, state.axes};
  }
  /// What carries it there from its place in the scene.
  [[nodiscard]] BodyFrame motion_to(const BodyState& state) const {
    return frame_of(state) * axial_frame(first()).inverse();
  }
  [[nodiscard]] Box bounds_at(const BodyState& state) const;
};

/// Of the group with its members at these poses, which are their own if none are given.
std::shared_ptr<const MovingBody> moving_body(const Setup& setup, const BodyGroup& group,
                                              std::vector<Pose> poses = {});

std::vector<Obstacle> members_of(const Obstacles& obstacles, const BodyGroup& group);

/// How the scene has moved a group, if it has not reshaped it.
std::optional<Displacement> jump_between(const std::vector<Obstacle>& before,
                                         const std::vector<Obstacle>& now);

}  // namespace wakelab
