#include "engine/simulation/control.hpp"

#include <numbers>

#include "engine/solver/convert.hpp"

namespace wakelab {
namespace {

/// Past this Reynolds number of one cell, the grid no longer holds the smallest eddies.
constexpr double resolved_cell_reynolds = 50;
constexpr double smagorinsky_constant = 0.12;

/// How fast a dragged body may go, in metres a second.
double glide_speed(const Setup& setup, const Units& units) {
  return std::clamp(1.5 * setup.reference.pacing_speed, 0.005 * units.speed(), 0.1 * units.speed());
}

void fit_bands(Control& control, const Setup& setup) {
  const Units& units = control.clock.units;
  control.movers.fit_bands(setup.grid, control_interval, units, glide_speed(setup, units));
}

void plan_bands(Control& control, const Setup& setup) {
  control.movers.plan(control.clock.time(), control.clock.units);
  fit_bands(control, setup);
}

}  // namespace

Control::Control(const Setup& setup)
    : clock{{setup.grid.spacing, usual_time_step(setup.spec, setup.reference),
             setup.reference.density, setup.grid.dimension()}},
      time_step{setup.reference.viscosity} {
  if (setup.spec.initial.velocity) inflow.leading_speed = inflow.speed = setup.spec.inflow.speed;
  inflow.start_profile(setup, 0);
  outlets.retarget(setup.spec);
  movers.retarget({}, setup, false, 0);
  plan_bands(*this, setup);
}

void Control::retarget(const Setup& before, const Setup& setup, bool glide) {
  const Case& spec = setup.spec;
  clock.units.density = spec.fluid.density;
  if (spec.inflow.profile != before.spec.inflow.profile ||
      !std::ranges::equal(spec.sides, before.spec.sides, {}, &Side::kind, &Side::kind))
    inflow.start_profile(setup, clock.time());
  outlets.retarget(spec);
  if (!have_same_side_links(spec, before.spec)) outlets.forget();
  needs_perturbing = needs_perturbing || differ_in_reynolds(setup.reference, before.reference);
  if (spec.bodies == before.spec.bodies) return;
  movers.retarget(before.obstacles, setup, glide && clock.step > 0, clock.time());
  plan_bands(*this, setup);
}

void Control::continue_from(const Control& other, const Setup& setup) {
  time_step.continue_from(other.time_step, other.clock, clock);
  inflow.continue_from(other.inflow, setup, clock);
  movers.continue_from(other.movers, setup);
  plan_bands(*this, setup);
  jets = other.jets;
  reduction = other.reduction;
  // An extruded flow is as symmetric in z as a fresh one is in y.
  needs_perturbing = other.needs_perturbing || clock.units.dimension > other.clock.units.dimension;
}

StepInputs Control::next_step(const Setup& setup) {
  const Units& units = clock.units;
  const InflowController::Step fed = inflow.step(setup, clock);
  const Vec3 gain = fed.gain / units.speed();
  gust = fed.gust / units.seconds;
  last_force = gain + setup.driving / units.acceleration();

  StepInputs inputs{};
  const double tau = 3 * time_step.viscosity / units.viscosity() + 0.5;
  const double eddy = 18 * std::numbers::sqrt2 * smagorinsky_constant * smagorinsky_constant;
  inputs.fluid = {tau, 1 - 1 / tau, models_turbulence(setup) ? eddy : 0, as_vector(last_force)};
  for (int side = 0; side < 2 * units.dimension; ++side) {
    Vec3 velocity{0};
    switch (setup.spec.sides[side].kind) {
      case SideKind::wall: velocity = setup.wall_velocities[side](Vec3(0), clock.midstep()); break;
      case SideKind::inflow: velocity = fed.inlet_speed * inward_normal(side); break;
      case SideKind::outflow:
      case SideKind::free_stream: velocity = fed.free_stream; break;
      default: break;
    }
    inputs.sides[side].velocity = as_vector(velocity / units.speed());
  }
  inputs.free_stream_gain = as_vector(gain);
  outlets.fill(inputs, gain);
  movers.step(inputs, setup, units, glide_speed(setup, units));
  inputs.time_step_ratio = std::exchange(time_step.pending_ratio, 1);
  inputs.seconds = units.seconds;
  inputs.step = static_cast<unsigned>(clock.step++);
  return inputs;
}

double Control::take_reduction(const Setup& setup, const physics::Reduction& found) {
  reduction = found;
  time_step.respond_to(setup, clock, std::sqrt(found.peak_speed_squared), outlets.inlet_density());
  if (found.saturated > 0) stress_headroom = std::min(16.0, 2 * stress_headroom);
  // Interpolated walls leak a little mass, and a closed domain has no outlet to make up for it.
  const double speed = setup.reference.pacing_speed / clock.units.speed();
  const double drift = found.mean_density() - closed_density;
  const bool closed = !setup.spec.is_fed() && !setup.spec.has_side(SideKind::outflow);
  return closed && std::abs(drift) > 3e-3 * speed * speed ? -drift : 0;
}

double Control::adjust(const Setup& setup) {
  const double ratio = time_step.adjust(setup, clock);
  last_force *= ratio;
  closed_density *= ratio * ratio;
  reduction = rescaled(reduction, ratio);
  outlets.rescale(ratio);
  jets.adjust(setup.obstacles, clock.units);
  plan_bands(*this, setup);
  inflow.refit(setup, clock);
  return ratio;
}

Ranges Control::ranges_needed(const Setup& setup, const Ranges& now) const {
  if (setup.spec.solver.precision != Precision::half) return now;
  const double usual = std::min(setup.reference.pacing_speed / clock.units.speed(),
                                2 * setup.spec.solver.lattice_speed);
  const double speed = std::max(usual, std::sqrt(reduction.peak_speed_squared) / 1.5);
  // Rounding noise grows with a range, so each is only as wide as a sudden change needs: to stop
  // the free stream dead raises the density by sqrt(3) times its speed.
  const auto fit = [](double range, double needed) {
    return needed > range || needed < range / 1.6 ? 1.15 * needed : range;
  };
  return {fit(now.density, std::max(1.75 * usual, 1.5 * reduction.peak_density)),
          fit(now.velocity, std::min(0.45, 2.5 * speed)),
          fit(now.stress, 0.4 * stress_headroom * speed)};
}

AmbientPressure Control::ambient_pressure(const Setup& setup) const {
  AmbientPressure ambient = setup.ambient;
  ambient.gradient -= setup.spec.fluid.density * gust;
  return ambient;
}

bool Control::has_arrived(const Setup& setup) const {
  const bool is_fed = setup.spec.free_stream_direction() != Vec3(0);
  return time_step.viscosity == setup.reference.viscosity &&
         (!is_fed ||
          std::abs(inflow.speed - setup.spec.inflow.speed) <= 0.02 * setup.reference.speed);
}

bool Control::models_turbulence(const Setup& setup) const {
  const Turbulence choice = setup.spec.solver.turbulence;
  if (choice != Turbulence::automatic) return choice == Turbulence::smagorinsky;
  return setup.reference.pacing_speed * clock.units.metres / time_step.viscosity >
         resolved_cell_reynolds;
}

/// The names are those of checkpoint format 1.
void Control::serialize(const Setup& setup, Archive archive) {
  physics::Reduction& r = reduction;
  archive("survey", r.cells, r.broken, r.saturated, r.density_sum, r.density_squared_sum,
          r.speed_squared_sum, r.peak_speed_squared, r.peak_density);
  archive("controls", stress_headroom, closed_density, needs_perturbing);
  archive("drive.clock", clock.step, clock.epoch_step, clock.epoch_time, clock.units.seconds,
          time_step.ceiling, time_step.pending_ratio);
  archive("drive.flow", time_step.viscosity, inflow.leading_speed, inflow.speed, last_force);
  archive("drive.gusts", inflow.shape_time, inflow.last_mean);
  archive("drive.gust", gust);
  inflow.take_shape(setup, inflow.shape_time);
  outlets.serialize(archive.under("drive.opening"));
  movers.serialize(setup, archive.under("mover"));
  if (archive.is_reading()) fit_bands(*this, setup);
  jets.serialize(setup.obstacles, archive.under("jet"));
}

physics::Reduction rescaled(physics::Reduction reduction, double ratio) {
  const double square = ratio * ratio;
  for (double* value : {&reduction.density_sum, &reduction.peak_density,
                        &reduction.speed_squared_sum, &reduction.peak_speed_squared})
    *value *= square;
  reduction.density_squared_sum *= square * square;
  return reduction;
}

bool differ_in_reynolds(const Reference& a, const Reference& b) {
  return std::abs(a.speed / a.viscosity / (b.speed / b.viscosity) - 1) > 1e-6;
}

}  // namespace wakelab
