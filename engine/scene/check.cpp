#include "engine/scene/check.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "engine/geometry/naca.hpp"
#include "engine/physics/inputs.hpp"
#include "engine/physics/links.hpp"
#include "engine/scene/check_heat.hpp"
#include "engine/scene/keys.hpp"
#include "engine/scene/profile.hpp"

namespace wakelab {
namespace {

template <class Check>
void blaming(const std::string& key, Check check) {
  try {
    check();
  } catch (const InputError& error) {
    throw KeyError(key, error.what());
  }
}

void check(double value, const Limits& limits) {
  if (!std::isfinite(value))
    throw InputError(fmt::format("{} is not a finite number. Give one.", value));
  if (value <= 0 && limits.low > 0 && limits.low < 1)
    throw InputError(fmt::format("{:g} is not positive. Give a number above 0.", value));
  if (value < limits.low)
    throw InputError(fmt::format("{:g} is too small. Give at least {:g}.", value, limits.low));
  if (value > limits.high)
    throw InputError(fmt::format("{:g} is too large. Give at most {:.10g}.", value, limits.high));
}

template <int N>
void check(const glm::vec<N, double>& vector, const Limits& limits) {
  for (int axis = 0; axis < N; ++axis) check(vector[axis], limits);
}

void check(const Extent& extent, const Limits& limits) {
  check(Vec2(extent.size), limits);
  if (extent.size.z != 0) check(extent.size.z, limits);
}

void check(const Resolution& resolution, const Limits& limits) {
  check(resolution.domain.cells, limits);
}

void check(const Surroundings& surroundings, const Limits& limits) {
  check(surroundings.distance, limits);
}

void check(const Rect& rect, const Limits& limits) {
  check(rect.low, limits);
  check(rect.high, limits);
  if (rect.size().x <= 0 || rect.size().y <= 0)
    throw InputError("it is empty. Give [left, bottom, right, top].");
}

void check(const std::vector<Vec2>& points, const Limits& limits) {
  if (points.empty())
    throw InputError("it is missing. Give a list such as [[0.2, 0.1], [0.4, 0.1], [0.3, 0.3]].");
  if (points.size() > max_points)
    throw InputError(
        fmt::format("{} points are too many. Give at most {}.", points.size(), max_points));
  for (const Vec2& point : points) check(point, limits);
}

void check(const Formula& formula, const Limits& limits) {
  check(formula.constant, limits);
  const Evaluator parsed(formula, limits.variables);
}

void check(const VectorFormula& formula, const Limits& limits) {
  for (const Formula& part : formula) check(part, limits);
}

void check(const Digits& digits, const Limits& /*limits*/) { naca_outline(digits.text); }

void check(const std::vector<double>& values, const Limits& limits) {
  for (const double value : values) check(value, limits);
}

void check(const Claims& claims, const Limits& limits) {
  for (const auto& [name, range] : claims) check(range, limits);
}

void check(const Fitted& fitted, const Limits& limits) {
  if (fitted.size != 0) check(fitted.size, limits);
}

/// Any value of these types will do. A key of a type that has no `check` does not compile.
template <class T>
  requires std::is_enum_v<T> || std::is_enum_v<typename T::key_type> || std::is_same_v<T, bool> ||
           std::is_same_v<T, std::string> || std::is_same_v<T, FileName> ||
           std::is_same_v<T, Edits> || std::is_same_v<T, std::vector<std::string>>
void check(const T& /*value*/, const Limits& /*limits*/) {}

class LimitChecker {
 public:
  LimitChecker(int dimension, std::string path) : dimension_(dimension), path_(std::move(path)) {}

  [[nodiscard]] int dimension() const { return dimension_; }

  template <class T>
  void operator()(std::string_view key, const T& value, const Limits& limits = {}) const {
    if constexpr (requires { value.has_value(); }) {
      if (value) (*this)(key, *value, limits);
    } else {
      blaming(join_key(path_, key), [&] { check(value, limits); });
    }
  }

  template <class Part>
  void table(std::string_view key, Part& part) const {
    LimitChecker inner(dimension_, join_key(path_, key));
    list_keys(inner, part);
  }

