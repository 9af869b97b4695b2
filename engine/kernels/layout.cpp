#include "engine/kernels/layout.hpp"

#include <bit>

#include "engine/physics/accumulator.hpp"
#include "engine/physics/readout.hpp"

namespace wakelab::kernels {
namespace {

constexpr int padding = 16;  // at most, after each shared array

template <class R>
int input_words_as(bool has_heat) {
  using Inputs = physics::StepInputs<R>;
  return static_cast<int>(has_heat ? sizeof(Inputs) : offsetof(Inputs, per_kelvin)) / 4;
}

int plane_bytes(const Scheme& scheme, const Variant& v) {
  const int moving = scheme.lattice == Lattice::d3q19 ? 10 : 18;  // along any one axis
  const int in_a_row = (v.cells == 1 ? 6 : moving) * v.block_x * v.cells + moving * (v.block_x + 2);
  const int of_heat = scheme.has_heat ? 3 * v.block_x * v.cells + 6 * (v.block_x + 2) : 0;
  return (v.block_y + 2) * (in_a_row + of_heat) * real_bytes(scheme) + 2 * padding;
}

}  // namespace

CellLayout::CellLayout(const Scheme& scheme, const Cell& size)
    : value_bytes(scheme.bytes_per_value()),
      pitch(ceil_div(size.x, 32) * 32),
      rows(size.y + (size.z > 1 ? ceil_div(2 * end_cells * size.y, pitch) : 0)),
      row(int64_t{pitch} * scheme.values_per_cell()),
      plane(row * rows),
      layer_bytes((size.z > 1 ? plane : row) * value_bytes) {
  const unsigned widest = scheme.stores_moments() ? 8 / value_bytes : 1;
  for (int first = 0; first < scheme.values_per_cell(); first += bundles.back().width) {
    const unsigned left = scheme.values_per_cell() - first;
    bundles.push_back({first, static_cast<int>(std::bit_floor(std::min(left, widest)))});
  }
}

Storage storage_of(const Scheme& scheme, const Slab& held,
                   const physics::Quantisation& quantisation) {
  const Cell& size = held.grid();
  const CellLayout layout(scheme, size);
  return {quantisation,
          {size.x, size.y, size.z},
          layout.pitch,
          layout.rows,
          static_cast<float>(physics::accumulator_scale(size.x, size.y, size.z)),
          held.first(),
          held.count()};
}

Cell block_columns(const Workload& work, const Variant& v) {
  if (v.traversal == Traversal::wavefront)
    return {ceil_div(work.size.x, v.block_x / strip_threads(work, v) * strip_width(work, v)), 1, 1};
  const int edges = 2 * march_margin(v);
  return {ceil_div(work.size.x, (v.block_x - edges) * v.cells),
          work.flat() ? 1 : ceil_div(work.size.y, v.block_y - edges), 1};
}

int real_bytes(const Scheme& scheme) { return std::max(4, scheme.bytes_per_value()); }

int input_words(const Scheme& scheme) {
  return real_bytes(scheme) == 4 ? input_words_as<float>(scheme.has_heat)
                                 : input_words_as<double>(scheme.has_heat);
}

int bulk_shared_bytes(const Workload& work, const Variant& v) {
  const int bytes = real_bytes(work.scheme);
  if (v.traversal == Traversal::wavefront && !has_warp_strips(work, v))
    return sideways_streams(work.scheme) * v.steps * (v.block_x + 2) * bytes + padding;
  if (v.traversal != Traversal::march) return 0;
  return marching_planes(work, v) * plane_bytes(work.scheme, v) + padding;
}

int marching_planes(const Workload& work, const Variant& v) {
  if (v.steps > 1) return v.steps;
  const GpuLimits& limits = work.device.limits;
  const int both = 2 * plane_bytes(work.scheme, v) + padding;
  return both <= limits.shared_per_block && both * v.resident <= limits.shared_per_processor * 3 / 4
             ? 2
             : 1;
}

int patch_shared_bytes(const Scheme& scheme, const Variant& v, bool with_movers) {
  const int values = direction_count(scheme.lattice) + 1 + scheme.carried_values();
  const int reals = v.fills_patches() ? 2 * values + dimension(scheme.lattice) : values;
  const int marks = with_movers ? 6 : v.fills_patches() ? 4 : 0;
  return v.patch_cells * (reals * real_bytes(scheme) + marks) +
         4 * v.steps * (input_words(scheme) + 1) + 6 * padding;
}

/// Around a mover, all of a region may be nodes, and each step waits for them all.
int patch_threads(const Workload& work, const Variant& v, bool with_movers) {
  if (!with_movers || !v.fills_patches()) return v.patch_threads;
  const int ample = std::min({v.patch_cells, work.device.limits.threads_per_block, 512});
  return std::max(v.patch_threads, ample / warp_size * warp_size);
}

/// Patches mostly wait, so many must be resident. This leaves each thread the registers that it
/// needs not to spill much: 80 in 2D, 96 in 3D, and 128 with movers or in double precision.
int resident_patches(const Workload& work, const Variant& v, bool with_movers) {
  const int threads = real_bytes(work.scheme) == 8 || with_movers ? 512 : work.flat() ? 768 : 640;
  return std::max(1, threads / patch_threads(work, v, with_movers));
}

int reduce_shared_bytes(const Scheme& scheme) {
  return static_cast<int>(sizeof(physics::Reduction) / sizeof(double)) * list_block *
         real_bytes(scheme);
}

int reducing_blocks(const Cell& grid) {
  const Slab all(grid);
  return static_cast<int>(
      std::min<int64_t>(ceil_div(all.layer_cells(), 3 * list_block),
                        std::max<int64_t>(ceil_div(2048, all.count()), all.layer_cells() >> 15U)));
}

}  // namespace wakelab::kernels
