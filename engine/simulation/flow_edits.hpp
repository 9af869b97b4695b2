// Changes to the cells that are made from outside a step.
#pragma once

#include "engine/simulation/flow_view.hpp"

namespace wakelab {

/// Subtracts this pressure from every cell, and the half step of the force that it balanced.
/// Returns that force, in lattice units.
Vec3 take_out(const FlowView& flow, const Hierarchy& blocks, const AmbientPressure& pressure);

/// Gives the cells that were solid and no longer are the pressure of the nearest fluid, at rest.
/// Those that had no temperature take its too. `old_marks` covers this rank's cells of `box`.
void refill(const BlockFlow& block, const CellBox& box, std::vector<uint8_t> old_marks);

/// Adds a weak eddy behind each body, seeded by the step. A symmetric wake would otherwise wait for
/// rounding errors to show whether it is stable. A layer that is heated from below gets one too.
void perturb(const FlowView& flow, const Hierarchy& blocks);

/// Brings the fluid on the stick's way towards 1.6 times the usual speed, without making sound.
void push_fluid(const FlowView& flow, const Hierarchy& blocks, const Stir& stir);

}  // namespace wakelab
