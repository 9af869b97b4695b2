#pragma once

#include "engine/simulation/control.hpp"
#include "engine/solver/block_solver.hpp"

namespace wakelab {

/// What one block carries from step to step.
struct BlockState {
  LatticeState lattice;
  /// Those of its last step, if that lasts for several of level 0.
  std::vector<Accumulator> last_sums = {};
};

/// A block on its devices.
struct BlockFlow {
  [[nodiscard]] const Block& block() const { return boundary->block(); }
  [[nodiscard]] const Grid& grid() const { return block().grid; }
  [[nodiscard]] int level() const { return block().level; }

  std::unique_ptr<Boundary> boundary;
  std::unique_ptr<BlockSolver> solver;
  std::vector<Accumulator> last_sums = {};
};

/// Throws InputError if the inflow has no value.
std::unique_ptr<Boundary> boundary_for(const Setup& setup, const Control& control,
                                       const Block& block, const Slab& held);

}  // namespace wakelab
