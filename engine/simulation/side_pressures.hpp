#pragma once

#include "engine/base/archive.hpp"
#include "engine/setup/setup.hpp"
#include "engine/simulation/time_step.hpp"

namespace wakelab {

/// The pressures that are in force at the open sides, above the ambient level. Each is the case's,
/// less what is left of a start or an edit. That dies away through two lags in a row, which are
/// each as long as sound takes to cross the tunnel, so the tunnel does not ring.
class SidePressures {
 public:
  /// Of a flow that starts at rest.
  void start(const Setup& setup) { lag_behind(setup, {}, 0); }

  void retarget(const Setup& before, const Setup& setup, double time) {
    lag_behind(setup, wanted(before, time), time);
  }

  /// Of the outermost block, whose units these are. `time` is the middle of its step.
  void fill(StepInputs& inputs, const Setup& setup, const Units& units, double time) {
    if (!setup.spec.has_side(SideKind::pressure)) {
      left_ = {};
      return;
    }
    const Cell& size = setup.outer[0].grid.size;
    const double lag = 2.0 * size[longest_axis(size)] + 50;
    const Pressures now = wanted(setup, time);
    for (size_t side = 0; side < now.size(); ++side) {
      Vec2& left = left_[side];
      left.x -= left.x / lag;
      left.y += (left.x - left.y) / lag;
      inputs.sides[side].density += std::clamp((now[side] - left.y) / units.pressure(), -0.2, 0.2);
    }
  }

  void serialize(Archive archive) { archive("left", left_); }

 private:
  using Pressures = std::array<double, physics::side_count>;

  static Pressures wanted(const Setup& setup, double time) {
    Pressures found{};
    for (int side = 0; side < 2 * setup.spec.dimension(); ++side) {
      if (setup.spec.sides[side].is_open())
        found[side] = setup.side_pressures[side]({}, time) - setup.ambient.level;
    }
    return found;
  }

  void lag_behind(const Setup& setup, const Pressures& before, double time) {
    const Pressures now = wanted(setup, time);
    for (size_t side = 0; side < now.size(); ++side) left_[side] += now[side] - before[side];
  }

  std::array<Vec2, physics::side_count> left_{};
};

}  // namespace wakelab
