#pragma once

#include "engine/simulation/hierarchy.hpp"

namespace wakelab {

/// What the boundaries follow.
struct Aim {
  const Setup& setup;
  const Control& control;
};

/// Brings every block's boundary from one aim to the next, at the cost of what differs, and refills
/// the cells that have been uncovered. If it throws InputError, nothing has changed.
void recut(Hierarchy& blocks, const Aim& before, const Aim& next);

}  // namespace wakelab
