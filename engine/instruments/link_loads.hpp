#pragma once

#include "engine/simulation/flow_view.hpp"

namespace wakelab {

/// The momentum that one link gives to a body, in SI units.
struct LinkLoad {
  Vec3 at;     // on the surface
  Vec3 force;  // without that of the ambient pressure
  Vec3 area;   // a uniform pressure p would give the force p times this
};

/// Of a group that stays where it is, by the solver's own boundary condition.
std::vector<LinkLoad> link_loads(const FlowView& flow, size_t group);

}  // namespace wakelab
