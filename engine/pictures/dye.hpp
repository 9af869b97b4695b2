#pragma once

#include "engine/pictures/jobs/dye.hpp"
#include "engine/pictures/picture_state.hpp"

namespace wakelab {

/// Red, green and blue, from 0 to 1.
Vec3 colour_of(Ink ink);

/// The dye of a 2D scene, as it is carried along.
class DyeField {
 public:
  DyeField(JobQueue& queue, const jobs::SampleGrid& flow, int longest);

  /// Carries it through the interval, then adds the strokes that have become due.
  void follow(const FlowView& flow, const Scene& scene, const jobs::VelocityField& field);
  void save(PictureState& state) const { state.put("dye", queue_, tints_, grid_); }
  /// The state is of that scene at that time.
  void restore(const PictureState& state, const Scene& scene, double time);

  void plan(Frame& frame) const;

  /// Writes it as it is at the end of `field`, and leaves it as it was.
  void draw(const jobs::VelocityField& field, const Raster& raster, physics::Sample* out);

 private:
  void stamp(const jobs::VelocityField& field, const Dye& dye, size_t first_point);
  void find_wet_blocks();

  JobQueue& queue_;
  jobs::SampleGrid grid_;
  DeviceBuffer<jobs::Rgba> tints_;
  DeviceBuffer<jobs::Rgba> next_;
  DeviceBuffer<uint8_t> own_;
  DeviceBuffer<uint8_t> wet_;
  std::vector<Dye> stamped_;  // with the points that have been
};

}  // namespace wakelab
