#include "engine/setup/heat_scales.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/vec1.hpp>
#include <span>

#include "engine/setup/formula_samples.hpp"

namespace wakelab {
namespace {

using Span = Bounds<glm::dvec1>;

Span initial_temperatures(const Case& spec, double ambient) {
  const Formula formula = spec.initial.temperature.value_or(Formula{ambient});
  const int most = formula.text.empty() ? 1 : spec.dimension() == 2 ? 96 : 24;
  Span found;
  for (const FormulaSample& sample : sample_formula(formula, grid_of(spec.domain), most))
    found.include(glm::dvec1(sample.value));
  return found;
}

}  // namespace

HeatScales::HeatScales(const Case& spec, double reference_length)
    : length(reference_length),
      ambient(spec.heat.value().temperature),
      conductivity(spec.heat.value().conductivity),
      buoyancy(std::abs(spec.heat.value().expansion) * glm::length(spec.fluid.gravity)) {
  Span set;
  const auto include = [&](const ThermalSurface& surface) {
    if (surface.temperature) set.include(glm::dvec1(*surface.temperature));
    const double driven = surface.heat_flux.value_or(0) * length / conductivity;
    flux_differences = {std::min(flux_differences.x, driven), std::max(flux_differences.y, driven)};
  };
  for (const Side& side : std::span(spec.sides).first(2L * spec.dimension())) {
    include(side.thermal);
    if (side.is_open() || side.kind == SideKind::inflow)
      set.include(glm::dvec1(side.thermal.temperature.value_or(ambient)));
  }
  for (const Body& body : spec.bodies) include(body.thermal);
  const Span all = set | initial_temperatures(spec, ambient);
  coldest = all.empty() ? ambient : all.low.x;
  hottest = all.empty() ? ambient : all.high.x;
  set.include(glm::dvec1(ambient));
  difference = set.size().x;
  rise = driving_difference();
}

/// The Nusselt number of a heat flux is taken as the largest of 1, 0.5 Pe^(1/2) and 0.5 Ra^(1/5),
/// as on a laminar plate.
void HeatScales::take_fluid(const Heat& heat, double viscosity, double speed) {
  diffusivity = heat.diffusivity_at(viscosity);
  prandtl = viscosity / diffusivity;
  rayleigh = buoyancy * driving_difference() * std::pow(length, 3) / (viscosity * diffusivity);
  const double nusselt =
      std::max({1.0, std::sqrt(speed * length / diffusivity) / 2, std::pow(rayleigh, 0.2) / 2});
  rise = std::max(hottest - coldest, flux_difference() / nusselt);
}

double HeatScales::viscosity_at(const Heat& heat, double rayleigh_number) const {
  // With no difference yet, it is that of one degree.
  const double driving = driving_difference() > 0 ? driving_difference() : 1;
  const double product = buoyancy * driving * std::pow(length, 3) / rayleigh_number;
  return heat.diffusivity ? product / *heat.diffusivity
                          : std::sqrt(product * heat.prandtl.value_or(default_prandtl));
}

bool is_heated_from_below(const Case& spec) {
  for (int side = 0; side < 2 * spec.dimension() && spec.heat; ++side) {
    const ThermalSurface& own = spec.sides[side].thermal;
    const double facing = spec.sides[side ^ 1].thermal.temperature.value_or(spec.heat->temperature);
    const double warming = own.heat_flux.value_or(own.temperature.value_or(facing) - facing);
    if (warming * spec.heat->expansion * glm::dot(spec.fluid.gravity, inward_normal(side)) < 0)
      return true;
  }
  return false;
}

}  // namespace wakelab