  template <class Part>
  void table(std::string_view key, std::optional<Part>& part) const {
    if (part) table(key, *part);
  }

  template <class Part>
  void tables(std::string_view key, std::vector<Part>& parts, size_t most) const {
    if (parts.size() > most)
      throw KeyError(join_key(path_, key),
                     fmt::format("{} are too many. Keep at most {}.", parts.size(), most));
    std::set<std::string> seen;
    for (size_t i = 0; i < parts.size(); ++i) {
      const std::string name = join_key(key, part_name(parts[i], i));
      if (!seen.insert(name).second)
        throw KeyError(join_key(path_, name), "two have this name. Rename one.");
      table(name, parts[i]);
    }
  }

 private:
  int dimension_;
  std::string path_;
};

void check_grid(const Scene& scene) {
  const Grid grid = grid_of(scene.domain);
  for (int axis = 0; axis < scene.dimension(); ++axis) {
    if (grid.size[axis] < min_cells_on_an_axis) {
      throw KeyError(
          "domain.size",
          fmt::format(
              "along {} the domain is under {} cells long. Lengthen it, or raise domain.cells.",
              "xyz"[axis], min_cells_on_an_axis));
    }
    if (grid.size[axis] > max_cells_on_an_axis) {
      throw KeyError("domain.cells", fmt::format("along {} the grid would pass the limit of {} "
                                                 "cells. Lower it, or shorten the domain.",
                                                 "xyz"[axis], max_cells_on_an_axis));
    }
  }
}

void check_levels(const Scene& scene) {
  const Grid grid = grid_of(scene.domain);
  if (grid.size[longest_axis(grid.size)] << scene.finest_level() > max_cells_on_an_axis) {
    throw KeyError(scene.domain.refine == scene.finest_level() ? "domain.refine" : "refinement",
                   fmt::format("more than {} of the finest cells would span the domain. Refine "
                               "less, or lower domain.cells.",
                               max_cells_on_an_axis));
  }
  if (const double most = max_cells_on_an_axis * grid.spacing;
      scene.domain.surroundings.distance > most) {
    throw KeyError("domain.surroundings",
                   fmt::format("{:g} is too large for this grid. Give at most {:g}.",
                               scene.domain.surroundings.distance, std::floor(most)));
  }
  for (size_t n = 0; n < scene.refinements.size(); ++n) {
    const Vec3 size = (scene.refinements[n].box() & Box{Vec3(0), scene.domain.size}).size();
    if (size.x <= 0 || size.y <= 0 || (scene.dimension() == 3 && size.z <= 0)) {
      throw KeyError(fmt::format("refinement.{}", n + 1),
                     fmt::format("it holds none of the domain. Give from and to as opposite "
                                 "corners, of {} numbers each.",
                                 scene.dimension()));
    }
  }
}

void check_solver(const Scene& scene) {
  const Lattice lattice = scene.scheme().lattice;
  if (dimension(lattice) != scene.dimension()) {
    throw KeyError("solver.lattice", fmt::format("{} is a {}D lattice, but domain.size has {} "
                                                 "numbers. Give it {}, or leave the lattice out.",
                                                 name_of(lattice), dimension(lattice),
                                                 scene.dimension(), dimension(lattice)));
  }
  if (!works_on(scene.solver.collision, lattice)) {
    throw KeyError(
        "solver.collision",
        "the cumulant collision does not exist on D3Q19. Use regularised, or the lattice D3Q27.");
  }
}

void check_sides(const Scene& scene) {
  for (int side = 0; side < 2 * scene.dimension(); ++side) {
    const std::string key = join_key("sides", side_names[side]);
    if (scene.sides[side].kind == SideKind::periodic &&
        scene.sides[side ^ 1].kind != SideKind::periodic) {
      throw KeyError(key,
                     fmt::format("a periodic side needs its opposite. Make sides.{} periodic too.",
                                 side_names[side ^ 1]));
    }
    if (!scene.sides[side].velocity[side / 2].is_zero()) {
      throw KeyError(
          key + ".velocity",
          fmt::format("a wall can only slide along itself. Make its {} part 0, or use an inflow.",
                      "xyz"[side / 2]));
    }
  }
  if (scene.has_side(SideKind::inflow))
    blaming("inflow.profile", [&] { const InflowProfile parsed(scene); });
}

/// A formula that has no value somewhere is better found now, while its line is known.
void check_formulas(const Scene& scene) {
  const auto sample = [&](const std::string& key, const Formula& formula) {
    if (formula.text.empty()) return;
    const Evaluator value(formula);
    const Grid grid = grid_of(scene.domain);
    blaming(key, [&] {
      CellBox{Cell(0), Cell(5)}.for_each(
          [&](const Cell& n) { value(grid.position((grid.size - 1) * n / 4)); });
    });
  };
  sample("initial.pressure", scene.initial.pressure);
  sample("initial.temperature", scene.initial.temperature.value_or(Formula{}));
  for (const Formula& part : scene.initial.velocity.value_or(VectorFormula{}))
    sample("initial.velocity", part);
  for (const Body& body : scene.bodies) {
    for (const Formula& part : body.motion.offset)
      sample(join_key("body", body.name) + ".motion.offset", part);
    sample(join_key("body", body.name) + ".motion.angle", body.motion.angle);
  }
}

void check_parts(const Scene& scene) {
  for (const Body& part : scene.bodies) {
    if (part.part_of.empty()) continue;
    const std::string key = join_key("body", part.name) + ".part_of";
    const auto whole = std::ranges::find(scene.bodies, part.part_of, &Body::name);
    if (whole == scene.bodies.end() || whole->name == part.name)
      throw KeyError(key, fmt::format("no other body is called \"{}\". Name one.", part.part_of));
    if (!whole->part_of.empty())
      throw KeyError(key, fmt::format("{} is itself a part. Name the whole, {}.", whole->name,
                                      whole->part_of));
    if (keeps_moving(part, true))
      throw KeyError(
          key, fmt::format("a part moves with its whole. Give its motion to {}.", whole->name));
    if (part.is_jet() && keeps_moving(*whole, true))
      throw KeyError(key, "a part of a body that keeps moving cannot blow or suck. Part them.");
    const bool turns = whole->spin != 0 || whole->free.turns() || whole->oscillation.angle != 0 ||
                       !whole->motion.angle.is_zero();
    if (turns && scene.dimension() == 3 && part.is_flat() && !part.span &&
        glm::cross(part.axis, whole->axis) != Vec3(0))
      throw KeyError(join_key("body", part.name) + ".span",
                     fmt::format("it turns with {} about another axis, so it must end. Give one.",
                                 whole->name));
  }
}

void check_freedom(const Scene& scene, const Body& body) {
  const Freedom& free = body.free;
  const std::string key = join_key("body", body.name) + ".free";
  if (scene.dimension() == 2 && free.along.contains(Axis::z))
    throw KeyError(key + ".along", "a 2D scene has no z. Give x or y.");
  if (free.turn && !free.about.empty())
    throw KeyError(key + ".about", "turn is given too, for its own axis. Keep one of the two.");
  const Vec3 across = mask_of(free.about) * (1.0 - glm::abs(glm::normalize(body.axis)));
  if (body.is_flat() && !body.span && glm::length(across) > 1e-9)
    throw KeyError(key + ".about",
                   "it has no end, so it can turn only about its axis. Give a span.");
}

void check_bodies(const Scene& scene) {
  const std::set<std::string> wholes = scene.wholes();
  int moving = 0;
  for (const Body& body : scene.bodies) {
    const std::string key = join_key("body", body.name);
    const bool moves = keeps_moving(body, wholes.contains(body.name));
    if (glm::length(body.axis) < 1e-12)
      throw KeyError(key + ".axis", "it has no direction. Give one, such as [1, 0, 0].");
    if (std::ranges::any_of(body.erased,
                            [](const Erasure& cut) { return glm::length(cut.axis) < 1e-12; }))
      throw KeyError(key + ".erased", "an axis has no direction. Give one, such as [1, 0, 0].");
    check_freedom(scene, body);
    if (body.hollow && (moves || !body.part_of.empty() || wholes.contains(body.name)))
      throw KeyError(key + ".hollow",
                     "a hollow body stays in its place, and is joined only to other hollow ones. "
                     "Take away its motion or its parts.");
    if (moves && ++moving > physics::max_movers) {
      throw KeyError(
          key, fmt::format(
                   "at most {} bodies can move, or spin without being round. Keep this one still.",
                   physics::max_movers));
    }
    if (body.has_file() && body.file.empty())
      throw KeyError(key + ".file", "it is missing. Give the path of one, in quotes.");
    if (body.blowing != 0 && moves)
      throw KeyError(key + ".blowing",
                     "a body that keeps moving cannot blow or suck. Give it a jet instead.");
    if (body.size.z > 0 && body.shape == ShapeKind::ellipse)
      throw KeyError(key + ".size", "an ellipse is flat. Give 2 numbers, and in 3D a span.");
    if (body.shape == ShapeKind::polygon && body.points.size() < 3) {
      throw KeyError(key + ".points",
                     "a polygon needs at least 3 points. For a line, use shape = \"stroke\".");
    }
    if (body.size.z > 0 && scene.dimension() == 2)
      throw KeyError(key + ".size", "the scene is 2D. Give 2 numbers.");
    if (body.size.z > 0 && body.span)
      throw KeyError(key + ".span", "size already gives the depth. Keep one of the two.");
  }
}

void check_probes(const Scene& scene) {
  for (const Probe& probe : scene.probes) {
    if (Box{Vec3(0), scene.domain.size}.distance(probe.at) > 0) {
      throw KeyError(join_key("probe", probe.name) + ".at",
                     "it is outside the domain. Move it inside.");
    }
  }
}

void check_course(const Scene& scene) {
  for (const Instrument& instrument : scene.instruments) {
    const Box domain = Box{Vec3(0), scene.domain.size}.grown(1e-9 * scene.domain.size.y);
    if (domain.distance(instrument.from) > 0 || domain.distance(instrument.to) > 0)
      throw KeyError(join_key("instrument", instrument.name),
                     "it reaches outside the domain. Move it inside.");
  }
  for (size_t n = 0; n < scene.lesson.controls.size(); ++n) {
    if (const Vec2& range = scene.lesson.controls[n].range; range.x >= range.y)
      throw KeyError(fmt::format("lesson.control.{}.range", n + 1),
                     "it is empty. Give [low, high].");
  }
}

void check_view(const Scene& scene) {
  const View& view = scene.view;
  if (view.range && view.range->x >= view.range->y)
    throw KeyError("view.range", "it is empty. Give [low, high].");
  if (view.region && (*view.region & Rect{Vec2(0), Vec2(scene.domain.size)}).empty())
    throw KeyError("view.region",
                   "it is outside the domain. Give [left, bottom, right, top] in metres.");
  if (view.field == Field::velocity_z && scene.dimension() == 2)
    throw KeyError("view.field", "a 2D flow has no velocity in z. Choose another field.");
  for (const auto& [key, place, axis] : {std::tuple("view.slice_x", view.slice_x, 0),
                                         {"view.slice_y", view.slice_y, 1},
                                         {"view.slice", view.slice, 2}}) {
    if (place > scene.domain.size[axis])
      throw KeyError(
          key, fmt::format("it is outside the domain. Give 0 to {:g}.", scene.domain.size[axis]));
  }
}

}  // namespace

void check_scene(Scene scene) {
  LimitChecker checker(scene.dimension(), "");
  list_keys(checker, scene);
  check_grid(scene);
  check_levels(scene);
  check_solver(scene);
  check_sides(scene);
  check_formulas(scene);
  check_bodies(scene);
  check_probes(scene);
  check_parts(scene);
  if (scene.fluid.viscosity && scene.fluid.reynolds) {
    throw KeyError("fluid.reynolds",
                   "the viscosity is given too, and each fixes the other. Keep one of the two.");
  }
  check_heat(scene);
  check_view(scene);
  check_course(scene);
}

}  // namespace wakelab
