#pragma once

#include "engine/physics/lattice.hpp"

namespace wakelab::physics {

template <class L, class Number>
constexpr auto velocities = [] {
  Array<Vector<Number>, L::q> all{};
  for (int n = 0; n < 3 * L::q; ++n) all[n / 3][n % 3] = static_cast<Number>(L::c(n / 3, n % 3));
  return all;
}();

/// Velocity `i` and its weight, as values. A tracer leaves out the zeros that it knows of.
template <class L, class T>
struct LinkVelocity {
  explicit LinkVelocity(int i) : c(broadcast<T>(velocities<L, float>[i])), w(L::w(i)) {}

  /// Of a traced direction, which is not that at rest.
  template <class I>
  explicit LinkVelocity(const I& i)
      : c{T(L::along(0)[i]), T(L::along(1)[i]), T(L::along(2)[i])},
        w(select(i <= 2 * L::dim, T(L::w(1)),
                 select(i < 19, T(L::w(2 * L::dim + 1)), T(L::w(L::q - 1))))) {}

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
