// Where the blocks above level 0 lie. Each is inside one block of the level below, with room around
// it, and no two of a level are within that room of each other.
#pragma once

#include <span>

#include "engine/setup/setup.hpp"

namespace wakelab {

/// The interior of a block above level 0. It is in cells of the level below, which are counted from
/// the corner of level 0's grid.
struct Region {
  int level = 1;
  CellBox cells;
  bool operator==(const Region&) const = default;
};

/// Coarsest first.
using Regions = std::vector<Region>;

/// `places` holds a box for each group of bodies.
Regions regions_for(const Setup& setup, std::span<const Box> places);

/// The present regions for as long as they serve, since each change costs a little accuracy and
/// time. Around a body that keeps moving they grow, so that they soon hold all of a swing.
Regions regions_following(const Regions& present, const Setup& setup, std::span<const Box> places);

/// The outer blocks, and then the regions'. Throws InputError if these do not nest.
Blocks blocks_of(const Setup& setup, const Regions& regions);

/// With the bodies where the case puts them.
Blocks first_blocks(const Case& spec);

/// The index of the block that one lies in. Throws InputError if there is none, as for the first.
size_t parent_of(const Blocks& blocks, size_t child);

/// Of cells.
struct Updates {
  Updates() = default;
  /// In one step of level 0.
  explicit Updates(const Blocks& blocks) { add(blocks, 1); }
  void add(const Blocks& blocks, int64_t steps);

  double all = 0;
  double without_ghosts = 0;
};

}  // namespace wakelab
