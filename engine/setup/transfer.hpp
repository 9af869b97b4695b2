// Which cells of one level fill a cell of the next, and with what weights. A value stands for the
// mean over its cell, so a coarse cell is the mean of the fine ones in it, and those are the means
// of a quadratic through the coarse cells around them (Berger and Colella 1989; Harten 1995).
//
// Near a wall, the quadratic is fitted to the fluid that is in sight of the cell.
#pragma once

#include "engine/setup/boundary.hpp"

namespace wakelab {

/// A source cell's part in an interpolant, whose derivatives are by the cells that are filled.
template <class I, class F>
struct TermOf {
  physics::Vector<I> offset;  // from the anchor
  physics::Array<F, 4> weights;
};

template <class I>
struct TargetOf {
  physics::Vector<I> cell;
  physics::Vector<I> anchor;  // a cell of the source
  I first_term;
  I terms;  // with none, the cell is put at rest
};

constexpr int most_terms(int dimension) { return dimension == 2 ? 9 : 19; }

struct Transfer {
  std::vector<TermOf<int, float>> terms{1};  // the first is no target's
  std::vector<TargetOf<int>> targets;
};

/// For the fluid and conducting cells in these boxes of `to`, which is the parent of `from` or a
/// child. Moving bodies hide nothing: the cells that they cover move with them.
Transfer plan_transfer(const Boundary& from, const Boundary& to, std::span<const CellBox> boxes,
                       const Obstacles& obstacles);

}  // namespace wakelab
