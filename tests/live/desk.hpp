#pragma once

#include <gmock/gmock.h>

#include "engine/live/controller.hpp"
#include "tests/support/flows.hpp"

namespace wakelab {

inline command::Open opening(const Scene& scene) { return {Opened(""), scene}; }

/// A controller with no window and no thread, on a clock that only this moves.
class Desk {
 public:
  explicit Desk(const Scene& scene, bool paused = true, const Host& host = {})
      : controller(
            opening(scene), test_device(), paused,
            [this](std::function<void()> job) {
              holds_jobs ? jobs.push_back(std::move(job)) : job();
            },
            host) {
    tick();
  }

  /// Until it has done what is due.
  void tick(double seconds = 0) {
    now_ += seconds;
    while (controller.tick(now_) == 0) {
    }
  }
  template <class... Commands>
  void send(Commands... commands) {
    (controller.submit(std::move(commands)), ...);
    tick();
  }
  [[nodiscard]] command::Change change(const Settings& settings) {
    return {std::make_shared<Scene>(scene()),
            std::make_shared<Scene>(edited(scene(), parse_edits(settings)))};
  }
  void edit(const Settings& settings) { send(change(settings), command::EndEdit{}); }
  /// In frames of this length, and then pauses.
  void play_until(double time, double frame = 0.05) {
    send(command::Pause{false});
    while (status().time < time && !status().paused) tick(frame);
    send(command::Pause{true});
  }
  void step_until(int64_t step) {
    for (int64_t n = status().step; n < step; ++n) controller.submit(command::Step{});
    tick();
  }
  void run_job() {
    jobs.at(0)();
    jobs.pop_front();
    tick();
  }

  Status status() { return controller.status(); }
  Document document() { return *status().document; }
  Scene scene() { return document().scene(); }
  std::string notice() { return controller.take_notice().value_or(Notice{}).text; }
  std::vector<Vec3> velocities() {
    std::vector<Vec3> found;
    send(command::Perform{[&](Run& run) { found = velocities_of(run.flow()); }});
    return found;
  }
  static std::vector<Vec3> velocities_of(const FlowView& flow) {
    std::vector<Vec3> found;
    for (const PointValue& value : whole_flow(flow)) found.push_back(value.velocity);
    return found;
  }

  bool holds_jobs = false;
  std::deque<std::function<void()>> jobs;
  Controller controller;

 private:
  double now_ = 0;
};

}  // namespace wakelab
