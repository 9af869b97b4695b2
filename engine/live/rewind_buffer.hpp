#pragma once

#include "engine/base/system.hpp"
#include "engine/base/timing.hpp"
#include "engine/run/run.hpp"

namespace wakelab {

/// Recent states of a running flow, in the host's memory, to rewind to.
class RewindBuffer {
 public:
  struct State {
    double time;
    std::shared_ptr<const RunState> state;
    SharedScene base;  // the scene before its events, as it was edited by then
    uint64_t bytes;
  };
  using States = std::vector<State>;  // the oldest first

  static constexpr int min_states = 16;
  static constexpr size_t max_states = 240;

  /// 1 GB, or a quarter of the free memory if that is less.
  [[nodiscard]] uint64_t budget() const { return budget_; }
  [[nodiscard]] bool can_hold(const Run& run) const {
    return min_states * bytes_of(run) <= budget_;
  }
  [[nodiscard]] const std::shared_ptr<const States>& states() const { return states_; }

  /// Call after steps. It forgets any later states, and keeps one each quarter of a second of
  /// playback, or more rarely where that would take over 3 % of the time. Throws Diverged.
  void follow(Run& run, const SharedScene& base, double now) {
    const double time = run.flow().time();
    const double last = states_->empty() ? -infinity : states_->back().time;
    const bool is_due = time >= last + pace_of(run.scene(), run.flow().reference()) / 4 &&
                        now >= due_ && can_hold(run);
    if (!is_due && time >= last) return;
    States states = *states_;
    std::erase_if(states, [&](const State& state) { return state.time >= time; });
    if (is_due) {
      const Stopwatch watch;
      run.simulation().check_health();
      states.push_back(
          {time, std::make_shared<RunState>(run.state(Keep::on_host)), base, bytes_of(run)});
      due_ = now + 33 * watch.seconds();
    }
    uint64_t bytes = 0;
    for (const State& state : states) bytes += state.bytes;
    for (; bytes > budget_ || states.size() > max_states; states.erase(states.begin()))
      bytes -= states.front().bytes;
    states_ = std::make_shared<States>(std::move(states));
  }

  void clear() { states_ = std::make_shared<States>(); }

 private:
  static uint64_t bytes_of(const Run& run) {
    return run.flow().cell_count() * (run.scene().scheme().bytes_per_cell() + 1);
  }

  uint64_t budget_ = std::min<uint64_t>(1'000'000'000, system::available_memory() / 4);
  std::shared_ptr<const States> states_ = std::make_shared<States>();
  double due_ = 0;  // in real time
};

}  // namespace wakelab
