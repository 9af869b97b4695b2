#include "engine/live/document.hpp"

#include "engine/scene/check.hpp"
#include "engine/setup/load.hpp"
#include "engine/setup/operations.hpp"
#include "engine/setup/pages.hpp"
#include "engine/setup/rules.hpp"

namespace wakelab {
namespace {

/// In a document, the viscosity and the pace stay put while the speed or the bodies change, and
/// homework remembers what its fixed keys were.
SharedScene pinned(Scene scene) {
  if (Edits& held = scene.lesson.rules.held; held.empty()) held = fixed_values(scene);
  pin_derived_values(scene, reference_of(scene, Obstacles(scene)));
  return std::make_shared<Scene>(std::move(scene));
}

/// The same edit, as far as it can be made, of another scene.
Scene edited_alike(Scene other, Scene before, Scene after) {
  if (before.events != after.events) other.events = after.events;
  for (Scene* scene : {&before, &after}) {
    scene->events.clear();
    scene->lesson = {};
  }
  const Edits edits = edits_between(before, after);
  const auto make = [&](const Edits& some) {
    try {
      other = with_edits(other, some);
      return true;
    } catch (const InputError&) {
      return false;  // such as a change to a body that only an event adds
    }
  };
  if (edits.empty() || make(edits)) return other;
  for (const Edit& edit : edits) make({edit});
  return other;
}

TimedScene evaluate_what_can_be(Scene scene, double time) {
  for (int attempt = 0; attempt < 2; ++attempt) {
    try {
      return evaluate(scene, time);
    } catch (const InputError&) {
      drop_broken_events(scene);
    }
  }
  return {std::make_shared<Scene>(std::move(scene)), time};
}

}  // namespace

Document::Document(std::string source, std::string file, Scene scene)
    : source_(std::move(source)),
      file_(std::move(file)),
      original_(pinned(std::move(scene))),
      base_(original_),
      now_{base_},
      history_(*base_) {}

void Document::edit(const Scene& before, const Scene& after) {
  Scene changed = before == scene() ? after : edited_alike(scene(), before, after);
  Scene timeless = changed;
  if (changed.events == scene().events) timeless.events.clear();
  check_scene(std::move(timeless));
  load_figures(changed, {});
  change_to(std::move(changed));
}

void Document::change_to(Scene changed) {
  const SharedScene before = std::exchange(now_.scene, std::make_shared<Scene>(std::move(changed)));
  if (scene().events.empty()) {
    base_ = now_.scene;
    return;
  }
  Scene rebased = edited_alike(base(), *before, scene());
  rebased.lesson = scene().lesson;
  base_ = std::make_shared<Scene>(std::move(rebased));
}

void Document::set_base(Scene base, double time) {
  base_ = std::make_shared<Scene>(base);
  now_ = evaluate_what_can_be(std::move(base), time);
}

void Document::go_through(void (History::*move)(Scene&)) {
  Scene moved = History::seen_from(base(), scene());
  (history_.*move)(moved);
  if (take_) moved.events.clear();
  set_base(std::move(moved), now_.played_until);
}

void Document::play_until(double time) {
  const double from = std::exchange(now_.played_until, time);
  if (!has_events(scene(), from, time)) return;
  Scene played = scene();
  play(played, from, time);
  now_.scene = std::make_shared<Scene>(std::move(played));
}

void Document::restart() {
  Scene start = base();
  if (page() == 0) start.dyes = original().dyes;
  set_base(std::move(start), before_the_start);
  if (take_) take_ = std::make_shared<Take>(scene());
}

void Document::revert() {
  Scene first = original();
  first.view.background = scene().view.background;
  take_.reset();
  set_base(std::move(first), before_the_start);
}

void Document::roll_back(double time) {
  // Only what the events have done since then is taken back.
  if (has_events(scene(), time, now_.played_until))
    now_.scene = std::make_shared<Scene>(
        edited_alike(scene(), *evaluate_what_can_be(base(), now_.played_until).scene,
                     *evaluate_what_can_be(base(), time).scene));
  now_.played_until = time;
  if (take_) own_take().go_back(scene(), std::max(0.0, time));
}

void Document::rewind(const TimedScene& earlier, const SharedScene& earlier_base) {
  // A timeline that has been made since then stays, with the scene that it starts from.
  if (!base().events.empty() && base().events != earlier_base->events)
    return set_base(base(), earlier.played_until);
  Scene then = *earlier.scene;
  const Scene& present = scene();
  if (then.domain.size == present.domain.size && present.events.empty() && !take_)
    std::tie(then.view, then.rakes, then.instruments) =
        std::tie(present.view, present.rakes, present.instruments);
  then.events = present.events;
  now_ = {std::make_shared<Scene>(std::move(then)), earlier.played_until};
  base_ = scene().events.empty() ? now_.scene : earlier_base;
  if (take_) own_take().go_back(scene(), std::max(0.0, earlier.played_until));
}

std::optional<LessonStep> Document::turn_page(int by) {
  const SharedScene before = now_.scene;
  const Lesson& lesson = before->lesson;
  const auto show = [&](Scene turned, int page, bool hides_answer) {
    turned.lesson.page = page;
    turned.lesson.hides_answer = hides_answer;
    change_to(std::move(turned));
  };
  if (lesson.beat() == (by > 0 ? Beat::watch : Beat::explain) && !lesson.step().answer.empty()) {
    show(*before, page(), by < 0);
    return std::nullopt;
  }
  if (page() + by < 0 || page() + by > lesson.last_page()) return std::nullopt;
  const LessonStep* step = step_turned(lesson, by);
  const bool hides_answer = step != nullptr && by > 0 && !step->answer.empty();
  show(*before, page() + by, hides_answer);
  if (step == nullptr) return std::nullopt;
  show(on_page(*before, page()), page(), hides_answer);
  return *step;
}

Take& Document::own_take() { return *(take_ = std::make_shared<Take>(*take_)); }

void Document::begin_take() {
  before_take_ = base_;
  Scene start = scene();
  start.events.clear();
  change_to(std::move(start));
  restart();
  take_ = std::make_shared<Take>(scene());
}

void Document::note_in_take(double time, const std::optional<Stir>& stir) {
  if (take_ && stir) own_take().note(*stir, time);
  if (take_ && take_->is_due(time)) own_take().note(scene(), time);
}

size_t Document::end_take(double time) {
  const Scene whole = own_take().finish(scene(), time);
  take_.reset();
  history_.record(*before_take_);
  const bool is_empty = whole.events.size() == 1;
  set_base(is_empty ? *before_take_ : whole, is_empty ? time : timeline_end(whole));
  end_edit();
  return is_empty ? 0 : whole.events.size();
}

Scene Document::to_save() const {
  return take_ ? Take(*take_).finish(scene(), std::max(0.0, now_.played_until)) : base();
}

bool Document::is_modified() const try {
  if (is_recovered_ || take_) return true;
  // To turn the pages is only to follow a lesson.
  Scene own = base();
  Scene saved = History::seen_from(on_page(original(), page()), own);
  for (Scene* scene : {&own, &saved}) {
    for (LessonStep& step : scene->lesson.steps) step.undo.clear();
    scene->lesson.hides_answer = false;
  }

  if (!file_.empty()) return saved != own;
  std::tie(saved.view, saved.rakes, saved.dyes) = std::tie(own.view, own.rakes, own.dyes);
  if (saved == own || !own.lesson.exists()) return saved != own;
  // To move a built-in lesson's sliders and instruments is only to follow it.
  saved.instruments = own.instruments;
  saved.fluid.viscosity = own.fluid.viscosity;
  return !std::ranges::all_of(edits_between(saved, own), [&](const Edit& edit) {
    return std::ranges::any_of(own.lesson.controls, [&](const LessonControl& control) {
      return (control.key + ".").starts_with(edit.key + ".");
    });
  });
} catch (const InputError&) {
  return true;  // the steps fit only the edited scene
}

void Document::mark_saved(const std::string& path) {
  original_ = std::make_shared<Scene>(to_save());
  source_ = file_ = path;
  is_recovered_ = false;
}

}  // namespace wakelab
