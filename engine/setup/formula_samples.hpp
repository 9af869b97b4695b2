#pragma once

#include <vector>

#include "engine/scene/grid.hpp"

namespace wakelab {

struct FormulaSample {
  Vec3 at;
  double value;
};

/// At the start, in at most this many evenly spread cells along each axis. A cell in which the
/// formula has no value is left out, since it may be solid.
std::vector<FormulaSample> sample_formula(const Formula& formula, const Grid& grid, int most);

}  // namespace wakelab
