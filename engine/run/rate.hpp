#pragma once

#include "engine/base/timing.hpp"
#include "engine/run/run.hpp"

namespace wakelab {

/// Million cell updates a second: the median of a few timed runs, as `bench` gives it.
inline double measure_mlups(Run& run) {
  constexpr int timed_runs = 5;
  constexpr double run_seconds = 0.3;
  const auto time_of = [&](int64_t steps) {
    const Stopwatch watch;
    run.advance(steps);
    return watch.seconds();
  };
  int64_t steps = run.flow().build_report().variant.steps;
  run.advance(steps);  // which builds any kernels that are not needed at rest
  while (time_of(steps) < run_seconds / 2) steps *= 2;
  const double seconds = median_seconds(timed_runs, [&] { run.advance(steps); });
  return 1e-6 * Updates(run.flow().blocks()).without_ghosts * static_cast<double>(steps) / seconds;
}

}  // namespace wakelab
