#pragma once

#include "engine/simulation/time_step.hpp"

namespace wakelab {

/// The inflow that is in force, which follows the case's. Its speed V passes two lags in a row,
///     dV_1/dt = (V_case - V_1) / T,    dV/dt = (V_1 - V) / T,
/// so that a change starts and ends gently, even if the target moves on every frame.
///
/// An inlet's links hold an unsteady profile's shape at one time, and each step scales that by
/// least squares. They are cut again only when the fit is more than 0.3 % off.
struct InflowController {
  double leading_speed = 0;  // V_1
  double speed = 0;
  std::vector<double> shape;  // at the profile's sample points; empty if that is steady
  double shape_time = 0;
  double last_mean = 1;  // of the profile, in the last step

  /// In metres a second.
  struct Step {
    double inlet_speed;  // by which the links' shape is multiplied
    Vec3 free_stream;
    Vec3 gain;  // of all the fluid, so that a change of inflow sends no wave
    Vec3 gust;  // the part of that which the profile makes
  };
  Step step(const Setup& setup, const Clock& clock);
  /// As it is between two steps, with no gain.
  [[nodiscard]] Step standing(const Setup& setup, const Clock& clock) const;

  /// Takes the profile as it is at this time.
  void take_shape(const Setup& setup, double time);
  /// The same for a new profile, with no gain from the change.
  void start_profile(const Setup& setup, double time);
  void continue_from(const InflowController& other, const Setup& setup, const Clock& clock);
  /// Call at each control.
  void refit(const Setup& setup, const Clock& clock);
};

}  // namespace wakelab
