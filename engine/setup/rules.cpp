#include "engine/setup/rules.hpp"

#include <fmt/ranges.h>

#include "engine/scene/edit.hpp"
#include "engine/scene/keys.hpp"
#include "engine/scene/toml.hpp"
#include "engine/setup/pages.hpp"
#include "engine/setup/timeline.hpp"

namespace wakelab {
namespace {

/// A size that was drawn by hand may fall short by this share.
constexpr double allowance = 0.01;

/// How much of the domain's height the bodies block. A gap between two of them does not count.
double shadow_height(const Case& spec, const Obstacles& obstacles) {
  Box all;
  for (const Obstacle& obstacle : obstacles.all()) {
    if (!obstacle.body.hollow) all = all | obstacle.solid->bounds();
  }
  all = all & Box{Vec3(0), spec.domain.size};
  if (all.empty()) return 0;
  constexpr int rows = 500;
  const int columns = spec.dimension() == 2 ? 1 : 32;
  const auto is_blocked = [&](int row, int column) {
    const Vec3 from =
        glm::mix(all.low, all.high, Vec3(-1, (row + 0.5) / rows, (column + 0.5) / columns));
    return std::ranges::any_of(obstacles.all(), [&](const Obstacle& obstacle) {
      return !obstacle.body.hollow &&
             obstacle.solid->first_entry(from, from + Vec3(3 * all.size().x, 0, 0));
    });
  };
  int blocked = 0;
  for (int row = 0; row < rows; ++row) {
    int column = 0;
    while (column < columns && !is_blocked(row, column)) ++column;
    blocked += column < columns ? 1 : 0;
  }
  return all.size().y * blocked / rows;
}

Ruling at_least(const char* name, double value, double least, const char* unit) {
  const bool is_met = value >= (1 - allowance) * least;
  return {is_met, fmt::format("The {} is {:.3g} {}, and {} at least {:g}", name, value, unit,
                              is_met ? "is to be" : "must be", least)};
}

void add_leaves(const std::string& key, const Value& value, Edits& leaves) {
  if (!value.as<Value::Table>() || value.is_empty_table()) return leaves.push_back({key, value});
  for (const auto& [inner, part] : *value.as<Value::Table>())
    add_leaves(join_key(key, inner), part, leaves);
}

/// A Reynolds number and the viscosity that it gives agree only to rounding.
bool agree(const Value& a, const Value& b) {
  return a.as<double>() && b.as<double>()
             ? std::abs(*a.as<double>() - *b.as<double>()) <= 1e-6 * std::abs(*b.as<double>())
             : a == b;
}

}  // namespace

std::vector<Ruling> rule_on_bodies(const Lesson& lesson, const Case& spec,
                                   const Obstacles& obstacles) {
  const Rules& rules = lesson.rules;
  const Grid grid = grid_of(spec.domain);
  std::vector<Ruling> rulings;
  if (lesson.area) {
    const bool is_inside = std::ranges::all_of(obstacles.groups(), [&](const BodyGroup& group) {
      const Rect own{group.bounds.low, group.bounds.high};
      return obstacles.first_of(group).hollow || (own & lesson.area->grown(grid.spacing)) == own;
    });
    rulings.push_back({is_inside, is_inside ? "All is inside the drawing area"
                                            : "A body leaves the drawing area"});
  }
  if (rules.least_height)
    rulings.push_back(at_least("height", shadow_height(spec, obstacles), *rules.least_height, "m"));
  if (rules.least_volume) {
    double volume = 0;
    for (const BodyGroup& group : obstacles.groups()) {
      if (!obstacles.first_of(group).hollow) volume += obstacles.displaced(group, grid).volume;
    }
    rulings.push_back(spec.dimension() == 2
                          ? at_least("area", volume, *rules.least_volume, "m²")
                          : at_least("volume", volume, *rules.least_volume, "m³"));
  }
  if (rules.passive) {
    const bool is_passive = std::ranges::none_of(spec.bodies, [](const Body& body) {
      return keeps_moving(body, true) || body.is_jet() || body.hollow;
    });
    rulings.push_back({is_passive, is_passive ? "Nothing moves or blows"
                                              : "A body moves, blows or is hollow, and none may"});
  }
  return rulings;
}

Edits fixed_values(const Scene& scene) {
  Edits keys;
  for (const std::string& key : scene.lesson.rules.fixed) keys.push_back({key, {}});
  if (keys.empty()) return {};
  Scene last = on_page(scene, scene.lesson.last_page());
  const Value table = table_for(last, keys);
  Edits values;
  for (const Edit& edit : keys) {
    const Value* value = value_at(table, edit.key);
    if (value == nullptr)
      throw InputError(
          fmt::format("lesson.rules.fixed: the last page has no value for \"{:.80}\". Name a key "
                      "as --set takes it, or a table.",
                      edit.key));
    add_leaves(edit.key, *value, values);
  }
  std::ranges::sort(values, {}, &Edit::key);  // as they are read from a file
  return values;
}

Ruling rule_on_keys(Scene scene, const Edits& held) {
  const Value table = table_for(scene, held);
  std::vector<std::string> changed;
  for (const Edit& edit : held) {
    const Value* value = value_at(table, edit.key);
    if (!agree(value != nullptr ? *value : Value{}, edit.value))
      changed.push_back(fmt::format("{} must be {}", edit.key, text_of(edit)));
  }
  return {changed.empty(), changed.empty() ? "The tunnel is as it was set"
                                           : fmt::format("The tunnel has been changed: {}",
                                                         fmt::join(changed, ", "))};
}

}  // namespace wakelab
