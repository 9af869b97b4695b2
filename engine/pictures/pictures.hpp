#pragma once

#include "engine/pictures/picture_state.hpp"

namespace wakelab {

/// All that a picture shows of a simulation. What floats in the flow, and its time average, are
/// kept up with the steps and not with the frames, so they do not depend on when one is drawn.
class Pictures {
 public:
  Pictures();
  ~Pictures();

  /// Until this is called, there are only planes, and nothing costs time or memory.
  void watch(const TextureLimits& limits) { limits_ = limits; }
  [[nodiscard]] const std::optional<TextureLimits>& limits() const { return limits_; }

  /// Whether a change of scene needs a `follow` before the next drawing.
  static bool differ(const Scene& before, const Scene& after);

  /// Brings everything up to this step, and to what the scene now asks for.
  void follow(const FlowView& flow, const Scene& scene);

  /// Whether to call `follow` at the control with this number. Fluid moves about two samples
  /// between calls.
  [[nodiscard]] bool is_due(int64_t control) const;

  /// Call `follow` before each of these two. The state is of that scene, on any grid and device.
  [[nodiscard]] PictureState state() const;
  void restore(const PictureState& state, const Scene& scene, double time);
  void clear();

  /// Where each part will go.
  [[nodiscard]] Frame plan(const FlowView& flow, const Scene& scene, const SliceView& view) const;

  /// False if the target is in memory that the solver cannot reach.
  bool draw(const FlowView& flow, const Scene& scene, const Frame& frame,
            const DisplayTarget& target);

 private:
  struct Parts;
  std::optional<TextureLimits> limits_;  // once it is watched
  std::unique_ptr<JobQueue> queue_;
  std::unique_ptr<Parts> parts_;  // null unless snapshots are needed
};

}  // namespace wakelab
