#pragma once

#include "engine/setup/block.hpp"

namespace wakelab {

/// Whether fluid crosses it, so that any surroundings lie beyond it.
bool is_passable(const Side& side);

/// The blocks up to level 0, which the bodies have no say in. The first has the sides of the
/// tunnel, and the last holds the domain.
Blocks outer_blocks(const Case& spec);

/// All out to those sides, as if it had the case's finest cells throughout.
inline Grid tunnel_of(const Case& spec) {
  const Block outermost = outer_blocks(spec)[0];
  return outermost.grid.halved(spec.finest_level() - outermost.level);
}

}  // namespace wakelab
