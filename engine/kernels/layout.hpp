// What the host and the GPU's kernels must agree on.
#pragma once

#include "engine/physics/inputs.hpp"
#include "engine/physics/storage.hpp"
#include "engine/setup/slab.hpp"
#include "engine/solver/mover_paths.hpp"
#include "engine/solver/workload.hpp"

namespace wakelab::kernels {

/// Threads in a block of each kernel that works through a list.
constexpr int list_block = 128;

/// Blocks and lists are padded to this many threads. It only matters for speed.
constexpr int warp_size = 32;

/// How the cells are stored. A cell's values are in bundles. A row holds its cells' first bundle,
/// then their second, and so on, so that a warp reads neighbouring addresses and each offset within
/// a row is a constant.
///
/// A wall across the rows costs a memory transaction for every bundle of every node. So moments,
/// which are always read together, are in bundles of 8 bytes. Populations each go their own way,
/// and are alone. In 3D the ends of the rows also lie together, in extra rows after their plane,
/// for the sake of inlets and outlets.
struct CellLayout {
  static constexpr int end_cells = 4;  // at each end of a row

  struct Bundle {
    int first;
    int width;  // a power of two
  };

  CellLayout(const Scheme& scheme, const Cell& size);

  int value_bytes;
  std::vector<Bundle> bundles;
  int pitch;    // the cells that a row has room for
  int rows;     // of a plane
  int64_t row;  // these two in values
  int64_t plane;
  size_t layer_bytes;
};

/// What a kernel is told of the cells. Unless it is for nested blocks, it has all but the
/// quantisation and the layers of a part compiled in.
template <class I, class F>
struct StorageOf {
  physics::QuantisationOf<F> quantisation;
  physics::Vector<I> size;
  I pitch;
  I rows;
  F accumulator_scale;
  I first_layer;  // these two of the Slab that is held
  I layers;
};
using Storage = StorageOf<int, float>;

Storage storage_of(const Scheme& scheme, const Slab& held,
                   const physics::Quantisation& quantisation = {});

template <class I>
struct BoxOf {
  physics::Vector<I> low;
  physics::Vector<I> size;
};

/// The fluid in each step of a pass.
template <class R>
using Fluids = physics::Array<physics::Fluid<R>, physics::max_steps>;

template <class I>
struct BulkPassOf {
  I first_step;  // in the batch
  I layers;      // of a block
  I columns_x;   // as `block_columns` gives them
  I columns_y;
  I first_layer;  // of those that it steps
  I end_layer;
};

/// A box of cells that the bulk kernel gets wrong, because it knows nothing of walls. One block of
/// threads redoes it, for all the steps of a pass, from the cells around it.
template <class I>
struct PatchOf {
  /// What is read: the box, grown by a cell for each step of a pass, and cut off at sides that have
  /// links. Across the others it reaches outside the grid.
  BoxOf<I> region;
  BoxOf<I> box;  // within the region
  I first_node;
  I node_count;
  I probe_cell;  // if not negative, the box is that probe cell, and is only read
  I movers;      // those whose bands meet the region, which are listed after its nodes
};
using Patch = PatchOf<int>;

/// A boundary node of a patch's region. It may be listed by several patches, but is in one box.
struct PatchNode {
  int place;  // in the region, x fastest; or the number of a mover
  int rule;   // where its words start
};

/// A node's links, as 32-bit words that all nodes with the same links share. A mask has a bit for
/// each direction. After the header come two words for each body, its id and its mask, and then two
/// for each link, in the order of their directions. The links of heat come last, in that order too.
namespace rule {
constexpr int sides = 0;       // a bit for each that the node touches; then `heat_bits`
constexpr int links = 1;       // the mask of them all
constexpr int side_links = 2;  // the mask of the side on each axis
constexpr int bodies = 5;      // how many
constexpr int header = 6;

/// The rule of a cell with no links is the first. No rule starts at `solid`.
constexpr int none = 0;
constexpr int solid = 1;

/// A link is its fraction or its velocity share, and then these bits. For a body: 8 of its facing,
/// and 1 for fluid behind. For a side: 8 of the source's population, and 2 for each of its axes.
constexpr int neighbour_bits = 8;
/// Where the mask of the links of heat starts. Each is its conductance, and then 8 bits of its
/// facing, these two, and its owner.
constexpr int heat_bits = 8;
constexpr int counts_bit = 8;
constexpr int meets_body_bit = 9;
constexpr int owner_bits = 16;
}  // namespace rule

template <class I>
struct PatchPassOf {
  I first_patch;
  I first_step;  // in the batch
  I steps;
  I last_step;  // of the batch
  I probe_cells;
  I accumulators;  // of a step
  I replicas;      // of each of their sums, a power of two, so that few threads meet at one
  physics::Vector<I> period;
  physics::Array<I, physics::side_count> side_rules;
};

/// Of each sum of what a free body gets from the fluid. One thread reads each.
constexpr int impulse_replicas = warp_size;

/// What the kernel that moves the free bodies is told. It has one list of numbers: each body's
/// Inertia, its kick in each interval, and its Drift in each.
template <class I>
struct FreePassOf {
  PoseRowsOf<I> rows;
  IntervalOf<I>
      interval;  // the one that is placed; if it is not the first, the last has just ended
  I length;      // of an interval
  I first_kick;  // these two in the list
  I first_drift;
};

/// Whether each value that streams is one that is stored.
inline bool streams_as_stored(const Scheme& scheme) {
  return !scheme.stores_moments() && !scheme.has_heat;
}
/// Those that move along x in 2D.
inline int sideways_streams(const Scheme& scheme) { return scheme.has_heat ? 12 : 6; }

/// With more, too much of a warp would only feed the rest. Instructions then bound a pass, and not
/// memory.
constexpr int most_steps_of_a_warp = 4;

/// The threads of a wavefront that hand each other populations along x are a warp, or else a block
/// that is wide enough to repay its barriers.
inline bool has_warp_strips(const Workload& work, const Variant& v) {
  return work.device.limits.lanes > 0 &&
         (v.steps <= most_steps_of_a_warp || v.block_x <= 2 * warp_size);
}
inline int strip_threads(const Workload& work, const Variant& v) {
  return has_warp_strips(work, v) ? work.device.limits.lanes : v.block_x;
}

/// Those at each end of a strip that only feed the others.
inline int halo_threads(const Variant& v) { return ceil_div(v.steps, v.cells); }

/// The cells that a strip updates in a row.
inline int strip_width(const Workload& work, const Variant& v) {
  return (strip_threads(work, v) - 2 * halo_threads(v)) * v.cells;
}

/// The threads at each edge of a marching block that only feed the others.
inline int march_margin(const Variant& v) {
  return v.traversal == Traversal::march ? v.steps - 1 : 0;
}

/// The blocks of a bulk kernel along x, and in 3D along y.
Cell block_columns(const Workload& work, const Variant& variant);

int real_bytes(const Scheme& scheme);
/// The words of a step's inputs that a patch needs.
int input_words(const Scheme& scheme);

/// A marching block that has room to keep two planes needs one barrier for each, and not two.
/// With several steps it has a plane for each.
int marching_planes(const Workload& work, const Variant& variant);

/// Enough for a block of the bulk kernel, and for one of the patch kernel.
int bulk_shared_bytes(const Workload& work, const Variant& variant);
int patch_shared_bytes(const Scheme& scheme, const Variant& variant, bool with_movers);
int reduce_shared_bytes(const Scheme& scheme);
/// The blocks that reduce each layer. They do not depend on how a grid is split, and so nor do
/// sums.
int reducing_blocks(const Cell& grid);

/// The threads of a block of the patch kernel, and the blocks that must fit on a multiprocessor.
int patch_threads(const Workload& work, const Variant& variant, bool with_movers);
int resident_patches(const Workload& work, const Variant& variant, bool with_movers);

}  // namespace wakelab::kernels
