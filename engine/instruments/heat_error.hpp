#pragma once

// An estimate of how far a mean heat flow is from the converged answer, in the manner of
// force_error.hpp.

#include "engine/instruments/force_error.hpp"

namespace wakelab {

/// The terms of the side or body whose heat is least sure. Their sum is the estimate.
struct HeatError {
  /// `forces` stands for the error of the flow that carries the heat.
  HeatError(const FlowView& flow, double start, const ForceError& forces, bool has_settled);

  std::vector<ErrorTerm> terms;  // none if no heat flows
  double total = 0;
  double layer_cells = infinity;  // across the thinnest thermal layer
};

}  // namespace wakelab
