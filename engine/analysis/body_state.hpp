#pragma once

#include "engine/geometry/twist.hpp"

namespace wakelab {

/// Where a moving group of bodies is, and how it moves, in SI units.
struct BodyState {
  Vec3 centre{0};      // BodyGroup::centre, however often it has crossed a periodic side
  glm::dmat3 axes{1};  // of the frame whose z is its axis
  double angle = 0;    // radians anticlockwise about that, in all
  Twist velocity{0};   // of the centre

  /// After it has gone this much further. `axis` is the one that its angle is about.
  [[nodiscard]] BodyState moved_by(const Twist& way, const Vec3& axis) const {
    return {centre + way[0], rotation_by(way[1]) * axes, angle + glm::dot(way[1], axis), velocity};
  }
};

}  // namespace wakelab
