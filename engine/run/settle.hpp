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

/// The times at which to ask whether a flow has settled since `start` and the last event, for as
/// long as that is worth waiting for.
class Settling {
 public:
  Settling(const Run& run, double start)
      : run_(run),
        start_(std::max(start, timeline_end(run.scene()))),
        interval_(renewal_time(run.scene(), run.flow().reference()) / 4),
        patience_(longest_wait(run.scene(), run.flow().reference())),
        looks_(std::max(
            8, static_cast<int>(std::clamp((run.flow().time() - start_) / interval_, 0.0, 1e6)))) {}

  /// Nothing once it has settled or waited enough.
  [[nodiscard]] std::optional<double> next_look() const {
    if (has_settled_ || looks_ * interval_ > patience_) return std::nullopt;
    return start_ + looks_ * interval_;
  }

  /// When the run has got there.
  void look() {
    const FlowView& flow = run_.flow();
    has_settled_ = is_settled(flow.monitors(),
                              flow.whole_periods_since(std::max(start_, usual_average_from(run_))),
                              run_.scene(), flow.reference());
    ++looks_;
  }

  [[nodiscard]] bool has_settled() const { return has_settled_; }

 private:
  const Run& run_;
  double start_;
  double interval_;
  double patience_;
  int looks_;
  bool has_settled_ = false;
};

/// `run_to` takes it to a time, or returns false to give up. True if it has settled.
template <class RunTo>
bool run_until_settled(const Run& run, double start, RunTo run_to) {
  Settling settling(run, start);
  for (std::optional<double> time; (time = settling.next_look()) && run_to(*time);) settling.look();
  return settling.has_settled();
}

}  // namespace wakelab
