// From a cell's moments to its populations, by way of Hermite moments.
//
// A distribution with no cumulants above the second is a Gaussian. Its Hermite moments a_n are
// the plain moments of a Gaussian with mean u and covariance S, the stress. So the coefficients
// b_n = a_n / n! of its Hermite series obey
//     (n_a + 1) b_(n + e_a) = u_a b_n + sum over c of S_ac b_(n - e_c).
// Every order gives the cumulant collision with its higher rates at 1 (Geier, Schönherr, Pasquali
// and Krafczyk 2015). Stopping at order 3 gives recursive regularisation (Malaspinas 2015).
#pragma once

#include "engine/physics/moments.hpp"

namespace wakelab::physics {

/// Moment (i, j, k), with exponents 0 to 2, is item i + 3 j + 9 k.
constexpr int exponent_stride(int axis) { return axis == 0 ? 1 : axis == 1 ? 3 : 9; }
constexpr int exponent(int n, int axis) { return n / exponent_stride(axis) % 3; }
constexpr int hermite_count(int dim) { return dim == 2 ? 9 : 27; }

/// The recursion has the fewest terms along an axis whose exponent is 1.
constexpr int cheapest_axis(int n) {
  for (int turn = 0;; ++turn) {
    if (exponent(n, turn % 3) == 1 + turn / 3) return turn % 3;
  }
}

template <int Dim, int Order, class T>
Array<T, hermite_count(Dim)> hermite_coefficients(const Moments<Dim, T>& m) {
  Array<T, hermite_count(Dim)> b{};
  unroll<hermite_count(Dim) - 1>([&]<int Before>() {
    constexpr int n = Before + 1;
    constexpr int order = exponent(n, 0) + exponent(n, 1) + exponent(n, 2);
    constexpr int axis = cheapest_axis(n);
    constexpr int lower = n - exponent_stride(axis);
    const T& u = m[velocity_at + axis];
    // The first two orders are written out, to spare the products with b_0 = 1.
    if constexpr (order > Order) {
      b[n] = empty_sum<T>();
    } else if constexpr (order == 1) {
      b[n] = u;
    } else if constexpr (order == 2) {
      b[n] = fma(u, b[lower], stress<Dim, axis, cheapest_axis(lower)>(m));
    } else {
      b[n] = u * b[lower];
      unroll<Dim>([&]<int C>() {
        if constexpr (exponent(lower, C) > 0)
          b[n] = fma(stress<Dim, axis, C>(m), b[lower - exponent_stride(C)], b[n]);
      });
    }
    if constexpr (order <= Order && exponent(n, axis) == 2) b[n] = T(0.5) * b[n];
  });
  b[0] = m[density_at];  // which leaves out the state of rest
  return b;
}

/// D2Q9 and D3Q27 are products of the velocities -1, 0, 1, so the inverse goes axis by axis.
template <class L, class T>
Populations<L, T> product_populations(Array<T, L::q> b) {
  constexpr int lines = L::q / 3;  // along each axis
  unroll<L::dim * lines>([&]<int Turn>() {
    constexpr int stride = exponent_stride(Turn / lines);
    constexpr int n = Turn % lines / stride * 3 * stride + Turn % lines % stride;
    const T even = fma(T(1.0 / 6), b[n], b[n + 2 * stride]);
    const T odd = b[n + stride];
    b[n + stride] = fma(T(-2.0), even, b[n]);
    b[n] = fma(T(-0.5), odd, even);
    b[n + 2 * stride] = fma(T(0.5), odd, even);
  });
  Populations<L, T> f;
  unroll<L::q>([&]<int I>() {
    constexpr int n = L::c(I, 0) + 1 + 3 * (L::c(I, 1) + 1) + (L::dim - 2) * 9 * (L::c(I, 2) + 1);
    f[I] = b[n];
  });
  return f;
}

/// D3Q19 has four diagonal populations in each plane. They carry that plane's mixed moments, the
/// six axial ones make up the pure moments, and the resting one makes up the density. Here too
/// each moment is over n!.
template <class T>
Populations<D3Q19, T> d3q19_populations(const Array<T, 27>& b) {
  Populations<D3Q19, T> f;
  Vector<T> first;
  Vector<T> second;
  unroll<3>([&]<int A>() {
    first[A] = b[exponent_stride(A)];
    second[A] = fma(T(1.0 / 6), b[0], b[2 * exponent_stride(A)]);
  });
  f[0] = b[0];
  unroll<3>([&]<int Plane>() {
    constexpr int p = Plane / 2;
    constexpr int r = Plane == 0 ? 1 : 2;
    constexpr int sp = exponent_stride(p);
    constexpr int sr = exponent_stride(r);
    const T m22 =
        fma(T(1.0 / 6), b[2 * sp] + b[2 * sr], fma(T(1.0 / 36), b[0], b[2 * sp + 2 * sr]));
    const T m12 = fma(T(1.0 / 6), b[sp], b[sp + 2 * sr]);
    const T m21 = fma(T(1.0 / 6), b[sr], b[2 * sp + sr]);
    unroll<2>([&]<int Pair>() {
      constexpr int i = 7 + 4 * Plane + 2 * Pair;
      const T even = fma(T(0.25 * D3Q19::c(i, r)), b[sp + sr], m22);
      T odd = m12;
      add_signed<D3Q19::c(i, r)>(odd, m21);
      f[i] = fma(T(0.5), odd, even);
      f[i + 1] = fma(T(-0.5), odd, even);
    });
    first[p] = fma(T(-2.0), m12, first[p]);
    first[r] = fma(T(-2.0), m21, first[r]);
    second[p] = fma(T(-2.0), m22, second[p]);
    second[r] = fma(T(-2.0), m22, second[r]);
    f[0] = fma(T(-4.0), m22, f[0]);
  });
  unroll<3>([&]<int A>() {
    f[1 + 2 * A] = fma(T(0.5), first[A], second[A]);
    f[2 + 2 * A] = fma(T(-0.5), first[A], second[A]);
    f[0] = fma(T(-2.0), second[A], f[0]);
  });
  return f;
}

template <class L, int Order, class T>
Populations<L, T> populations(const Moments<L::dim, T>& m) {
  if constexpr (L::q == 19) {
    return d3q19_populations(hermite_coefficients<L::dim, Order>(m));
  } else {
    return product_populations<L>(hermite_coefficients<L::dim, Order>(m));
  }
}

}  // namespace wakelab::physics
