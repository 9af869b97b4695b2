// How far a scene's forces are from the converged answer, found by running it again.
#pragma once

#include <nlohmann/json.hpp>

#include "engine/instruments/trust.hpp"

namespace wakelab {

// NOLINTNEXTLINE(bugprone-exception-escape): the destructor of JSON allocates.
struct TrustTrial {
  Trust trust = Trust::poor;
  double error = infinity;  // of the worst body, as the promise measures it
  nlohmann::json record;    // the findings, and each run's loads
};

/// Cell updates, roughly, of the scene as it is.
double cost_of(const Scene& scene);

/// Runs it as `wakelab run` would, and then with a finer grid and a shorter step, and again in a
/// larger tunnel. Both changes are extrapolated to their limit, and added.
TrustTrial run_trial(const Scene& scene, const Device& device);

}  // namespace wakelab
