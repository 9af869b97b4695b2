#pragma once

// An estimate of how far a mean heat flow is from the converged answer, in the manner of
// force_error.hpp.

#include "engine/instruments/force_error.hpp"

namespace wakelab {

/// It has no terms if no heat flows.
struct HeatError : ErrorEstimate {
  /// `forces` stands for the error of the flow that carries the heat.
  HeatError(const FlowView& flow, double start, const ForceError& forces, bool has_settled);

  double layer_cells = infinity;  // across the thinnest thermal layer
};

}  // namespace wakelab
