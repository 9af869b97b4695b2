#pragma once

#include "engine/pictures/sample_grid.hpp"

namespace wakelab {

/// Adds the box of samples around the bodies, if the view shows the flow on their surfaces. They
/// are the solver's cells, or else those of this grid of means.
void plan_near_walls(const FlowView& flow, const Scene& scene, const jobs::SampleGrid* means,
                     Frame& frame);

}  // namespace wakelab
