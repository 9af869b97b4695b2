#include "engine/backends/gpu/patch_plan.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "engine/solver/convert.hpp"

namespace wakelab::gpu {
namespace {

using kernels::Patch;

int distance(const Cell& at, const CellBox& box) {
  const Cell gap = glm::abs(at - glm::clamp(at, box.low, box.high - 1));
  return std::max({gap.x, gap.y, gap.z});
}

}  // namespace

PatchPlan::PatchPlan(const Boundary& boundary, const PatchRules& rules, const CellBox& zone)
    : boundary_(boundary),
      rules_(rules),
      grid_{Cell(0), boundary.size()},
      zone_(zone),
      tile_(grid_.high.z == 1 ? Cell(64, 64, 1) : Cell(32)),
      rule_book_(boundary.stencil()) {
  start_afresh();
}

void PatchPlan::start_afresh() {
  ++edition_;
  tiles_.clear();
  nodes_.clear();
  rule_book_ = RuleBook(boundary_.stencil());
  bands_ = boundary_.band_cells();
  std::vector<Cell> tiles;
  CellBox{zone_.low / tile_, ceil_div(zone_.high, tile_)}.for_each(
      [&](const Cell& tile) { tiles.push_back(tile); });
  plan(tiles);
  plan_probe_cells();
}

void PatchPlan::update(std::span<const CellBox> changed) {
  size_t in_use = 0;
  for (const Patch& patch : patches()) in_use += patch.node_count + patch.movers;
  if (nodes_.size() > 2 * in_use + 100'000) return start_afresh();

  std::vector<CellBox> boxes(changed.begin(), changed.end());
  const std::vector<BandCells> old_bands = std::exchange(bands_, boundary_.band_cells());
  for (const auto& [these, those] :
       {std::tie(old_bands, std::as_const(bands_)), {bands_, old_bands}}) {
    for (const BandCells& band : these) {
      if (std::ranges::count(those, band) == 0) boxes.push_back(band.box);
    }
  }

  std::set<std::array<int, 3>> touched;
  for (const CellBox& box : boxes) {
    const CellBox reach = grown(box, rules_.steps - 1);
    std::array<std::set<int>, 3> spans;
    for (int axis = 0; axis < 3; ++axis) {
      for (int at = reach.low[axis]; at < reach.high[axis]; ++at)
        spans[axis].insert(wrapped(at, grid_.high[axis]) / tile_[axis]);
    }
    for (const int z : spans[2]) {
      for (const int y : spans[1]) {
        for (const int x : spans[0]) touched.insert({x, y, z});
      }
    }
  }
  std::vector<Cell> tiles;
  tiles.reserve(touched.size());
  for (const auto& [x, y, z] : touched) tiles.emplace_back(x, y, z);
  plan(tiles);
  plan_probe_cells();
}

void PatchPlan::set_probe_cells(std::vector<Cell> probe_cells) {
  probe_cells_ = std::move(probe_cells);
  plan_probe_cells();
}

std::vector<Patch> PatchPlan::patches() const {
  std::vector<Patch> all = probe_patches_;
  for (const auto& [index, patches] : tiles_) all.insert(all.end(), patches.begin(), patches.end());
  std::ranges::stable_partition(all, [](const Patch& patch) { return patch.movers != 0; });
  return all;
}

void PatchPlan::plan(const std::vector<Cell>& tiles) {
  std::vector<std::vector<PlannedBox>> boxes(tiles.size());
  tbb::parallel_for(size_t{0}, tiles.size(), [&](size_t n) {
    const CellBox box = CellBox{tiles[n] * tile_, (tiles[n] + 1) * tile_} & zone_;
    if (!box.empty()) divide(box, find_near(box), boxes[n]);
  });
  for (size_t n = 0; n < tiles.size(); ++n) {
    const size_t index = grid_.index(tiles[n] * tile_);
    tiles_.erase(index);
    for (const PlannedBox& planned : boxes[n]) tiles_[index].push_back(add(planned, -1));
  }
}

void PatchPlan::plan_probe_cells() {
  probe_patches_.clear();
  for (int n = 0; n < std::ssize(probe_cells_); ++n) {
    const CellBox box{probe_cells_[n], probe_cells_[n] + 1};
    if (zone_.holds(box)) probe_patches_.push_back(add({box, find_near(box)}, n));
  }
}

CellBox PatchPlan::grown(const CellBox& box, int margin) const {
  CellBox reach = grid_;
  for (int axis = 0; axis < boundary_.block().grid.dimension(); ++axis) {
    reach.low[axis] -= boundary_.has_links_at(2 * axis) ? 0 : margin;
    reach.high[axis] += boundary_.has_links_at(2 * axis + 1) ? 0 : margin;
  }
  return box.grown(margin) & reach;
}

std::vector<PatchPlan::Found> PatchPlan::find_near(const CellBox& box) const {
  const CellBox reach = grown(box, rules_.steps - 1);
  const int width = grid_.high.x;
  std::vector<Found> near;
  CellBox{{0, reach.low.y, reach.low.z}, {1, reach.high.y, reach.high.z}}.for_each(
      [&](const Cell& row) {
        Cell first = wrapped(row, grid_.high);
        for (int shift = reach.low.x - wrapped(reach.low.x, width); shift < reach.high.x;
             shift += width) {
          first.x = reach.low.x - shift;
          const BoundaryRow nodes = boundary_.nodes(first, reach.high.x - shift);
          for (const physics::BoundaryNode& cell : nodes.cells)
            near.push_back({{cell.at[0] + shift, row.y, row.z}, &cell, nodes.links});
        }
      });
  return near;
}

std::vector<BandCells> PatchPlan::bands_near(const CellBox& box, int margin) const {
  const Cell period = grid_.high * Cell(boundary_.wraps(0), boundary_.wraps(1), boundary_.wraps(2));
  const Cell images = glm::sign(period) * ceil_div(Cell(margin), grid_.high);
  std::vector<BandCells> near;
  for (const BandCells& band : bands_) {
    CellBox{-images, images + 1}.for_each([&](const Cell& image) {
      const CellBox part = CellBox{band.box.low + image * period, band.box.high + image * period} &
                           grown(box, margin);
      if (!part.empty()) near.push_back({band.mover, part});
    });
  }
  return near;
}

void PatchPlan::divide(CellBox box, std::vector<Found> near, std::vector<PlannedBox>& boxes) const {
  const int reach = rules_.steps - 1;
  std::erase_if(near, [&](const Found& found) { return distance(found.at, box) > reach; });
  if (!rules_.everywhere) {
    CellBox around{Cell(INT_MAX / 2), Cell(INT_MIN / 2)};
    const auto include = [&](const CellBox& part) {
      around = {glm::min(around.low, part.low), glm::max(around.high, part.high)};
    };
    for (const Found& found : near) include({found.at, found.at + 1});
    for (const BandCells& band : bands_near(box, reach)) include(band.box);
    if (around.empty()) return;
    box = box & around.grown(reach);
  }
  if (grown(box, rules_.steps).count() <= rules_.capacity || box.count() == 1) {
    boxes.push_back({box, std::move(near)});
    return;
  }
  // Memory runs along x, so of equal sides that one is split last.
  const Cell size = box.size();
  const int axis = 2 - longest_axis(Cell(size.z, size.y, size.x));
  std::array parts{box, box};
  parts[0].high[axis] = parts[1].low[axis] = box.low[axis] + size[axis] / 2;
  for (const CellBox& part : parts) divide(part, near, boxes);
}

Patch PatchPlan::add(const PlannedBox& planned, int probe_cell) {
  const CellBox region = grown(planned.box, rules_.steps);
  Patch patch{{as_vector(region.low), as_vector(region.size())},
              {as_vector(planned.box.low - region.low), as_vector(planned.box.size())},
              static_cast<int>(nodes_.size()),
              static_cast<int>(planned.near.size()),
              probe_cell,
              0};
  for (const Found& found : planned.near) {
    nodes_.push_back(
        {static_cast<int>(region.index(found.at)), rule_book_.rule_for(*found.cell, found.links)});
  }
  for (const BandCells& band : bands_near(planned.box, rules_.steps - 1)) {
    if (patch.movers > 0 && nodes_.back().place == band.mover) continue;
    nodes_.push_back({band.mover, 0});
    ++patch.movers;
  }
  return patch;
}

}  // namespace wakelab::gpu
