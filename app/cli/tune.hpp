#pragma once

#include <fmt/format.h>

#include "engine/solver/memory.hpp"
#include "engine/tuning/tuner.hpp"

namespace wakelab {

/// Times the variants now, and says so. A grid that cannot fit is refused first.
inline Trials tune(const Scene& scene, const Device& device) {
  check_memory(device, Footprint(scene));
  const Workload work = workload_of(scene, device);
  fmt::print(stderr, "Tuning {} for grids like {}. The result is kept.\n", work.scheme.label(),
             Grid{work.size}.label());
  Tuner tuner(work, on_threads());
  tuner.finish();
  return tuner.trials();
}

/// Unless that has been done before, or would not repay its time.
inline void tune_for(const Scene& scene, const Device& device) {
  if (needs_tuning(workload_of(scene, device))) tune(scene, device);
}

}  // namespace wakelab
