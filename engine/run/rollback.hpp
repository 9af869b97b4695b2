#pragma once

#include <deque>

#include "engine/run/run.hpp"

namespace wakelab {

/// Two recent states of a run, on its device, to go back to if the flow diverges.
class Rollback {
 public:
  /// It is off unless there is memory for them, and for a new solver beside them.
  explicit Rollback(const FlowView& flow)
      : is_on_(free_memory(flow.device()) >
               6ULL * flow.cell_count() * flow.spec().scheme().bytes_per_cell()) {}

  /// Call after steps. Throws Diverged.
  void follow(Run& run) {
    if (!is_on_ || run.flow().step() < next_step_) return;
    run.simulation().check_health();
    next_step_ = run.flow().step() + 32 * control_interval;
    // A flow that is about to diverge has a ripple far faster than the rest before it has a NaN.
    if (run.flow().reduction().peak_speed_squared > 0.3 * 0.3) return;
    if (states_.size() == 2) states_.pop_front();
    try {
      states_.push_back(run.state(Keep::on_device));
    } catch (const std::exception&) {
      is_on_ = false;  // another program has taken the memory
    }
  }

  /// Call after a jump in time.
  void clear() {
    states_.clear();
    next_step_ = 0;
  }

  /// Gives up the older state, if there is one, and forgets the other.
  std::optional<RunState> take() {
    auto older = states_.empty() ? std::nullopt : std::optional(states_.front());
    clear();
    return older;
  }

  [[nodiscard]] bool is_on() const { return is_on_; }

 private:
  bool is_on_;
  std::deque<RunState> states_;
  int64_t next_step_ = 0;
};

}  // namespace wakelab
