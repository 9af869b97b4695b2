// The CPU works on spans of rows. These are the functions that do, chosen once for a scheme.
#pragma once

#include <hwy/detect_compiler_arch.h>

#include <cstddef>

#include "engine/backends/cpu/mover_paths.hpp"
#include "engine/backends/cpu/packed_boundary.hpp"
#include "engine/solver/convert.hpp"

namespace wakelab::cpu {

constexpr int widest_vector = 16;
/// Row kernels read and write whole vectors, up to two at once, so this far past the end of a span.
constexpr int overhang = 2 * widest_vector;

/// Value k of cell x is at `first[k * stride + x]`.
template <class T>
struct RowSpan {
  T* first = nullptr;
  ptrdiff_t stride = 0;

  [[nodiscard]] T* value(int k) const { return first + k * stride; }
  [[nodiscard]] RowSpan from(ptrdiff_t x) const { return {first + x, stride}; }
  [[nodiscard]] RowSpan from_value(int k) const { return {value(k), stride}; }
  [[nodiscard]] RowSpan<const T> view() const { return {first, stride}; }
};

/// The populations that leave a span and the spans around it, cells -1 and `count` included. With
/// heat, what is Carried follows them.
template <class R>
struct Neighbourhood {
  std::array<std::array<const R*, 3>, 3> rows{};  // by z, then y; [1][1] is the span itself
  ptrdiff_t stride = 0;

  [[nodiscard]] const R* population(int i, int dx, int dy, int dz) const {
    return rows[1 + dz][1 + dy] + i * stride + dx;
  }
};

/// WebAssembly has no instruction for it.
constexpr bool can_prefetch = HWY_ARCH_WASM == 0;

/// Memory that will be read soon, fetched while the collisions keep the processor busy.
struct Prefetch {
  RowSpan<const std::byte> bytes;
  int bytes_per_value = 0;
  int values = 0;
};

/// The packs of a span whose populations the boundary conditions have changed.
template <class R>
struct Corrections {
  int* places;  // in the order of x, and then INT_MAX
  RowSpan<R> populations;
  /// That of the whole span after the step, which they write over; null without heat. It is part of
  /// the collision's target, unless that is past the caches.
  RowSpan<R> heat;
};

/// The populations are those that leave. Only a kernel that `fills_lines` may write past the
/// caches.
enum class Output { states, states_past_caches, populations };

/// What to do with a span's populations once they have streamed.
template <class R>
struct RowCollision {
  const physics::Fluid<R>& fluid;
  const Corrections<R>& corrections;
  RowSpan<R> target;
  Output output;
  const Prefetch& prefetch;
};

/// Some targets of a Transfer. The source's cells are staged: each has its density and velocity
/// side by side, x fastest.
template <class R>
struct StagedTargets {
  std::span<const TargetOf<int>> targets;
  const TermOf<int, float>* terms;
  const ptrdiff_t* offsets;  // of each term, among the staged cells
  const physics::Primitives<R>* staged;
  CellBox source;
  const R* temperatures;  // in the same order; null without heat
};

template <class R>
struct VectorKernels {
  int lanes;
  bool fills_lines;  // of the cache, with each value that it writes
  void (*reconstruct)(RowSpan<const R> states, RowSpan<R> populations, int count);
  /// Gives the next HeatState. In one loop with the collision, which waits for it, both are slower.
  void (*transport)(const Neighbourhood<R>& around, int from, int to,
                    const physics::Fluid<R>& fluid, RowSpan<R> heat);
  void (*collide)(const Neighbourhood<R>& around, int from, int to,
                  const RowCollision<R>& collision);
  /// Without half precision, `quantisation` is null.
  physics::Reduction (*reduce)(RowSpan<const R> states, const uint8_t* solid, int count,
                               const physics::Quantisation* quantisation, bool has_heat);
  void (*interpolate)(const StagedTargets<R>& cells, const physics::Arrival<R>& fluid,
                      RowSpan<R> states);
};

/// These write exactly `count` values.
struct StorageKernels {
  void (*decode)(const physics::Fixed16* stored, float* values, int count, float unit);
  void (*encode)(const float* values, physics::Fixed16* stored, int count, float per_unit,
                 unsigned first_cell, unsigned step, int k);
  /// Copies past the caches, to a target aligned to 64 bytes.
  void (*store_nontemporal)(const std::byte* source, std::byte* target, size_t bytes);
};

/// What the boundary conditions read that lasts for a batch of steps.
template <class R>
struct BoundaryData {
  const Boundary& boundary;
  const PackedBoundary<R>& packed;
  std::span<const physics::BodyAxis<R>> bodies;
  std::span<const physics::MoverField<>> fields;
  const R* distances;
  const physics::MoverPose<R>* poses;
  const Slab& held;
  SideMeansLayout sides{held.extent()};
  R scale = physics::accumulator_scale(boundary.size().x, boundary.size().y, boundary.size().z);
};

/// One step of that.
template <class R>
struct BoundaryStep {
  const BoundaryData<R>& data;
  const physics::StepInputs<R>& inputs;
  const R* means_before;  // the running mean of each node at an inlet or an open side
  R* means_after;
  RawAccumulator* accumulators;
  RawImpulse* impulses;
  std::vector<BandCells>& bands;  // room for those of a row
  bool is_last;                   // of the batch
};

/// Cells of a row of the grid.
struct BoundarySpan {
  Cell first;
  int count;
  int shift;         // from the grid's x to that of a Neighbourhood
  int counted_from;  // the other cells are another tile's to count
  int counted_to;
};

template <class R>
using BoundaryKernel = void (*)(const BoundaryStep<R>& step, const BoundarySpan& span,
                                const Neighbourhood<R>& around, const Corrections<R>& corrections);

template <class R>
struct ScalarKernels {
  void (*to_cells)(RowSpan<const R> states, int count, int step, physics::CellValues<R>* cells);
  /// As physics::shown. A cell with nothing to show gets NaN for its density.
  void (*stage)(RowSpan<const R> states, const uint8_t* solid, int count, bool shows_heat,
                physics::Primitives<R>* staged);
  void (*from_cells)(const physics::CellValues<R>* cells, int count, RowSpan<R> states);
};

/// These three are those of the best instruction set that this processor has.
template <class R>
VectorKernels<R> vector_kernels(const Scheme& scheme);
template <class R>
BoundaryKernel<R> boundary_kernel(Lattice lattice);
StorageKernels storage_kernels();

template <class R>
ScalarKernels<R> scalar_kernels(const Scheme& scheme);

}  // namespace wakelab::cpu
