// The choices that are compiled into a kernel.
#pragma once

#include <string>
#include <vector>

#include "engine/base/names.hpp"

namespace wakelab {

enum class Lattice { d2q9, d3q19, d3q27 };
enum class Collision { automatic, bgk, trt, regularised, cumulant };
enum class Precision { half, single, full };

constexpr auto names(Lattice /*tag*/) {
  using enum Lattice;
  return std::to_array<Named<Lattice>>({{d2q9, "D2Q9"}, {d3q19, "D3Q19"}, {d3q27, "D3Q27"}});
}

constexpr auto names(Collision /*tag*/) {
  using enum Collision;
  return std::to_array<Named<Collision>>({{automatic, "auto"},
                                          {bgk, "bgk"},
                                          {trt, "trt"},
                                          {regularised, "regularised", "regularized"},
                                          {cumulant, "cumulant"}});
}

constexpr auto names(Precision /*tag*/) {
  using enum Precision;
  return std::to_array<Named<Precision>>({{half, "half"}, {single, "single"}, {full, "double"}});
}

constexpr int dimension(Lattice lattice) { return lattice == Lattice::d2q9 ? 2 : 3; }

constexpr int direction_count(Lattice lattice) {
  return lattice == Lattice::d2q9 ? 9 : lattice == Lattice::d3q19 ? 19 : 27;
}

/// The cumulant collision needs every product of the velocities -1, 0, 1, which D3Q19 lacks.
constexpr bool works_on(Collision collision, Lattice lattice) {
  return collision != Collision::cumulant || lattice != Lattice::d3q19;
}

constexpr Collision resolved(Collision collision, Lattice lattice) {
  if (collision != Collision::automatic) return collision;
  return works_on(Collision::cumulant, lattice) ? Collision::cumulant : Collision::regularised;
}

struct Scheme {
  Lattice lattice = Lattice::d2q9;
  Collision collision = Collision::cumulant;  // never automatic
  Precision precision = Precision::single;
  bool has_heat = false;

  [[nodiscard]] bool stores_moments() const {
    return collision != Collision::bgk && collision != Collision::trt;
  }
  /// A cell stores those of its flow, and then those of its heat.
  [[nodiscard]] int flow_values() const;
  [[nodiscard]] int heat_values() const { return has_heat ? 1 + dimension(lattice) : 0; }
  [[nodiscard]] int values_per_cell() const { return flow_values() + heat_values(); }
  /// What a cell's neighbours read of it besides its populations.
  [[nodiscard]] int carried_values() const { return has_heat ? 1 + 2 * dimension(lattice) : 0; }
  [[nodiscard]] int bytes_per_value() const;
  [[nodiscard]] int bytes_per_cell() const { return values_per_cell() * bytes_per_value(); }
  [[nodiscard]] std::string label() const;  // "D2Q9 cumulant single"
  bool operator==(const Scheme&) const = default;
};

/// Every lattice, collision and precision that go together, without heat.
std::vector<Scheme> all_schemes();

}  // namespace wakelab
