#include "engine/setup/ambient_pressure.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/setup/formula_samples.hpp"

namespace wakelab {
namespace {

std::vector<int> open_sides(const Case& spec) {
  std::vector<int> sides;
  for (int side = 0; side < 2 * spec.dimension(); ++side) {
    if (spec.sides[side].is_open()) sides.push_back(side);
  }
  return sides;
}

/// Of the open sides, at the start.
double lowest_pressure(const Case& spec) {
  double lowest = infinity;
  for (const int side : open_sides(spec)) {
    if (spec.holds_pressure_at(side))
      lowest = std::min(lowest, Evaluator(spec.sides[side].pressure)({}, 0));
  }
  return lowest == infinity ? 0 : lowest;
}

/// The middle of the outlet, or else of the domain.
Vec3 pressure_origin(const Case& spec) {
  const std::vector<int> open = open_sides(spec);
  const auto outlet = std::ranges::min_element(open, {}, [&](int side) {
    return glm::dot(inward_normal(side), spec.free_stream_direction());
  });
  return grid_of(spec.domain).bounds().high *
         (1.0 - (open.empty() ? Vec3(0) : inward_normal(*outlet))) / 2.0;
}

}  // namespace

Vec3 driving_acceleration(const Case& spec) {
  const std::vector<int> open = open_sides(spec);
  Vec3 driving = spec.fluid.acceleration;
  for (int axis = 0; axis < spec.dimension(); ++axis) {
    const bool is_level = open.empty() || (open.size() == 1 && open[0] / 2 == axis);
    if (is_level && spec.sides[2L * axis].kind != SideKind::periodic) driving[axis] = 0;
  }
  return driving;
}

AmbientPressure ambient_pressure_of(const Case& spec) {
  return {open_sides(spec).empty() ? InitialPressure(spec).idle.level : lowest_pressure(spec),
          spec.fluid.density * (spec.fluid.acceleration - driving_acceleration(spec)),
          pressure_origin(spec)};
}

InitialPressure::InitialPressure(const Case& spec)
    : idle{spec.initial.pressure.constant, Vec3(0), pressure_origin(spec)} {
  if (spec.initial.pressure.text.empty()) return;
  const std::vector<FormulaSample> samples =
      sample_formula(spec.initial.pressure, grid_of(spec.domain), spec.dimension() == 2 ? 48 : 16);
  if (samples.empty()) return;
  Vec3 middle(0);
  for (const FormulaSample& sample : samples) middle += sample.at;
  middle /= static_cast<double>(samples.size());

  // By least squares, the slope along the weight that the pressure bears.
  const Vec3 weight = spec.fluid.acceleration - driving_acceleration(spec);
  Vec2 slope(0, 1e-300);
  double mean = 0;
  for (const auto& [at, value] : samples) {
    const double depth = glm::dot(weight, at - middle);
    slope += depth * Vec2(value, depth);
    mean += value / static_cast<double>(samples.size());
  }
  idle.gradient = weight * slope.x / slope.y;
  idle.level = mean + glm::dot(idle.gradient, idle.origin - middle);
  for (const auto& [at, value] : samples) swing = std::max(swing, std::abs(value - idle.at(at)));
  // A mean that is small beside the swing is part of a pulse or a wave, and no offset.
  if (std::abs(idle.level) > 2 * swing) return;
  swing += std::abs(std::exchange(idle.level, 0));
}

}  // namespace wakelab
