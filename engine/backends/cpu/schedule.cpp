#include "engine/backends/cpu/schedule.hpp"

#include <hwy/cache_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

namespace wakelab::cpu {
namespace {

bool are_within_reach(const CellBox& a, const CellBox& b, const Cell& grid, const Cell& reach) {
  // Twice the distance between their centres, the shorter way round.
  const Cell direct = glm::abs(a.low + a.high - b.low - b.high);
  return glm::all(
      glm::lessThan(glm::min(direct, 2 * grid - direct), a.size() + b.size() + 2 * reach));
}

}  // namespace

Schedule::Schedule(std::vector<CellBox> tiles, const Cell& grid, const Cell& reach)
    : tiles_(std::move(tiles)), around_(tiles_.size()), progress_(tiles_.size()) {
  for (size_t a = 0; a < tiles_.size(); ++a) {
    for (size_t b = 0; b < tiles_.size(); ++b) {
      if (are_within_reach(tiles_[a], tiles_[b], grid, reach)) around_[a].push_back(b);
    }
  }
}

/// The threads that work through the passes of one batch.
class Schedule::Crew {
 public:
  Crew(Schedule& schedule, int passes, int threads, const Sweep& sweep)
      : schedule_(schedule),
        progress_(schedule.progress_),
        passes_(passes),
        threads_(threads),
        sweep_(sweep) {}

  void run() {
    call_for_help();
    work();
    group_.wait();
  }

 private:
  /// In looks at its own tiles. A thread that has long had no work leaves, since the one that it
  /// waits for may need its core. That one calls for help again.
  static constexpr int until_it_helps = 200;
  static constexpr int until_it_leaves = 2000;

  void call_for_help() {
    const int wanted = std::min<int>(threads_, std::ssize(progress_));
    for (int there = at_work_; there < wanted; there = at_work_) {
      if (at_work_.compare_exchange_strong(there, there + 1)) group_.run([this] { work(); });
    }
  }

  /// False if the tile has no pass left, is busy, or must wait for another.
  bool try_pass(size_t tile) {
    int pass = progress_[tile].begun;
    const auto is_behind = [&](size_t other) { return progress_[other].finished < pass; };
    if (pass == passes_ || std::ranges::any_of(schedule_.around_[tile], is_behind) ||
        !progress_[tile].begun.compare_exchange_strong(pass, pass + 1))
      return false;
    call_for_help();
    sweep_(pass, schedule_.tiles_[tile]);
    progress_[tile].finished = pass + 1;
    return true;
  }

  void work() {
    const size_t thread = tbb::this_task_arena::current_thread_index();
    const size_t count = progress_.size();
    const size_t first = thread * count / threads_;
    const size_t end = (thread + 1) * count / threads_;
    const auto is_begun = [&](const Progress& one) { return one.begun == passes_; };
    for (int waited = 1; waited < until_it_leaves; ++waited) {
      for (size_t tile = first; tile < end; ++tile) {
        if (try_pass(tile)) waited = 0;
      }
      hwy::Pause();
      const bool has_more = !std::ranges::all_of(progress_.subspan(first, end - first), is_begun);
      if (has_more && waited < until_it_helps) continue;
      if (std::ranges::all_of(progress_, is_begun)) return;
      for (size_t n = 1; n <= count; ++n) {
        if (!try_pass((first + count - n) % count)) continue;
        waited = until_it_helps;
        break;
      }
    }
    --at_work_;
  }

  const Schedule& schedule_;
  std::span<Progress> progress_;
  int passes_;
  int threads_;
  const Sweep& sweep_;
  std::atomic<int> at_work_ = 1;
  tbb::task_group group_;
};

void Schedule::run(int passes, int threads, const Sweep& sweep) {
  for (Progress& one : progress_) one.begun = one.finished = 0;
  const auto is_done = [&](const Progress& one) { return one.finished == passes; };
  while (!std::ranges::all_of(progress_, is_done)) Crew(*this, passes, threads, sweep).run();
}

}  // namespace wakelab::cpu
