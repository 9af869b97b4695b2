#include "engine/setup/imposed.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <glm/trigonometric.hpp>
#include <numbers>

#include "engine/scene/profile.hpp"
#include "engine/setup/reference.hpp"

namespace wakelab {
namespace {

/// A velocity, and then the speed of a rim. Nothing once it has ceased to matter.
using VelocityAt = std::function<std::optional<glm::dvec4>(double time)>;

double speed_of(const glm::dvec4& velocity) {
  return glm::length(Vec3(velocity)) + std::abs(velocity.w);
}

/// Over many decades of time, since a formula's period is unknown.
std::vector<double> decades() {
  std::vector<double> times(400);
  for (size_t n = 0; n < times.size(); ++n) times[n] = 1e-4 * std::pow(1.035, n);
  return times;
}

/// Up to the first time with no value, since the run may end before then.
Imposed sampled(const VelocityAt& velocity, const std::vector<double>& times) {
  Imposed found;
  Bounds<glm::dvec4> range;
  std::vector<double> changes(2);
  try {
    for (const double time : times) {
      const double pause = 1e-4 * (time + 0.01);
      const auto now = velocity(time);
      if (!now) break;
      range.include(*now);
      if (speed_of(*now) > found.speed) found = {speed_of(*now), 0, Vec3(*now)};
      changes.push_back(speed_of(velocity(time + pause).value_or(*now) - *now) / pause);
    }
  } catch (const InputError&) {
    changes.push_back(0);
  }
  if (found.speed == 0) return found;
  // The largest may be of a sample that fell on a kink. A faint ripple counts for less.
  std::ranges::nth_element(changes, changes.begin() + 1, std::greater());
  found.frequency = changes[1] / std::max(speed_of(range.size()) / 2, 0.02 * found.speed);
  found.drift = speed_of(range.centre());
  return found;
}

Imposed both(const Imposed& a, const Imposed& b) {
  return {a.speed + b.speed, std::max(a.frequency, b.frequency),
          glm::length(a.direction) > glm::length(b.direction) ? a.direction : b.direction,
          a.drift + b.drift};
}

/// For as long as the body is within `room` of its place, and has turned at most twice.
Imposed imposed_by_formulas(const Motion& motion, double reach, double room) {
  if (!motion.is_on()) return {};
  const VectorEvaluator offset(motion.offset);
  const Evaluator angle(motion.angle);
  const auto pose = [&](double t) {
    return glm::dvec4(offset({}, t), reach * glm::radians(angle({}, t)));
  };
  return sampled(
      [&](double t) -> std::optional<glm::dvec4> {
        const double dt = 1e-7 * (1 + t);
        if (t > 1e-4 && (glm::length(offset({}, t)) > room || std::abs(angle({}, t)) > 720))
          return std::nullopt;
        return (pose(t + dt) - pose(t)) / dt;
      },
      decades());
}

/// Where weight meets drag, with Cd = 1 + 10 Re^(-2/3) for a cylinder (White 1991), and that of
/// Schiller and Naumann (1933), but at least 0.44, for a sphere.
double terminal_speed(const Case& spec, const RigidShape& shape, double weight) {
  const bool is_flat = spec.dimension() == 2;
  const double frontal = shape.area / (is_flat ? std::numbers::pi : 4);
  const double size = is_flat ? frontal : std::sqrt(shape.area / std::numbers::pi);
  double speed = 1;
  for (int round = 0; round < 40; ++round) {
    const double re = spec.fluid.viscosity ? speed * size / *spec.fluid.viscosity
                                           : spec.fluid.reynolds.value_or(default_reynolds);
    const double drag = is_flat ? 1 + 10 / std::cbrt(re * re)
                                : std::max(24 / re * (1 + 0.15 * std::pow(re, 0.687)), 0.44);
    speed = std::sqrt(2 * weight / (spec.fluid.density * frontal * drag));
  }
  return speed;
}

/// What a free body does by its own weight and springs, with half the displaced fluid added to its
/// mass. Unless a stream moves it, one on springs is taken to be pulled aside by a quarter of its
/// size.
Imposed imposed_by_freedom(const Body& body, const BodyGroup& group, const Case& spec) {
  const RigidShape& shape = *group.rigid;
  const Freedom& free = body.free;
  const FluidProperties& fluid = spec.fluid;
  const double density = free.density.value_or(fluid.density);
  const double mass = (density + fluid.density / 2) * shape.volume;
  const Vec3 along = mask_of(free.along);
  const double arm = glm::distance(axial_frame(body).to_world(shape.centroid), group.centre);
  const double gyration = std::sqrt(shape.spread[0][0] + shape.spread[1][1] + arm * arm);
  const Vec3 stiffness = along * free.stiffness;
  const double rate =
      std::sqrt(std::max(stiffness[longest_axis(stiffness)],
                         free.turns() ? free.torsion_stiffness / (gyration * gyration) : 0) /
                mass);
  const Vec3 weight =
      (density - fluid.density) * shape.volume * (fluid.gravity + fluid.acceleration);
  // How far it can sink.
  Vec3 drop = along * spec.domain.size;
  for (int axis = 0; axis < 3; ++axis) {
    if (stiffness[axis] > 0)
      drop[axis] = std::min(drop[axis], std::abs(weight[axis]) / stiffness[axis] / 2);
  }
  const double work =
      glm::dot(glm::abs(weight), drop) + (free.turns() ? glm::length(weight) * arm : 0);
  const double falling = work > 0 ? std::min(std::sqrt(2 * work / mass),
                                             terminal_speed(spec, shape, glm::length(weight)))
                                  : 0;
  const double pulled =
      glm::length(along * free.offset) + gyration * glm::radians(std::abs(free.angle));
  if (!spec.is_fed() || spec.inflow.speed == 0) {
    const bool sinks = glm::dot(glm::abs(weight), along - glm::sign(stiffness)) > 0;
    return {std::max(falling, rate * std::max(pulled, 0.7 * gyration)), rate,
            along * (weight == Vec3(0) ? free.stiffness : weight), sinks ? falling : 0};
  }
  // A spring that is far quicker than the stream only holds the body.
  return {std::max(falling, rate * pulled), std::min(rate, 2 * spec.inflow.speed / gyration),
          Vec3(0), falling};
}

}  // namespace

Imposed imposed_by_walls(const Case& spec) {
  Imposed most;
  for (int side = 0; side < 2 * spec.dimension(); ++side) {
    const VectorFormula& formula = spec.sides[side].velocity;
    const VectorEvaluator velocity(formula);
    std::vector<double> times{0};
    if (!std::ranges::all_of(formula, &std::string::empty, &Formula::text))
      std::ranges::copy(decades(), std::back_inserter(times));
    const Imposed own = sampled([&](double t) { return glm::dvec4(velocity({}, t), 0); }, times);
    most = {std::max(most.speed, own.speed), std::max(most.frequency, own.frequency), Vec3(0),
            std::max(most.drift, own.drift)};
  }
  return most;
}

Imposed imposed_by_pressures(const Case& spec) {
  Imposed most;
  for (int side = 0; side < 2 * spec.dimension() && spec.has_side(SideKind::pressure); ++side) {
    for (int other = 0; other < side && spec.holds_pressure_at(side); ++other) {
      if (!spec.holds_pressure_at(other)) continue;
      const Evaluator own(spec.sides[side].pressure);
      const Evaluator others(spec.sides[other].pressure);
      const Imposed found =
          sampled([&](double t) { return glm::dvec4(0, 0, 0, own({}, t) - others({}, t)); },
                  own.uses_time() || others.uses_time() ? decades() : std::vector<double>{0});
      if (found.speed <= most.speed) continue;
      most = found;
      most.direction = (inward_normal(other) - inward_normal(side)) / 2.0;
    }
  }
  return most;
}

Imposed imposed_by_inflow(const Case& spec) {
  if (!spec.is_fed()) return {};
  const InflowProfile profile(spec);
  const double steady = spec.inflow.speed * std::abs(profile.mean());
  if (profile.is_steady() || spec.inflow.speed == 0) return {steady, 0, Vec3(0), steady};
  // In the time that the free stream takes to cross a few times.
  std::vector<double> times(100);
  for (size_t n = 0; n < times.size(); ++n)
    times[n] = 0.0317 * static_cast<double>(n) * spec.domain.size.x / spec.inflow.speed;
  const Imposed found = sampled(
      [&](double t) {
        const double peak =
            std::ranges::max(profile.sample(t), {}, [](double v) { return std::abs(v); });
        return glm::dvec4(spec.inflow.speed * peak, 0, 0, 0);
      },
      times);
  return {std::max(steady, found.speed), found.frequency, Vec3(0), found.drift};
}

Imposed imposed_by(const Obstacles& obstacles, const Obstacle& obstacle, const Case& spec) {
  const Body& body = obstacle.body;
  const BodyGroup& group = obstacles.groups()[obstacle.group];
  const double reach = group.moves ? group.reach : obstacle.solid->reach();
  const Oscillation& swing = body.oscillation;
  const double rate = swing.is_on() ? 2 * std::numbers::pi * swing.frequency : 0;
  const Imposed swinging{
      rate * (glm::length(swing.amplitude) + reach * glm::radians(std::abs(swing.angle))), rate,
      rate * swing.amplitude};
  // A plate that spins looks the same twice in each turn.
  const double steady =
      std::abs(body.spin) * reach + glm::length(body.jet) + std::abs(body.blowing);
  const bool looks_still = !group.moves || (group.members.size() == 1 && is_round(body));
  const Imposed spinning{steady, looks_still ? 0 : 2 * std::abs(body.spin), Vec3(0), steady};

  const bool leads = group.rigid && group.name == body.name;
  return both(
      both(both(swinging, spinning), leads ? imposed_by_freedom(body, group, spec) : Imposed{}),
      imposed_by_formulas(body.motion, reach, glm::length(spec.domain.size)));
}

}  // namespace wakelab
