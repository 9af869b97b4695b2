// Which shapes of kernel fit a GPU, and which are worth timing.
#include <fmt/format.h>

#include "engine/backends/gpu/backend.hpp"
#include "engine/kernels/layout.hpp"

namespace wakelab::gpu {
namespace {

using kernels::bulk_shared_bytes, kernels::patch_shared_bytes, kernels::real_bytes,
    kernels::warp_size;

/// The region of a patch of one cell.
int smallest_patch(const Workload& work, const Variant& variant) {
  const int side = 2 * variant.steps + 1;
  return side * side * (work.flat() ? 1 : side);
}

std::optional<std::string> objection_to_block(const Workload& work, const Variant& v) {
  const GpuLimits& limits = work.device.limits;
  const int threads = v.block_x * v.block_y;
  if (v.cells == 3) return "a thread has 1, 2 or 4 cells.";
  if (v.traversal == Traversal::plain && !kernels::streams_as_stored(work.scheme) && v.cells > 1)
    return "with this collision or with heat, plain has one cell a thread.";
  if (threads > limits.threads_per_block)
    return fmt::format("a block has at most {} threads, and not {}.", limits.threads_per_block,
                       threads);
  if (threads % warp_size != 0 && v.traversal != Traversal::march)
    return fmt::format("a block of {} threads must be a multiple of 32.", threads);
  if (std::min(v.block_x, v.block_y) <= 2 * kernels::march_margin(v))
    return fmt::format("a march of {} steps needs more than {} threads each way.", v.steps,
                       2 * kernels::march_margin(v));
  if (v.traversal == Traversal::wavefront && v.block_y > 1)
    return "a wavefront's block has one row.";
  if (threads * v.resident > limits.threads_per_processor)
    return fmt::format("{} blocks of {} threads do not fit on a multiprocessor.", v.resident,
                       threads);
  if (const int bytes = bulk_shared_bytes(work, v);
      bytes > limits.shared_per_block || bytes * v.resident > limits.shared_per_processor) {
    return fmt::format(
        "the blocks need {} kB of shared memory each, which this GPU lacks. Make them smaller.",
        bytes / 1024);
  }
  return std::nullopt;
}

std::optional<std::string> objection_to_patches(const Workload& work, const Variant& v) {
  if (v.patch_threads % warp_size != 0 || v.patch_threads > work.device.limits.threads_per_block)
    return fmt::format("patch_threads must be a multiple of 32, up to {}.",
                       work.device.limits.threads_per_block);
  if (v.patch_cells < smallest_patch(work, v))
    return fmt::format("{} steps a pass need patches of {} cells.", v.steps,
                       smallest_patch(work, v));
  if (patch_shared_bytes(work.scheme, v, true) > work.device.limits.shared_per_block)
    return "the patches do not fit in this GPU's shared memory. Lower patch_cells or steps.";
  return std::nullopt;
}

/// Where a strip is a whole block, a wider one wastes less at its ends.
int strip_block(const Workload& work) {
  return work.device.limits.lanes > 0 ? 64 : std::min(128, work.device.limits.threads_per_block);
}

void add_wavefronts(const Workload& work, std::vector<Variant>& list) {
  // Beyond this, what is between the steps no longer fits in registers.
  const int max_in_flight = work.scheme.precision == Precision::full ? 8 : 16;
  for (const int steps : {1, 2, 4, 8}) {
    for (const int cells : {1, 2, 4}) {
      if (steps * cells <= max_in_flight && steps * cells > 1)
        list.push_back(
            {.traversal = Traversal::wavefront,
             .steps = steps,
             .cells = cells,
             .block_x = steps > kernels::most_steps_of_a_warp ? 128 : strip_block(work)});
    }
  }
  // As many steps as leave room for 384 threads on a multiprocessor.
  if (work.scheme.precision == Precision::single && !work.scheme.has_heat)
    list.push_back(
        {.traversal = Traversal::wavefront, .steps = 6, .cells = 2, .block_x = 128, .resident = 3});
}

void add_marches(const Workload& work, std::vector<Variant>& list) {
  const int widest = work.scheme.precision == Precision::full || work.scheme.has_heat ? 2 : 4;
  std::vector<std::pair<int, int>> blocks{{16, 8}, {32, 4}, {16, 16}, {32, 8}, {32, 16}};
  if (work.scheme.has_heat) blocks.insert(blocks.end(), {{32, 6}, {32, 12}});
  for (const int cells : {widest / 2, widest}) {
    for (const auto& [x, y] : blocks) {
      // Threads on a multiprocessor: 512 may have 128 registers each, and 384 may have 168.
      for (const int threads : {cells == widest ? 256 : 512, cells == widest ? 384 : 640}) {
        Variant shape{.traversal = Traversal::march, .cells = cells, .block_x = x, .block_y = y};
        const int fitting =
            work.device.limits.shared_per_processor / bulk_shared_bytes(work, shape);
        shape.resident = std::max(1, std::min(threads / (x * y), fitting));
        list.push_back(shape);
      }
    }
  }
  // Two steps need 168 registers a thread. These blocks give 64 and 32 cells along x.
  if (work.scheme.precision == Precision::half || work.scheme.has_heat) return;
  for (const auto& [x, y] : {std::pair(34, 11), {18, 21}, {18, 10}})
    list.push_back({.traversal = Traversal::march,
                    .steps = 2,
                    .cells = widest / 2,
                    .block_x = x,
                    .block_y = y});
}

}  // namespace

std::optional<std::string> GpuBackend::objection(const Workload& work,
                                                 const Variant& variant) const {
  if (work.scheme.precision == Precision::full && !work.device.limits.has_double)
    return fmt::format("the {} has no double precision. Use single, or the CPU.", work.device.name);
  if (variant.traversal == Traversal::tiles) return "tiles is for the CPU.";
  if (variant.traversal == Traversal::wavefront && !work.flat()) return "wavefront is for 2D.";
  if (variant.traversal == Traversal::march && (work.flat() || !work.scheme.stores_moments()))
    return "march is for the regularised and cumulant collisions in 3D.";
  if (const int most = exchange_interval(work.flat() ? 2 : 3);
      work.is_nested && variant.steps > most)
    return fmt::format("with nested grids, steps is at most {}.", most);
  if (auto reason = objection_to_block(work, variant)) return reason;
  return objection_to_patches(work, variant);
}

Variant GpuBackend::with_usual_patches(const Workload& work, Variant variant) const {
  const GpuLimits& limits = work.device.limits;
  variant.patch_threads = std::min(variant.fills_patches() ? 256 : 128, limits.threads_per_block);
  variant.patch_cells = work.flat()               ? (variant.steps > 4 ? 1024 : 576)
                        : variant.fills_patches() ? 648
                                                  : 360;
  while (variant.patch_cells > 0 &&
         patch_shared_bytes(work.scheme, variant, true) > limits.shared_per_block)
    --variant.patch_cells;
  variant.patch_cells = std::max(variant.patch_cells, smallest_patch(work, variant));
  return variant;
}

Variant GpuBackend::usual_variant(const Workload& work, Traversal traversal) const {
  const Precision precision = work.scheme.precision;
  const int in_eight_bytes = 8 / real_bytes(work.scheme);
  Variant variant{.traversal = traversal};
  if (traversal == Traversal::plain && kernels::streams_as_stored(work.scheme)) {
    variant.cells = precision == Precision::half ? 2 : 1;
  } else if (traversal == Traversal::wavefront) {
    variant = {.traversal = traversal,
               .steps = precision == Precision::single ? 4 : 2,
               .cells = in_eight_bytes,
               .block_x = strip_block(work),
               .resident = work.scheme.stores_moments() && !work.scheme.has_heat
                               ? 512 / strip_block(work)
                               : 1};
  } else if (traversal == Traversal::march) {
    variant = {.traversal = traversal,
               .cells = in_eight_bytes,
               .block_x = 32,
               .block_y = work.scheme.has_heat ? 12 : 16};
    while (variant.block_y > 1 && objection_to_block(work, variant)) variant.block_y /= 2;
  } else if (traversal == Traversal::patches && work.flat()) {
    variant.steps = 4;
  }
  while (variant.steps > 1 && objection_to_patches(work, with_usual_patches(work, variant)))
    variant.steps /= 2;
  return with_usual_patches(work, variant);
}

Variant GpuBackend::default_variant(const Workload& work) const {
  // Below this, a GPU waits for launches and not for memory.
  const bool small = work.cells() < int64_t{2000} * work.device.limits.processors;
  if (work.flat()) return usual_variant(work, small ? Traversal::patches : Traversal::wavefront);
  return usual_variant(work, work.scheme.stores_moments() ? Traversal::march : Traversal::plain);
}

std::vector<Variant> GpuBackend::candidates(const Workload& work) const {
  std::vector list{default_variant(work)};
  add_wavefronts(work, list);
  add_marches(work, list);
  if (!work.scheme.stores_moments()) {
    for (const int cells : {1, 2, 4}) {
      for (const int threads : {64, 256}) list.push_back({.cells = cells, .block_x = threads});
    }
  }
  if (work.cells() < int64_t{10'000} * work.device.limits.processors) {
    for (const int steps : {1, 2, 4, 8}) {
      if (work.flat() ? steps > 1 : steps <= 2)
        list.push_back({.traversal = Traversal::patches, .steps = steps});
    }
  }
  for (Variant& shape : list) shape = with_usual_patches(work, shape);
  return list;
}

std::vector<Variant> GpuBackend::refinements(const Variant& best) const {
  std::vector<Variant> list;
  const auto vary = [&](int Variant::*key, std::initializer_list<int> values) {
    if (!std::ranges::find(variant_keys(), key, &VariantKey::member)->belongs_to(best.traversal))
      return;
    for (const int value : values) {
      Variant changed = best;
      changed.*key = value;
      if (changed != best) list.push_back(changed);
    }
  };
  if (best.traversal == Traversal::wavefront)
    vary(&Variant::resident, {384 / best.block_x, 512 / best.block_x, 640 / best.block_x});
  vary(&Variant::layers, {16, 32, 64});
  vary(&Variant::shared, {best.traversal == Traversal::march ? 100 : 0});
  vary(&Variant::patch_cells, {best.patch_cells * 5 / 8, best.patch_cells * 9 / 5});
  vary(&Variant::patch_threads, {best.patch_threads / 2, best.patch_threads * 2});
  return list;
}

}  // namespace wakelab::gpu
