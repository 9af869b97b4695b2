#include "engine/simulation/hierarchy.hpp"

#include "engine/solver/backend.hpp"

namespace wakelab {
namespace {

/// The cells of a block that some others of one level leave bare, from this depth inwards.
std::vector<CellBox> left_bare(CellBox cells, const Block& block, const Blocks& others, int level,
                               int depth) {
  std::vector boxes{cells};
  for (const Block& other : others) {
    if (other.level == level) boxes = without(boxes, other.under(block, depth));
  }
  return boxes;
}

bool is_heat(int k) { return k == physics::heat_at || k == physics::heat_to_solids_at; }

}  // namespace

Hierarchy::Hierarchy(const Setup& setup, const Control& control,
                     std::unique_ptr<DeviceGroup> devices)
    : devices_(std::move(devices)), blocks_(blocks_of(setup, control.regions)) {
  for (const Block& block : blocks_) flows_.push_back(make_block(setup, control, block));
  link(setup.obstacles);
}

std::unique_ptr<BlockFlow> Hierarchy::make_block(const Setup& setup, const Control& control,
                                                 const Block& block) const {
  auto flow = std::make_unique<BlockFlow>(
      BlockFlow{boundary_for(setup, control, block, devices_->held(block.grid)),
                std::make_unique<BlockSolver>(*devices_, block.grid)});
  flow->solver->set_boundary(*flow->boundary);
  flow->solver->set_movers(control.movers.fields(setup, block));
  return flow;
}

/// Keeps the couplings that are there already.
void Hierarchy::link(const Obstacles& obstacles) {
  parents_.assign(blocks_.size(), SIZE_MAX);
  couplings_.resize(blocks_.size());
  readings_.resize(blocks_.size());
  std::vector<Blocks> children(blocks_.size());
  for (size_t b = 1; b < blocks_.size(); ++b) {
    parents_[b] = parent_of(blocks_, b);
    children[parents_[b]].push_back(blocks_[b]);
    if (!couplings_[b]) couplings_[b].emplace(*flows_[parents_[b]], *flows_[b], obstacles);
  }
  for (size_t b = 0; b < blocks_.size(); ++b) {
    const std::vector<CellBox> changed = flows_[b]->boundary->set_children(children[b]);
    if (!changed.empty()) flows_[b]->solver->update_boundary(changed);
  }
}

size_t Hierarchy::finest_around(const Box& box) const {
  size_t block = blocks_.size() - 1;
  const auto holds = [&](const Block& one) {
    return (one.bounds().grown(1e-6 * one.grid.spacing) & box) == box;
  };
  while (block > 0 && !holds(blocks_[block])) --block;
  return block;
}

void Hierarchy::use(std::shared_ptr<Kernels> kernels) {
  devices_->use(std::move(kernels));
  for (const BlockFlow& flow : flows()) flow.solver->take_kernels();
}

void Hierarchy::regrid(const Setup& setup, const Control& control) {
  const Blocks blocks = blocks_of(setup, control.regions);
  const auto place_of = [&](const Block& block) {
    return static_cast<size_t>(std::ranges::find(blocks_, block) - blocks_.begin());
  };
  std::vector<std::unique_ptr<BlockFlow>> flows(blocks.size());
  std::vector<BlockFlow*> all;
  for (size_t b = 0; b < blocks.size(); ++b) {
    const size_t old = place_of(blocks[b]);
    if (old == blocks_.size()) {
      flows[b] = make_block(setup, control, blocks[b]);
      flows[b]->solver->rescale({1, 0}, flows_[0]->solver->ranges());
    }
    all.push_back((flows[b] ? flows[b] : flows_[old]).get());
  }

  // Each old block hands its parent what no new one will hide.
  const int hidden = exchange_interval(setup.grid.dimension()) + 1;
  for (size_t b = blocks_.size() - 1; b > base(); --b) {
    const Block& parent = blocks_[parents_[b]];
    fill_from(*flows_[b], *flows_[parents_[b]],
              left_bare(blocks_[b].under(parent), parent, blocks, blocks_[b].level, hidden), setup,
              control);
  }
  // Each new one takes what the old ones of its level had, and the rest from its parent.
  for (size_t b = base() + 1; b < blocks.size(); ++b) {
    if (!flows[b]) continue;
    const Block& own = blocks[b];
    for (const BlockFlow& old : this->flows()) {
      const CellBox shared = own.grid.cells() & old.block().under(own);
      if (old.level() != own.level || shared.empty()) continue;
      const Cell shift = own.grid.cells_of(old.grid().bounds()).low;
      flows[b]->solver->copy_from(*old.solver, shared + -shift, shift);
    }
    fill_from(*all[parent_of(blocks, b)], *flows[b],
              left_bare(own.grid.cells(), own, blocks_, own.level, 0), setup, control);
  }

  couplings_.resize(base() + 1);
  for (size_t b = 0; b < blocks.size(); ++b) {
    if (!flows[b]) flows[b] = std::move(flows_[place_of(blocks[b])]);
  }
  flows_ = std::move(flows);
  blocks_ = blocks;
  link(setup.obstacles);
}

void Hierarchy::recouple(const Obstacles& obstacles, std::span<const Box> changes) {
  for (std::optional<Coupling>& coupling : couplings_) {
    if (coupling &&
        std::ranges::any_of(changes, [&](const Box& box) { return coupling->depends_on(box); }))
      coupling.reset();
  }
  link(obstacles);
}

std::vector<std::vector<CellWeight>> Hierarchy::place_probes(const Setup& setup) {
  std::vector<std::vector<CellWeight>> weights;
  std::vector<std::vector<Cell>> cells(blocks_.size());
  probes_.clear();
  for (const Probe& probe : setup.spec.probes) {
    const size_t block = std::max(base(), finest_around({probe.at, probe.at}));
    const BlockFlow& flow = *flows_[block];
    const Cell nearest =
        glm::clamp(Cell(flow.grid().coordinates(probe.at)), Cell(0), flow.grid().size - 1);
    weights.push_back(
        devices_->ranks().all_gather(flow.solver->own().contains(nearest)
                                         ? probe_weights(probe.at, *flow.boundary, setup.obstacles)
                                         : std::vector<CellWeight>()));
    probes_.push_back({block, cells[block].size(), weights.back().size()});
    for (const CellWeight& one : weights.back()) cells[block].push_back(one.cell);
  }
  for (size_t b = 0; b < blocks_.size(); ++b) flows_[b]->solver->set_probe_cells(cells[b]);
  return weights;
}

void Hierarchy::advance(Batch& batch, const Setup& setup, const Control& control,
                        Readings& readings) {
  const auto& [first, count, inputs, movers, states, ambient] = batch;
  const int finest = setup.spec.finest_level();
  MoverPaths& paths = devices_->mover_paths();
  for (size_t b = 0; b < blocks_.size(); ++b) flows_[b]->solver->begin(inputs[b]);
  paths.begin(batch.movers);
  step(0, first << finest, (first + count) << finest, setup, control);
  for (size_t b = 0; b < blocks_.size(); ++b) flows_[b]->solver->end(readings_[b]);
  paths.end();
  std::swap(readings.accumulators, readings_[base()].accumulators);
  for (size_t b = 0; b < blocks_.size(); ++b) {
    if (b != base()) add_sums(b, first, readings);
  }
  readings.probe_cells.clear();
  for (int64_t n = 0; n < count; ++n) {
    for (const auto& [block, start, length] : probes_) {
      const std::span all(readings_[block].probe_cells);
      const int level = blocks_[block].level;
      const StepInputs& own = inputs[block][n << level];
      for (CellState state : all.subspan(all.size() / count * n + start, length)) {
        // To the lead of level 0.
        for (int axis = 0; axis < 3; ++axis)
          state[physics::velocity_at + axis] +=
              physics::force_on(own.fluid, state[physics::temperature_at])[axis] *
              ((1 << level) - 1) / 2;
        readings.probe_cells.push_back(state);
      }
    }
  }
}

void Hierarchy::step(size_t block, int64_t from, int64_t to, const Setup& setup,
                     const Control& control) {
  const int64_t length = int64_t{1} << (setup.spec.finest_level() - blocks_[block].level);
  const int64_t interval = length * exchange_interval(setup.grid.dimension());
  const bool has_children = std::ranges::count(parents_, block) > 0;
  // The free bodies move when level 0 and all within it have got to the end of their interval.
  const int64_t coupling =
      block == base() && control.movers.has_free() ? length * setup.coupling_interval : 0;
  while (from < to) {
    int64_t until = has_children ? std::min(to, (from / interval + 1) * interval) : to;
    if (coupling > 0) until = std::min(until, (from / coupling + 1) * coupling);
    if (const int64_t count = until / length - from / length; count > 0)
      flows_[block]->solver->step(static_cast<int>(count));
    for (size_t child = block + 1; child < blocks_.size(); ++child) {
      if (parents_[child] != block) continue;
      step(child, from, until, setup, control);
      if (until % interval == 0) couplings_[child].value().exchange(setup, control);
    }
    if (coupling > 0 && until % coupling == 0) {
      for (const BlockFlow& flow : flows() | std::views::drop(base())) flow.solver->await_steps();
      devices_->mover_paths().move_free_bodies();
    }
    from = until;
  }
}

/// A finer level adds the mean of its steps, and a coarser one its last.
void Hierarchy::add_sums(size_t block, int64_t first, Readings& readings) {
  const int level = blocks_[block].level;
  const size_t owners = physics::first_body_accumulator + flows_[block]->boundary->group_count();
  const size_t width = flows_[block]->boundary->accumulator_count();
  const double volume = std::ldexp(1, -level * blocks_[block].grid.dimension());
  const double force = std::ldexp(volume, std::min(level, 0));
  std::span<const Accumulator> left = readings_[block].accumulators;
  std::vector<Accumulator>& last = flows_[block]->last_sums;
  if (last.size() != width) last.assign(width, {});
  for (size_t n = 0; n < readings.accumulators.size() / width; ++n) {
    const std::span sums = std::span(readings.accumulators).subspan(n * width, width);
    for (int part = 0; part < 1 << std::max(level, 0); ++part) {
      if (level > 0 || (first + n + 1) % (int64_t{1} << -level) == 0) {
        std::ranges::copy(left.first(width), last.begin());
        left = left.subspan(width);
        sums[0][physics::limited_mass_at] += volume * last[0][physics::limited_mass_at];
      }
      for (size_t body = physics::first_body_accumulator; body < owners; ++body) {
        for (int k = 0; k < physics::accumulator_size; ++k)
          sums[body][k] +=
              std::ldexp(force * last[body][k], k / 3 == physics::torque_at / 3 ? -level : 0);
      }
      // Heat goes with a gradient, which has a cell's length in it.
      for (size_t owner = owners; owner < width; ++owner) {
        for (int k = 0; k <= physics::heat_to_solids_at; ++k)
          sums[owner][k] += std::ldexp(force * last[owner][k], is_heat(k) ? level : 0);
      }
    }
    for (int side = 0; side < physics::side_count && block == 0; ++side)
      std::copy_n(last[side].items, physics::limited_mass_at, sums[side].items);
  }
}

physics::Reduction Hierarchy::reduce() const {
  physics::Reduction all;
  for (const BlockFlow& flow : flows()) {
    physics::Reduction own = flow.solver->reduce();
    const double share =
        flow.level() < 0 ? 0 : std::ldexp(1, -flow.level() * flow.grid().dimension());
    for (double* sum : {&own.cells, &own.density_sum, &own.density_squared_sum,
                        &own.speed_squared_sum, &own.temperature_sum})
      *sum *= share;
    all.merge(own);
  }
  return all;
}

void Hierarchy::rescale(const physics::Rescaling<double>& change, const Ranges& ranges) {
  for (BlockFlow& flow : flows()) {
    flow.solver->rescale(change, ranges);
    const size_t owners = physics::first_body_accumulator + flow.boundary->group_count();
    for (size_t n = physics::first_body_accumulator; n < flow.last_sums.size(); ++n) {
      for (int k = 0; k < physics::accumulator_size; ++k)
        flow.last_sums[n][k] *= n < owners ? change.time_step_ratio * change.time_step_ratio
                                : k == physics::heated_area_at ? 1
                                                               : change.temperature_ratio;
    }
  }
}

std::vector<BlockState> Hierarchy::state(Keep keep) const {
  std::vector<BlockState> states;
  for (const BlockFlow& flow : flows())
    states.push_back(
        {flow.solver->state(keep), flow.level() < 0 ? flow.last_sums : std::vector<Accumulator>()});
  return states;
}

void Hierarchy::restore(std::span<const BlockState> states) {
  for (size_t b = 0; b < flows_.size(); ++b) {
    const BlockState state = states.empty() ? BlockState{} : states[b];
    flows_[b]->solver->restore(state.lattice);
    flows_[b]->last_sums = state.last_sums;
  }
}

}  // namespace wakelab
