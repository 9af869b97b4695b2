// What a collision is told about the fluid, in lattice units.
#pragma once

#include "engine/physics/moments.hpp"

namespace wakelab::physics {

/// A temperature of 0 has no buoyancy, and none is beyond 1 or -1.
template <class R>
struct Thermal {
  R diffusivity;
  Vector<R> buoyancy;  // the velocity gained in a step, at a temperature of 1
  R coldest;
  R hottest;
};

template <class R>
struct Fluid {
  R tau;              // relaxation time: 3 * viscosity + 1/2
  R one_minus_omega;  // with the relaxation rate omega = 1 / tau
  R eddy;             // 18 sqrt(2) C^2 for the Smagorinsky constant C; 0 turns the model off
  Vector<R> force;    // velocity gained in a step
  Thermal<R> heat = {};
};

/// With the buoyancy of Boussinesq's approximation.
template <class T, class R>
Vector<T> force_on(const Fluid<R>& fluid, const T& temperature) {
  Vector<T> force;
  unroll<3>(
      [&]<int A>() { force[A] = fma(T(fluid.heat.buoyancy[A]), temperature, T(fluid.force[A])); });
  return force;
}

/// With the eddy viscosity of Smagorinsky (1963), as Hou, Sterling, Chen and Doolen (1996) give it:
///     1 / omega = (tau + sqrt(tau^2 + 18 sqrt(2) C^2 |S|)) / 2.
template <int Dim, class T, class R>
T local_one_minus_omega(const Moments<Dim, T>& m, const Fluid<R>& fluid) {
  T one_minus_omega(fluid.one_minus_omega);
  when(fluid.eddy != R(0), [&] {
    const T strain = T(fluid.eddy) * sqrt(stress_squared<Dim>(m));
    one_minus_omega = T(1.0) - T(2.0) / (T(fluid.tau) + sqrt(T(fluid.tau * fluid.tau) + strain));
  });
  return one_minus_omega;
}

}  // namespace wakelab::physics
