#pragma once

#include "engine/physics/lattice.hpp"

namespace wakelab::physics {

template <class L, class Number>
constexpr auto velocities = [] {
  Array<Vector<Number>, L::q> all{};
  for (int n = 0; n < 3 * L::q; ++n) all[n / 3][n % 3] = static_cast<Number>(L::c(n / 3, n % 3));
  return all;
}();

/// Velocity `i` and its weight, as values. Neither takes arithmetic where `i` is known only at run
/// time, and a tracer leaves out the zeros.
template <class L, class T>
struct LinkVelocity {
  explicit LinkVelocity(int i) : c(broadcast<T>(velocities<L, float>[i])), w(L::w(i)) {}

  [[nodiscard]] T dot(const Vector<T>& u) const {
    T sum = c[0] * u[0];
    unroll<L::dim - 1>([&]<int A>() { sum = fma(c[A + 1], u[A + 1], sum); });
    return sum;
  }

  /// 6 w_i c_i . u, which a moving wall adds to the population that it reflects (Ladd 1994). A wall
  /// that has just been sped up is held back until the time step has caught up with it.
  [[nodiscard]] T wall_momentum(const Vector<T>& u) const {
    return T(6.0) * w * clamp(dot(u), T(-0.5), T(0.5));
  }

  Vector<T> c;
  T w;
};

}  // namespace wakelab::physics
