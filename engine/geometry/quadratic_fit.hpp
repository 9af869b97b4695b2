#pragma once

#include <span>
#include <vector>

#include "engine/base/space.hpp"

namespace wakelab {

/// A quadratic that is fitted by weighted least squares to values at some points.
struct QuadraticFit {
  struct Point {
    Vec3 at;
    double weight;
  };

  /// What each point's value adds to the value at the origin, and to the three derivatives there.
  [[nodiscard]] std::vector<std::array<double, 4>> shares(std::span<const Point> points) const;

  /// On the size of the linear and the quadratic terms. Small ones make it fall back to a plane,
  /// and then a constant, where there are too few points.
  double linear_penalty;
  double quadratic_penalty;
  /// Added to x^2, y^2 and z^2 at each point, for values that are means over cells.
  Vec3 spread{0};
};

}  // namespace wakelab
