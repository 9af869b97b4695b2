#pragma once

#include "engine/setup/obstacles.hpp"

namespace wakelab {

/// Up to this, a flow can be compared with tables of open flow.
constexpr double open_flow_blockage = 0.0505;

/// Whether these bounds come within half a cell of a side of the grid.
bool reaches_side(const Box& bounds, int side, const Grid& grid);

/// Whether a group is part of the tunnel itself, as a duct's wall or a step is: it is fixed, and
/// joins the inlet or a side along the stream. A cylinder that spans the depth is not.
bool is_duct_wall(const Case& spec, const Obstacles& obstacles, const BodyGroup& group);

/// The largest share of any section of the tunnel that bodies fill, as seen along the stream. Duct
/// walls do not count. It is 0 if no stream passes.
double blockage_of(const Case& spec, const Obstacles& obstacles);

}  // namespace wakelab
