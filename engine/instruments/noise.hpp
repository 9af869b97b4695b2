#pragma once

#include "engine/setup/reference.hpp"

namespace wakelab {

/// A value in this unit that is smaller than this is shown as 0: a ten-thousandth of the flow's own
/// scale for it. Files keep the value as it is.
inline double noise_in(std::string_view unit, const Reference& reference) {
  const double force = reference.dynamic_pressure() * reference.area;
  const double rise = reference.heat ? reference.heat->rise : 0;
  const double conducted =
      rise > 0 ? reference.heat->conductivity * rise * reference.area / reference.length : infinity;
  const std::initializer_list<std::pair<std::string_view, double>> scales{
      {"Pa", reference.dynamic_pressure()},
      {"N m", force * reference.length},
      {"N", force},
      {"W", std::min(force * reference.speed, conducted)},
      {"K", rise},
      {"°C", rise},
      {"J/kg", 1e-6 * reference.speed * reference.speed},  // which decays by many decades
      {"kg/s", reference.density * reference.speed * reference.area},
      {"m³/s", reference.speed * reference.area},
      {"m²/s", reference.speed * reference.length},
      {"m/s", reference.speed},
      {"m", reference.length}};
  for (const auto& [start, scale] : scales) {
    if (unit.starts_with(start)) return 1e-4 * scale;
  }
  return 1e-4;
}

}  // namespace wakelab
