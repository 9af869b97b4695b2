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
  control.movers.fit_bands(setup, units, glide_speed(setup, units));
}

void plan_bands(Control& control, const Setup& setup) {
  control.movers.plan(setup, control.clock, glide_speed(setup, control.clock.units));
  fit_bands(control, setup);
}

void place_regions(Control& control, const Setup& setup) {
  control.regions = regions_for(setup, control.movers.places(setup.obstacles));
}

void follow_bodies(Control& control, const Setup& setup) {
  if (setup.spec.domain.refine > 0)
    control.regions =
        regions_following(control.regions, setup, control.movers.places(setup.obstacles));
}

/// With nothing owed to the surroundings.
void settle_arrears(Control& control, const Setup& setup) {
  const InflowController::Step fed = control.inflow.standing(setup, control.clock);
  control.arrears.assign(setup.outer.size() - 1, {Vec3(0), 1, fed.inlet_speed, fed.free_stream});
}

/// `time` is the middle of the step.
void set_side_velocities(StepInputs& inputs, const Setup& setup, const Arrears& fed, double time,
                         const Units& units) {
  for (int side = 0; side < 2 * units.dimension; ++side) {
    Vec3 velocity{0};
    switch (setup.spec.sides[side].kind) {
      case SideKind::wall: velocity = setup.wall_velocities[side](Vec3(0), time); break;
      case SideKind::inflow: velocity = fed.inlet_speed * inward_normal(side); break;
      case SideKind::outflow:
      case SideKind::pressure:
      case SideKind::free_stream: velocity = fed.free_stream; break;
      default: break;
    }
    inputs.sides[side].velocity = as_vector(velocity / units.speed());
  }
}

}  // namespace

Control::Control(const Setup& setup)
    : clock{{setup.grid.spacing, usual_time_step(setup.spec, setup.reference),
             setup.reference.density, setup.grid.dimension()}},
      time_step{setup.reference.viscosity} {
  if (setup.spec.initial.velocity) inflow.leading_speed = inflow.speed = setup.spec.inflow.speed;
  inflow.start_profile(setup, 0);
  outlets.retarget(setup);
  temperatures.fit(setup, clock.units);
  if (!setup.spec.initial.velocity) pressures.start(setup);
  movers.retarget({}, setup, false, clock, 1);
  plan_bands(*this, setup);
  place_regions(*this, setup);
  settle_arrears(*this, setup);
}

void Control::retarget(const Setup& before, const Setup& setup, bool glide) {
  const Case& spec = setup.spec;
  clock.units.density = spec.fluid.density;
  const bool has_new_sides =
      !std::ranges::equal(spec.sides, before.spec.sides, {}, &Side::kind, &Side::kind);
  if (spec.inflow.profile != before.spec.inflow.profile || has_new_sides)
    inflow.start_profile(setup, clock.time());
  outlets.retarget(setup);
  temperatures.fit(setup, clock.units);
  pressures.retarget(before, setup, clock.time());
  if (!have_same_side_links(spec, before.spec)) outlets.forget();
  needs_perturbing = needs_perturbing || differ_in_reynolds(setup.reference, before.reference);
  if (spec.bodies != before.spec.bodies) {
    movers.retarget(before.obstacles, setup, glide && clock.step > 0, clock,
                    glide_speed(setup, clock.units));
    plan_bands(*this, setup);
    follow_bodies(*this, setup);
  }
  if (has_new_sides || spec.refinements != before.spec.refinements ||
      spec.domain.refine != before.spec.domain.refine) {
    fit_bands(*this, setup);
    place_regions(*this, setup);
  }
}

void Control::continue_from(const Control& other, const Setup& setup) {
  time_step.continue_from(other.time_step, other.clock, setup, clock);
  inflow.continue_from(other.inflow, setup, clock);
  movers.continue_from(other.movers, setup);
  plan_bands(*this, setup);
  place_regions(*this, setup);
  settle_arrears(*this, setup);
  pressures = other.pressures;
  jets = other.jets;
  temperatures = other.temperatures;
  temperatures.fit(setup, clock.units);
  updates = other.updates;
  reduction = other.reduction;
  // An extruded flow is as symmetric in z as a fresh one is in y.
  needs_perturbing = other.needs_perturbing || clock.units.dimension > other.clock.units.dimension;
}

