#include "engine/live/controller.hpp"

#include <fmt/format.h>

#include "engine/live/developed.hpp"
#include "engine/setup/pages.hpp"

namespace wakelab {
namespace {

/// A flow with a limiter cannot run away between the checks that it makes by itself.
bool needs_a_check(const FlowView& flow) {
  return !flow.spec().scheme().stores_moments() && flow.healthy_step() != flow.step();
}

Document document_of(const command::Open& open) {
  const Opened& source = open.source;
  const bool has_file = !source.checkpoint && is_scene_file(source.name);
  return {source.name, has_file ? std::filesystem::absolute(source.name).string() : "", open.scene};
}

}  // namespace

/// What each command does.
struct Controller::Applier {
  using To = Jump::To;
  Controller& c;
  Document& document = c.document_;

  void operator()(const command::Open& open) const {
    const Document opened = document_of(open);
    const auto state =
        open.source.checkpoint ? open.source.checkpoint : developed_flow(opened.scene());
    c.jump(state ? To::file : To::start, state);
    document = opened;
    if (open.is_recovery) document.mark_recovered();
    if (state) document.follow({opened.now().scene, state->timed.played_until});
    c.has_developed_ = state != nullptr;
    c.twin_.reset();
    c.bookmarks_ = {};
    ++c.status_.openings;
    if (open.source.checkpoint && open.scene.domain != open.source.scene.domain)
      c.notice_ = {"The checkpoint is too large for this machine, and is resampled to " +
                   grid_of(open.scene.domain).label() + "."};
  }
  void operator()(const command::Change& change) const {
    document.edit(*change.before, *change.after);
    c.since_edit_ = change.age;
  }
  void operator()(command::EndEdit /*tag*/) const { document.end_edit(); }
  void operator()(command::Undo /*tag*/) const { document.undo(); }
  void operator()(command::Redo /*tag*/) const { document.redo(); }
  void operator()(command::Restart /*tag*/) const {
    c.jump(To::start);
    document.restart();
  }
  void operator()(command::Revert /*tag*/) const {
    c.jump(To::start);
    document.revert();
    c.bookmarks_ = {};
  }
  void operator()(const command::Rewind& rewind) const {
    c.jump(To::past, rewind.to.state);
    document.rewind(rewind.to.state->timed, rewind.to.base);
    c.twin_.reset();
    c.status_.paused = true;
  }
  void operator()(command::TurnPage turn) const try {
    const SharedScene before = document.now().scene;
    const std::optional<LessonStep> step = document.turn_page(turn.by);
    if (!step) return;

    compare(step->compare && turn.by > 0 ? before : nullptr);
    c.status_.paused = false;
    if (turn.by > 0 && c.is_live()) c.bookmarks_.keep(before->lesson.page, c.run());
    if (const auto earlier = turn.by < 0 ? c.bookmarks_.take(document.page()) : nullptr) {
      c.jump(To::past, earlier);
      document.roll_back(earlier->timed.played_until);
      c.past_.clear();
    } else if (step->restart) {
      (*this)(command::Restart{});
    }
    if (turn.by < 0 && !step_turned(document.scene().lesson, 1)->drawn.empty())
      c.notice_ = {"Your drawing is kept with that step. Page Down brings it back."};
  } catch (const InputError& error) {
    c.tell("This step no longer fits the scene: ", error);
  }
  void operator()(command::BeginTake /*tag*/) const {
    c.jump(To::start);
    if (!document.base().events.empty())
      c.notice_ = {"This take will replace the scene's timeline. Undo then brings that back.",
                   true};
    document.begin_take();
    c.status_.paused = false;
  }
  void operator()(command::EndTake /*tag*/) const { c.end_take(); }
  void operator()(const command::MarkSaved& saved) const { document.mark_saved(saved.path); }

  void operator()(const command::Cure& cure) const {
    if (!c.jump_) c.jump(To::present);
    Scene cured = document.scene();
    cured.solver = cure.solver;
    document.edit(document.scene(), cured);
    c.status_.paused = false;
  }
  void operator()(const command::UseDevice& use) const {
    c.status_.wanted_device = use.device.value_or(c.status_.wanted_device);
    c.status_.chooses_device = !use.device && c.host_.choose_device;
  }
  void operator()(command::Pause pause) const { c.status_.paused = pause.paused; }

