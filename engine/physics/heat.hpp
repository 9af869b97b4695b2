#pragma once

// The temperature T, which the flow carries. It is stepped by finite volumes on the lattice's
// cells:
//     T' = T + sum over the faces of [a (T_n - T) - u_f (T_f - T)],
// with the diffusivity a, the neighbour's T_n, and the mean u_f of the two cells' velocities out
// through the face. Taking T from T_f removes the lattice's slight compressibility, so a uniform
// temperature stays exactly that.
//
// T_f is the upwind cell's T plus its offset s towards the face. With the rises d_up into that cell
// and d_down out of it, s is of third order, and limited as by Koren (1993):
//     s = minmod(d_up, d_down, (d_up + 2 d_down) / 6 + (T' - T) / 2).
// The last term takes it to the middle of the step, as Adams and Bashforth do. A cell stores the s
// of its last step. So a step reads only next neighbours, as streaming does, and any traversal or
// ghost layer that serves the flow serves the heat.

#include "engine/physics/moments.hpp"
#include "engine/physics/relaxation.hpp"

namespace wakelab::physics {

/// In lattice units. Up to this, a step makes no new extremum of temperature.
constexpr double max_diffusivity = 1.0 / 8;

/// What a cell stores after its flow: T, and the offset to its upper face along each axis.
template <int Dim, class T>
using HeatState = Array<T, 1 + Dim>;
/// What its neighbours read: that, and then its velocity after the collision.
template <int Dim, class T>
using Carried = Array<T, 1 + 2 * Dim>;

/// All of a cell, whatever the scheme: its moments in 3D, and then its heat, or zeros.
template <class T>
using CellValues = Array<T, moment_count(3) + 4>;
constexpr int temperature_at = moment_count(3);

/// Its values count upwards along the face's axis.
template <class T>
struct Face {
  T rise;      // of temperature, over a cell
  T speed;     // twice the velocity through it
  T entering;  // the rise between the face and the centre, if the neighbour is upwind
};
/// That towards direction j is item j - 1, so each axis has its upper face first.
template <int Dim, class T>
using Faces = Array<Face<T>, 2 * Dim>;

/// `neighbour(j)` gives what is Carried in direction j, of which only that axis is read.
template <int Dim, class T, class R, class Neighbour>
Faces<Dim, T> open_faces(const Carried<Dim, T>& own, const Neighbour& neighbour,
                         const Fluid<R>& fluid) {
  Faces<Dim, T> faces;
  const Vector<T> force = force_on(fluid, own[0]);
  unroll<Dim>([&]<int A>() {
    // Each of the two velocities leads the fluid's by half of the force.
    const T speed = own[1 + Dim + A] - force[A];
    const Carried<Dim, T> upper = neighbour(1 + 2 * A);
    const Carried<Dim, T> lower = neighbour(2 + 2 * A);
    const T out = upper[0] - own[0];
    const T in = own[0] - lower[0];
    faces[2 * A] = {out, speed + upper[1 + Dim + A], out - upper[1 + A]};
    faces[2 * A + 1] = {in, speed + lower[1 + Dim + A], in - lower[1 + A]};
  });
  return faces;
}

/// Twice the sum of u_f (T_f - T).
template <int Dim, class T>
T advected(const Carried<Dim, T>& own, const Faces<Dim, T>& faces) {
  T sum = empty_sum<T>();
  unroll<Dim>([&]<int A>() {
    const Face<T>& upper = faces[2 * A];
    const Face<T>& lower = faces[2 * A + 1];
    sum = fma(upper.speed, select(T(0.0) < upper.speed, own[1 + A], upper.entering), sum);
    sum = fma(lower.speed, select(T(0.0) < lower.speed, lower.entering, own[1 + A]), sum);
  });
  return sum;
}

/// The offsets are a step old, so they can let T pass its neighbours' by a little. It is held to
/// the temperatures that can occur.
template <int Dim, class T, class R>
HeatState<Dim, T> changed_by(const T& change, const Carried<Dim, T>& own,
                             const Faces<Dim, T>& faces, const Fluid<R>& fluid) {
  HeatState<Dim, T> next;
  next[0] = clamp(own[0] + change, T(fluid.heat.coldest), T(fluid.heat.hottest));
  unroll<Dim>([&]<int A>() {
    const T& out = faces[2 * A].rise;
    const T& in = faces[2 * A + 1].rise;
    const T bias = fma(T(6.0), change, out - in);
    const T offset = fma(select(T(0.0) < faces[2 * A].speed, T(1.0 / 12), T(-1.0 / 12)), bias,
                         T(0.25) * (out + in));
    next[1 + A] = clamp(offset, min(max(out, in), T(0.0)), max(min(out, in), T(0.0)));
  });
  return next;
}

/// One step of a cell that has only fluid around it.
template <int Dim, class T, class R, class Neighbour>
HeatState<Dim, T> transport(const Carried<Dim, T>& own, const Neighbour& neighbour,
                            const Fluid<R>& fluid) {
  const Faces<Dim, T> faces = open_faces<Dim>(own, neighbour, fluid);
  T laplacian = empty_sum<T>();
  unroll<Dim>(
      [&]<int A>() { laplacian = laplacian + (faces[2 * A].rise - faces[2 * A + 1].rise); });
  return changed_by<Dim>(
      fma(T(fluid.heat.diffusivity), laplacian, T(-0.5) * advected<Dim>(own, faces)), own, faces,
      fluid);
}

template <class T>
Moments<3, T> moments_in(const CellValues<T>& cell) {
  Moments<3, T> m;
  unroll<moment_count(3)>([&]<int K>() { m[K] = cell[K]; });
  return m;
}

/// With no heat.
template <class T>
CellValues<T> cell_with(const Moments<3, T>& m) {
  CellValues<T> cell{};
  unroll<moment_count(3)>([&]<int K>() { cell[K] = m[K]; });
  return cell;
}

template <class T>
CellValues<T> rescaled(const CellValues<T>& cell, const Rescaling<T>& change) {
  CellValues<T> next = cell_with(rescaled<3>(moments_in(cell), change));
  unroll<4>([&]<int K>() {
    next[temperature_at + K] = cell[temperature_at + K] * change.temperature_ratio;
  });
  next[temperature_at] = next[temperature_at] + change.temperature_shift;
  return next;
}

}  // namespace wakelab::physics