physics::Fluid<double> Control::fluid_of(const Setup& setup, int level) const {
  const Units units = clock.units.of_level(level);
  // BGK and TRT need their viscosity to stay stable, so the surroundings keep that of a cell.
  const bool is_damped = level < 0 && !setup.spec.scheme().stores_moments();
  const double tau = 3 * time_step.viscosity / (is_damped ? clock.units : units).viscosity() + 0.5;
  const double eddy = 18 * std::numbers::sqrt2 * smagorinsky_constant * smagorinsky_constant;
  return {tau, 1 - 1 / tau, models_turbulence(setup, level) ? eddy : 0,
          as_vector(setup.driving / units.acceleration()), temperatures.thermal(setup, units)};
}

Batch Control::next_batch(const Setup& setup, const Blocks& blocks, int64_t count) {
  Batch batch{clock.step, count, std::vector<std::vector<StepInputs>>(blocks.size()),
              movers.start_batch(setup, clock.step)};
  for (size_t b = 0; b < blocks.size(); ++b)
    batch.inputs[b].reserve(count << std::max(blocks[b].level, 0));
  for (int64_t n = 0; n < count; ++n) {
    next_step(setup, blocks, batch);
    batch.ambient.push_back(ambient_pressure(setup));
  }
  return batch;
}

void Control::next_step(const Setup& setup, const Blocks& blocks, Batch& batch) {
  const InflowController::Step fed = inflow.step(setup, clock);
  const Arrears now{fed.gain / clock.units.speed(), std::exchange(time_step.pending_ratio, 1),
                    fed.inlet_speed, fed.free_stream};
  gust = fed.gust / clock.units.seconds;
  last_force = now.gain + setup.driving / clock.units.acceleration();
  last_buoyancy = as_vec3(temperatures.thermal(setup, clock.units).buoyancy) / clock.units.kelvin;
  const int first = batch.movers.steps;
  movers.step(setup, clock, glide_speed(setup, clock.units), fed.gain, batch.movers, batch.states);

  for (size_t b = 0; b < blocks.size(); ++b) {
    const int level = blocks[b].level;
    Arrears due = now;
    if (level < 0) {
      arrears[b].gain += now.gain;
      arrears[b].time_step_ratio *= now.time_step_ratio;
      if ((clock.step + 1) % (int64_t{1} << -level) != 0) continue;
      due = std::exchange(arrears[b], {Vec3(0), 1, now.inlet_speed, now.free_stream});
    }
    const Units units = clock.units.of_level(level);
    const int steps = 1 << std::max(level, 0);
    const Vec3 gain = due.gain / static_cast<double>(steps);
    for (int n = 0; n < steps; ++n) {
      StepInputs& own = batch.inputs[b].emplace_back();
      own.fluid = fluid_of(setup, level);
      own.fluid.force = as_vector(gain + setup.driving / units.acceleration());
      own.free_stream_gain = as_vector(gain);
      own.time_step_ratio = due.time_step_ratio;
      own.seconds = units.seconds;
      own.step = static_cast<unsigned>(level < 0 ? clock.step >> -level : clock.step * steps + n);
      const double middle =
          level < 0 ? clock.units.seconds - units.seconds / 2 : (n + 0.5) * units.seconds;
      set_side_velocities(own, setup, due, clock.time() + middle, units);
      Temperatures::fill_sides(own, setup, units);
      if (b == 0) {
        outlets.fill(own, gain);
        pressures.fill(own, setup, units, clock.time() + middle);
      }
      // A step takes the poses of the finest one in its middle, and in the surroundings the last.
      const PoseRowsOf<int>& rows = batch.movers.rows;
      own.first_pose = level < 0
                           ? rows.first_of(batch.movers.steps) - rows.movers
                           : rows.first_of(first + ((2 * n + 1) << (rows.halvings - level)) / 2);
    }
  }
  ++clock.step;
  updates.add(blocks, 1);
}

