#include "engine/solver/solver.hpp"

#include <cmath>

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

class HostCells final : public StoredCells {
 public:
  HostCells(const StoredCells& source, const Workload& work) : grid_{Cell(0), work.size} {
    all_.values.reserve(work.cells() * work.scheme.bytes_per_cell());
    for (const CellBox& box : in_portions(grid_)) {
      const auto [values, solid] = source.rows(box);
      all_.values.insert(all_.values.end(), values.begin(), values.end());
      all_.solid.insert(all_.solid.end(), solid.begin(), solid.end());
    }
  }

  [[nodiscard]] StoredRows rows(const CellBox& box) const override {
    return {rows_of<std::byte>(all_.values, grid_, box), rows_of<uint8_t>(all_.solid, grid_, box)};
  }

 private:
  CellBox grid_;
  StoredRows all_;
};

}  // namespace

Solver::Solver(Workload work)
    : work_(std::move(work)),
      box_{Cell(0), work_.size},
      quantisation_(quantisation_for(work_.scheme, {})) {}

void Solver::begin(std::span<const StepInputs> steps) {
  if (!std::ranges::all_of(steps, is_valid)) {
    throw RunError(
        "the viscosity, force or wall speed is beyond what the lattice can represent. Bring it "
        "closer to the reference values.");
  }
  take_inputs(steps);
}

void Solver::use(std::shared_ptr<Kernels> kernels) {
  if (!kernels->workload().is_like(work_))
    throw std::logic_error("these kernels are for another grid");
  install(std::move(kernels));
}

void Solver::rescale(const physics::Rescaling<double>& change, const Ranges& ranges) {
  const physics::Quantisation next = quantisation_for(work_.scheme, ranges);
  rescale_cells(change, next);
  quantisation_ = next;
  ranges_ = ranges;
}

LatticeState Solver::state(Keep keep) {
  std::shared_ptr<const StoredCells> cells;
  if (keep == Keep::borrowed) cells = {cells, this};
  if (keep == Keep::on_device) cells = copy_on_device();
  return {cells ? cells : std::make_shared<HostCells>(*this, work_), side_means(), ranges_, step_};
}

void Solver::restore(const LatticeState& state) {
  if (!state.cells || !restore_copy(*state.cells)) {
    for (const CellBox& box : in_portions(box_))
      write_rows(box, state.cells
                          ? state.cells->rows(box).values
                          : std::vector<std::byte>(box.count() * work_.scheme.bytes_per_cell()));
  }
  set_side_means(state.cells ? state.side_means
                             : std::vector<double>(SideMeansLayout(work_.size).size));
  quantisation_ = quantisation_for(work_.scheme, ranges_ = state.ranges);
  step_ = state.last_step;
}

}  // namespace wakelab
