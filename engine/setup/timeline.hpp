// A scene's events, as edits that are made to it as time passes.
#pragma once

#include "engine/scene/scene.hpp"

namespace wakelab {

/// Before every event, those at time 0 included.
constexpr double before_the_start = -1;

/// The fluid and the pace stay as they are unless an edit names them. Throws InputError.
Scene edited(Scene scene, const Edits& edits);

/// A table with every key of these edits that has a value, stated or derived. It fixes the scene's
/// viscosity and pace.
Value table_for(Scene& scene, const Edits& edits);

/// The value of a key, if that is one number.
std::optional<double> number_at(Scene scene, const std::string& key);

/// Whether any event is under way after `from` and up to `to`.
bool has_events(const Scene& scene, double from, double to);

/// Makes the edits of that time, and returns its stirs. A ramp goes on from the value that it
/// finds, so playing needs no memory. Throws InputError.
std::vector<Stir> play(Scene& scene, double from, double to);

/// A scene as its events have made it by some time.
struct TimedScene {
  SharedScene scene;
  double played_until = before_the_start;
};

/// What the events make of a scene from the start. Throws InputError.
TimedScene evaluate(Scene scene, double time);

/// When the last event is over; 0 if there is none.
double timeline_end(const Scene& scene);

/// The grid and the solver stay the same throughout a timeline.
bool can_be_timed(const Edit& edit);

/// Throws KeyError for the first event that cannot be played.
void check_timeline(const Scene& scene);

/// Takes out the edits that a change of the scene has made impossible, so that the scene can be
/// opened again.
void drop_broken_events(Scene& scene);

}  // namespace wakelab
