// Collisions whose result is fixed by a cell's moments, so that a cell stores only those: the
// moment representation (Vardhan, Gounley, Hegele, Draeger and Randles 2019). After streaming,
//     rho* = rho,    u* = u + F,    S* = (1 - omega) S.
//
// A scheme is a lattice with a collision. `reconstruct` turns a stored state into post-collision
// populations, and `collide` turns streamed populations into the next stored state, with the
// force F of each cell.
#pragma once

#include "engine/physics/hermite.hpp"
#include "engine/physics/relaxation.hpp"

namespace wakelab::physics {

/// No component of velocity or stress leaves a collision larger than these, which keeps a hopeless
/// flow finite.
constexpr double speed_limit = 0.35;
constexpr double stress_limit = 0.1;

/// Stress is measured about the velocity before the force acts and restored about the one after.
/// That is the exact difference method (Kupershtokh 2004), and Guo's forcing to first order.
template <class L>
struct MomentCollision {
  using Lattice = L;
  using Collision = MomentCollision;
  static constexpr bool stores_moments = true;
  static constexpr int values = moment_count(L::dim);

  template <class T, class R>
  static Array<T, values> collide(const Populations<L, T>& f, const Fluid<R>& fluid,
                                  const Vector<T>& force) {
    return relax(compute_moments<L>(f), fluid, force);
  }

  template <class T, class R>
  static Array<T, values> relax(const Moments<L::dim, T>& m, const Fluid<R>& fluid,
                                const Vector<T>& force) {
    const T one_minus_omega = local_one_minus_omega<L::dim>(m, fluid);
    Array<T, values> out;
    out[density_at] = m[density_at];
    unroll<L::dim>([&]<int A>() {
      const T pushed = m[velocity_at + A] + force[A];
      out[velocity_at + A] = clamp_size(pushed, T(speed_limit));
    });
    unroll<values - stress_at(L::dim)>([&]<int K>() {
      out[stress_at(L::dim) + K] =
          clamp_size(one_minus_omega * m[stress_at(L::dim) + K], T(stress_limit));
    });
    return out;
  }

  template <class T>
  static Moments<L::dim, T> moments_of(const Array<T, values>& state) {
    return state;
  }

  template <class T>
  static Array<T, values> state_of(const Moments<L::dim, T>& m) {
    return m;
  }
};

template <class L, int Order>
struct MomentScheme : MomentCollision<L> {
  template <class T>
  static Populations<L, T> reconstruct(const Moments<L::dim, T>& state) {
    return populations<L, Order>(state);
  }
};

template <class L>
using Cumulant = MomentScheme<L, 6>;

template <class L>
using Regularised = MomentScheme<L, 3>;

}  // namespace wakelab::physics
