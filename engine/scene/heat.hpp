#pragma once

// The keys of heat transfer. Temperatures are in degrees Celsius.

#include <optional>

namespace wakelab {

constexpr double default_prandtl = 0.71;

/// The fluid's thermal properties. Those by default are of air.
struct Heat {
  std::optional<double> prandtl;
  std::optional<double> diffusivity;  // instead of the Prandtl number
  double conductivity = 0.026;
  double expansion = 3.4e-3;
  double temperature = 20;  // of the inflow and the initial fluid, and with no buoyancy

  [[nodiscard]] double diffusivity_at(double viscosity) const {
    return diffusivity.value_or(viscosity / prandtl.value_or(default_prandtl));
  }
  bool operator==(const Heat&) const = default;
};

/// What a side or a body does to heat. It has at most one of these, and with none it is insulated.
struct ThermalSurface {
  std::optional<double> temperature = {};
  std::optional<double> heat_flux = {};     // into the fluid, in W/m^2
  std::optional<double> conductivity = {};  // of a body

  [[nodiscard]] bool is_insulated() const { return !temperature && !heat_flux && !conductivity; }
  bool operator==(const ThermalSurface&) const = default;
};

}  // namespace wakelab
