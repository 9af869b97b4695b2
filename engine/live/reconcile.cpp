// How the Controller brings its run into line with its document.
#include "engine/live/controller.hpp"
#include "engine/setup/heat_edits.hpp"

namespace wakelab {
namespace {

/// A scene of the same size, without the changes that would need another lattice.
Scene on_lattice_of(const Case& running, Scene scene) {
  scene.domain = running.domain;
  scene.solver = running.solver;
  match_heat(scene, running);
  if (scene.finest_level() != running.finest_level()) scene.refinements = running.refinements;
  if (!have_same_lattice(scene, running)) scene.sides = running.sides;
  return scene;
}

}  // namespace

void Controller::jump(Jump::To to, std::shared_ptr<const RunState> state) {
  jump_ = Jump{to, jump_ ? jump_->before : document_, std::move(state)};
  if (to != Jump::To::past) notice_.emplace();
}

std::optional<Device> Controller::fixed_device() const {
  return status_.chooses_device ? std::nullopt : std::optional(status_.wanted_device);
}

bool Controller::needs_build() const {
  if (!active_ || (status_.chooses_device && !active_->was_chosen) ||
      run().flow().device() != status_.wanted_device ||
      !have_same_lattice(run().scene(), document_.scene()))
    return true;
  if (jump_ && active_->has_failed) return true;
  // A damaged file shows only as it is read, which must not cost the present flow.
  return jump_ && jump_->state &&
         (jump_->to == Jump::To::file ||
          !have_same_lattice(run().scene(), *jump_->state->timed.scene));
}

void Controller::reconcile() {
  if (!build_ && needs_build() && status_.failure.empty()) {
    if (active_) active_->kernels.stop_tuning();
    Build& build = build_.emplace(
        Build{document_.now().scene, fixed_device(), jump_ ? jump_->state : nullptr, {}});
    build.run = start_on(
        executor_, [scene = build.scene, device = build.device, state = build.state, host = host_] {
          auto run = std::make_unique<Run>(*scene, device ? *device : host.choose_device(*scene),
                                           state.get());
          run->watch(host.textures);
          return run;
        });
  }
  if (build_ && is_ready(build_->run)) finish_build();

  if (needs_build()) {
    // Meanwhile, painting and sliders go on working.
    if (!is_live() || run().scene().domain.size != document_.scene().domain.size) return;
    const Scene meanwhile = on_lattice_of(run().scene(), document_.scene());
    if (meanwhile != run().scene())
      update_run({std::make_shared<Scene>(meanwhile), document_.now().played_until},
                 !status_.paused);
    return;
  }
  if (active_->has_failed) return;
  if (const std::optional<Jump> due = std::exchange(jump_, std::nullopt)) {
    if (due->state) run().restore(*due->state);
    due->to == Jump::To::start ? run().restart(document_.now().scene)
                               : update_run(document_.now(), false);
    land(*due);
  }
  update_run(document_.now(), !status_.paused);
  while (!jump_ && !waiting_.empty()) {
    const std::function<void()> work = std::move(waiting_.front());
    waiting_.pop_front();
    guarded(work);
  }
}

void Controller::update_run(const TimedScene& timed, bool glide) {
  const SharedScene before = run().timed().scene;
  run().update(timed, glide);
  if (before == timed.scene) return;
  follow_twin();
  Scene seen_alike = *before;
  seen_alike.view.camera = timed.scene->view.camera;
  if (seen_alike != *timed.scene) mark_changed();
}

void Controller::land(const Jump& jump) {
  if (jump.to == Jump::To::present) return;
  if (jump.to != Jump::To::past) {
    past_.clear();
    reporter_ = {};  // its verdict is on another flow, and it may be resting for seconds
  }
  if (jump.to == Jump::To::start && twin_) twin_->restart();
  run().simulation().keep_only_recent();
  active_->rollback.clear();

  pacer_.jump_to(run().flow().time());
  mark_changed();
}

void Controller::finish_build() {
  Build build = *std::exchange(build_, std::nullopt);
  // Neither the result nor the failure of a build that has been overtaken matters.
  if (!needs_build() || !have_same_lattice(*build.scene, document_.scene()) ||
      build.device != fixed_device() || build.state != (jump_ ? jump_->state : nullptr))
    return;
  if (active_ && active_->has_failed && (!jump_ || jump_->to == Jump::To::present)) {
    jump(Jump::To::start);
    document_.restart();
  }
  try {
    std::unique_ptr<Run> fresh = build.run.get();
    fresh->update(document_.now());
    if (!jump_ || jump_->to == Jump::To::present) fresh->take_over(run());
    active_ = std::make_unique<Active>(std::move(fresh), executor_);
    active_->was_chosen = !build.device;
    status_.wanted_device = run().flow().device();
  } catch (const std::exception& error) {
    return give_up_build(error);
  }
  // The old run's memory is free now.
  active_->rollback = Rollback(run().flow());
  pacer_.forget_speed();
  mark_changed();
  ++status_.builds;
  const bool started_as_another =
      jump_ && jump_->to == Jump::To::start && !build.scene->Case::operator==(document_.scene());
  if (jump_ && !started_as_another) land(*std::exchange(jump_, std::nullopt));
  follow_twin();
}

/// Takes back what needed the build, and keeps the other edits where they still fit.
void Controller::give_up_build(const std::exception& error) {
  if (!active_ && dynamic_cast<const RunError*>(&error) != nullptr && fall_back(error)) return;
  tell(active_ ? runs_on : "", error);
  if (!active_) {
    status_.failure = take_notice()->text;
    waiting_.clear();
    return;
  }
  status_.paused = status_.paused || (jump_ && jump_->to == Jump::To::present);
  if (jump_) document_ = std::exchange(jump_, std::nullopt)->before;
  const Scene& running = run().scene();
  const Scene kept = running.domain.size == document_.scene().domain.size
                         ? on_lattice_of(running, document_.scene())
                         : running;
  document_.edit(document_.scene(), kept);
  status_.wanted_device = run().flow().device();
  status_.chooses_device = status_.chooses_device && active_->was_chosen;
}

}  // namespace wakelab
