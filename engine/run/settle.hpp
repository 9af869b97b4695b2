#pragma once

#include "engine/analysis/settling.hpp"
#include "engine/run/run.hpp"

namespace wakelab {

/// When the flow was last edited or stirred.
inline double last_change(const Run& run) {
  double last = run.flow().monitors().unchanged_since();
  for (const Event& event : run.scene().events) {
    if (event.stir.from != event.stir.to && event.time <= run.flow().time())
      last = std::max(last, event.time);
  }
  return last;
}

/// Where averages start unless the user says: half way from the last change, or the start, to now.
/// A change so late that it leaves nothing to average, as in a take, is averaged over instead.
inline double usual_average_from(const Run& run) {
  const double now = run.flow().time();
  const double last = last_change(run);
  const bool is_late =
      now - last < std::min(now / 10, renewal_time(run.scene(), run.flow().reference()));
  return ((is_late ? 0 : last) + now) / 2;
}

/// Runs on until the flow has settled since `start` and the last event. `run_to` takes it to a
/// time, or returns false to give up. False also if it has waited as long as is worth it.
template <class RunTo>
bool run_until_settled(const Run& run, double start, RunTo run_to) {
  const FlowView& flow = run.flow();
  start = std::max(start, timeline_end(run.scene()));
  const double renewal = renewal_time(run.scene(), flow.reference());
  const double cap = longest_wait(run.scene(), flow.reference());
  for (int quarters =
           std::max(8, static_cast<int>(std::clamp(4 * (flow.time() - start) / renewal, 0.0, 1e6)));
       quarters * renewal / 4 <= cap; ++quarters) {
    if (!run_to(start + quarters * renewal / 4)) return false;
    if (is_settled(flow.monitors(),
                   flow.whole_periods_since(std::max(start, usual_average_from(run))), run.scene(),
                   flow.reference()))
      return true;
  }
  return false;
}

}  // namespace wakelab
