#pragma once

// The scales that Rayleigh and Nusselt numbers are based on.

#include "engine/scene/case.hpp"

namespace wakelab {

/// Temperatures are in degrees Celsius, and all else is in SI units.
struct HeatScales {
  HeatScales() = default;
  /// Of a case with heat, and a reference length. The fluid is yet to be taken.
  HeatScales(const Case& spec, double reference_length);

  /// `speed` is that of whatever forces the flow, or 0.
  void take_fluid(const Heat& heat, double viscosity, double speed);
  [[nodiscard]] double viscosity_at(const Heat& heat, double rayleigh_number) const;
  /// sqrt(g beta dT h), with the rise for dT.
  [[nodiscard]] double free_fall_speed(double height) const {
    return std::sqrt(buoyancy * rise * height);
  }

  double length = 1;
  double ambient = 0;  // `heat.temperature`
  double conductivity = 1;
  double buoyancy = 0;  // |g beta|
  /// The range of all that the case sets, its initial fluid included.
  double coldest = infinity;
  double hottest = -infinity;
  /// The largest between the sides, the bodies and the ambient fluid.
  double difference = 0;
  /// The least and the greatest of q L / k, for the heat fluxes q and for 0.
  Vec2 flux_differences{0};

  double diffusivity = 1;
  double prandtl = 1;
  double rayleigh = 0;  // on `driving_difference`
  /// An estimate of the largest difference in the fluid, which a heat flux makes the less, the
  /// better the flow cools.
  double rise = 0;

 private:
  [[nodiscard]] double flux_difference() const {
    return std::max(-flux_differences.x, flux_differences.y);
  }
  [[nodiscard]] double driving_difference() const {
    return std::max(hottest - coldest, flux_difference());
  }
};

/// Whether a horizontal side keeps light fluid under heavy fluid, which only a disturbance upsets.
bool is_heated_from_below(const Case& spec);

}  // namespace wakelab
