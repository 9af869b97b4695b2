#pragma once

// How often the free bodies must be moved. A body answers the fluid's push an interval of K steps
// late, which feeds the sound around it. Against the sound's own damping, that gain goes as
//     K m_a^2 (M / 2 + M_v) / ((M + m_a)^2 V),
// with the body's mass M, its added mass m_a, the virtual mass M_v of physics/free_body.hpp, and
// the mass V of all the fluid. A disc beside a wall of a closed tank starts to ring at about 0.1.

#include "engine/setup/obstacles.hpp"

namespace wakelab {

/// In steps of level 0. It is from 2 to 8 of the finest steps, or 2 in 3D, where the levels allow.
int coupling_interval_of(const Case& spec, const Obstacles& obstacles, const Grid& tunnel);

}  // namespace wakelab
