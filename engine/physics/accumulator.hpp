// Sums over boundary nodes. They are added as integers, so neither the order of the threads nor the
// kernel variant matters.
#pragma once

#include "engine/physics/support.hpp"

namespace wakelab::physics {

constexpr int accumulator_size = 9;

/// A body's accumulator: force, torque about its centre, and the part of the force due to pressure.
constexpr int force_at = 0;
constexpr int torque_at = 3;
constexpr int pressure_force_at = 6;

/// The six sides' accumulators come before the bodies'.
constexpr int first_body_accumulator = 6;

/// A side's accumulator: its area in cells, the sum of its cells' running means, and an inlet's
/// flux. These are summed only in the last step of a batch.
constexpr int area_at = 0;
constexpr int mean_at = 1;
constexpr int flux_asked_at = 2;
constexpr int flux_given_at = 3;
/// The first side also takes the mass that the density limiter has added, anywhere.
constexpr int limited_mass_at = 4;
/// With heat, each side and body has a second accumulator, after all of those. It holds the heat
/// that it gives over the diffusivity, its area, that times its temperature, and the part of the
/// heat that goes into solids.
constexpr int heat_at = 0;
constexpr int heated_area_at = 1;
constexpr int wall_temperature_at = 2;
constexpr int heat_to_solids_at = 3;

template <class R>
using Accumulator = Array<R, accumulator_size>;

/// Fixed-point units in 1. The largest sums are a side's area, and a torque of about a 256th of the
/// cells. Either must stay below 2^62 units.
constexpr double accumulator_scale(double nx, double ny, double nz) {
  double scale = 0x1p38;
  const double divisors[] = {nx, ny, nz > 1 ? nz : nx, 256};
  for (const double across : divisors) {
    while (nx * ny * nz / across * scale > 0x1p62) scale /= 2;
  }
  return scale;
}

template <class T>
T in_fixed_point_units(const T& value, const T& scale) {
  return clamp(value, T(-1e7), T(1e7)) * scale;
}

/// Unsigned, so that the sums of a diverged flow wrap around harmlessly.
template <class R>
unsigned long long to_fixed_point(R value, R scale) {
  return static_cast<unsigned long long>(
      static_cast<long long>(in_fixed_point_units(value, scale)));
}

}  // namespace wakelab::physics
