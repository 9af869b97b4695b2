// The only conversions between SI and lattice units. Each function gives the SI worth of one
// lattice unit: multiply by it to get SI, divide to get lattice units.
#pragma once

#include <cmath>

namespace wakelab {

struct Units {
  double metres = 1;   // a cell
  double seconds = 1;  // a step
  double density = 1;  // of the fluid, kg/m^3
  int dimension = 2;
  double kelvin = 1;
  double ambient = 0;  // the temperature that is 0 on the lattice, in degrees Celsius

  /// Those of the level whose cell and step are halved this many times, or doubled if it is
  /// negative.
  [[nodiscard]] Units of_level(int level) const {
    return {std::ldexp(metres, -level),
            std::ldexp(seconds, -level),
            density,
            dimension,
            kelvin,
            ambient};
  }

  [[nodiscard]] double speed() const { return metres / seconds; }
  [[nodiscard]] double acceleration() const { return speed() / seconds; }
  [[nodiscard]] double viscosity() const { return metres * speed(); }

  /// Of one unit of lattice density, since the speed of sound squared is a third.
  [[nodiscard]] double pressure() const { return density * speed() * speed() / 3; }

  /// In 2D, masses, forces and torques are those of one metre of depth.
  [[nodiscard]] double mass() const { return force() / acceleration(); }
  [[nodiscard]] double force() const { return density * speed() * speed() * area(); }
  [[nodiscard]] double torque() const { return force() * metres; }

  [[nodiscard]] double celsius(double lattice) const { return ambient + kelvin * lattice; }
  [[nodiscard]] double temperature_of(double celsius) const { return (celsius - ambient) / kelvin; }
  /// In watts, through a face with a conductance of 1 in a fluid of this conductivity.
  [[nodiscard]] double heat_flow(double conductivity) const {
    return conductivity * kelvin * (dimension == 3 ? metres : 1);
  }
  [[nodiscard]] double area() const { return dimension == 3 ? metres * metres : metres; }
};

}  // namespace wakelab
