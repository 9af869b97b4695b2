#pragma once

#include "engine/setup/refinement.hpp"
#include "engine/simulation/batch.hpp"
#include "engine/simulation/inflow.hpp"
#include "engine/simulation/jets.hpp"
#include "engine/simulation/movers.hpp"
#include "engine/simulation/outlets.hpp"
#include "engine/simulation/side_pressures.hpp"
#include "engine/simulation/temperatures.hpp"

namespace wakelab {

/// A level of the surroundings takes its step once level 0 has taken all of its own in that time.
/// This is what it has missed since its last.
struct Arrears {
  Vec3 gain{0};  // of the free stream, in lattice units
  double time_step_ratio = 1;
  /// These two are as they were after its last step, which is what its cells hold.
  double inlet_speed = 0;
  Vec3 free_stream{0};
};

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

  /// Takes this many steps of level 0, and gives their inputs.
  Batch next_batch(const Setup& setup, const Blocks& blocks, int64_t count);
  /// Of a level, with the steady part of the force.
  [[nodiscard]] physics::Fluid<double> fluid_of(const Setup& setup, int level) const;

  /// Every few controls, before `adjust`. Returns the density to add to every cell.
  double take_reduction(const Setup& setup, const physics::Reduction& found);
  /// At each control. Returns the new time step over the old one.
  double adjust(const Setup& setup);

  /// Between two controls, where free bodies need plans more often.
  void plan(const Setup& setup);
  /// What half precision needs, if it has these now.
  [[nodiscard]] Ranges ranges_needed(const Setup& setup, const Ranges& now) const;
  /// In the last step. The force that carries a gust stands for the pressure gradient -rho dU/dt.
  [[nodiscard]] AmbientPressure ambient_pressure(const Setup& setup) const;

  /// Whether speed and viscosity have all but reached their targets.
  [[nodiscard]] bool has_arrived(const Setup& setup) const;
  [[nodiscard]] bool models_turbulence(const Setup& setup, int level) const;

  void serialize(const Setup& setup, Archive archive);

  Clock clock;
  TimeStepController time_step;
  InflowController inflow;
  NonReflectingOutlets outlets;
  SidePressures pressures;
  Movers movers;
  Jets jets;
  Temperatures temperatures;
  Regions regions;
  Updates updates;
  std::vector<Arrears> arrears;  // as the blocks of the surroundings
  Vec3 last_force{0};            // in lattice units
  Vec3 last_buoyancy{0};         // likewise, but for each kelvin
  Vec3 gust{0};                  // dU/dt in the last step
  physics::Reduction reduction;  // that the controls act on
  double closed_density = 0;     // the mean that a closed domain keeps
  double stress_headroom = 1;    // of half precision
  bool needs_perturbing = true;  // by an eddy behind each body

 private:
  void next_step(const Setup& setup, const Blocks& blocks, Batch& batch);
};

/// The reduction of the same flow in other units.
physics::Reduction rescaled(physics::Reduction reduction, const physics::Rescaling<double>& change);
/// Whether U / nu differs, which it does with the Reynolds number of a cell.
bool differ_in_reynolds(const Reference& a, const Reference& b);

}  // namespace wakelab
