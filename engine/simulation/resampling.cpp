#include "engine/simulation/resampling.hpp"

#include <oneapi/tbb/parallel_for.h>

#include "engine/solver/convert.hpp"

namespace wakelab {
namespace {

constexpr int value_count = physics::temperature_at + 1;  // the offsets start afresh

/// Trilinear, over the cells that have each value.
CellState interpolate(const CellBox& box, const std::vector<CellState>& states, const Vec3& at) {
  const Cell base(glm::floor(at));
  CellState sum{};
  CellState totals{};
  (CellBox{base, base + 2} & box).for_each([&](const Cell& cell) {
    const Vec3 nearness = 1.0 - glm::abs(at - Vec3(cell));
    const double weight = nearness.x * nearness.y * nearness.z;
    const CellState& state = states[box.index(cell)];
    for (int k = 0; k < value_count; ++k) {
      if (std::isnan(state[k == physics::temperature_at ? k : physics::density_at])) continue;
      totals[k] += weight;
      sum[k] += weight * state[k];
    }
  });
  for (int k = 0; k < value_count; ++k) sum[k] = totals[k] > 0 ? sum[k] / totals[k] : 0;
  return sum;
}

/// A collision with no limiter may be on its way to diverging, which must not be handed on.
CellState within_limits(CellState state) {
  for (int k = 0; k < physics::moment_count(3); ++k) {
    const double limit = k == physics::density_at    ? physics::density_limit
                         : k < physics::stress_at(3) ? physics::speed_limit
                                                     : physics::stress_limit;
    state[k] = std::clamp(state[k], -limit, limit);
  }
  return state;
}

/// Of whole rows. A solid cell's density is NaN, and so is its temperature unless it conducts.
std::vector<CellState> read_rows(const LatticeState& lattice, const Scheme& scheme,
                                 const CellBox& box) {
  const auto [values, solid] = lattice.cells->rows(box);
  std::vector<CellState> states = decode(scheme, lattice.ranges, values);
  for (size_t n = 0; n < states.size(); ++n) {
    if (solid[n] != 0) states[n][physics::density_at] = std::nan("");
    if (solid[n] == physics::solid_mark) states[n][physics::temperature_at] = std::nan("");
  }
  return states;
}

/// From one block to some cells of another, each from the nearest place in its interior.
void resample_box(const FlowState& from, const Block& own, const LatticeState& lattice,
                  const Units& to, const BlockFlow& block, const CellBox& cells, double slice) {
  const Units units = from.control.clock.units.of_level(own.level);
  const CellBox sound = own.inset(own.interior, -1);
  const auto place_of = [&](const Cell& cell) {
    Vec3 at = block.grid().position(cell);
    if (block.grid().dimension() == 2) at.z = slice;
    return glm::clamp(own.grid.coordinates(at), Vec3(sound.low), Vec3(sound.high - 1));
  };
  const double speed = units.speed() / to.speed();
  const double strain = to.seconds / units.seconds;
  std::vector<CellBox> waiting = block.solver->portions_to_write(cells);
  while (!waiting.empty()) {
    const CellBox box = waiting.back();
    waiting.pop_back();
    CellBox source = CellBox{Cell(place_of(box.low)), Cell(place_of(box.high - 1)) + 2} & sound;
    source.low.x = 0;
    source.high.x = own.grid.size.x;
    if (const int axis = box.size().z > 1 ? 2 : 1;
        source.count() > (1 << 21) && box.size()[axis] > 1) {
      waiting.insert(waiting.end(), 2, box);  // a much finer source would not fit at once
      waiting.rbegin()[0].low[axis] = waiting.rbegin()[1].high[axis] =
          (box.low[axis] + box.high[axis]) / 2;
      continue;
    }
    std::vector<CellState> old_states = read_rows(lattice, from.setup->spec.scheme(), source);
    source.for_each([&](const Cell& cell) {
      if (!sound.contains(cell))
        std::ranges::fill(old_states[source.index(cell)].items, std::nan(""));
    });
    std::vector<CellState> states(box.count());
    tbb::parallel_for(box.low.y, box.high.y, [&](int y) {
      CellBox{{box.low.x, y, box.low.z}, {box.high.x, y + 1, box.high.z}}.for_each(
          [&](const Cell& cell) {
            CellState& state = states[box.index(cell)] =
                interpolate(source, old_states, place_of(cell));
            state[physics::density_at] *= speed * speed;
            for (int k = physics::velocity_at; k < physics::moment_count(3); ++k)
              state[k] *= k < physics::stress_at(3) ? speed : strain;
            if (from.setup->spec.heat)
              state[physics::temperature_at] =
                  to.temperature_of(units.celsius(state[physics::temperature_at]));
            state = within_limits(state);
          });
    });
    block.solver->write(box, states);
  }
}

/// The cells of a grid that lie in a block of a flow, which may have another dimension.
CellBox cells_in(const Block& block, const Grid& grid, double slice) {
  Box bounds = block.bounds();
  if (grid.dimension() == 2 && block.grid.dimension() == 3 &&
      (slice < bounds.low.z || slice > bounds.high.z))
    return {};
  if (grid.dimension() == 2 || block.grid.dimension() == 2) {
    bounds.low.z = -infinity;
    bounds.high.z = infinity;
  }
  return grid.cells_near(bounds, 0);
}

}  // namespace

void resample(const FlowState& from, const FlowView& to, const BlockFlow& block, double slice) {
  const Blocks sources = blocks_of(*from.setup, from.control.regions);
  const Units units = to.units().of_level(block.level());
  const Grid& grid = block.grid();
  // What is in the domain always comes from the old flow, even if that was smaller.
  const CellBox domain = grid.cells_near(to.grid().bounds(), 1);
  const CellBox known = cells_in(sources[0], grid, slice);
  const CellBox reached = known.empty() ? domain : known | domain;
  const Vec3 stream =
      from.control.inflow.standing(*from.setup, from.control.clock).free_stream / units.speed();
  for (const CellBox& box : without({grid.cells()}, reached)) {
    for (const CellBox& part : block.solver->portions_to_write(box))
      block.solver->write(part,
                          std::vector(part.count(), CellState{0, stream.x, stream.y, stream.z}));
  }
  for (size_t n = 0; n < sources.size(); ++n) {
    std::vector boxes{n == 0 ? reached : cells_in(sources[n], grid, slice)};
    for (const Block& finer : std::span(sources).subspan(n + 1))
      boxes = without(boxes, cells_in(finer, grid, slice));
    for (const CellBox& box : boxes)
      resample_box(from, sources[n], from.blocks[n].lattice, units, block, box, slice);
  }
}

}  // namespace wakelab
