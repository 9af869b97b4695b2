#include "engine/simulation/temperatures.hpp"

#include <algorithm>
#include <cmath>

#include "engine/solver/convert.hpp"

namespace wakelab {
namespace {

constexpr double greatest_head = 0.1;

bool has_flux(const Setup& setup) {
  return setup.reference.heat && setup.reference.heat->flux_differences != Vec2(0);
}

}  // namespace

void Temperatures::take_reduction(const physics::Reduction& found, const Units& units) {
  if (found.coldest > found.hottest) return;
  // Half precision's dither, and rounding, must not widen a range step by step.
  const Vec2 now(units.celsius(found.coldest), units.celsius(found.hottest));
  const double slack = units.kelvin / 16384;
  if (std::abs(now.x - coldest_) > slack) coldest_ = now.x;
  if (std::abs(now.y - hottest_) > slack) hottest_ = now.y;
}

void Temperatures::fit(const Setup& setup, Units& units) {
  if (!setup.reference.heat) return;
  const HeatScales& scales = *setup.reference.heat;
  coldest_ = std::min(coldest_, scales.coldest);
  hottest_ = std::max(hottest_, scales.hottest);
  units.ambient = scales.ambient;
  const double furthest = std::max(hottest_ - scales.ambient, scales.ambient - coldest_);
  const double needed = has_flux(setup) ? 2 * std::max(furthest, scales.rise) : 1.01 * furthest;
  if (needed > units.kelvin || (needed > 0 && needed < units.kelvin / 4))
    units.kelvin = std::exp2(std::ceil(std::log2(needed)));
}

double Temperatures::head(const Setup& setup, const Units& units) const {
  if (!has_flux(setup) || !setup.spec.heat) return 0;
  const double furthest = std::max(hottest_ - units.ambient, units.ambient - coldest_);
  return std::abs(setup.spec.heat->expansion) * furthest *
         glm::dot(glm::abs(setup.spec.fluid.gravity), setup.spec.domain.size) /
         std::pow(units.speed(), 2);
}

bool Temperatures::limits_buoyancy(const Setup& setup, const Units& units) const {
  return head(setup, units) > greatest_head;
}

physics::Thermal<double> Temperatures::thermal(const Setup& setup, const Units& units) const {
  if (!setup.spec.heat || !setup.reference.heat) return {};
  const HeatScales& scales = *setup.reference.heat;
  const double share = greatest_head / std::max(head(setup, units), greatest_head);
  return {std::min(scales.diffusivity / units.viscosity(), physics::max_diffusivity),
          as_vector(-share * setup.spec.heat->expansion * units.kelvin * setup.spec.fluid.gravity /
                    units.acceleration()),
          scales.flux_differences.x < 0 ? -1 : units.temperature_of(coldest_),
          scales.flux_differences.y > 0 ? 1 : units.temperature_of(hottest_)};
}

/// Where the stream comes in, its temperature is held. Any other side that is open only gives its
/// temperature to the fluid that enters.
void Temperatures::fill_sides(StepInputs& inputs, const Setup& setup, const Units& units) {
  if (!setup.spec.heat) return;
  inputs.per_kelvin = 1 / units.kelvin;
  for (int side = 0; side < 2 * units.dimension; ++side) {
    const Side& own = setup.spec.sides[side];
    auto& wall = inputs.thermal_sides[side] = thermal_wall(own.thermal, *setup.spec.heat);
    wall.gradient *= units.metres;
    if (own.is_open() || own.kind == SideKind::inflow)
      wall.holds = side_rule_of(setup.spec, side) == physics::SideRule::open ? 0 : 1;
  }
}

physics::Rescaling<double> temperature_change(const Units& from, const Units& to) {
  return {1, 0, from.kelvin / to.kelvin, to.temperature_of(from.ambient)};
}

}  // namespace wakelab
