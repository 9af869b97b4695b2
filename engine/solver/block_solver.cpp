#include "engine/solver/block_solver.hpp"

#include <cmath>

#include "engine/base/error.hpp"
#include "engine/solver/convert.hpp"

namespace wakelab {
namespace {

bool is_modest(const physics::Vector<double>& v) {
  return std::abs(v[0]) + std::abs(v[1]) + std::abs(v[2]) < 1e3;
}

bool is_valid(const StepInputs& step) {
  const auto& fluid = step.fluid;
  const auto side_is_valid = [](const physics::SideInputs<double>& side) {
    return is_modest(side.velocity) && std::isfinite(side.density + side.resistance) &&
           side.mean_rate >= 0 && side.mean_rate <= 1;
  };
  return fluid.tau >= 0.5 && std::abs(fluid.one_minus_omega - (1 - 1 / fluid.tau)) < 1e-9 &&
         fluid.one_minus_omega < 1 && fluid.eddy >= 0 &&
         std::isfinite(fluid.eddy + step.seconds + step.time_step_ratio) &&
         step.time_step_ratio > 0 && is_modest(fluid.force) && is_modest(fluid.heat.buoyancy) &&
         is_modest(step.free_stream_gain) && std::ranges::all_of(step.sides.items, side_is_valid);
}

template <class T>
void append(std::vector<T>& all, std::vector<T> more) {
  if (all.empty()) return all.swap(more);
  all.insert(all.end(), more.begin(), more.end());
}

/// Those of some parts, in order.
struct SplitCells final : StoredCells {
  struct Piece {
    CellBox own;
    std::shared_ptr<const StoredCells> cells;
  };

  [[nodiscard]] StoredRows rows(const CellBox& box) const override {
    StoredRows all;
    for (const auto& [own, cells] : pieces) {
      if ((box & own).empty()) continue;
      StoredRows some = cells->rows(box & own);
      append(all.values, std::move(some.values));
      append(all.solid, std::move(some.solid));
    }
    return all;
  }

  [[nodiscard]] const StoredCells& holding(const CellBox& box) const override {
    const auto found = std::ranges::find(pieces, box, &Piece::own);
    return found == pieces.end() ? *this : *found->cells;
  }

  std::vector<Piece> pieces;
};

}  // namespace

class BlockSolver::SplitInterpolation final : public Interpolation {
 public:
  SplitInterpolation(BlockSolver& from, BlockSolver& to) : from_(from), to_(to) {}

  void apply(const physics::Arrival<double>& fluid) override {
    from_.update_ghosts();
    to_.await_ghosts();
    for (const auto& part : parts) part->apply(fluid);
    to_.has_stale_ghosts_ = true;
  }

  void wait() override {
    for (const auto& part : parts) part->wait();
  }

  std::vector<std::unique_ptr<Interpolation>> parts;

