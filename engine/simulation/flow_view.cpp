#include "engine/simulation/flow_view.hpp"

#include "engine/analysis/settling.hpp"
#include "engine/solver/convert.hpp"
#include "engine/solver/drawing.hpp"

namespace wakelab {
namespace {

struct BorrowedCells final : StoredCells {
  BorrowedCells(const FlowView& source, size_t number) : flow(source), block(number) {}
  [[nodiscard]] StoredRows rows(const CellBox& box) const override {
    return flow.stored_rows(block, box);
  }

  const FlowView& flow;
  size_t block;
};

}  // namespace

int64_t FlowView::brief_batch() const {
  const int64_t steps = static_cast<int64_t>(std::clamp(5e7 / Updates(blocks()).all, 1.0, 1024.0));
  const int pass = build_report().variant.steps;
  return device().is_gpu ? steps * control_interval : ceil_div(steps, pass) * pass;
}

double FlowView::whole_periods_since(double start) const {
  const std::optional<double> period = period_of(monitors_, start, reference());
  return period ? time() - std::floor((time() - start) / *period) * *period : start;
}

std::shared_ptr<const Boundary> FlowView::boundary_of(size_t block, const CellBox& box) const {
  constexpr int ahead = 8;  // layers, for the next box
  const Boundary& own = boundary(block);
  if (own.held().holds(box.grown(1))) return {std::shared_ptr<void>(), &own};
  if (!excerpt_ || excerpt_->block() != own.block() || !excerpt_->held().holds(box.grown(1))) {
    auto cut = boundary_for(*setup_, control_, own.block(), {own.size(), box, ahead});
    cut->set_children(own.children());
    excerpt_ = std::move(cut);
  }
  return excerpt_;
}

std::vector<CellWeight> FlowView::weights_at(size_t block, const Vec3& position,
                                             const Obstacles& bodies) const {
  const CellBox near = blocks()[block].grid.cells_near({position, position}, probe_reach);
  return probe_weights(position, *boundary_of(block, near), bodies);
}

std::vector<CellState> FlowView::states(size_t block, const CellBox& box) const {
  std::vector<CellState> found;
  together(order::ReadStates{block, box},
           [&] { found = device().ranks().gather((*hierarchy_)[block].solver->read(box)); });
  return found;
}

StoredRows FlowView::stored_rows(size_t block, const CellBox& box) const {
  StoredRows found;
  together(order::ReadRows{block, box}, [&] {
    found = (*hierarchy_)[block].solver->cells(Keep::borrowed)->rows(box);
    found.values = device().ranks().gather(std::move(found.values));
    found.solid = device().ranks().gather(std::move(found.solid));
  });
  return found;
}

FlowState FlowView::state(Keep keep) const {
  FlowState state{setup_, control_, monitors_, {}};
  together(order::KeepState{keep}, [&] { state.blocks = hierarchy_->state(keep); });
  for (size_t b = 0; keep == Keep::borrowed && b < state.blocks.size(); ++b)
    state.blocks[b].lattice.cells = std::make_shared<BorrowedCells>(*this, b);
  return state;
}

std::vector<PointValue> FlowView::read(size_t block, const CellBox& box) const {
  const std::shared_ptr<const Boundary> kept = boundary_of(block, box);
  const Boundary& own = *kept;
  const Grid& cells = own.block().grid;
  const std::vector<CellState> found = states(block, box);
  const AmbientPressure ambient = ambient_pressure();
  const VelocityLead lead = velocity_lead(own.block().level);
  std::vector<PointValue> values(found.size());
  box.for_each([&](const Cell& cell) {
    if (own.mark_of(cell) == physics::conductor_mark)
      values[box.index(cell)].temperature =
          units().celsius(found[box.index(cell)][physics::temperature_at]);
    if (own.is_solid(cell)) return;
    PointValue& value = values[box.index(cell)] = value_of(found[box.index(cell)], units(), lead);
    value.pressure += ambient.at(cells.position(cell));
  });

  for (const Block& child : own.children()) {
    const size_t inner = std::ranges::find(blocks(), child) - blocks().begin();
    for (const CellBox& part : in_portions(box & child.under(own.block(), sound_depth))) {
      const CellBox fine = child.grid.cells_of(cells.bounds_of(part));
      const std::vector<PointValue> finer = read(inner, fine);
      const std::shared_ptr<const Boundary> marks = boundary_of(inner, fine);
      part.for_each([&](const Cell& cell) {
        const Cell first = fine.low + ((cell - part.low) << cells.axes());
        PointValue sum;
        double count = 0;
        CellBox{first, first + 1 + cells.axes()}.for_each([&](const Cell& one) {
          if (marks->mark_of(one) != own.mark_of(cell)) return;
          sum.add(1, finer[fine.index(one)]);
          ++count;
        });
        values[box.index(cell)] = {.temperature =
                                       count > 0 ? 0 : values[box.index(cell)].temperature};
        if (count > 0) values[box.index(cell)].add(1 / count, sum);
      });
    }
  }
  return values;
}

std::vector<PointValue> FlowView::read(const CellBox& box) const {
  return read(hierarchy_->base(), box + corner());
}

bool FlowView::is_solid(const Cell& cell) const {
  const Cell at = cell + corner();
  return boundary_of(hierarchy_->base(), {at, at + 1})->is_solid(at);
}

PointValue FlowView::value_at(const Vec3& position) const {
  const size_t block = block_around({position, position});
  PointValue sum;
  for (const auto& [cell, weight, conducts] : weights_at(block, position, obstacles()))
    sum.add(weight, read(block, {cell, cell + 1})[0]);
  return sum;
}

/// Finer blocks draw over coarser ones.
bool FlowView::sample(const Cell& first, int stride, const Cell& size, const DisplayTarget& target,
                      Scalar scalar) const {
  if (!target.memory.is_host() && target.memory != device().memory()) return false;
  std::vector<BlockSamples> parts;
  const Grid finest = finest_grid();
  const bool shows_heat = scalar == Scalar::temperature;
  const AmbientPressure ambient = shows_heat ? AmbientPressure{} : ambient_pressure();
  for (const BlockFlow& flow : hierarchy_->flows() | std::views::drop(hierarchy_->base())) {
    const CellBox inside = finest.cells_of(flow.block().bounds()) + -first;
    const CellBox part = CellBox{ceil_div(glm::max(inside.low, 0), Cell(stride)),
                                 ceil_div(glm::max(inside.high, 0), Cell(stride))} &
                         CellBox{Cell(0), size};
    const physics::SampleRequest request{
        as_vector(first - finest.cells_of(flow.grid().bounds()).low),
        stride,
        as_vector(size),
        as_vector(part.low),
        as_vector(part.size()),
        spec().finest_level() - flow.level(),
        static_cast<float>(units().speed()),
        static_cast<float>(shows_heat ? units().kelvin : units().pressure()),
        as_vector(glm::vec3(-velocity_lead(flow.level()).uniform)),
        static_cast<float>(ambient.at(finest.position(first)) - ambient.level),
        as_vector(glm::vec3(ambient.gradient * (stride * finest.spacing))),
        shows_heat ? 1 : 0};
    if (!part.empty()) parts.push_back({flow.solver.get(), request});
  }
  together(order::Sample{first, stride, size, scalar}, [&] {
    if (!parts.empty()) draw_samples(hierarchy_->devices(), parts, finest, first, target);
  });
  return true;
}

}  // namespace wakelab
