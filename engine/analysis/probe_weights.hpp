#pragma once

#include "engine/setup/boundary.hpp"

namespace wakelab {

/// In cells, the radius of the fit near a surface.
constexpr double probe_reach = 3.6;

struct CellWeight {
  Cell cell;
  double weight;
  bool conducts = false;  // it is solid, and has only a temperature
};

/// The cells whose weighted sum is the value at a point. In open fluid that is multilinear
/// interpolation. On or near a surface it is a quadratic fitted to the fluid in sight of the
/// point, which extrapolates to the wall. Inside a solid that conducts, they are of that solid.
/// Deep inside any other there are none.
std::vector<CellWeight> probe_weights(const Vec3& at, const Boundary& boundary,
                                      const Obstacles& obstacles);

}  // namespace wakelab
