#pragma once

#include "engine/pictures/jobs/fields.hpp"
#include "engine/pictures/sample_grid.hpp"

namespace wakelab {

/// Adds the volumes that the scene's haze and vortices need.
void plan_volumes(const FlowView& flow, const Scene& scene, const jobs::SampleGrid& grid,
                  Frame& frame);

/// `sizes` is null unless the samples are means, and `heat` unless the frame has its volume.
void draw_volumes(JobQueue& queue, const FlowView& flow, const Scene& scene,
                  const jobs::SampleGrid& grid, const physics::Sample* samples,
                  const physics::Sample* heat, const jobs::MeanSizes* sizes, const Frame& frame,
                  physics::Sample* out);

}  // namespace wakelab
