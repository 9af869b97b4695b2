// The finest grid that holds the playback pace.
#pragma once

#include "engine/scene/scene.hpp"
#include "engine/solver/workload.hpp"

namespace wakelab {

/// In MLUPS, on a scratch tunnel. It is measured once for each class of workloads, and then kept.
double rate_of(const Workload& work);

/// The most cells across at which a solver of this rate holds the scene's pace, with time to
/// spare for drawing. It is at least 16, and one of a few sizes, so that kernels are reused.
int cells_for_rate(Scene scene, double mlups);

/// The scene with its cells chosen, if they are to fit the pace. Rates are measured once and then
/// kept, so a machine gives the same grid each time.
Scene with_resolution(Scene scene, const Device& device);

/// As it is if it fits in memory. Otherwise coarser, with room to spare for a window's needs.
Scene coarsened_to_fit(Scene scene, const Device& device);

}  // namespace wakelab
