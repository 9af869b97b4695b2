#pragma once

#include "engine/simulation/flow_view.hpp"

namespace wakelab {

/// Fills a block of `to` from a flow of any grids and scheme, always from the finest of them. From
/// 2D to 3D it is extruded, and from 3D to 2D the slice at height `slice` is taken. Surroundings
/// that are new get the free stream.
void resample(const FlowState& from, const FlowView& to, const BlockFlow& block, double slice);

}  // namespace wakelab
