// Velocity sets (Qian, d'Humières and Lallemand 1992). Direction 0 is at rest, and opposite
// directions are neighbours: 1 and 2, 3 and 4, and so on.
#pragma once

#include "engine/physics/support.hpp"

namespace wakelab::physics {

/// One component of every velocity, as a bit for each direction, so that a look-up needs no memory.
struct Components {
  explicit constexpr Components(const char* signs) {
    for (int i = 0; signs[i] != 0; ++i) {
      positive |= signs[i] == '+' ? 1 << i : 0;
      negative |= signs[i] == '-' ? 1 << i : 0;
    }
  }

  /// `I` is `int`, or a traced integer.
  template <class I>
  constexpr I operator[](const I& i) const {
    return ((I(positive) >> i) & 1) - ((I(negative) >> i) & 1);
  }

  int positive = 0;
  int negative = 0;
};

/// Of any direction but that at rest.
template <class I>
constexpr I reversed(const I& i) {
  return ((i - 1) ^ 1) + 1;
}

constexpr int opposite(int i) { return i == 0 ? 0 : reversed(i); }

template <int Dim, int Q>
struct Lattice {
  static constexpr int dim = Dim;
  static constexpr int q = Q;

  /// D3Q19 is the first 19 directions of D3Q27.
  static constexpr Components along(int axis) {
    constexpr Components x(Dim == 2 ? "0+-00+-+-" : "0+-0000+-+-+-+-0000+-+-+-+-");
    constexpr Components y(Dim == 2 ? "000+-+--+" : "000+-00+--+0000+-+-+-+--+-+");
    constexpr Components z(Dim == 2 ? "000000000" : "00000+-0000+--++--++--++--+");
    return axis == 0 ? x : axis == 1 ? y : z;
  }

  static constexpr int c(int i, int axis) { return along(axis)[i]; }

  /// How many components of velocity `i` are not zero.
  static constexpr int shell(int i) { return i == 0 ? 0 : i <= 2 * Dim ? 1 : i < 19 ? 2 : 3; }

  template <class R = double>
  static constexpr R w(int i) {
    const int s = shell(i);
    if constexpr (Q == 9) return s == 0 ? R(4.0 / 9) : s == 1 ? R(1.0 / 9) : R(1.0 / 36);
    if constexpr (Q == 19) return s == 0 ? R(1.0 / 3) : s == 1 ? R(1.0 / 18) : R(1.0 / 36);
    return s == 0 ? R(8.0 / 27) : s == 1 ? R(2.0 / 27) : s == 2 ? R(1.0 / 54) : R(1.0 / 216);
  }

  /// The direction with these components, or -1.
  static constexpr int direction(int x, int y, int z) {
    for (int i = 0; i < Q; ++i) {
      if (c(i, 0) == x && c(i, 1) == y && c(i, 2) == z) return i;
    }
    return -1;
  }
};

using D2Q9 = Lattice<2, 9>;
using D3Q19 = Lattice<3, 19>;
using D3Q27 = Lattice<3, 27>;

/// A cell's populations, each less its weight: all zero in fluid at rest.
template <class L, class T>
using Populations = Array<T, L::q>;

/// The speed of sound, 1 / sqrt(3) cells a step.
constexpr double sound_speed = 0.5773502691896258;

}  // namespace wakelab::physics
