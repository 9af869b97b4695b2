// How a block and its parent hand each other the flow. In K steps of the parent, the edge of the
// child's grid spoils its 2K outer cells, which are its ghost layer, and what is under the child
// spoils K cells of the parent's. So after those steps each is filled from the other, and nothing
// is interpolated in time. From the edge of the child's interior, in the parent's cells:
//
//     -K to -1    the ghost layer, filled from the parent
//      0          stepped by both
//      1 to K     the parent's band, filled from the child
#pragma once

#include "engine/simulation/block_flow.hpp"

namespace wakelab {

class Coupling {
 public:
  /// Both must outlive it.
  Coupling(BlockFlow& parent, BlockFlow& child, const Obstacles& obstacles);

  void exchange(const Setup& setup, const Control& control);

  /// Whether new links in this box may change it.
  [[nodiscard]] bool depends_on(const Box& box) const;

 private:
  BlockFlow* parent_;
  BlockFlow* child_;
  std::unique_ptr<Interpolation> to_parent_;
  std::unique_ptr<Interpolation> to_child_;
};

/// Fills these cells of a block from its parent or a child, outside a batch.
void fill_from(BlockFlow& source, BlockFlow& target, const std::vector<CellBox>& boxes,
               const Setup& setup, const Control& control);

}  // namespace wakelab
