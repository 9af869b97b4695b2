#include "engine/simulation/time_step.hpp"

#include <algorithm>
#include "engine/physics/heat.hpp"

namespace wakelab {
namespace {

/// A relaxation time of 1. Drag is 1 % off there, and 6 % off at 2.
constexpr double max_lattice_viscosity = 1.0 / 6;
constexpr double viscosity_change = 0.02;
constexpr double time_step_change = 1.08;
constexpr double deepest_slowdown = 4;
constexpr double strained_inlet_density = 0.03;

/// The largest product of viscosity and time step. The finest level has the longest relaxation
/// time.
double diffusion_limit(const Case& spec) {
  return max_lattice_viscosity * grid_of(spec.domain).spacing * finest_grid_of(spec).spacing;
}

}  // namespace

double usual_time_step(const Case& spec, const Reference& reference) {
  const double spacing = grid_of(spec.domain).spacing;
  const double conducting = reference.heat
                                ? physics::max_diffusivity * spacing *
                                      finest_grid_of(spec).spacing / reference.heat->diffusivity
                                : infinity;
  return std::min({spec.solver.lattice_speed * spacing / reference.stepping_speed(),
                   diffusion_limit(spec) / reference.viscosity, conducting});
}

void TimeStepController::respond_to(const Setup& setup, const Clock& clock, double peak_speed,
                                    double inlet_density) {
  const double now = clock.units.seconds;
  const double strain =
      std::max(peak_speed / strained_speed, std::sqrt(inlet_density / strained_inlet_density));
  // Growth stops well short of the strain that would shorten the step again.
  ceiling = strain > 1
                ? std::min(now, std::max(now / 1.25, usual_time_step(setup.spec, setup.reference) /
                                                         deepest_slowdown))
                : now * (strain < 0.6 ? 1.4 : 1);
}

double TimeStepController::adjust(const Setup& setup, Clock& clock) {
  const Units& units = clock.units;
  const double before = units.seconds;
  const double wanted = std::min(usual_time_step(setup.spec, setup.reference), ceiling);
  const double limit = diffusion_limit(setup.spec);
  const double reach = viscosity_change * units.viscosity();
  viscosity = std::clamp(setup.reference.viscosity, viscosity - reach, viscosity + reach);
  const double seconds = std::clamp(std::min(wanted, std::max(before, limit / viscosity)),
                                    before / time_step_change, before * time_step_change);
  if (std::abs(seconds / before - 1) > 1e-9) clock.set_time_step(seconds);
  if (viscosity > (1 + 1e-6) * limit / units.seconds) viscosity = limit / units.seconds;
  pending_ratio *= units.seconds / before;
  return units.seconds / before;
}

void TimeStepController::continue_from(const TimeStepController& other, const Clock& other_clock,
                                       const Setup& setup, Clock& clock) {
  viscosity = other.viscosity;
  clock.step = clock.epoch_step = other_clock.step;
  clock.epoch_time = other_clock.time();
  Units& units = clock.units;
  ceiling = units.seconds =
      std::min(other_clock.units.seconds * units.metres / other_clock.units.metres,
               diffusion_limit(setup.spec) / viscosity);
}

}  // namespace wakelab
