// The clock, and the control of the time step. docs/method.md has the equations.
#pragma once

#include "engine/scene/units.hpp"
#include "engine/setup/setup.hpp"

namespace wakelab {

/// The controls act at multiples of this step number, so that batching never changes a result.
constexpr int64_t control_interval = 32;
/// A lattice speed above this shortens the time step.
constexpr double strained_speed = 0.25;

struct Clock {
  Units units;
  int64_t step = 0;
  int64_t epoch_step = 0;  // when the time step last changed
  double epoch_time = 0;

  [[nodiscard]] double time() const {
    return epoch_time + static_cast<double>(step - epoch_step) * units.seconds;
  }
  /// When the populations of the next step meet the walls.
  [[nodiscard]] double midstep() const { return time() + units.seconds / 2; }
  void set_time_step(double seconds) {
    epoch_time = time();
    epoch_step = step;
    units.seconds = seconds;
  }
};

/// Of level 0: dt = dx min(lattice_speed / U, dx_finest / 6 nu), with U the pacing or the signal
/// speed, whichever is higher. The second term keeps every relaxation time at most 1. With heat,
/// dt is also at most dx dx_finest / 8 alpha.
double usual_time_step(const Case& spec, const Reference& reference);

/// Moves the time step and the viscosity towards their targets, slowly enough to make no shock.
struct TimeStepController {
  double viscosity = 0;       // that is in force
  double ceiling = infinity;  // on the time step
  double pending_ratio = 1;   // by which it has changed since the last step

  /// With the strain s = max(peak speed / 0.25, sqrt(inlet density / 0.03)), the ceiling becomes
  /// dt / 1.25 if s > 1, but at least a quarter of the usual step, and 1.4 dt if s < 0.6.
  void respond_to(const Setup& setup, const Clock& clock, double peak_speed, double inlet_density);

  /// Moves the lattice viscosity by at most 0.02, and the time step by at most 8 %. Returns the new
  /// time step over the old one, by which the caller must rescale the flow.
  double adjust(const Setup& setup, Clock& clock);

  /// Takes the clock of a flow on another grid, at no higher a lattice speed than that had.
  void continue_from(const TimeStepController& other, const Clock& other_clock, const Setup& setup,
                     Clock& clock);
};

}  // namespace wakelab
