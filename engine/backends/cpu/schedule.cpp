#include "engine/backends/cpu/schedule.hpp"

#include <hwy/cache_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <thread>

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

bool Schedule::try_pass(size_t tile, int passes,
                        const std::function<void(int, const CellBox&)>& sweep) {
  int pass = progress_[tile].begun;
  const auto is_behind = [&](size_t other) { return progress_[other].finished < pass; };
  if (pass == passes || std::ranges::any_of(around_[tile], is_behind) ||
      !progress_[tile].begun.compare_exchange_strong(pass, pass + 1))
    return false;
  sweep(pass, tiles_[tile]);
  progress_[tile].finished = pass + 1;
  return true;
}

void Schedule::run(int passes, int threads, const std::function<void(int, const CellBox&)>& sweep) {
  constexpr int patience = 200;  // looks at its own tiles
  for (Progress& one : progress_) one.begun = one.finished = 0;
  const size_t count = tiles_.size();
  const auto is_begun = [&](const Progress& one) { return one.begun == passes; };
  const auto work = [&](int /*turn*/) {
    const size_t thread = tbb::this_task_arena::current_thread_index();
    const size_t first = thread * count / threads;
    const size_t end = (thread + 1) * count / threads;
    for (int waited = 0;;) {
      ++waited;
      for (size_t tile = first; tile < end; ++tile) {
        if (try_pass(tile, passes, sweep)) waited = 0;
      }
      hwy::Pause();
      const bool has_more = !std::all_of(&progress_[first], progress_.data() + end, is_begun);
      if (has_more && waited < patience) continue;
      if (std::ranges::all_of(progress_, is_begun)) return;
      bool has_helped = false;
      for (size_t n = 1; n <= count && !has_helped; ++n)
        has_helped = try_pass((first + count - n) % count, passes, sweep);
      // The thread that it waits for may need this core.
      if (!has_helped && waited > 8 * patience) std::this_thread::yield();
    }
  };
  tbb::parallel_for(0, static_cast<int>(std::min<size_t>(threads, count)), work,
                    tbb::static_partitioner());
}

}  // namespace wakelab::cpu
