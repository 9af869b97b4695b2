// The shapes of tiles. All their kernels are built into the program.
#include <fmt/format.h>

#include <numeric>
#include <utility>

#include "engine/backends/cpu/backend.hpp"
#include "engine/backends/cpu/rows.hpp"
#include "engine/base/system.hpp"

namespace wakelab::cpu {

std::optional<std::string> CpuBackend::objection(const Workload& /*work*/,
                                                 const Variant& variant) const {
  if (variant.traversal == Traversal::plain || variant.traversal == Traversal::tiles)
    return std::nullopt;
  return fmt::format("{} needs a GPU. On the CPU, use plain or tiles.", name_of(variant.traversal));
}

/// Several steps a pass spare memory traffic, at the cost of redoing the halo of each tile.
Variant CpuBackend::usual_variant(const Workload& work, Traversal traversal) const {
  Variant variant{
      .traversal = traversal, .block_x = work.flat() ? 512 : 256, .block_y = work.flat() ? 1 : 16};
  // Half precision is bound by its arithmetic.
  if (traversal == Traversal::plain || work.scheme.precision == Precision::half) return variant;
  if (work.flat()) variant.steps = work.cells() > 1'000'000 ? 8 : 4;
  constexpr uint64_t cache_for_two_steps = 10U << 20U;  // for each thread
  const uint64_t cache = system::largest_cache();
  const bool outgrows_cache =
      std::cmp_greater(2 * work.cells() * work.scheme.bytes_per_cell(), cache);
  if (work.scheme.lattice != Lattice::d3q19 || !outgrows_cache) return variant;
  if (cache > cache_for_two_steps * work.device.threads) {
    variant.steps = 2;
    variant.block_y = 32;
  }
  if (!can_prefetch) variant.steps = 2;  // since every pass then waits for its memory
  return variant;
}

Variant CpuBackend::default_variant(const Workload& work) const {
  return usual_variant(work, Traversal::tiles);
}

std::vector<Variant> CpuBackend::candidates(const Workload& work) const {
  std::vector list{default_variant(work)};
  for (const int steps : work.flat() ? std::vector{1, 2, 4, 8} : std::vector{1, 2, 3}) {
    for (const int size : {1, 2, 4})
      list.push_back({.traversal = Traversal::tiles,
                      .steps = steps,
                      .block_x = work.flat() ? 256 * size : 256,
                      .block_y = work.flat() ? 1 : 8 * size});
  }
  return list;
}

std::vector<CellBox> plan_tiles(const Workload& work, const CellBox& layers, const Variant& variant,
                                const TileNeeds& needs) {
  const Cell size = layers.size();
  // The margin of a tile must be whole packs of the grid, across a periodic side too.
  const bool may_split_rows = !needs.wraps_in_x || size.x % widest_vector == 0;
  Cell counts(may_split_rows ? ceil_div(size.x, variant.block_x) : 1,
              work.flat() ? 1 : ceil_div(size.y, variant.block_y), 1);
  // Each thread gets as many tiles as the next. More of them even out the threads' speeds, but a
  // tile redoes layers at each end.
  const int axis = work.flat() ? 1 : 2;
  const int threads = work.device.threads;
  const int columns = counts.x * counts.y;
  const int even = threads / std::gcd(threads, columns);
  const int ample = std::min(ceil_div(4 * threads, columns), size[axis] / (48 * variant.steps));
  if (threads > 1) counts[axis] = std::max(even, ample / even * even);
  // In cells. Nested blocks keep the threads busy by stepping beside each other, unless one has
  // most of the work.
  const int64_t worth_a_thread = work.is_nested && !needs.has_movers ? 32768 / threads : 4096;
  const int most = std::min<int64_t>(size[axis] / (2 * variant.steps),
                                     layers.count() / columns / worth_a_thread);
  counts[axis] = std::clamp(most, 1, counts[axis]);

  const auto corner = [&](const Cell& index) {
    Cell at(Vec3(index) * Vec3(size) / Vec3(counts));
    at.x = std::min(size.x, ceil_div(at.x, overhang) * overhang);
    return layers.low + at;
  };
  std::vector<CellBox> tiles;
  CellBox{Cell(0), counts}.for_each([&](const Cell& index) {
    if (const CellBox tile{corner(index), corner(index + 1)}; !tile.empty()) tiles.push_back(tile);
  });
  return tiles;
}

std::shared_ptr<Kernels> CpuBackend::build_kernels(const Workload& work,
                                                   const Variant& variant) const {
  return std::make_shared<Kernels>(work, variant);
}

}  // namespace wakelab::cpu