  void operator()(command::Step /*tag*/) const {
    c.status_.paused = true;
    c.with_flow([&c = c] {
      if (c.is_live()) c.step([&] { c.run().advance(1); });
    });
  }
  void operator()(const command::Push& push) const {
    c.with_flow([&c = c, push] {
      if (!c.is_live()) return;
      c.document_.note_in_take(c.run().flow().time(), push.stir);
      c.run().simulation().stir(push.stir);
      c.has_developed_ = true;
      c.mark_changed();
    });
  }
  void operator()(command::Compare fork) const {
    compare(fork.wanted ? document.now().scene : nullptr);
  }
  void compare(const SharedScene& scene) const {
    c.with_flow([&c = c, scene] {
      c.twin_.reset();
      c.mark_changed();
      try {
        if (scene && c.is_live()) c.twin_.emplace(c.run(), *scene);
      } catch (const std::exception& error) {
        c.give_up_twin(error);
      }
    });
  }
  void operator()(command::Hurry hurry) const { c.pacer_.set_hurry(hurry.hurries); }
  void operator()(command::Beat beat) const {
    c.with_flow([&c = c, beat] { c.pacer_.set_beat(beat.interval, c.run().flow().time()); });
  }
  void operator()(const command::ChooseKernels& choice) const {
    c.with_flow([&c = c, choice] {
      try {
        c.active_->kernels.choose(choice.variant);
      } catch (const InputError& error) {
        c.tell(runs_on, error);
      }
    });
  }
  void operator()(command::Tune /*tag*/) const {
    c.with_flow([&c = c] { c.active_->kernels.tune(); });
  }
  void operator()(const command::Perform& perform) const {
    c.with_flow([&c = c, perform] { perform.task(c.run()); });
  }
};

Controller::Controller(const command::Open& first, Device device, bool paused, Executor executor,
                       Host host)
    : executor_(std::move(executor)), host_(std::move(host)), document_(document_of(first)) {
  status_.device = status_.wanted_device = std::move(device);
  status_.chooses_device = host_.chooses_at_first;
  status_.paused = paused;
  Applier{*this}(first);
}

void Controller::submit(command::Any command) {
  ++submitted_;
  // The changes of one drag may come faster than a large body can be cut, so they are made as one.
  auto* last = commands_.empty() ? nullptr : std::get_if<command::Change>(&commands_.back());
  if (const auto* next = std::get_if<command::Change>(&command);
      next != nullptr && last != nullptr && next->before == last->after) {
    last->after = next->after;
  } else {
    commands_.push_back(std::move(command));
  }
}

double Controller::tick(double now) {
  now_ = now;
  guarded([&] { reconcile(); });
  for (const command::Any& command : std::exchange(commands_, {})) take(command);

  status_.commands = submitted_;

  bool is_busy = false;
  if (is_live())
    step([&] {
      if (run().flow().step() == 0) run().play_events();  // so that they show while it is paused
      is_busy = pacer_.advance(run(), now, status_.paused, [&] { follow_twin(); });
    });
  if (is_live() && !needs_a_check(run().flow())) {
    const Keep keep = active_->rollback.is_on() ? Keep::on_device : Keep::on_host;
    guarded([&] { reporter_.refresh(run(), twin_ ? &twin_->flow() : nullptr, keep, now); });
  }
  try {
    is_busy = (is_live() && active_->kernels.work()) || is_busy;
  } catch (const std::exception& error) {
    tell(runs_on, error);
  }
  const bool is_idle =
      !build_ &&
      (is_live() ? status_.paused && !reporter_.is_stale() && !active_->kernels.is_busy() : !jump_);
  return is_busy ? 0 : is_idle ? 0.5 : 0.002;
}

void Controller::take(const command::Any& command) {
  const Document before = document_;
  const Device device = status_.wanted_device;
  guarded([&] {
    try {
      std::visit(Applier{*this}, command);
      const Scene& was = before.scene();
      const SharedScene is = document_.now().scene;
      if (!jump_ && is->initial != was.initial && is->dimension() == was.dimension())
        Applier{*this}(command::Restart{});
      if (!notice_ &&
          (is->domain != was.domain || is->solver != was.solver || device != status_.wanted_device))
        notice_.emplace();
      if (document_.must_end_take()) end_take();
      reconcile();
    } catch (const Diverged&) {
      throw;
    } catch (const std::exception& error) {
      document_ = before;
      // A device that fails may leave an edit half made.
      if (active_ && run().flow().spec() != run().scene()) throw;
      tell(runs_on, error);
      reconcile();
    }
  });
  status_.document.reset();
}

void Controller::with_flow(std::function<void()> work) {
  if (active_ && !jump_) return guarded(work);
  if (status_.failure.empty()) waiting_.push_back(std::move(work));
}

/// What goes wrong with the flow itself.
void Controller::guarded(const std::function<void()>& work) try {
  work();
} catch (const Diverged& divergence) {
  const std::optional<RunState> good = active_->rollback.take();
  if (!good) end_take();
  jump(good ? Jump::To::past : Jump::To::start, good ? std::make_shared<RunState>(*good) : nullptr);
  good ? document_.roll_back(good->timed.played_until) : document_.restart();
  status_.paused = true;
  tell(active_->rollback.is_on() ? "Back at the last good state: "
                                 : "Back at the start, for lack of memory to keep a good state: ",
       divergence);
  notice_->remedy = divergence.remedy;
} catch (const EventError& error) {
  tell("An event is left out: ", error);
} catch (const InputError& error) {
  status_.paused = true;
  tell("Paused: ", error);
} catch (const std::exception& error) {
  if (active_) active_->has_failed = true;
  if (!fall_back(error)) tell("The flow has stopped: ", error);
}

/// A GPU's error may be sticky, as after a suspend, so only what the host has kept is of use.
bool Controller::fall_back(const std::exception& error) {
  if (!host_.fallback || status_.wanted_device == *host_.fallback) return false;
  twin_.reset();
  status_.wanted_device = *host_.fallback;
  status_.chooses_device = false;
  const RewindBuffer::States& past = *past_.states();
  if (!jump_ || jump_->to == Jump::To::present || (jump_->state && jump_->to == Jump::To::past)) {
    if (past.empty()) end_take();
    jump(past.empty() ? Jump::To::start : Jump::To::past,
         past.empty() ? nullptr : past.back().state);
    past.empty() ? document_.restart() : document_.roll_back(past.back().state->timed.played_until);
  }
  tell(fmt::format("The GPU has failed, so the flow goes on from {} on the CPU: ",
                   jump_->state ? fmt::format("t = {:.4g} s", jump_->state->time()) : "the start"),
       error);
  return true;
}

/// Steps, and all that follows them.
void Controller::step(const std::function<void()>& advance) {
  const FlowView& flow = run().flow();
  const int64_t first = flow.step();
  const SharedScene scene = run().timed().scene;
  guarded([&] {
    if (!status_.paused) active_->rollback.follow(run());
    advance();
  });
  guarded([&] {
    if (!is_live()) return;
    if (flow.step() != first || run().timed().scene != scene) mark_changed();
    needs_build() ? document_.play_until(run().timed().played_until)
                  : document_.follow(run().timed());
    if (flow.step() == first) return;
    follow_twin();
    past_.follow(run(), document_.shared_base(), now_);
    document_.must_end_take() ? end_take() : document_.note_in_take(flow.time());
    const Scene& lesson = document_.original();
    if (flow.time() >= lesson.lesson.time && !std::exchange(has_developed_, true) &&
        lesson.lesson.exists())
      keep_developed_flow(lesson, run());
    reconcile();
  });
}

void Controller::follow_twin() try {
  if (twin_ && !twin_->follow(run())) twin_.reset();
} catch (const std::exception& error) {
  give_up_twin(error);
}

void Controller::give_up_twin(const std::exception& error) {
  twin_.reset();
  tell(runs_on + std::string("the comparison has ended, because "), error);
}

void Controller::end_take() {
  if (!document_.is_taking()) return;
  const size_t events = document_.end_take(active_ && !jump_ ? run().flow().time() : 0);
  notice_ = {
      events == 0
          ? "Nothing was done in that take, so the scene is as it was."
          : fmt::format(
                "The take has {} events. Restart replays it, and Save keeps it for `wakelab run`.",
                events)};
}

std::optional<FrameReply> Controller::draw(const FrameRequest& request) {
  std::optional<FrameReply> reply;
  if (!is_live() || (shown_ == request.view && !pacer_.is_on_beat() && !request.even_if_unchanged))
    return reply;
  guarded([&] {
    if (needs_a_check(run().flow())) run().simulation().check_health();
    Frame frame = run().plan_frame(request.view);
    auto twin = twin_ ? std::optional(twin_->plan_frame(request.view)) : std::nullopt;
    const size_t samples = frame.samples + (twin ? twin->frame.samples : 0);
    const bool drawn = samples <= request.capacity && run().draw(frame, request.target) &&
                       (!twin || twin_->draw(*twin, request.target, frame.samples));
    reply = {drawn ? std::optional(std::move(frame)) : std::nullopt, samples, request.view,
             drawn && pacer_.is_on_beat(), std::move(twin)};
    if (!drawn) return;
    shown_ = request.view;
    pacer_.pass_beat();
    if (since_edit_ && !needs_build())
      status_.edit_seconds = std::exchange(since_edit_, std::nullopt)->seconds();
  });
  return reply;
}

Status Controller::status() {
  if (!status_.document || status_.document->now().scene != document_.now().scene)
    status_.document = std::make_shared<Document>(document_);
  Status status = status_;

  status.building = build_.has_value();
  if (!active_) return status;
  const FlowView& flow = run().flow();
  static_cast<Analysis&>(status) = reporter_.analysis();
  status.scene = run().timed().scene;
  status.device = flow.device();
  status.time = flow.time();
  status.step = flow.step();
  status.levels = flow.blocks().back().level - flow.blocks()[0].level + 1;
  status.mlups = 1e-6 * Updates(flow.blocks()).without_ghosts * pacer_.steps_per_second();
  status.pace = pacer_.pace();
  status.kernels = active_->kernels.status();
  status.can_roll_back = active_->rollback.is_on();
  status.is_comparing = twin_.has_value();
  status.is_current = !jump_;
  status.past = past_.can_hold(run()) ? past_.states() : nullptr;
  status.past_budget = past_.budget();
  return status;
}

void Controller::mark_changed() {
  shown_.reset();
  reporter_.mark_stale();
}

void Controller::tell(const std::string& outcome, const std::exception& error) {
  const bool is_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  notice_ = {outcome + (is_memory ? "there is not enough memory." : error.what()), true};
}

}  // namespace wakelab