double Control::take_reduction(const Setup& setup, const physics::Reduction& found) {
  reduction = found;
  temperatures.take_reduction(found, clock.units);
  time_step.respond_to(setup, clock, std::sqrt(found.peak_speed_squared),
                       std::max(outlets.inlet_density(), temperatures.head(setup, clock.units)));
  if (found.saturated > 0) stress_headroom = std::min(16.0, 2 * stress_headroom);
  // Interpolated walls leak a little mass, and a closed domain has no outlet to make up for it.
  const double speed = setup.reference.pacing_speed / clock.units.speed();
  const double drift = found.mean_density() - closed_density;
  const bool closed = !setup.spec.is_fed() && !setup.spec.has_open_side();
  return closed && std::abs(drift) > 3e-3 * speed * speed ? -drift : 0;
}

double Control::adjust(const Setup& setup) {
  const double ratio = time_step.adjust(setup, clock);
  temperatures.fit(setup, clock.units);
  last_force *= ratio;
  last_buoyancy *= ratio;
  closed_density *= ratio * ratio;
  reduction = rescaled(reduction, {ratio, 0});
  outlets.rescale(ratio);
  for (Arrears& owed : arrears) owed.gain *= ratio;
  jets.adjust(setup.obstacles, clock.units);
  plan(setup);
  inflow.refit(setup, clock);
  return ratio;
}

void Control::plan(const Setup& setup) {
  plan_bands(*this, setup);
  if (!movers.groups().empty()) follow_bodies(*this, setup);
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

bool Control::models_turbulence(const Setup& setup, int level) const {
  const Turbulence choice = setup.spec.solver.turbulence;
  if (choice == Turbulence::smagorinsky) return true;
  return choice == Turbulence::automatic &&
         setup.reference.pacing_speed * clock.units.of_level(level).metres / time_step.viscosity >
             resolved_cell_reynolds;
}

/// The names that checkpoint format 1 has are as they are there.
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
  if (setup.spec.heat) {
    archive("heat.units", clock.units.kelvin, last_buoyancy);
    temperatures.serialize(archive.under("heat"));
  }
  outlets.serialize(archive.under("drive.opening"));
  pressures.serialize(archive.under("pressure"));
  movers.serialize(setup, archive.under("mover"));
  if (archive.is_reading()) fit_bands(*this, setup);
  jets.serialize(setup.obstacles, archive.under("jet"));
  if (archive.is_reading()) updates.add(setup.outer, clock.step);  // format 1 has none
  archive("updates", updates.all, updates.without_ghosts);
  for (size_t n = 0; n < arrears.size(); ++n) {
    auto& [gain, ratio, inlet_speed, free_stream] = arrears[n];
    archive("arrears." + std::to_string(n), gain, ratio, inlet_speed, free_stream);
  }
  std::vector<int> levels(regions.size());
  std::ranges::transform(regions, levels.begin(), &Region::level);
  if (setup.spec.finest_level() > 0) archive("regions", levels);
  regions.resize(levels.size());
  for (size_t n = 0; n < regions.size(); ++n) {
    regions[n].level = levels[n];
    archive("region." + std::to_string(n), regions[n].cells.low, regions[n].cells.high);
  }
}

physics::Reduction rescaled(physics::Reduction reduction,
                            const physics::Rescaling<double>& change) {
  const double square = change.time_step_ratio * change.time_step_ratio;
  for (double* value : {&reduction.coldest, &reduction.hottest})
    *value = *value * change.temperature_ratio + change.temperature_shift;
  reduction.temperature_sum = reduction.temperature_sum * change.temperature_ratio +
                              reduction.cells * change.temperature_shift;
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
