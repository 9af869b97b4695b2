#include "engine/setup/timeline.hpp"

#include "engine/scene/check.hpp"
#include "engine/scene/edit.hpp"
#include "engine/scene/write.hpp"
#include "engine/setup/focus.hpp"
#include "engine/setup/load.hpp"
#include "engine/setup/operations.hpp"
#include "engine/setup/setup.hpp"

namespace wakelab {
namespace {

void pin(Scene& scene) {
  if (!scene.fluid.viscosity || !scene.view.pace)
    pin_derived_values(scene, reference_of(scene, Obstacles(scene)));
}

bool sets_the_fluid(const Edit& edit) {
  return (edit.key == "fluid.reynolds" || edit.key == "fluid.rayleigh" ||
          edit.key == "fluid.viscosity") &&
         edit.value.as<double>();
}

void make_edits(Scene& scene, const Edits& edits) {
  try {
    edit_in_focus(scene, edits);
  } catch (const InputError&) {
    scene = with_edits(scene, edits);  // for a message that knows the whole scene
  }
}

/// What lies `share` of the way from `now` to `goal`, if anything does.
std::optional<Value> blend(const Value* now, Value goal, double share) {
  if (now == nullptr || now->ramp == Ramp::at_once) return std::nullopt;
  if (now->as<double>() && goal.as<double>()) {
    const double a = *now->as<double>();
    const double b = *goal.as<double>();
    if (now->ramp == Ramp::geometric && b > 0) return Value{a * std::pow(b / a, share)};
    return Value{a + share * (now->ramp == Ramp::shorter_way ? std::remainder(b - a, 360) : b - a)};
  }
  if (now->as<Value::Table>() && goal.as<Value::Table>() && !goal.is_empty_table()) {
    for (auto& [key, value] : *goal.as<Value::Table>())
      value = blend(now->find(key), value, share).value_or(value);
    return goal;
  }
  const auto* known = now->as<Value::List>();
  auto* list = goal.as<Value::List>();
  if (known == nullptr || list == nullptr || list->size() < known->size()) return std::nullopt;
  if (now->ramp == Ramp::point_by_point)
    list->resize(std::lround(std::lerp(1.0 * known->size(), 1.0 * list->size(), share)));
  for (size_t n = 0; n < known->size(); ++n)
    (*list)[n] = blend(&(*known)[n], (*list)[n], share).value_or((*list)[n]);
  return goal;
}

/// What cannot be blended is set when the ramp starts.
Edits part_way(Scene& scene, const Edits& edits, double share, bool starts) {
  const Value table = table_for(scene, edits);
  Edits blended;
  for (const Edit& edit : edits) {
    const std::optional<Value> value = blend(value_at(table, edit.key), edit.value, share);
    if (value || starts) blended.push_back({edit.key, value.value_or(edit.value)});
  }
  return blended;
}

}  // namespace

Scene edited(Scene scene, const Edits& edits) {
  pin(scene);
  make_edits(scene, edits);
  pin(scene);
  return scene;
}

Value table_for(Scene& scene, const Edits& edits) {
  pin(scene);
  Scene part = focus_of(scene, edits);
  if (std::ranges::any_of(edits, [](const Edit& edit) {
        return edit.key.starts_with("fluid") || edit.key.starts_with("heat");
      })) {
    const Reference reference = reference_of(scene, Obstacles(scene));
    part.fluid.reynolds = reference.reynolds();
    if (part.heat && reference.heat) {
      if (reference.heat->rayleigh > 0) part.fluid.rayleigh = reference.heat->rayleigh;
      part.heat->prandtl = reference.heat->prandtl;
      part.heat->diffusivity = reference.heat->diffusivity;
    }
  }
  part.view.region = part.view.region.value_or(Rect{Vec2(0), Vec2(scene.domain.size)});
  return value_of(part, Defaults::written);
}

std::optional<double> number_at(Scene scene, const std::string& key) {
  const Value table = table_for(scene, {{key, {}}});

  const Value* value = value_at(table, key);
  return value && value->as<double>() ? std::optional(*value->as<double>()) : std::nullopt;
}

bool has_events(const Scene& scene, double from, double to) {
  return !scene.events.during(from, to).empty();
}

std::vector<Stir> play(Scene& scene, double from, double to) {
  Scene played = scene;
  std::vector<Stir> stirs;
  const std::vector<size_t> due = scene.events.during(from, to);
  if (std::ranges::any_of(due, [&](size_t n) { return !scene.events.at(n).set.empty(); }))
    pin(played);
  // A Reynolds number is turned into a viscosity by a look at every body, unless a later one
  // replaces it.
  const auto replaces = [&](size_t n) {
    return to >= scene.events.at(n).end() &&
           std::ranges::any_of(scene.events.at(n).set, sets_the_fluid);
  };
  auto replacements = std::ranges::count_if(due, replaces);
  for (const size_t n : due) {
    const Event& event = scene.events.at(n);

    const bool starts = event.time > from;
    const double start = std::max(from, event.time);
    // A free stream that stops leaves no speed to base coefficients on.
    if (starts && !played.reference.speed &&
        std::ranges::count(event.set, Edit{"inflow.speed", {0.0}}) > 0)
      played.reference.speed = reference_of(played, Obstacles(played)).speed;
    if (!event.set.empty()) {
      make_edits(played,
                 to >= event.end()
                     ? event.set
                     : part_way(played, event.set, (to - start) / (event.end() - start), starts));
      if (replaces(n)) --replacements;
      if (replacements == 0) pin(played);
    }

    if (starts && event.caption) played.view.caption = *event.caption;
    if (starts && event.stir.from != event.stir.to) stirs.push_back(event.stir);
  }

  scene = std::move(played);
  return stirs;
}

TimedScene evaluate(Scene scene, double time) {
  play(scene, before_the_start, time);
  return {std::make_shared<Scene>(std::move(scene)), time};
}

double timeline_end(const Scene& scene) { return scene.events.end_time(); }

bool can_be_timed(const Edit& edit) {
  return std::ranges::count(
             std::array{"format", "domain", "solver", "initial", "event", "sweep", "lesson"},
             edit.key.substr(0, edit.key.find('.'))) == 0;
}

void check_timeline(const Scene& scene) {
  if (scene.events.empty()) return;
  Scene played = scene;
  for (const size_t n : scene.events.during(before_the_start, infinity)) {
    const Edits& edits = scene.events.at(n).set;
    try {
      if (const auto fixed = std::ranges::find_if_not(edits, can_be_timed); fixed != edits.end())
        throw InputError(fixed->key + " cannot change during a run. Set it for the whole scene.");
      if (edits.empty()) continue;
      make_edits(played, edits);
      if (played.heat.has_value() != scene.heat.has_value())
        throw InputError("heat cannot be turned on or off during a run. Give the scene a [heat].");
      if (!have_same_lattice(played, scene))
        throw InputError(
            "the levels of the grid cannot change during a run. Set this for the whole scene.");
    } catch (const InputError& error) {
      throw KeyError(fmt::format("event.{}.set", n + 1), error.what());
    }
  }
}

void drop_broken_events(Scene& scene) {
  Scene played = scene;
  std::vector<Event> events = scene.events.all();
  const auto fails = [&](const Edits& edits) {
    try {
      if (!edits.empty()) edit_in_focus(played, edits);
      return false;
    } catch (const InputError&) {
      return true;
    }
  };
  for (const size_t n : scene.events.during(before_the_start, infinity)) {
    if (Edits& edits = events[n].set; fails(edits))
      std::erase_if(edits, [&](const Edit& edit) { return fails({edit}); });
  }
  if (events != scene.events.all()) scene.events = Events(std::move(events));
}

}  // namespace wakelab
