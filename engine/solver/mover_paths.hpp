#pragma once

// Where the moving bodies are in each step. All the blocks of a flow share that.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "engine/physics/free_body.hpp"

namespace wakelab {

/// Where a batch's poses are in their list. Each of the finest steps has a row with every mover's.
/// The surroundings step ahead of the free bodies, so they may have rows of their own, which keep
/// the forecast: one after those of each step of level 0.
template <class I>
struct PoseRowsOf {
  I movers;
  I halvings;  // from level 0 to the finest
  I spare;     // 1 if there are such rows

  [[nodiscard]] I first_of(const I& step) const {
    return (step + (step >> halvings) * spare) * movers;
  }
};

/// The steps of a batch that lie in one interval of physics/free_body.hpp.
template <class I>
struct IntervalOf {
  I number;  // in the batch
  I start;   // which may lie before the batch
  I end;     // within the batch
};

/// What the fluid has given each free body, in fixed point.
using Impulses = std::vector<physics::Six<int64_t>>;

/// In the finest steps. The free bodies are the first movers.
struct MoverBatch {
  PoseRowsOf<int> rows{};
  std::vector<physics::MoverPose<double>> poses;

  int steps = 0;
  int interval = 1;
  int phase = 0;  // the steps of the first interval that came before the batch
  std::vector<physics::Inertia<double>> free;
  std::vector<physics::Six<double>> kicks;  // for each interval that ends, each free body's
  /// Each free body's in each interval. Only those of the first are given.
  std::vector<physics::Drift<double>> drifts;
  /// So far in the first interval, and afterwards in the last.
  Impulses impulses;

  [[nodiscard]] IntervalOf<int> interval_at(int number) const {
    const int start = number * interval - phase;
    return {number, start, std::min(start + interval, steps)};
  }
};

class MoverPaths {
 public:
  virtual ~MoverPaths() = default;

  /// Before the blocks' steps. The batch must last until `end`, which gives it its results.
  virtual void begin(MoverBatch& batch) = 0;
  /// When the blocks from level 0 on have taken all the steps of an interval.
  virtual void move_free_bodies() = 0;
  /// Just before that, to add those of other devices. Taking them leaves none.
  virtual Impulses take_impulses() = 0;
  virtual void give_impulses(const Impulses& impulses) = 0;
  /// After the blocks' `end`.
  virtual void end() = 0;
};

}  // namespace wakelab
