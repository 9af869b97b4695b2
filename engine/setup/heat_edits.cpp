#include "engine/setup/heat_edits.hpp"

#include "engine/setup/operations.hpp"

namespace wakelab {
namespace {

constexpr double usual_difference = 20;

bool is_forced(const Scene& scene) {
  return scene.is_fed() || driving_speed(scene) || scene.fluid.acceleration != Vec3(0) ||
         std::ranges::count(scene.sides, SideKind::pressure, &Side::kind) > 0;
}

}  // namespace

void add_heat(Scene& scene, const Reference& reference) {
  if (scene.heat) return;
  Heat& heat = scene.heat.emplace();
  heat.prandtl = default_prandtl;
  scene.view.field = Field::temperature;
  scene.view.range.reset();
  scene.view.colormap = Colormap::automatic;
  if (scene.dimension() == 3) scene.view.volume = Haze::temperature;
  const auto is_free = [](const Body& body) { return body.free.is_on(); };
  if (scene.fluid.gravity == Vec3(0) && std::ranges::none_of(scene.bodies, is_free))
    scene.fluid.gravity.y = -9.81;
  // At a Richardson number of 1/2.
  const double bearable = reference.speed * reference.speed / 2 /
                          (glm::length(scene.fluid.gravity) * usual_difference * reference.length);
  if (bearable < heat.expansion) heat.expansion = rounded(bearable, bearable, 2);
}

void remove_heat(Scene& scene) {
  scene.heat.reset();
  scene.initial.temperature.reset();
  scene.fluid.rayleigh.reset();
  for (Side& side : scene.sides) side.thermal = {};
  for (Body& body : scene.bodies) body.thermal = {};
  if (scene.view.volume == Haze::temperature) scene.view.volume = View{}.volume;
  if (!is_thermal(scene.view.field)) return;
  scene.view.field = View{}.field;
  scene.view.range.reset();
}

void match_heat(Scene& scene, const Case& other) {
  if (!other.heat) remove_heat(scene);
  if (!scene.heat) scene.heat = other.heat;
}

double usual_temperature(const Scene& scene, bool is_hot) {
  const double ambient = scene.heat.value().temperature;
  const double sign = is_hot ? 1 : -1;
  double furthest = 0;
  double opposite = 0;
  const auto include = [&](const ThermalSurface& surface) {
    const double excess = sign * (surface.temperature.value_or(ambient) - ambient);
    furthest = std::max(furthest, excess);
    opposite = std::max(opposite, -excess);
  };
  for (const Side& side : scene.sides) include(side.thermal);
  for (const Body& body : scene.bodies) include(body.thermal);
  return std::max(ambient + sign * (furthest > 0   ? furthest
                                    : opposite > 0 ? opposite
                                                   : usual_difference),
                  -273.0);
}

void set_rayleigh(Scene& scene, const Reference& reference, double rayleigh) {
  Heat& heat = scene.heat.value();
  const double ratio = rayleigh / reference.heat.value().rayleigh;
  if (is_forced(scene)) {
    heat.expansion *= ratio;
    return set_viscosity(scene, reference.viscosity);
  }
  if (heat.diffusivity) *heat.diffusivity /= std::sqrt(ratio);
  set_viscosity(scene, reference.viscosity / std::sqrt(ratio));
}

void set_prandtl(Scene& scene, const Reference& reference, double prandtl) {
  const HeatScales& before = reference.heat.value();
  scene.heat.value().prandtl = prandtl;
  scene.heat.value().diffusivity.reset();
  const bool holds_rayleigh = before.rayleigh > 0 && !is_forced(scene);
  set_viscosity(scene,
                reference.viscosity * (holds_rayleigh ? std::sqrt(prandtl / before.prandtl) : 1));
}

}  // namespace wakelab
