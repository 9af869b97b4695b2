// Nested grids. Level 0 has the domain's cells, and each level above it halves the cell and the
// time step. The levels below it are the surroundings.
#pragma once

#include "engine/scene/grid.hpp"

namespace wakelab {

/// K, the steps that a block takes between two exchanges with a block inside it. More of them mean
/// fewer exchanges, but a deeper ghost layer, which in 3D is soon most of a block.
constexpr int exchange_interval(int dimension) { return dimension == 2 ? 4 : 1; }

/// In a block's own cells: what the edge of its grid spoils between two exchanges with its parent.
constexpr int ghost_depth(int dimension) { return 2 * exchange_interval(dimension); }

/// In a parent's cells: the least room around a block, for its ghost layer and their stencils.
constexpr int nesting_margin(int dimension) { return exchange_interval(dimension) + 2; }

/// The layers of a parent's cells under a child that are right after any step. Deeper ones are not.
constexpr int sound_depth = 2;

/// The cells of the level above that fill these, and those of the level below that cover them.
/// `axes` is a Grid's.
inline CellBox finer_cells(const CellBox& box, const Cell& axes) {
  return {box.low * (1 + axes), box.high * (1 + axes)};
}
inline CellBox coarser_cells(const CellBox& box, const Cell& axes) {
  return {box.low >> axes, (box.high + axes) >> axes};
}

/// A box of cells of one level, which is stepped by itself. Where its interior does not reach a
/// side of the tunnel, a ghost layer lies around it, which its parent fills.
struct Block {
  int level = 0;
  Grid grid;         // with the ghost layer
  CellBox interior;  // of that grid

  [[nodiscard]] Box bounds() const { return grid.bounds_of(interior); }
  [[nodiscard]] bool has_ghosts(int side) const {
    const int axis = side / 2;
    return side % 2 == 0 ? interior.low[axis] > 0 : interior.high[axis] < grid.size[axis];
  }

  /// Some of its cells less this many layers, at each side that has ghosts.
  [[nodiscard]] CellBox inset(CellBox cells, int depth) const {
    for (int axis = 0; axis < 3; ++axis) {
      cells.low[axis] += has_ghosts(2 * axis) ? depth : 0;
      cells.high[axis] -= has_ghosts(2 * axis + 1) ? depth : 0;
    }
    return cells;
  }

  /// The parent's cells that its interior covers, from this depth inwards.
  [[nodiscard]] CellBox under(const Block& parent, int depth = 0) const {
    return inset(parent.grid.cells_of(bounds()), depth);
  }

  bool operator==(const Block&) const = default;
};

/// A grid that is all there is.
inline Block whole_block(const Grid& grid) { return {0, grid, grid.cells()}; }

/// Blocks, coarsest first. Up to level 0 there is one of each level.
using Blocks = std::vector<Block>;

}  // namespace wakelab
