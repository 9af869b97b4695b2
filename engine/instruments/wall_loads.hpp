#pragma once

#include "engine/instruments/sampler.hpp"

namespace wakelab {

struct WallPoint {
  Vec3 at;
  Vec3 normal;

  [[nodiscard]] Vec3 clockwise() const {
    return glm::normalize(Vec3(normal.y, -normal.x, 0) + 1e-12);
  }
};

/// The pressure and the clockwise shear stress, in pascals, at the points of a closed outline of a
/// group. There are none where the fluid has no room.
std::vector<std::optional<Vec2>> wall_loads(Sampler& flow, size_t group,
                                            std::span<const WallPoint> outline);

}  // namespace wakelab
