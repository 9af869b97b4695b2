#pragma once

#include "engine/pictures/sample_grid.hpp"
#include "engine/setup/distance_raster.hpp"

namespace wakelab {

/// The whole flow at two times, on its own device, thinned if the grid is large.
class Snapshots {
 public:
  /// Vortex surfaces show the grid's spacing, which markers do not.
  enum class Detail { cheap, every_cell };

  /// With at most `longest` samples along an axis.
  Snapshots(JobQueue& queue, const FlowView& flow, int longest, Detail detail);

  /// Whether new ones could be finer.
  [[nodiscard]] bool fall_short_of(Detail wanted) const { return wanted > detail_ && stride_ > 1; }

  /// The flow from the time that was last kept until now.
  jobs::VelocityField look(const FlowView& flow);

  /// The flow now, with its temperature in place of its pressure.
  const physics::Sample* look_at_heat(const FlowView& flow);
  /// The last look becomes the start of the next.
  void keep();

  [[nodiscard]] const jobs::SampleGrid& grid() const { return grid_; }
  /// From one to the next, so that the flow moves about as many samples whatever their spacing.
  [[nodiscard]] int controls() const { return controls_; }

 private:
  JobQueue& queue_;
  Detail detail_;
  int stride_ = 1;  // in the finest cells
  int controls_ = 1;
  Cell first_cell_{0};
  jobs::SampleGrid grid_{};
  DeviceBuffer<physics::Sample> before_;
  DeviceBuffer<physics::Sample> after_;
  DeviceBuffer<physics::Sample> heat_;
  std::optional<double> kept_time_;
  double looked_time_ = 0;
  Obstacles placed_;
  DistanceRaster raster_;
  DeviceBuffer<uint8_t> clearances_;
};

}  // namespace wakelab
