#pragma once

#include <functional>

#include "engine/scene/edit.hpp"
#include "engine/scene/keys.hpp"
#include "engine/setup/heat_edits.hpp"
#include "engine/setup/setup.hpp"
#include "engine/setup/timeline.hpp"

namespace wakelab {

/// Keeps a live demonstration as events, each a ramp over a tenth of a second of playback.
class Take {
 public:
  /// Of a flow that starts now. The scene's pace must be pinned.
  explicit Take(Scene scene) : start_(std::move(scene)) {
    start_.events.clear();
    last_ = start_;
  }

  [[nodiscard]] bool is_due(double time) const {
    return time >= last_time_ + 0.1 * *start_.view.pace;
  }

  void note(Scene scene, double time) {
    scene.events.clear();
    if (scene.domain.size != last_.domain.size) return;
    // No event can turn heat on or off, so a take that has it once has it throughout.
    if (scene.heat && !last_.heat) start_.heat = last_.heat = scene.heat;
    match_heat(scene, last_);
    // Nor can one change the levels, as a wall in the place of an open side would.
    Case relaid = start_;
    std::tie(relaid.sides, relaid.refinements) = std::tie(scene.sides, scene.refinements);
    if (!have_same_lattice(relaid, start_))
      std::tie(scene.sides, scene.refinements) = std::tie(last_.sides, last_.refinements);
    Edits edits = scene == last_ ? Edits{} : edits_between(last_, scene);
    std::erase_if(edits, std::not_fn(can_be_timed));
    if (!edits.empty())
      add({short_time(last_time_), short_time(std::max(0.0, time - last_time_)), edits});
    last_ = std::move(scene);
    last_time_ = time;
  }

  void note(const Stir& stir, double time) { add({.time = short_time(time), .stir = stir}); }

  /// After a rewind to this scene.
  void go_back(const Scene& scene, double time) {
    std::erase_if(events_, [&](const auto& event) { return event->end() > time; });
    last_ = start_;
    last_.events = events();
    try {
      play(last_, before_the_start, time);
    } catch (const InputError&) {
      last_ = scene;  // a shape's file has gone
    }
    last_.events.clear();
    last_time_ = time;
    note(scene, time);
  }

  /// The scene that it began with, and the events.
  Scene finish(const Scene& scene, double time) {
    note(scene, time);
    Scene whole = start_;
    add({.time = short_time(time)});
    whole.events = events();
    return whole;
  }

  [[nodiscard]] const Scene& start() const { return start_; }
  [[nodiscard]] bool is_full() const { return events_.size() + 100 > max_events; }

 private:
  void add(Event event) { events_.push_back(std::make_shared<Event>(std::move(event))); }
  [[nodiscard]] Events events() const {
    std::vector<Event> all;
    all.reserve(events_.size());
    for (const auto& event : events_) all.push_back(*event);
    return Events(std::move(all));
  }

  [[nodiscard]] double short_time(double time) const { return rounded(time, *start_.view.pace, 5); }

  Scene start_;
  Scene last_;
  double last_time_ = 0;
  std::vector<std::shared_ptr<const Event>> events_;  // shared between its copies
};

}  // namespace wakelab
