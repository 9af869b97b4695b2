#pragma once

#include "engine/run/run.hpp"

namespace wakelab {

struct TwinFrame {
  Frame frame;  // in the same display buffer, after the other's
  SharedScene scene;
  Reference reference;
};

/// An exact copy of a run, which goes on at the same times without that one's edits and events.
class Twin {
 public:
  /// It starts as `scene`. Throws as Run does.
  Twin(Run& original, const Scene& scene) : run_(without_events(scene), original.flow().device()) {
    run_.watch(original.texture_limits());
    run_.take_over(original);
  }

  /// Takes the other's view and time. False if the two can no longer be shown side by side.
  bool follow(const Run& other) {
    if (other.scene().domain.size != run_.scene().domain.size ||
        other.flow().device() != run_.flow().device())
      return false;
    if (std::exchange(seen_, other.timed().scene) != other.timed().scene) {
      Scene scene = without_events(*seen_);
      static_cast<Case&>(scene) = run_.scene();
      run_.update(scene);
    }
    run_.advance_towards(other.flow().time());
    return true;
  }

  [[nodiscard]] TwinFrame plan_frame(const SliceView& view) const {
    return {run_.plan_frame(view), run_.timed().scene, run_.flow().reference()};
  }

  /// `first` samples into the target.
  bool draw(TwinFrame& planned, const DisplayTarget& target, size_t first) {
    const bool drawn = run_.draw(planned.frame, target.from(first));
    planned.frame.shift(first);
    return drawn;
  }

  void restart() { run_.restart(run_.timed().scene); }
  [[nodiscard]] const FlowView& flow() const { return run_.flow(); }

 private:
  static Scene without_events(Scene scene) {
    scene.events.clear();
    return scene;
  }

  Run run_;
  SharedScene seen_;
};

}  // namespace wakelab
