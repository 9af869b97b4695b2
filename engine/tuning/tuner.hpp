#pragma once

#include <deque>
#include <future>

#include "engine/base/executor.hpp"
#include "engine/simulation/simulation.hpp"
#include "engine/solver/tuning.hpp"

namespace wakelab {

/// The scene that most others resemble, a stream past one body, on a grid of `size_to_time`.
Scene scratch_tunnel(const Workload& work);

/// Adds a trial by its rate, but ahead of the first only if it is 3 % faster. The default is tried
/// first and suits most scenes, and a smaller gain on the scratch tunnel says little about them.
void rank(Trial trial, Trials& trials);

/// Times the variants of a workload on a scratch tunnel, a little at a time, and keeps the result.
/// The executor builds the kernels. Nothing else should use the device during a call.
class Tuner {
 public:
  Tuner(Workload work, Executor executor);

  /// Takes one timing, if a candidate is ready for it. False if none was.
  bool work();

  /// Works until it is done, or interrupted.
  void finish();

  [[nodiscard]] bool done() const { return done_; }
  [[nodiscard]] const Workload& workload() const { return work_; }
  [[nodiscard]] const Trials& trials() const { return trials_; }
  [[nodiscard]] size_t left() const { return waiting_.size() + building_.size(); }

 private:
  void start_builds();
  void take_timing();
  void end_round();

  Workload work_;
  Executor executor_;
  std::future<std::unique_ptr<Simulation>> scratch_build_;

  std::deque<Variant> waiting_;
  std::deque<std::future<std::shared_ptr<Kernels>>> building_;
  std::unique_ptr<Simulation> scratch_;
  std::optional<Trial> current_;
  int timings_ = 0;
  int64_t steps_ = 0;  // in a timing
  Trials trials_;
  bool refined_ = false;
  bool done_ = false;
};

/// Whether a GPU has yet to be tuned for this. The CPU is tuned only on demand: timings there
/// take long, and the default is close to the best.
bool needs_tuning(const Workload& work);

}  // namespace wakelab