 private:
  BlockSolver& from_;
  BlockSolver& to_;
};

BlockSolver::BlockSolver(DeviceGroup& group, const Grid& grid)
    : group_(group), grid_(grid), solvers_(group.make_solvers(grid)), probed_by_(solvers_.size()) {}

void BlockSolver::take_kernels() {
  for (const auto& solver : solvers_) solver->use(group_.kernels_of(solver->share().part));
  plan_exchange();
}

void BlockSolver::set_boundary(const Boundary& boundary) {
  boundary_ = &boundary;
  for (const auto& solver : solvers_) solver->set_boundary(boundary);
  plan_exchange();
}

void BlockSolver::update_boundary(std::span<const CellBox> changed) {
  for (const auto& solver : solvers_) solver->update_boundary(changed);
}

void BlockSolver::set_movers(const MoverFields& movers) {
  for (const auto& solver : solvers_) solver->set_movers(movers);
}

void BlockSolver::set_probe_cells(std::span<const Cell> cells) {
  probe_cells_ = cells.size();
  for (size_t s = 0; s < solvers_.size(); ++s) {
    std::vector<Cell> own;
    probed_by_[s].clear();
    for (size_t n = 0; n < cells.size(); ++n) {
      if (!solvers_[s]->share().own.contains(cells[n])) continue;
      own.push_back(cells[n]);
      probed_by_[s].push_back(n);
    }
    solvers_[s]->set_probe_cells(std::move(own));
  }
}

int BlockSolver::longest_pass() const {
  return std::min(group_.kernels()->variant().steps, group_.partition().ghost_layers());
}

void BlockSolver::plan_exchange() {
  if (group_.partition().parts() == 1) return;
  const bool is_nested = group_.kernels()->workload().is_nested;
  exchange_.emplace(
      group_, grid_, solvers_,
      HaloExchange::Needs{ghost_layers_for(longest_pass(), is_nested),
                          boundary_->wraps(layer_axis(grid_.size)), longest_pass() > 1});
  has_stale_ghosts_ = true;
}

void BlockSolver::await_ghosts() {
  for (int zone = 0; exchange_ && zone < group_.partition().zones(); ++zone)
    exchange_->deliver(zone);
}

void BlockSolver::update_ghosts() {
  if (exchange_ && std::exchange(has_stale_ghosts_, false)) {
    for (int zone = 0; zone < group_.partition().zones(); ++zone) exchange_->release(zone);
  }
  await_ghosts();
}

size_t BlockSolver::exchange_again() {
  has_stale_ghosts_ = true;
  update_ghosts();
  return exchange_ ? exchange_->bytes_from(0) : 0;
}

std::unique_ptr<Interpolation> BlockSolver::interpolation_from(
    BlockSolver& source, const std::function<Transfer(const CellBox&)>& plan) {
  auto all = std::make_unique<SplitInterpolation>(source, *this);
  for (const auto& solver : solvers_) {
    if (Solver* from = source.solver_of(solver->share().part))
      all->parts.push_back(solver->interpolation_from(*from, plan(solver->share().own)));
  }
  return all;
}

void BlockSolver::copy_from(BlockSolver& source, const CellBox& box, const Cell& shift) {
  for (const auto& from : source.solvers_) {
    if (const CellBox own = box & from->share().own; !own.empty())
      solver_of(from->share().part)->copy_from(*from, own, shift);
  }
  has_stale_ghosts_ = true;
}

void BlockSolver::begin(std::span<const StepInputs> steps) {
  if (!std::ranges::all_of(steps, is_valid)) {
    throw RunError(
        "the viscosity, force or wall speed is beyond what the lattice can represent. Bring it "
        "closer to the reference values.");
  }
  for (const auto& solver : solvers_) solver->begin(steps);
  steps_ = steps.size();
  if (!steps.empty()) last_step_ = steps.back().step;
}

void BlockSolver::step(int count) {
  if (!exchange_) return solvers_[0]->step(count);
  if (has_stale_ghosts_) update_ghosts();
  const Variant& variant = group_.kernels()->variant();
  while (count > 0) {
    const int steps = variant.steps_in_a_pass(count, longest_pass());
    for (int zone = 0; zone < group_.partition().zones(); ++zone) {
      exchange_->deliver(zone);
      for (const auto& solver : solvers_) solver->sweep(zone, steps);
      exchange_->release(zone);
    }
    count -= steps;
  }
}

void BlockSolver::await_steps() {
  for (const auto& solver : solvers_) solver->await_steps();
}

/// Each probe cell is read by one part and is all zero bits in the others, so a sum gathers them.
void BlockSolver::end(Readings& readings) {
  await_ghosts();
  if (solvers_.empty()) sums_.assign(steps_ * boundary_->accumulator_count(), {});
  readings.probe_cells.assign(steps_ * probe_cells_, {});
  for (size_t s = 0; s < solvers_.size(); ++s) {
    solvers_[s]->end(of_part_);
    s == 0 ? sums_.swap(of_part_.accumulators)
           : add_words(words_of(sums_), words_of(of_part_.accumulators));
    auto next = of_part_.probe_cells.begin();
    for (size_t step = 0; step < steps_; ++step) {
      for (const size_t n : probed_by_[s]) readings.probe_cells[step * probe_cells_ + n] = *next++;
    }
  }
  ranks().add_up(words_of(sums_));
  ranks().add_up(words_of(readings.probe_cells));
  read_accumulators(sums_, grid_.size, readings.accumulators);
}

std::vector<CellState> BlockSolver::read(const CellBox& box) {
  std::vector<CellState> states;
  for (const auto& solver : solvers_) {
    if (const CellBox own = box & solver->share().own; !own.empty())
      append(states, solver->read(own));
  }
  return states;
}

std::vector<CellBox> BlockSolver::portions_to_write(const CellBox& box) {
  has_stale_ghosts_ = true;
  return in_portions(box & own());
}

void BlockSolver::write(const CellBox& portion, std::span<const CellState> states) {
  for (const auto& solver : solvers_) {
    if (const CellBox own = portion & solver->share().own; !own.empty())
      solver->write(own, [&](const Cell& first, std::span<CellState> row) {
        std::ranges::copy(states.subspan(portion.index(first), row.size()), row.begin());
      });
  }
}

void BlockSolver::fill(const RowSource& source) {
  for (const auto& solver : solvers_) solver->write(solver->share().own, source);
  has_stale_ghosts_ = true;
}

void BlockSolver::rescale(const physics::Rescaling<double>& change, const Ranges& ranges) {
  for (const auto& solver : solvers_) solver->rescale(change, ranges);
  ranges_ = ranges;
  has_stale_ghosts_ = true;
}

physics::Reduction BlockSolver::reduce() {
  std::vector<physics::Reduction> layers;
  for (const auto& solver : solvers_) append(layers, solver->reduce());
  physics::Reduction total;
  for (const physics::Reduction& layer : ranks().all_gather(std::move(layers))) total.merge(layer);
  return total;
}

std::shared_ptr<const StoredCells> BlockSolver::cells(Keep keep) {
  auto all = std::make_shared<SplitCells>();
  for (const auto& solver : solvers_)
    all->pieces.push_back({solver->share().own, solver->cells(keep)});
  return all;
}

LatticeState BlockSolver::state(Keep keep) {
  std::vector<double> means(SideMeansLayout(grid_.size).size);
  for (const auto& solver : solvers_) solver->read_side_means(means);
  ranks().add_up(words_of(means));
  return {cells(keep), std::move(means), ranges_, last_step_};
}

void BlockSolver::restore(const LatticeState& state) {
  for (const auto& solver : solvers_) solver->restore(state);
  ranges_ = state.ranges;
  last_step_ = state.last_step;
  has_stale_ghosts_ = true;
}

}  // namespace wakelab
