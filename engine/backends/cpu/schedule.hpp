// Which thread sweeps which tile, and when. A tile may start a pass as soon as it and the tiles
// around it have finished the last one, so there is no barrier between passes: a pass over a small
// grid takes less time than threads take to meet. A thread keeps to its own tiles, whose cells are
// in its cache, and takes another's only when it has waited for a while.
#pragma once

#include <atomic>
#include <functional>

#include "engine/base/space.hpp"

namespace wakelab::cpu {

class Schedule {
 public:
  using Sweep = std::function<void(int pass, const CellBox& tile)>;

  /// A pass over a tile reads cells up to `reach` beyond it, across any side of the grid.
  Schedule(std::vector<CellBox> tiles, const Cell& grid, const Cell& reach);

  /// In the current arena, of this many threads. Any number of them may turn up.
  void run(int passes, int threads, const Sweep& sweep);

 private:
  struct alignas(64) Progress {
    std::atomic<int> begun;  // passes
    std::atomic<int> finished;
  };

  class Crew;

  std::vector<CellBox> tiles_;
  std::vector<std::vector<size_t>> around_;  // each tile itself too
  std::vector<Progress> progress_;
};

}  // namespace wakelab::cpu
