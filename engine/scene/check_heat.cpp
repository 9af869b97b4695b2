#include "engine/scene/check_heat.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/scene/check.hpp"
#include "engine/scene/keys.hpp"

namespace wakelab {
namespace {

void require_heat(const Scene& scene, const std::string& key) {
  if (!scene.heat)
    throw KeyError(key, "the scene has no heat. Add a [heat] section, or set heat.prandtl.");
}

void check_surface(const Scene& scene, const std::string& owner, const ThermalSurface& surface) {
  std::vector<std::string> given;
  if (surface.temperature) given.emplace_back("temperature");
  if (surface.heat_flux) given.emplace_back("heat_flux");
  if (surface.conductivity) given.emplace_back("conductivity");
  if (given.empty()) return;
  require_heat(scene, join_key(owner, given[0]));
  if (given.size() > 1)
    throw KeyError(join_key(owner, given[1]),
                   fmt::format("{} is given too. Keep one of the two.", given[0]));
}

}  // namespace

void check_heat(const Scene& scene) {
  for (int side = 0; side < 2 * scene.dimension(); ++side)
    check_surface(scene, join_key("sides", side_names[side]), scene.sides[side].thermal);
  for (const Body& body : scene.bodies) {
    const std::string key = join_key("body", body.name);
    check_surface(scene, key, body.thermal);
    if (body.hollow && body.thermal.conductivity !=
                           std::ranges::find_if(scene.bodies, &Body::hollow)->thermal.conductivity)
      throw KeyError(key + ".conductivity",
                     "all hollow bodies share one solid. Give each the same conductivity.");
    if (body.part_of.empty() || body.thermal.is_insulated()) continue;
    const Body& whole = *std::ranges::find(scene.bodies, body.part_of, &Body::name);
    if (keeps_moving(whole, true) && whole.thermal != body.thermal)
      throw KeyError(
          key, fmt::format("a moving body has one surface. Give this heat to {}.", whole.name));
  }
  if (is_thermal(scene.view.field)) require_heat(scene, "view.field");
  if (scene.view.volume == Haze::temperature) require_heat(scene, "view.volume");
  if (scene.initial.temperature) require_heat(scene, "initial.temperature");
  if (scene.heat && scene.heat->prandtl && scene.heat->diffusivity)
    throw KeyError("heat.diffusivity",
                   "prandtl is given too, and each fixes the other. Keep one of the two.");
  if (!scene.fluid.rayleigh) return;
  require_heat(scene, "fluid.rayleigh");
  if (scene.fluid.viscosity || scene.fluid.reynolds)
    throw KeyError("fluid.rayleigh",
                   "it fixes the viscosity, as viscosity and reynolds do. Keep one of the three.");
  if (!scene.is_buoyant())
    throw KeyError("fluid.rayleigh", "nothing is buoyant. Give fluid.gravity, such as [0, -9.81].");
}

}  // namespace wakelab
