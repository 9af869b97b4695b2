#pragma once

#include "engine/solver/block_solver.hpp"

namespace wakelab {

/// A block's part of some samples.
struct BlockSamples {
  BlockSolver* solver;
  physics::SampleRequest request;
};

/// Draws samples that start at a cell of the finest grid, each block over those before it. Every
/// part draws its own layers, and the leader's target gets them all. That must be on the host or on
/// the leader's first device.
void draw_samples(const DeviceGroup& group, std::span<const BlockSamples> blocks,
                  const Grid& finest, const Cell& first, const DisplayTarget& target);

}  // namespace wakelab
