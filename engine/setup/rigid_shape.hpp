#pragma once

#include <vector>

#include "engine/geometry/twist.hpp"
#include "engine/scene/frame.hpp"
#include "engine/scene/grid.hpp"
#include "engine/setup/solid.hpp"

namespace wakelab {

/// What the dynamics of a free body need of its shape, in the frame whose z is its axis. In 2D it
/// is a metre deep. The density is uniform, and a sheet counts as evenly thick.
struct RigidShape {
  /// Where it has no end, it stops at `room`. The grid is the finest.
  RigidShape(const Solids& solids, const BodyFrame& frame, const Box& room, const Grid& grid);

  /// The r.m.s. distance of its surface from its axis.
  [[nodiscard]] double radius() const {
    return std::sqrt(surface_spread[0][0] + surface_spread[1][1]);
  }

  /// The volume of fluid that it takes along, roughly: that of a circle or a sphere.
  [[nodiscard]] double added_volume() const { return area * radius() / (2 * dimension - 2); }

  int dimension;
  double volume = 0;
  Vec3 centroid{0};
  glm::dmat3 spread{0};  // the mean of r r^T about the centroid
  double area = 0;
  glm::dmat3 surface_spread{0};  // the same over the surface

  std::vector<Vec3> points;  // on the surface, with its corners among them
  double point_spacing = 0;
};

}  // namespace wakelab
