#pragma once

#include <span>
#include <vector>

#include "engine/analysis/series.hpp"
#include "engine/scene/units.hpp"
#include "engine/setup/setup.hpp"
#include "engine/solver/solver.hpp"

namespace wakelab {

/// The heat that each side and body gives, over time. Without heat it has no series.
class HeatMonitors {
 public:
  void retarget(const Setup& setup);
  /// `sums` are the second accumulators of a step.
  void take(double time, const Units& units, std::span<const Accumulator> sums,
            int steps_per_sample);
  void take_reduction(double time, const physics::Reduction& reduction, const Units& units);
  void keep_only_recent();
  void serialize(Archive archive);

  /// Their channels are `heat_quantities`. A periodic side has a series too.
  [[nodiscard]] const std::vector<Series>& sides() const { return sides_; }
  [[nodiscard]] const std::vector<Series>& bodies() const { return bodies_; }
  /// One channel: the mean temperature of the fluid in the domain, less the ambient one.
  [[nodiscard]] const Series& warmth() const { return warmth_; }

 private:
  std::optional<HeatScales> scales_;
  std::vector<bool> has_flux_;  // by accumulator
  std::vector<Series> sides_;
  std::vector<Series> bodies_;
  Series warmth_{"warmth", 1};
};

}  // namespace wakelab
