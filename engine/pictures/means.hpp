#pragma once

#include "engine/pictures/jobs/fields.hpp"
#include "engine/pictures/picture_state.hpp"

namespace wakelab {

/// The time average of the flow, since it was last changed or since `view.average_from`.
class Means {
 public:
  /// `prefix` starts the names that it is saved under.
  Means(JobQueue& queue, const jobs::SampleGrid& grid, std::string prefix = {})
      : queue_(queue),
        prefix_(std::move(prefix)),
        grid_(grid),
        means_(queue, count_of(grid)),
        sizes_(queue, count_of(grid)) {}

  void follow(const FlowView& flow, const Scene& scene, const jobs::VelocityField& field) {
    const double start =
        std::max(flow.monitors().unchanged_since(), scene.view.average_from.value_or(0));
    const Vec3 frame = scene.frame_velocity();
    const bool goes_on =
        flow.time() - seconds_ - field.seconds >= start - 1e-6 * flow.time() && frame == frame_;
    seconds_ = goes_on ? seconds_ + field.seconds : 0;
    frame_ = frame;
    queue_.run(jobs::AddToMeans{field.after, place_of(frame),
                                seconds_ > 0 ? static_cast<float>(field.seconds / seconds_) : 1,
                                means_.data(), sizes_.data()},
               static_cast<int64_t>(means_.size()));
  }

  void save(PictureState& state) {
    state.put(prefix_ + "means", queue_, means_, grid_);
    state.put(prefix_ + "mean_speeds", queue_, sizes_, grid_);
    Archive::to_write(state.numbers)(prefix_ + "averaging", seconds_, frame_);
  }

  void restore(const PictureState& state) {
    if (state.get(prefix_ + "means", queue_, means_, grid_) &&
        state.get(prefix_ + "mean_speeds", queue_, sizes_, grid_))
      Archive::to_read(state.numbers)(prefix_ + "averaging", seconds_, frame_);
  }

  void draw(const Plane& plane, physics::Sample* out) {
    jobs::SampleGrid cut = grid_;
    cut.size = {plane.size.x, plane.size.y, plane.size.z};
    queue_.run(jobs::CutMeans{grid_,
                              cut,
                              {plane.first.x, plane.first.y, plane.first.z},
                              means_.data(),
                              sizes_.data(),
                              out + plane.offset},
               static_cast<int64_t>(plane.count()));
  }

  [[nodiscard]] double seconds() const { return seconds_; }
  [[nodiscard]] const physics::Sample* samples() const { return means_.data(); }
  [[nodiscard]] const jobs::MeanSizes* sizes() const { return sizes_.data(); }

 private:
  JobQueue& queue_;
  std::string prefix_;
  jobs::SampleGrid grid_;
  DeviceBuffer<physics::Sample> means_;
  DeviceBuffer<jobs::MeanSizes> sizes_;
  double seconds_ = 0;
  std::optional<Vec3> frame_;
};

}  // namespace wakelab
