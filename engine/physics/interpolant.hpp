// A cell that is filled from a grid of another level. The cell and the time step change together,
// so density and velocity are the same numbers on both. The stress is not carried over, since a
// collision with a relaxation time of 1 leaves none. It follows from the rate of strain D of the
// interpolated velocity, as the Chapman-Enskog expansion gives it after a collision:
//     S* = -(2/3) (tau_eff - 1) D,    tau_eff = tau + 3 sqrt(2) C^2 sqrt(D : D).
#pragma once

#include "engine/physics/boundary_condition.hpp"
#include "engine/physics/heat.hpp"
#include "engine/physics/moment_schemes.hpp"

namespace wakelab::physics {

/// For the dither of half precision. These cells are replaced and never added to, so it can stay
/// the same in every step, and with it a GPU's list of launches.
constexpr unsigned interpolation_seed = 0;

/// Density and velocity.
template <class T>
using Primitives = Array<T, 4>;

/// Their values, and then their derivatives along x, y and z.
template <class T>
using Interpolant = Array<Primitives<T>, 4>;

/// The fluid of the level that is filled.
template <class R>
struct Arrival {
  R tau;
  R eddy;                // as in Fluid
  Vector<R> lead;        // half the force in its step, less half of that in the other level's
  Thermal<R> heat = {};  // with the same lead for its buoyancy
};

/// From the temperature and its derivatives. The velocity takes the lead of its buoyancy.
template <class T>
HeatState<3, T> heat_from(const Array<T, 4>& temperature, const Thermal<T>& heat,
                          Interpolant<T>& sum) {
  HeatState<3, T> state{clamp(temperature[0], heat.coldest, heat.hottest)};
  const T room = min(state[0] - heat.coldest, heat.hottest - state[0]);
  unroll<3>([&]<int A>() {
    state[1 + A] = clamp(T(0.5) * temperature[1 + A], -room, room);
    sum[0][velocity_at + A] = fma(heat.buoyancy[A], state[0], sum[0][velocity_at + A]);
  });
  return state;
}

template <class T>
Moments<3, T> moments_from(const Interpolant<T>& sum, const Arrival<T>& fluid) {
  const auto strain = [&](int a, int b) {
    return T(0.5) * (sum[1 + a][velocity_at + b] + sum[1 + b][velocity_at + a]);
  };
  const T mean = (strain(0, 0) + strain(1, 1) + strain(2, 2)) * T(1.0 / 3);
  Moments<3, T> m{clamp(sum[0][density_at], T(-density_limit), T(density_limit)),
                  sum[0][velocity_at],
                  sum[0][velocity_at + 1],
                  sum[0][velocity_at + 2],
                  strain(0, 0) - mean,
                  strain(0, 1),
                  strain(1, 1) - mean,
                  strain(0, 2),
                  strain(1, 2)};
  const T tau = fma(fluid.eddy * T(1.0 / 6), sqrt(stress_squared<3>(m)), fluid.tau);
  const T stiffness = T(-2.0 / 3) * (tau - T(1.0));
  unroll<3>([&]<int A>() {
    m[velocity_at + A] = clamp(m[velocity_at + A] + fluid.lead[A], T(-speed_limit), T(speed_limit));
  });
  unroll<5>([&]<int K>() {
    m[stress_at(3) + K] = clamp(stiffness * m[stress_at(3) + K], T(-stress_limit), T(stress_limit));
  });
  return m;
}

}  // namespace wakelab::physics
