#include "engine/simulation/simulation.hpp"

#include "engine/base/timing.hpp"
#include "engine/simulation/flow_edits.hpp"
#include "engine/simulation/initial_flow.hpp"
#include "engine/simulation/recut.hpp"
#include "engine/simulation/resampling.hpp"
#include "engine/solver/memory.hpp"
#include "engine/solver/tuning.hpp"

namespace wakelab {
namespace {

constexpr int64_t reduction_interval = 4 * control_interval;

/// Whether averages may run on from one into the other.
bool measure_alike(const Setup& a, const Setup& b) {
  const auto measured = [](const Case& c) {
    return std::tie(c.bodies, c.sides, c.inflow, c.fluid, c.heat, c.probes, c.reference);
  };
  return measured(a.spec) == measured(b.spec) && a.ambient == b.ambient &&
         !differ_in_reynolds(a.reference, b.reference);
}

}  // namespace

Simulation::Simulation(const Case& spec, const Device& device,
                       const std::optional<Variant>& variant, const Obstacles& known)
    : FlowView(std::make_shared<Setup>(spec, known)) {
  Workload work = workload_of(spec, device);
  const Footprint flow(spec, blocks_of(*setup_, control_.regions));
  check_memory(device, flow);
  // The ranks must all take the leader's steps, on as many devices.
  std::pair plan(variant ? *variant : chosen_variant(spec, work), device.count_here());
  device.ranks().broadcast(std::as_writable_bytes(std::span(&plan, 1)));
  const Variant& chosen = plan.first;
  if (device.ranks().any(plan.second != device.count_here()))
    throw InputError("--devices gives some ranks more than others. Start as many on each machine.");
  const bool in_place = device.updates_in_place || !fits_with_two_copies(device, flow);
  const Partition partition(flow.blocks, device, device.ranks().any(in_place),
                            ghost_layers_for(chosen.steps, work.is_nested));
  work.is_split = partition.parts() > 1;
  hierarchy_ = std::make_unique<Hierarchy>(
      *setup_, control_,
      std::make_unique<DeviceGroup>(device, partition, work.backend().build_kernels(work, chosen)));
  start();
}

void Simulation::advance(int64_t steps) {
  together(order::Advance{steps}, [&] { take_steps(steps); });
}

void Simulation::take_steps(int64_t steps) {
  while (steps > 0) {
    const int64_t interval = control_.movers.has_free() ? plan_interval(spec()) : control_interval;
    const int64_t count = std::min(steps, interval - step() % interval);
    Control next = control_;
    Batch batch = next.next_batch(*setup_, blocks(), count);
    // Stream, apply the boundary conditions and collide, on every level.
    hierarchy_->advance(batch, *setup_, control_, readings_);
    next.movers.end_batch(batch.movers, batch.states);
    monitors_.take(
        {step(), time(), units(), velocity_lead(), batch.inputs[hierarchy_->base()], batch.ambient,
         control_.movers.groups(), batch.states, readings_, probe_weights_},
        listener_);
    control_ = std::move(next);
    if (step() % control_interval == 0) {
      apply_controls();
    } else if (step() % interval == 0) {
      Control planned = control_;
      planned.plan(*setup_);
      commit(setup_, std::move(planned));
    }
    steps -= count;
  }
}

/// Each part reads what those before it have left.
void Simulation::apply_controls() {
  // Measure.
  if (step() % (control_interval << -blocks()[0].level) == 0) {
    control_.outlets.update_means(
        std::span(readings_.accumulators).last(boundary(0).accumulator_count()));
  }
  double density_shift = 0;
  if (step() % reduction_interval == 0) {
    check_health();
    monitors_.take_reduction(time(), reduction_, units());
    density_shift = control_.take_reduction(*setup_, reduction_);
  }
  // Choose the time step, and the jets, bands and inlets for the steps until the next control.
  Control next = control_;
  const double ratio = next.adjust(*setup_);
  physics::Rescaling<double> change = temperature_change(units(), next.clock.units);
  change.time_step_ratio = ratio;
  change.density_shift = density_shift;
  commit(setup_, std::move(next));
  // Bring the cells to that time step.
  fit_ranges(change);
  const bool is_left_alone = time() - monitors_.unchanged_since() > reference().passing_time() / 2;
  if (has_arrived() && is_left_alone && std::exchange(control_.needs_perturbing, false))
    perturb(*this, *hierarchy_);
}

void Simulation::fit_ranges(const physics::Rescaling<double>& change) {
  const Ranges& now = (*hierarchy_)[0].solver->ranges();
  const Ranges ranges = control_.ranges_needed(*setup_, now);
  reduction_ = rescaled(reduction_, change);
  if (change != physics::Rescaling<double>{1, 0} || ranges != now)
    hierarchy_->rescale(change, ranges);
}

void Simulation::check_health() {
  together(order::CheckHealth{}, [&] {
    reduction_ = hierarchy_->reduce();
    if (has_diverged(reduction_, spec().scheme()))
      throw explain_divergence(spec(), reference(), time());
    healthy_step_ = step();
  });
}

ExchangeCost Simulation::time_exchange() {
  ExchangeCost cost{};
  together(order::TimeExchange{}, [&] {
    BlockSolver& solver = *(*hierarchy_)[base_block()].solver;
    cost.seconds = median_seconds(15, [&] { cost.bytes = solver.exchange_again(); });
  });
  return cost;
}

void Simulation::update(const Case& spec, bool glide) {
  if (spec == setup_->spec) return;
  if (!have_same_lattice(spec, setup_->spec))
    throw InputError("this would change the levels of the grid. Set it for the whole scene.");
  const std::shared_ptr<const Setup> before = setup_;
  const auto setup = std::make_shared<Setup>(spec, obstacles(), setup_->inlets);
  Control control = control_;
  control.retarget(*before, *setup, glide);
  const physics::Rescaling<double> change = temperature_change(units(), control.clock.units);
  commit(setup, std::move(control));
  if (change != physics::Rescaling<double>{1, 0}) fit_ranges(change);
  if (measure_alike(*setup, *before)) return;
  monitors_.retarget(*setup, time());
  place_probes();
}

/// Every change of setup, bands, jets, inlets or regions passes here, and the blocks follow it.
void Simulation::commit(std::shared_ptr<const Setup> setup, Control control) {
  const bool regrids = control.regions != control_.regions;
  if (regrids) {
    Blocks added = blocks_of(*setup, control.regions);
    std::erase_if(added, [&](const Block& one) { return std::ranges::count(blocks(), one) > 0; });
    check_memory(device(), {setup->spec, added}, hierarchy_->devices().partition());
  }
  recut(*hierarchy_, {*setup_, control_}, {*setup, control});
  excerpt_ = nullptr;
  setup_ = std::move(setup);
  control_ = std::move(control);
  if (!regrids) return;
  hierarchy_->regrid(*setup_, control_);
  place_probes();
}

void Simulation::stir(const Stir& stir) { push_fluid(*this, *hierarchy_, stir); }

void Simulation::restart(const Case& spec) {
  if (!have_same_lattice(spec, setup_->spec)) throw std::logic_error("this needs a new solver");
  const auto setup = std::make_shared<Setup>(spec, obstacles(), setup_->inlets);
  Control control(*setup);
  if (has_initial_flow(spec)) {
    // A formula with no value in some cell must show before anything has changed.
    for (const Block& block : blocks_of(*setup, control.regions)) {
      const auto boundary = boundary_for(*setup, control, block, Slab(block.grid.size));
      const RowSource source = initial_flow(*setup, *boundary, control.clock.units);
      for_rows_of(block.grid.cells(), source, [](const Cell& /*first*/, auto /*states*/) {});
    }
  }
  commit(setup, std::move(control));
  hierarchy_->restore({});
  if (std::exchange(monitors_, {}).keeps_only_recent()) keep_only_recent();
  start();
}

/// From fluid at rest.
void Simulation::start() {
  fit_ranges({1, 0});
  for (const BlockFlow& block : hierarchy_->flows()) {
    if (has_initial_flow(spec()))
      block.solver->fill(initial_flow(*setup_, *block.boundary, units()));
  }
  take_stock();
  monitors_.take_reduction(0, reduction_, units());
}

/// After every cell has been written.
void Simulation::take_stock() {
  control_.reduction = reduction_ = hierarchy_->reduce();
  control_.closed_density = reduction_.mean_density();
  const Units before = units();
  control_.temperatures.take_reduction(reduction_, before);
  control_.temperatures.fit(*setup_, control_.clock.units);
  if (units().kelvin != before.kelvin) fit_ranges(temperature_change(before, units()));
  healthy_step_ = step();
  monitors_.retarget(*setup_, time());
  place_probes();
}

void Simulation::restore(const FlowState& state) {
  if (!have_same_lattice(state.setup->spec, spec()))
    throw std::logic_error("this needs resampling");
  commit(state.setup, state.control);
  hierarchy_->restore(state.blocks);
  monitors_ = state.monitors;
  place_probes();
  if (state.surplus) control_.last_force -= take_out(*this, *hierarchy_, *state.surplus);
  check_health();
  if (state.surplus) control_.closed_density = reduction_.mean_density();
}

void Simulation::continue_from(const FlowState& state, std::optional<double> slice) {
  if (const std::shared_ptr<const Setup> own = setup_;
      have_same_lattice(state.setup->spec, spec())) {
    restore(state);
    return update(own->spec);
  }
  Control control(*setup_);
  control.continue_from(state.control, *setup_);
  commit(setup_, std::move(control));
  fit_ranges({1, 0});
  for (const BlockFlow& block : hierarchy_->flows())
    resample(state, *this, block, slice.value_or(state.setup->spec.domain.size.z / 2));
  if (state.surplus) control_.last_force -= take_out(*this, *hierarchy_, *state.surplus);
  monitors_ = state.monitors;
  take_stock();
}

}  // namespace wakelab
