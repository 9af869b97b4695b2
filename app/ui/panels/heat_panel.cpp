#include "app/ui/panels.hpp"
#include "engine/setup/heat_edits.hpp"

namespace wakelab {

void thermal_rows(Interface& ui, ThermalSurface& surface, bool may_conduct) {
  Scene& scene = ui.workspace.scene;
  const Reference& reference = ui.workspace.reference();
  const std::array<std::string, 4> kinds{"Insulated", "At a temperature", "At a heat flux",
                                         "Conducts"};
  const int kind = surface.temperature ? 1 : surface.heat_flux ? 2 : surface.conductivity ? 3 : 0;
  const int chosen = ui.controls.choice(
      "Its heat", std::span(kinds).first(may_conduct ? 4 : 3), kinds[kind],
      "A surface passes no heat, keeps a temperature, or gives so many watts for its area. A body "
      "that conducts takes the temperature that its surroundings give it.");
  if (chosen > 0) add_heat(scene, reference);
  if (!scene.heat) return;
  const Heat heat = *scene.heat;
  const double rise = usual_temperature(scene, true) - heat.temperature;
  const double flux = 5 * heat.conductivity * rise / reference.length;
  if (chosen >= 0 && chosen != kind)
    surface = std::array<ThermalSurface, 4>{{{},
                                             {.temperature = heat.temperature + rise},
                                             {.heat_flux = rounded(flux, flux, 2)},
                                             {.conductivity = 100 * heat.conductivity}}}[chosen];
  if (surface.temperature)
    ui.controls.number("Temperature (°C)", *surface.temperature,
                       {heat.temperature - 40, heat.temperature + 80, false},
                       "Of the whole surface.");
  if (const double most = 400 * heat.conductivity / reference.length; surface.heat_flux)
    ui.controls.number("Flux (W/m²)", *surface.heat_flux, {-most, most, false},
                       "Into the fluid. Negative cools it.");
  if (surface.conductivity)
    ui.controls.number("Its k (W/m K)", *surface.conductivity,
                       {heat.conductivity / 10, heat.conductivity * 1000},
                       "The solid's conductivity. Wood has 0.15, glass 1 and steel 50.");
}

void heat_panel(Interface& ui) {
  Scene& scene = ui.workspace.scene;
  const Reference& reference = ui.workspace.reference();
  Controls& controls = ui.controls;
  if (bool is_on = scene.heat.has_value(); controls.checkbox(
          "Carry heat", is_on,
          "Gives the fluid a temperature. The hot and the cold brush turn it on too."))
    is_on ? add_heat(scene, reference) : remove_heat(scene);
  if (!scene.heat || !reference.heat) return;
  double rayleigh = reference.heat->rayleigh;
  if (rayleigh == 0) {
    Controls::note(scene.fluid.gravity == Vec3(0)
                       ? "There is no buoyancy until you set Gravity, under Flow."
                       : "There is no Rayleigh number until something is hot or cold.");
  } else if (controls.number("Rayleigh", rayleigh, {100, 1e10},
                             "Buoyancy against friction and conduction. It changes the viscosity, "
                             "or in a forced flow the expansion.")) {
    set_rayleigh(scene, reference, std::clamp(rayleigh, 1e-3, 1e14));
  }
  if (double prandtl = reference.heat->prandtl;
      controls.number("Prandtl", prandtl, {0.01, 100},
                      "How fast momentum diffuses, against heat. Mercury has 0.025, air 0.71 and "
                      "water 7."))
    set_prandtl(scene, reference, prandtl);
  Heat& heat = scene.heat.value();
  controls.number("Ambient (°C)", heat.temperature, {-20, 100, false},
                  "The temperature of the inflow, and that at which the fluid has no buoyancy.");
  controls.number(
      "Expansion (1/K)", heat.expansion, {0, 0.01, false},
      "The share of its density that it loses in a degree. Air has 0.0034, and water 0.0002.");
  controls.number(
      "k (W/m K)", heat.conductivity, {0.01, 100},
      "The fluid's conductivity, which scales the watts. Air has 0.026, and water 0.6.");
}

}  // namespace wakelab
