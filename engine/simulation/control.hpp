#pragma once

#include "engine/simulation/inflow.hpp"
#include "engine/simulation/jets.hpp"
#include "engine/simulation/movers.hpp"
#include "engine/simulation/outlets.hpp"

namespace wakelab {

/// All that a flow remembers besides its cells, and from which the inputs of each step follow.
/// Each function takes the setup that it was last aimed at. It is small, so it is changed in a
/// copy: a formula with no value throws InputError, and then leaves the original as it was.
struct Control {
  /// At the start.
  explicit Control(const Setup& setup);

  /// Aims at another setup on the same lattice. `glide` is as in Movers::retarget.
  void retarget(const Setup& before, const Setup& setup, bool glide);
  /// From the start to where a flow on another lattice is.
  void continue_from(const Control& other, const Setup& setup);

  StepInputs next_step(const Setup& setup);

  /// Every few controls, before `adjust`. Returns the density to add to every cell.
  double take_reduction(const Setup& setup, const physics::Reduction& found);
  /// At each control. Returns the new time step over the old one.
  double adjust(const Setup& setup);

  /// What half precision needs, if it has these now.
  [[nodiscard]] Ranges ranges_needed(const Setup& setup, const Ranges& now) const;
  /// In the last step. The force that carries a gust stands for the pressure gradient -rho dU/dt.
  [[nodiscard]] AmbientPressure ambient_pressure(const Setup& setup) const;

  /// Whether speed and viscosity have all but reached their targets.
  [[nodiscard]] bool has_arrived(const Setup& setup) const;
  [[nodiscard]] bool models_turbulence(const Setup& setup) const;

  void serialize(const Setup& setup, Archive archive);

  Clock clock;
  TimeStepController time_step;
  InflowController inflow;
  NonReflectingOutlets outlets;
  Movers movers;
  Jets jets;
  Vec3 last_force{0};            // in lattice units
  Vec3 gust{0};                  // dU/dt in the last step
  physics::Reduction reduction;  // that the controls act on
  double closed_density = 0;     // the mean that a closed domain keeps
  double stress_headroom = 1;    // of half precision
  bool needs_perturbing = true;  // by an eddy behind each body
};

/// The reduction of the same flow after its time step has changed by `ratio`.
physics::Reduction rescaled(physics::Reduction reduction, double ratio);
/// Whether U / nu differs, which it does with the Reynolds number of a cell.
bool differ_in_reynolds(const Reference& a, const Reference& b);

}  // namespace wakelab
