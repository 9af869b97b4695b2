#pragma once

// How a picture marks what gives heat, takes it or conducts it.

#include "app/render/palette.hpp"
#include "engine/scene/scene.hpp"

namespace wakelab {

enum class Warmth { neutral, hot, cold, conducting };

inline Warmth warmth_of(const ThermalSurface& surface, const Scene& scene) {
  if (surface.conductivity) return Warmth::conducting;
  const double ambient = scene.heat.value_or(Heat{}).temperature;
  const double giving = surface.heat_flux.value_or(surface.temperature.value_or(ambient) - ambient);
  return giving > 0 ? Warmth::hot : giving < 0 ? Warmth::cold : Warmth::neutral;
}

/// A part of a moving body has that body's surface.
inline Warmth warmth_of(const Body& body, const Scene& scene) {
  const auto whole = std::ranges::find(scene.bodies, body.part_of, &Body::name);
  const bool is_carried = whole != scene.bodies.end() && keeps_moving(*whole, true);
  return warmth_of((is_carried ? *whole : body).thermal, scene);
}

inline Vec3 paint_of(Warmth warmth, const Vec3& neutral) {
  return std::array{neutral, Vec3(0.91, 0.31, 0.22), Vec3(0.24, 0.52, 0.93),
                    Vec3(0.8, 0.55, 0.36)}[static_cast<size_t>(warmth)];
}

}  // namespace wakelab
