// The moments that describe a cell, whatever the lattice: the currency between schemes.
//
// The model is the incompressible one of He and Luo (1997): momentum is velocity times a constant
// density of 1, and the departure of density from 1 only carries the pressure, p = density / 3.
// Stress is the part of the momentum flux that is out of equilibrium. Its trace relaxes at once,
// which damps sound, so the trace is not stored.
#pragma once

#include "engine/physics/lattice.hpp"

namespace wakelab::physics {

constexpr int moment_count(int dim) { return dim == 2 ? 5 : 9; }

/// In order: density less 1; velocity; stress xx, xy and, in 3D, yy, xz, yz.
template <int Dim, class T>
using Moments = Array<T, moment_count(Dim)>;

constexpr int density_at = 0;
constexpr int velocity_at = 1;
constexpr int stress_at(int dim) { return 1 + dim; }

template <int Dim, int A, int B, class T>
T stress(const Moments<Dim, T>& m) {
  constexpr int s = stress_at(Dim);
  if constexpr (A != B) {
    return m[A + B == 1 ? s + 1 : s + 1 + A + B];
  } else if constexpr (A == 0) {
    return m[s];
  } else if constexpr (Dim == 2) {
    return -m[s];
  } else if constexpr (A == 1) {
    return m[s + 2];
  } else {
    return -(m[s] + m[s + 2]);
  }
}

/// The stress tensor contracted with itself.
template <int Dim, class T>
T stress_squared(const Moments<Dim, T>& m) {
  constexpr int s = stress_at(Dim);
  T half = fma(m[s], m[s], m[s + 1] * m[s + 1]);
  if constexpr (Dim == 3) {
    half = fma(m[s + 2], m[s] + m[s + 2], fma(m[s + 3], m[s + 3], fma(m[s + 4], m[s + 4], half)));
  }
  return half + half;
}

/// A second moment about the mean flow.
template <class T>
T central(const T& moment, const T& u, const T& v) {
  return fma(-u, v, moment);
}

/// Sums over the populations that share one velocity in z: of 1, c_x, c_y and their products.
template <class T>
struct PlaneSums {
  T mass, x, y, xx, xy, yy;

  PlaneSums operator+(const PlaneSums& b) const {
    return {mass + b.mass, x + b.x, y + b.y, xx + b.xx, xy + b.xy, yy + b.yy};
  }
};

template <class L, int Z, class T>
PlaneSums<T> plane_sums(const Populations<L, T>& f) {
  Vector<T> mass;
  Vector<T> x;
  Vector<T> xx;
  unroll<3>([&]<int Row>() {
    constexpr int middle = L::direction(0, Row - 1, Z);
    constexpr int right = L::direction(1, Row - 1, Z);
    constexpr int left = L::direction(-1, Row - 1, Z);
    if constexpr (right >= 0) {
      x[Row] = f[right] - f[left];
      xx[Row] = f[right] + f[left];
      mass[Row] = xx[Row] + f[middle];
    } else {
      mass[Row] = f[middle];
    }
  });
  const T y = mass[2] - mass[0];
  const T yy = mass[2] + mass[0];
  if constexpr (L::direction(1, 1, Z) >= 0) {
    return {yy + mass[1], x[2] + x[0] + x[1], y, xx[2] + xx[0] + xx[1], x[2] - x[0], yy};
  } else {
    return {yy + mass[1], x[1], y, xx[1], empty_sum<T>(), yy};
  }
}

/// All that a cell's moments need of its rising and level populations. A kernel that marches up
/// in z keeps this until the falling ones come.
template <class T>
struct PartialMoments {
  PartialMoments() = default;
  PartialMoments(const PlaneSums<T>& rising, const PlaneSums<T>& level)
      : sum(rising + level), z(rising.mass), xz(rising.x), yz(rising.y) {}

  [[nodiscard]] Moments<3, T> with(const PlaneSums<T>& falling) const {
    const PlaneSums<T> all = sum + falling;
    const T w = z - falling.mass;
    const T xx = central(all.xx, all.x, all.x);
    const T yy = central(all.yy, all.y, all.y);
    const T trace = xx + yy + central(z + falling.mass, w, w);
    return {all.mass,
            all.x,
            all.y,
            w,
            fma(T(-1.0 / 3), trace, xx),
            central(all.xy, all.x, all.y),
            fma(T(-1.0 / 3), trace, yy),
            central(xz - falling.x, all.x, w),
            central(yz - falling.y, all.y, w)};
  }

  PlaneSums<T> sum;
  T z, xz, yz;
};

template <class L, class T>
Moments<L::dim, T> compute_moments(const Populations<L, T>& f) {
  if constexpr (L::dim == 2) {
    const PlaneSums<T> all = plane_sums<L, 0>(f);
    return {all.mass, all.x, all.y,
            T(0.5) * (central(all.xx, all.x, all.x) - central(all.yy, all.y, all.y)),
            central(all.xy, all.x, all.y)};
  } else {
    return PartialMoments<T>(plane_sums<L, 1>(f), plane_sums<L, 0>(f)).with(plane_sums<L, -1>(f));
  }
}

/// The same flow in another dimension or value type. From 3D to 2D, what involves z is dropped.
template <int To, class U, int From, class T>
Moments<To, U> recast(const Moments<From, T>& m) {
  Moments<To, U> out{};
  if constexpr (To == From) {
    unroll<moment_count(To)>([&]<int K>() { out[K] = U(m[K]); });
  } else {
    unroll<3>([&]<int K>() { out[K] = U(m[K]); });
    const T xx = T(0.5) * (stress<From, 0, 0>(m) - stress<From, 1, 1>(m));
    out[stress_at(To)] = U(xx);
    out[stress_at(To) + 1] = U(stress<From, 0, 1>(m));
    if constexpr (To == 3) out[stress_at(To) + 2] = U(-xx);
  }
  return out;
}

/// A change to every cell: for a new time step or unit of temperature, or to remove a drift in
/// density.
template <class R>
struct Rescaling {
  R time_step_ratio;
  R density_shift;
  R temperature_ratio = R(1);
  R temperature_shift = R(0);

  bool operator==(const Rescaling&) const = default;
};

/// False for what no real flow has, NaN included.
template <int Dim, class T>
Mask<T> is_sane(const Moments<Dim, T>& m) {
  T size = m[density_at] * m[density_at];
  unroll<Dim>([&]<int A>() { size = fma(m[velocity_at + A], m[velocity_at + A], size); });
  return size < T(2.0);
}

/// A cell that is not sane, as a solid one may be, is put at rest.
template <int Dim, class T>
Moments<Dim, T> rescaled(Moments<Dim, T> m, const Rescaling<T>& change) {
  const Mask<T> sane = is_sane<Dim>(m);
  m[density_at] = (m[density_at] + change.density_shift) * change.time_step_ratio;
  unroll<moment_count(Dim)>(
      [&]<int K>() { m[K] = select(sane, m[K] * change.time_step_ratio, T(0.0)); });
  return m;
}

}  // namespace wakelab::physics
