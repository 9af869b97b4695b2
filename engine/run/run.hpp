#pragma once

#include "engine/pictures/pictures.hpp"
#include "engine/setup/timeline.hpp"
#include "engine/simulation/simulation.hpp"

namespace wakelab {

/// The whole state of a run. Rollback, rewind, comparison, a change of grid and checkpoints are all
/// `Run::state`, and then `Run::restore` or `Run::continue_from`.
struct RunState {
  TimedScene timed;
  FlowState flow;
  std::shared_ptr<const PictureState> pictures = {};  // or null

  [[nodiscard]] double time() const { return flow.control.clock.time(); }
};

/// An event that cannot be played. The run can go on without it.
struct EventError : InputError {
  using InputError::InputError;
};

/// A simulation with its scene: the one player of the timeline, and the pictures that follow the
/// flow. The window and every command drive one of these. It throws as Simulation does.
class Run {
 public:
  /// From the start, or else from a state of any lattice.
  Run(const Scene& scene, const Device& device, const RunState* from = nullptr);

  /// Plays the events at the controls on the way.
  void advance(int64_t steps);
  bool advance_towards(double time, int64_t max_steps = INT64_MAX) {
    return step_towards(*this, flow(), time, max_steps);
  }

  /// Those that are due. Each advance from a control begins with this.
  void play_events();

  /// These take a scene on the same lattice.
  void update(TimedScene timed, bool glide = true);
  void update(const Scene& scene, bool glide = true) {
    update({std::make_shared<Scene>(scene), timed_.played_until}, glide);
  }
  void restart(SharedScene scene);

  [[nodiscard]] RunState state(Keep keep) const { return {timed_, flow().state(keep)}; }
  /// The same, with the smoke, dye and means.
  [[nodiscard]] RunState state_with_pictures(Keep keep);
  /// These two are as Simulation's. Smoke, dye and means start afresh unless the state has them.
  void restore(const RunState& state);
  void continue_from(const RunState& state);
  void take_over(Run& other) { continue_from(other.state_with_pictures(Keep::borrowed)); }

  /// From now on, keeps up the smoke, dye, means and volumes that the scene's view asks for.
  void watch(TextureLimits limits = {});
  [[nodiscard]] TextureLimits texture_limits() const {
    return pictures_.limits().value_or(TextureLimits{});
  }
  /// What a picture would hold now, and how much room that needs.
  [[nodiscard]] Frame plan_frame(const SliceView& view) const {
    return pictures_.plan(flow(), scene(), view);
  }
  /// Of a frame that has just been planned. False if the solver cannot reach the target.
  bool draw(const Frame& frame, const DisplayTarget& target) {
    return pictures_.draw(flow(), scene(), frame, target);
  }

  [[nodiscard]] const TimedScene& timed() const { return timed_; }
  [[nodiscard]] const Scene& scene() const { return *timed_.scene; }
  /// Events act only at controls. This is the scene as they have it at this very step.
  [[nodiscard]] Scene scene_now() const;
  [[nodiscard]] const FlowView& flow() const { return simulation_; }
  /// For what does not concern the scene: stirring, kernels and checks.
  Simulation& simulation() { return simulation_; }

 private:
  void play_due_events();
  void redraw_if_changed(const SharedScene& before);
  void start_pictures(const RunState* from = nullptr);

  TimedScene timed_;
  Simulation simulation_;
  Pictures pictures_;
  /// A state's pictures and its scene, from when it is restored until the run is watched or steps.
  std::pair<std::shared_ptr<const PictureState>, SharedScene> unwatched_;
};

}  // namespace wakelab
