#pragma once

#include "engine/setup/setup.hpp"
#include "engine/solver/solver.hpp"

namespace wakelab {

inline bool has_initial_flow(const Case& spec) {
  return spec.initial.velocity || !spec.initial.pressure.is_zero() || spec.initial.temperature;
}

/// Of whole rows of a block: the case's initial velocity, pressure and temperature, with the stress
/// that goes with them. The setup and the boundary must outlive it. It throws InputError.
RowSource initial_flow(const Setup& setup, const Boundary& boundary, const Units& domain_units);

}  // namespace wakelab
