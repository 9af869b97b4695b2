#include "engine/solver/solver.hpp"

#include <oneapi/tbb/parallel_for.h>

#include "engine/solver/convert.hpp"

namespace wakelab {
namespace {

class HostCells final : public StoredCells {
 public:
  HostCells(const StoredCells& source, const Scheme& scheme, const CellBox& own) : own_(own) {
    all_.values.reserve(own.count() * scheme.bytes_per_cell());
    for (const CellBox& box : in_portions(own)) {
      const auto [values, solid] = source.rows(box);
      all_.values.insert(all_.values.end(), values.begin(), values.end());
      all_.solid.insert(all_.solid.end(), solid.begin(), solid.end());
    }
  }

  [[nodiscard]] StoredRows rows(const CellBox& box) const override {
    return {rows_of<std::byte>(all_.values, own_, box), rows_of<uint8_t>(all_.solid, own_, box)};
  }

 private:
  CellBox own_;
  StoredRows all_;
};

/// Visits those of some layers that lie at each side of a grid, if there are any.
void for_each_face(const Cell& grid, const CellBox& layers,
                   const std::function<void(int, const CellBox&)>& visit) {
  for (int side = 0; side <= 2 * layer_axis(grid) + 1; ++side) {
    CellBox face{Cell(0), grid};
    face.low[side / 2] = side % 2 * (grid[side / 2] - 1);
    face.high[side / 2] = face.low[side / 2] + 1;
    if (!(face & layers).empty()) visit(side, face & layers);
  }
}

}  // namespace

void for_rows_of(const CellBox& box, const RowSource& source, const RowSource& take) {
  const int across = box.size().y;
  tbb::parallel_for(
      tbb::blocked_range<int64_t>(0, int64_t{across} * box.size().z, 1 + 2048 / box.size().x),
      [&](const auto& rows) {
        std::vector<CellState> states(box.size().x);
        for (int64_t n = rows.begin(); n < rows.end(); ++n) {
          const Cell first = box.low + Cell(0, n % across, n / across);
          source(first, states);
          take(first, states);
        }
      });
}

Solver::Solver(Workload work, Share share)
    : work_(std::move(work)),
      share_(std::move(share)),
      quantisation_(quantisation_for(work_.scheme, {})) {}

void Solver::use(std::shared_ptr<Kernels> kernels) {
  if (!kernels->workload().is_like(work_))
    throw std::logic_error("these kernels are for another grid");
  install(std::move(kernels));
}

void Solver::rescale(const physics::Rescaling<double>& change, const Ranges& ranges) {
  const physics::Quantisation next = quantisation_for(work_.scheme, ranges);
  rescale_cells(change, next);
  quantisation_ = next;
}

std::shared_ptr<const StoredCells> Solver::cells(Keep keep) {
  std::shared_ptr<const StoredCells> cells;
  if (keep == Keep::borrowed) cells = {cells, this};
  if (keep == Keep::on_device) cells = copy_on_device();
  return cells ? cells : std::make_shared<HostCells>(*this, work_.scheme, share_.own);
}

void Solver::for_each_side_mean(const std::function<void(int64_t, int64_t)>& visit) const {
  const SideMeansLayout whole(work_.size);
  const SideMeansLayout own(share_.held.extent());
  for_each_face(work_.size, share_.own, [&](int side, const CellBox& face) {
    face.for_each([&](const Cell& cell) {
      visit(whole.place(side, cell), own.place(side, share_.held.local(cell)));
    });
  });
}

void Solver::read_side_means(std::span<double> all) {
  const std::vector<double> means = side_means();
  for_each_side_mean([&](int64_t in_all, int64_t own) { all[in_all] = means[own]; });
}

void Solver::restore(const LatticeState& state) {
  const StoredCells* cells = state.cells ? &state.cells->holding(share_.own) : nullptr;
  if (cells == nullptr || !restore_copy(*cells)) {
    for (const CellBox& box : in_portions(share_.own))
      write_rows(box, cells != nullptr
                          ? cells->rows(box).values
                          : std::vector<std::byte>(box.count() * work_.scheme.bytes_per_cell()));
  }
  std::vector<double> means(SideMeansLayout(share_.held.extent()).size);
  if (cells != nullptr)
    for_each_side_mean([&](int64_t in_all, int64_t own) { means[own] = state.side_means[in_all]; });
  set_side_means(means);
  quantisation_ = quantisation_for(work_.scheme, state.ranges);
  step_ = state.last_step;
}

std::vector<Stretch> Solver::stretches(const CellBox& layers, bool with_means) {
  const Slab& held = share_.held;
  const auto part_of = [](const Stretch& each, size_t first, size_t count) {
    return Stretch{each.buffer, first * each.size, count * each.size};
  };
  std::vector found{
      part_of(first_layer(), held.place(layers.low[held.axis()]), layers.size()[held.axis()])};
  const SideMeansLayout own(held.extent());
  for_each_face(work_.size, with_means ? layers : CellBox{}, [&](int side, const CellBox& face) {
    found.push_back(
        part_of(first_side_mean(), own.place(side, held.local(face.low)), face.count()));
  });
  return found;
}

}  // namespace wakelab
