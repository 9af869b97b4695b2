#pragma once

// What heat meets on its way from a cell to the next one along an axis.

#include <optional>
#include <span>

#include "engine/physics/links.hpp"
#include "engine/setup/obstacles.hpp"

namespace wakelab {

/// An obstacle, or its image across periodic sides.
struct ObstacleImage {
  const Obstacle* obstacle;
  Vec3 shift;
};

struct HeatPath {
  Vec3 from;
  Vec3 to;
  int direction;
  int mark;                   // of the cell
  std::optional<int> beyond;  // the next one's, unless a side lies half way
};

/// `near` has all that the path may meet. Where bodies overlap, one that does not conduct holds.
/// Nothing if there is only fluid.
std::optional<physics::Link> heat_link(const HeatPath& path, std::span<const ObstacleImage> near,
                                       const Obstacles& obstacles);

}  // namespace wakelab
