// The classical collisions, which store every population: one relaxation time (Bhatnagar, Gross
// and Krook 1954) or two (Ginzburg, Verhaeghe and d'Humières 2008). Neither has a limiter.
#pragma once

#include "engine/physics/hermite.hpp"
#include "engine/physics/relaxation.hpp"

namespace wakelab::physics {

/// The second-order equilibrium, which is linear in density, momentum and momentum flux. That of
/// directions I and I + 1 is `even + odd` and `even - odd`.
template <class L, class T>
struct Equilibrium {
  T density;
  Vector<T> momentum;
  Vector<T> normal_flux;  // xx, yy, zz
  Vector<T> shear_flux;   // xy, xz, yz

  template <int I>
  [[nodiscard]] T even() const {
    T trace = empty_sum<T>();
    T normal = trace;
    T shear = trace;
    unroll<3>([&]<int A>() {
      add_signed<(A < L::dim ? 1 : 0)>(trace, normal_flux[A]);
      add_signed<L::c(I, A) * L::c(I, A)>(normal, normal_flux[A]);
      add_signed<L::c(I, A / 2) * L::c(I, A == 0 ? 1 : 2)>(shear, shear_flux[A]);
    });
    T sum = T(L::w(I)) * fma(T(-1.5), trace, density);
    if constexpr (L::shell(I) > 0) sum = fma(T(4.5 * L::w(I)), normal, sum);
    if constexpr (L::shell(I) > 1) sum = fma(T(9 * L::w(I)), shear, sum);
    return sum;
  }

  template <int I>
  [[nodiscard]] T odd() const {
    T along = empty_sum<T>();
    unroll<L::dim>([&]<int A>() { add_signed<L::c(I, A)>(along, momentum[A]); });
    return T(3 * L::w(I)) * along;
  }
};

/// With this product of the two times less a half, a bounce-back wall lies exactly half way.
constexpr double trt_magic = 3.0 / 16;

template <class L, bool TwoRates>
struct PopulationScheme {
  using Lattice = L;
  using Collision = PopulationScheme;
  static constexpr bool stores_moments = false;
  static constexpr int values = L::q;

  template <class T>
  static Populations<L, T> reconstruct(const Populations<L, T>& state) {
    return state;
  }

  template <class T, class R>
  static Populations<L, T> collide(const Populations<L, T>& f, const Fluid<R>& fluid,
                                   const Vector<T>& force) {
    const auto m = compute_moments<L>(f);
    const T one_minus_omega_even = local_one_minus_omega<L::dim>(m, fluid);
    T one_minus_omega_odd = one_minus_omega_even;
    if constexpr (TwoRates) {
      const T magic = T(2 * trt_magic) * (T(1.0) - one_minus_omega_even);
      const T viscous = T(0.5) * (T(1.0) + one_minus_omega_even);
      one_minus_omega_odd = (magic - viscous) / (magic + viscous);
    }
    // The new state is the share of the old one that is kept, plus the equilibrium after the force
    // has acted, less that share of the equilibrium before.
    Equilibrium<L, T> gained{fma(-one_minus_omega_even, m[density_at], m[density_at]), {}, {}, {}};
    const auto u = [&](int axis) { return m[velocity_at + axis]; };
    const auto pushed = [&](int axis) { return u(axis) + force[axis]; };
    const auto flux = [&](int a, int b) {
      return fma(-(one_minus_omega_even * u(a)), u(b), pushed(a) * pushed(b));
    };
    unroll<L::dim>([&]<int A>() {
      gained.momentum[A] = fma(-one_minus_omega_odd, u(A), pushed(A));
      gained.normal_flux[A] = flux(A, A);
      if constexpr (L::dim == 3 || A == 0) gained.shear_flux[A] = flux(A / 2, A == 0 ? 1 : 2);
    });

    Populations<L, T> out;
    out[0] = fma(one_minus_omega_even, f[0], gained.template even<0>());
    unroll<L::q / 2>([&]<int Pair>() {
      constexpr int i = 2 * Pair + 1;
      const T even = fma(T(0.5) * one_minus_omega_even, f[i] + f[i + 1], gained.template even<i>());
      const T odd = fma(T(0.5) * one_minus_omega_odd, f[i] - f[i + 1], gained.template odd<i>());
      out[i] = even + odd;
      out[i + 1] = even - odd;
    });
    return out;
  }

  template <class T>
  static Moments<L::dim, T> moments_of(const Populations<L, T>& state) {
    return compute_moments<L>(state);
  }

  template <class T>
  static Populations<L, T> state_of(const Moments<L::dim, T>& m) {
    return populations<L, 2>(m);
  }
};

template <class L>
using Bgk = PopulationScheme<L, false>;

template <class L>
using Trt = PopulationScheme<L, true>;

}  // namespace wakelab::physics
