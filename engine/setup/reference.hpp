// The scales that Reynolds numbers, coefficients and the time step are based on.
#pragma once

#include "engine/setup/heat_scales.hpp"
#include "engine/setup/obstacles.hpp"

namespace wakelab {

constexpr double default_reynolds = 100;

struct Reference {
  std::string body;  // that gives the length unless the scene states one; empty if none does
  double length = 1;
  double speed = 1;
  double area = 1;  // in 2D the length, times one metre of depth
  double viscosity = 1;
  double density = 1;
  /// The speed that the time step must allow for: the reference speed, or more if something in
  /// the scene is much faster.
  double pacing_speed = 1;
  /// The highest that the scene imposes, in radians a second.
  double frequency = 0;
  /// The time step must allow for this speed too, so that sound crosses each body and the tank many
  /// times in a period. With the body's size D, the tank's L and the cell's dx, it is the greatest
  /// of omega D / 1.2, omega L / 2.4 pi and omega dx.
  double signal_speed = 0;
  /// The longest period, if all that drives the flow only goes to and fro.
  std::optional<double> period;
  /// In hertz. Eddies that passed more often would be under 8 cells apart.
  double fastest_swing = infinity;
  /// In hertz: the lowest note of sound in the domain, at the usual time step or above.
  double deepest_note = infinity;
  std::optional<HeatScales> heat;

  /// The one that the usual time step follows.
  [[nodiscard]] double stepping_speed() const { return std::max(pacing_speed, signal_speed); }
  [[nodiscard]] double reynolds() const { return speed * length / viscosity; }
  [[nodiscard]] double dynamic_pressure() const { return 0.5 * density * speed * speed; }
  [[nodiscard]] double passing_time() const { return length / speed; }
};

Reference reference_of(const Case& spec, const Obstacles& obstacles);

/// The longest way that sound goes to and fro between two sides that reflect it; 0 if none do.
double echo_length(const Case& spec);

/// Simulated seconds in a second of playback: the scene's, or one that suits its speed.
double pace_of(const Scene& scene, const Reference& reference);

}  // namespace wakelab
