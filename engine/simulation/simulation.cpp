#include "engine/simulation/simulation.hpp"

#include "engine/simulation/flow_edits.hpp"
#include "engine/solver/memory.hpp"
#include "engine/solver/tuning.hpp"

namespace wakelab {
namespace {

constexpr int64_t reduction_interval = 4 * control_interval;

bool has_initial_flow(const Case& spec) {
  return spec.initial.velocity || !spec.initial.pressure.is_zero();
}

/// Whether averages may run on from one into the other.
bool measure_alike(const Setup& a, const Setup& b) {
  const auto measured = [](const Case& c) {
    return std::tie(c.bodies, c.sides, c.inflow, c.fluid, c.probes, c.reference);
  };
  return measured(a.spec) == measured(b.spec) && a.ambient == b.ambient &&
         !differ_in_reynolds(a.reference, b.reference);
}

/// Just outside each inflow side.
std::vector<Box> inlets_of(const Setup& setup) {
  const Grid& grid = setup.grid;
  std::vector<Box> inlets;
  for (int side = 0; side < 2 * grid.dimension(); ++side) {
    if (setup.spec.sides[side].kind != SideKind::inflow) continue;
    Box& face = inlets.emplace_back(grid.bounds());
    face.low[side / 2] = face.high[side / 2] =
        (side % 2 == 0 ? -1 : grid.size[side / 2] + 1) * grid.spacing;
  }
  return inlets;
}

std::unique_ptr<Boundary> boundary_for(const Setup& setup, const Control& control) {
  auto boundary = std::make_unique<Boundary>(setup.spec, setup.outer.back(), setup.obstacles,
                                             control.movers.bands(),
                                             control.inflow.shape_time);
  control.jets.apply(setup.obstacles, *boundary);
  return boundary;
}

}  // namespace

Simulation::Simulation(const Case& spec, const Device& device,
                       const std::optional<Variant>& variant, const Obstacles& known)
    : FlowView(std::make_shared<Setup>(spec, known)) {
  const Workload work = workload_of(spec, device);
  check_memory(device, work.scheme, work.size);
  solver_ = work.backend().make_solver(work);
  use(work.backend().build_kernels(work, variant ? *variant : chosen_variant(work)));
  boundary_ = boundary_for(*setup_, control_);
  solver_->set_boundary(*boundary_);
  solver_->set_movers(control_.movers.fields());
  start();
}

void Simulation::advance(int64_t steps) {
  while (steps > 0) {
    const int64_t count = std::min(steps, steps_to_control());
    Control next = control_;
    inputs_.clear();
    ambient_.clear();
    for (int64_t n = 0; n < count; ++n) {
      inputs_.push_back(next.next_step(*setup_));
      ambient_.push_back(next.ambient_pressure(*setup_));
    }
    solver_->advance(inputs_, readings_);  // stream, apply the boundary conditions, collide
    monitors_.take({step(), time(), units(), velocity_lead(), inputs_, ambient_,
                    control_.movers.groups(), readings_, probe_weights_},
                   listener_);
    control_ = std::move(next);
    if (step() % control_interval == 0) apply_controls();
    steps -= count;
  }
}

/// Each part reads what those before it have left.
void Simulation::apply_controls() {
  // Measure.
  control_.outlets.update_means(
      std::span(readings_.accumulators)
          .last(physics::first_body_accumulator + obstacles().groups().size()));
  physics::Rescaling<double> change{1, 0};
  if (step() % reduction_interval == 0) {
    check_health();
    monitors_.take_reduction(time(), reduction_, units());
    change.density_shift = control_.take_reduction(*setup_, reduction_);
  }
  // Choose the time step, and the jets, bands and inlets for the steps until the next control.
  Control next = control_;
  change.time_step_ratio = next.adjust(*setup_);
  commit(setup_, std::move(next));
  // Bring the cells to that time step.
  reduction_ = rescaled(reduction_, change.time_step_ratio);
  fit_ranges(change);
  const bool is_left_alone = time() - monitors_.unchanged_since() > reference().passing_time() / 2;
  if (has_arrived() && is_left_alone && std::exchange(control_.needs_perturbing, false))
    perturb(*this, *solver_);
}

void Simulation::fit_ranges(const physics::Rescaling<double>& change) {
  const Ranges ranges = control_.ranges_needed(*setup_, solver_->ranges());
  if (change.time_step_ratio != 1 || change.density_shift != 0 || ranges != solver_->ranges())
    solver_->rescale(change, ranges);
}

void Simulation::check_health() {
  reduction_ = solver_->reduce();
  if (has_diverged(reduction_, spec().scheme()))
    throw explain_divergence(spec(), reference(), time());
  healthy_step_ = step();
}

void Simulation::update(const Case& spec, bool glide) {
  if (spec == setup_->spec) return;
  if (!have_same_lattice(spec, setup_->spec)) throw std::logic_error("this needs a new solver");
  const std::shared_ptr<const Setup> before = setup_;
  const auto setup = std::make_shared<Setup>(spec, obstacles());
  Control control = control_;
  control.retarget(*before, *setup, glide);
  commit(setup, std::move(control));
  if (measure_alike(*setup, *before)) return;
  monitors_.retarget(*setup, time());
  place_probes();
}

/// Every change of setup, bands, jets or inlets passes here, and the boundary follows it.
void Simulation::commit(std::shared_ptr<const Setup> setup, Control control) {
  const bool is_edit = setup != setup_;
  const bool new_sides = is_edit && !have_same_side_links(setup->spec, spec());
  const bool new_inlets = control.inflow.shape_time != control_.inflow.shape_time;
  std::vector<Box> changes = new_inlets ? inlets_of(*setup) : std::vector<Box>();
  if (!new_sides && !new_inlets && (!is_edit || setup->spec.bodies == spec().bodies) &&
      control.jets == control_.jets && control.movers.has_same_bands(control_.movers)) {
    setup_ = std::move(setup);
    control_ = std::move(control);
    return;
  }

  std::unique_ptr<Boundary> fresh = new_sides ? boundary_for(*setup, control) : nullptr;
  if (is_edit)
    std::ranges::copy(setup->obstacles.changes_since(obstacles()), std::back_inserter(changes));
  if (fresh && fresh->period() != boundary_->period()) {
    // The images of the bodies across a periodic side come or go.
    for (const Obstacle& obstacle : obstacles().all()) changes.push_back(obstacle.solid->bounds());
  }

  for (const auto& [a, b] : {std::pair(&control, &control_), {&control_, &control}}) {
    for (const Box& place : a->movers.places_not_in(b->movers)) {
      if (std::ranges::none_of(changes, [&](const Box& box) { return (box & place) == place; }))
        changes.push_back(place);
    }
  }
  const std::vector<CellBox> regions = boundary_->affected_cells(changes);
  std::vector<std::vector<uint8_t>> was_solid;
  for (const CellBox& region : regions) {
    auto& marks = was_solid.emplace_back();
    region.for_each([&](const Cell& cell) { marks.push_back(boundary_->is_solid(cell) ? 1 : 0); });
  }
  try {
    if (!fresh) recut(*setup, control, regions);
  } catch (...) {
    recut(*setup_, control_, regions);
    throw;
  }

  std::swap(setup_, setup);
  std::swap(control_, control);
  if (fresh) std::swap(boundary_, fresh);
  new_sides ? solver_->set_boundary(*boundary_) : solver_->update_boundary(regions);
  if (!control_.movers.has_same_fields(control.movers))
    solver_->set_movers(control_.movers.fields());
  for (size_t r = 0; r < regions.size(); ++r)
    refill(*this, *solver_, regions[r], std::move(was_solid[r]));
}

void Simulation::recut(const Setup& setup, const Control& control,
                       std::span<const CellBox> regions) {
  boundary_->set_bands(control.movers.bands());
  boundary_->set_inflow_time(control.inflow.shape_time);
  boundary_->cut(setup.obstacles, regions);
  control.jets.apply(setup.obstacles, *boundary_);
}

void Simulation::place_probes() {
  std::vector<Cell> cells;
  probe_weights_.clear();
  for (const Probe& probe : spec().probes) {
    for (const CellWeight& one :
         probe_weights_.emplace_back(probe_weights(probe.at, grid(), *boundary_, obstacles())))
      cells.push_back(one.cell);
  }
  solver_->set_probe_cells(std::move(cells));
}

void Simulation::stir(const Stir& stir) { push_fluid(*this, *solver_, stir); }

void Simulation::use(std::shared_ptr<Kernels> kernels) {
  solver_->use(kernels);
  kernels_ = std::move(kernels);
}

void Simulation::restart(const Case& spec) {
  if (!have_same_lattice(spec, setup_->spec)) throw std::logic_error("this needs a new solver");
  const auto setup = std::make_shared<Setup>(spec, obstacles());
  Control control(*setup);
  if (has_initial_flow(spec)) {
    // A formula with no value in some cell must show before anything has changed.
    const auto boundary = boundary_for(*setup, control);
    for (const CellBox& box : in_portions(grid().cells()))
      initial_flow(*setup, *boundary, control.clock.units, box);
  }
  commit(setup, std::move(control));
  solver_->restore({});
  if (std::exchange(monitors_, {}).keeps_only_recent()) keep_only_recent();
  start();
}

/// From fluid at rest.
void Simulation::start() {
  fit_ranges({1, 0});
  if (has_initial_flow(spec())) {
    for (const CellBox& box : in_portions(grid().cells()))
      solver_->write(box, initial_flow(*setup_, *boundary_, units(), box));
  }
  take_stock();
  monitors_.take_reduction(0, reduction_, units());
}

/// After every cell has been written.
void Simulation::take_stock() {
  control_.reduction = reduction_ = solver_->reduce();
  control_.closed_density = reduction_.mean_density();
  healthy_step_ = step();
  monitors_.retarget(*setup_, time());
  place_probes();
}

void Simulation::restore(const FlowState& state) {
  if (!have_same_lattice(state.setup->spec, spec()))
    throw std::logic_error("this needs resampling");
  commit(state.setup, state.control);
  solver_->restore(state.lattice);
  monitors_ = state.monitors;
  place_probes();
  if (state.surplus) control_.last_force -= take_out(*this, *solver_, *state.surplus);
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
  resample(state, *this, *solver_, slice.value_or(state.setup->spec.domain.size.z / 2));
  if (state.surplus) control_.last_force -= take_out(*this, *solver_, *state.surplus);
  monitors_ = state.monitors;
  take_stock();
}

}  // namespace wakelab
