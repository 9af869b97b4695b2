#include "engine/solver/partition.hpp"

#include <ranges>

#include "engine/physics/inputs.hpp"

namespace wakelab {
namespace {

/// In a step of level 0, of all the cells below a height.
double updates_below(const Blocks& blocks, int axis, double height) {
  double updates = 0;
  for (const Block& block : blocks) {
    const Box bounds = block.grid.bounds();
    updates += std::ldexp(static_cast<double>(block.grid.cells().count()), block.level) *
               std::clamp((height - bounds.low[axis]) / bounds.size()[axis], 0.0, 1.0);
  }
  return updates;
}

}  // namespace

Partition::Partition(const Blocks& blocks, const Device& all, bool in_place,
                     int least_ghost_layers) {
  const Grid& base = std::ranges::min_element(blocks, {}, [](const Block& one) {
                       return std::abs(one.level);
                     })->grid;
  const int devices = all.count();
  const int axis = layer_axis(base.size);
  const auto height = [&](int layer) { return base.origin[axis] + layer * base.spacing; };
  // Rows are cheap, and a better variant may come later.
  ghost_layers_ = axis == 1 ? physics::max_steps : least_ghost_layers;
  // With g ghost layers and n of its own, a device keeps (1 + 1 / k) (1 + 2 g k / n) copies. That
  // is least at k^2 = n / 2g, and hardly more at n / 4g, which is faster.
  if (in_place)
    turns_ = std::clamp<int>(std::sqrt(base.size[axis] / (4.0 * devices * ghost_layers_)), 3, 16);

  // Between the ranks of one machine the processor copies the ghosts itself, so nothing can
  // overlap.
  const Ranks& ranks = all.ranks();
  const bool copies_itself =
      !all.is_gpu && ranks.count() > 1 && ranks.on_this_machine().count == ranks.count();
  if (devices > 1 && !in_place && !copies_itself) zones_ = 2;

  const double total = updates_below(blocks, axis, infinity);
  for (int device = 1, first = 0; device <= devices; ++device) {
    const auto is_within = [&](int layer) {
      return device == devices || updates_below(blocks, axis, height(layer) + base.spacing / 2) <
                                      total * device / devices;
    };
    const auto layers = std::views::iota(first, base.size[axis]);
    const int count =
        static_cast<int>(std::ranges::partition_point(layers, is_within) - layers.begin());
    for (int turn = 1; turn <= turns_; ++turn)
      cuts_.push_back(height(first + count * turn / turns_));
    first += count;
  }
  cuts_.pop_back();
}

int Partition::start_in(const Grid& grid, int part) const {
  constexpr int outside = 1 << 29;
  if (part == 0 || part == parts()) return part == 0 ? -outside : outside;
  const double layers = (cuts_[part - 1] - grid.origin[layer_axis(grid.size)]) / grid.spacing;
  return static_cast<int>(std::floor(layers + 1e-6));
}

/// Neighbours go opposite ways, so both ends of a cut are done in the same half of a pass, and are
/// not needed until the other half is over.
std::vector<CellBox> Partition::zones_of(const Grid& grid, int part) const {
  const CellBox all = own(grid, part, part + 1);
  if (zones() == 1) return {all};
  const int axis = layer_axis(grid.size);
  std::vector halves{all, all};
  halves[part % 2].high[axis] = halves[1 - part % 2].low[axis] =
      (all.low[axis] + all.high[axis]) / 2;
  return halves;
}

std::vector<Share> Partition::shares(const Grid& grid, int device) const {
  std::vector<Share> found;
  int layers = 0;
  int most = 0;
  for (int part = first_part(device); part < first_part(device + 1); ++part) {
    if (start_in(grid, part + 1) < 0 || start_in(grid, part) > grid.size[layer_axis(grid.size)])
      continue;
    const CellBox cells = own(grid, part, part + 1);
    const Slab held(grid.size, cells, ghost_layers_);
    found.push_back({part, cells, held, zones_of(grid, part), held.count()});
    layers += held.count();
    most = std::max(most, held.count());
  }
  // The parts of a nested block may be too uneven to gain by it.
  for (Share& share : found) {
    share.in_place = (std::ssize(found) + 1) * most < int64_t{2} * layers;
    if (share.in_place) share.room = most;
  }
  return found;
}

}  // namespace wakelab
