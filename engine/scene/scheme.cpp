#include "engine/scene/scheme.hpp"

#include <fmt/format.h>

#include "engine/physics/moments.hpp"

namespace wakelab {

int Scheme::flow_values() const {
  return stores_moments() ? physics::moment_count(dimension(lattice)) : direction_count(lattice);
}

int Scheme::bytes_per_value() const {
  return precision == Precision::half ? 2 : precision == Precision::single ? 4 : 8;
}

std::string Scheme::label() const {
  return fmt::format("{} {} {}{}", name_of(lattice), name_of(collision), name_of(precision),
                     has_heat ? " with heat" : "");
}

std::vector<Scheme> all_schemes() {
  std::vector<Scheme> schemes;
  for (const auto& lattice : all<Lattice>) {
    for (const auto& collision : all<Collision>) {
      if (collision.value == Collision::automatic || !works_on(collision.value, lattice.value))
        continue;
      for (const auto& precision : all<Precision>) {
        schemes.push_back({lattice.value, collision.value, precision.value});
      }
    }
  }
  return schemes;
}

}  // namespace wakelab
