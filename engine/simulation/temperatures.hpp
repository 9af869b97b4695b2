#pragma once

#include "engine/base/archive.hpp"
#include "engine/scene/units.hpp"
#include "engine/setup/setup.hpp"
#include "engine/solver/solver.hpp"

namespace wakelab {

/// The temperatures that can occur, and the unit that keeps them between -1 and 1 on the lattice.
/// They are those that the case sets and those that the cells still hold. A heat flux lifts the
/// bound on its side.
class Temperatures {
 public:
  /// Of a flow that has just been written or reduced.
  void take_reduction(const physics::Reduction& found, const Units& units);
  /// Call this after that, and after any change of the case.
  void fit(const Setup& setup, Units& units);

  /// For the steps of these units.
  [[nodiscard]] physics::Thermal<double> thermal(const Setup& setup, const Units& units) const;
  static void fill_sides(StepInputs& inputs, const Setup& setup, const Units& units);
  /// g beta dT H, in the lattice units of level 0: about the square of the speed that buoyancy can
  /// drive.
  [[nodiscard]] double head(const Setup& setup, const Units& units) const;
  /// Whether a heat flux has made that more than the lattice can bear, so that it is held back.
  [[nodiscard]] bool limits_buoyancy(const Setup& setup, const Units& units) const;

  /// In degrees Celsius.
  [[nodiscard]] Vec2 range() const { return {coldest_, hottest_}; }
  void serialize(Archive archive) { archive("range", coldest_, hottest_); }

 private:
  double coldest_ = infinity;
  double hottest_ = -infinity;
};

/// What brings the cells from one unit of temperature to another.
physics::Rescaling<double> temperature_change(const Units& from, const Units& to);

}  // namespace wakelab
