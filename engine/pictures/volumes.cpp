#include "engine/pictures/volumes.hpp"

#include <cmath>

namespace wakelab {

void plan_volumes(const FlowView& flow, const Scene& scene, const jobs::SampleGrid& grid,
                  Frame& frame) {
  const auto volume = [&](double top) {
    return Raster{frame.add(count_of(grid) * sizeof(jobs::Voxel)), size_of(grid), box_of(grid), top,
                  frame.add(count_of(in_blocks(grid, jobs::brick_side)) * 2 * sizeof(jobs::Voxel))};
  };
  const auto shows = [&](Haze haze) {
    return scene.shows(Layer::volume) && scene.view.volume == haze;
  };
  const double top_speed = 8 * flow.reference().pacing_speed;
  if (shows(Haze::speed) || scene.shows(Layer::vortices)) frame.speed = volume(top_speed);
  if (shows(Haze::vorticity)) frame.vorticity = volume(top_speed / grid.spacing / 4);
  if (scene.shows(Layer::vortices)) frame.q = volume(1);
  if (!shows(Haze::temperature) || !flow.spec().heat) return;
  // A heat flux may have taken the cells beyond the range that was last found.
  const Vec2 range = frame.temperatures - flow.spec().heat.value().temperature;
  const double top = 2 * std::max({-range.x, range.y, 1e-9});
  frame.temperature.emplace(volume(top)).bottom = -top;
}

void draw_volumes(JobQueue& queue, const FlowView& flow, const Scene& scene,
                  const jobs::SampleGrid& grid, const physics::Sample* samples,
                  const physics::Sample* heat, const jobs::MeanSizes* sizes, const Frame& frame,
                  physics::Sample* out) {
  if (!frame.speed && !frame.vorticity && !frame.temperature) return;
  const auto voxels = [&](const std::optional<Raster>& volume) {
    return volume ? reinterpret_cast<jobs::Voxel*>(out + volume->offset) : nullptr;
  };
  const auto top = [](const std::optional<Raster>& volume) {
    return static_cast<float>(volume ? volume->top : 1);
  };
  const double q_level = scene.view.q_level / std::pow(flow.reference().passing_time(), 2);
  queue.run(jobs::FillVolumes{grid, samples, sizes, place_of(scene.frame_velocity()),
                              top(frame.speed), top(frame.vorticity), static_cast<float>(q_level),
                              voxels(frame.speed), voxels(frame.vorticity), voxels(frame.q), heat,
                              top(frame.temperature), voxels(frame.temperature)},
            static_cast<int64_t>(count_of(grid)));
  const jobs::SampleGrid bricks = in_blocks(grid, jobs::brick_side);
  for (const std::optional<Raster>& volume :
       {frame.speed, frame.vorticity, frame.q, frame.temperature}) {
    if (!volume) continue;
    queue.run(
        jobs::BoundBricks{grid, bricks, voxels(volume),
                          reinterpret_cast<physics::Array<jobs::Voxel, 2>*>(out + volume->bricks)},
        static_cast<int64_t>(count_of(bricks)));
  }
}

}  // namespace wakelab
