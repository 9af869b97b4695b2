// What a body's surface is like, as seen from a grid: how large its features are, and how sharp.
#pragma once

#include "engine/setup/obstacles.hpp"

namespace wakelab {

struct SurfacePoint {
  Vec3 at;
  Vec3 normal;
  /// (1 - 2.2 r / S) / (1 + (r / 3.5 dx)^2) for the radius of curvature r and the size S: 1 at a
  /// corner, and 0 on a circle.
  double sharpness;
};

/// From the distance field d just outside the surface, where the Laplacian of d is the curvature.
struct SurfaceSurvey {
  /// Of the part of the group that is in the domain.
  SurfaceSurvey(const Obstacles& obstacles, const BodyGroup& group, const Grid& grid);

  std::vector<SurfacePoint> points;  // about a cell apart, or more on a large body
  /// The body's longest side in x and y, or if it is made of smaller features pi times their mean
  /// radius of curvature.
  double size = 0;
  double sharpness = 0;  // the greatest
};

}  // namespace wakelab
