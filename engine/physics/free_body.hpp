#pragma once

// Bodies that the flow moves. The host forecasts that each keeps its velocity, and works out the
// other forces along that path. What follows is the drift from the forecast, which the device
// takes on after each interval of K steps, by the leapfrog method:
//     dx += K dv,    (M + M_v + K C) a = J + I - K (S dx + C dv) + M_v a_last,    dv += a,
//     a_last += 3/4 (a - a_last).
// Here J is the momentum that the fluid has given in the interval, I the impulse of the other
// forces, S the stiffness and C the damping. All have six components: three along the axes, and
// three about them.
//
// J answers a change of velocity at once, in proportion to the surface, which would make a light
// body unstable. The virtual mass M_v prevents that, and has no effect on a smooth motion, since it
// is on both sides (Schwarz, Kempe and Fröhlich 2015). With a_last = a, it would swing against the
// sound that the body radiates, damped only by M. The smoothing damps that swing, however light
// and thin the body.

#include "engine/physics/inputs.hpp"
#include "engine/physics/support.hpp"

namespace wakelab::physics {

/// Fixed-point units in an impulse of 1.
constexpr double impulse_scale = 0x1p36;

template <class T>
using Six = Array<T, 6>;

/// In the finest cells and steps, as is all here.
template <class R>
struct Inertia {
  Array<Six<R>, 6> response;  // the inverse of M + M_v + K C, in the directions that are free
  Six<R> virtual_mass;
  Six<R> stiffness;  // these two times K
  Six<R> damping;
  Six<R> forecast;  // its velocity
  R reach;          // from its centre
  R fastest;        // that any point of it may go, so that it stays in its band
};

template <class R>
struct Drift {
  Six<R> offset;  // dx, at the start of the interval
  Six<R> gain;    // dv
  Six<R> last;    // a_last
  Six<R> pushed;  // the sum of J
};

/// In 2D a body moves along x and y, and turns about z.
template <int Dim, class Visit>
void for_each_freedom(const Visit& visit) {
  unroll<6>([&]<int K>() {
    if constexpr (Dim == 3 || K < 2 || K == 5) visit(K);
  });
}

template <int Dim, class R>
Drift<R> drift_after(const Drift<R>& before, const Inertia<R>& body, const Six<R>& pushed,
                     const Six<R>& kick, const R& steps) {
  Drift<R> after = before;
  Six<R> impulse{};
  for_each_freedom<Dim>([&](int k) {
    after.offset[k] = fma(steps, before.gain[k], before.offset[k]);
    after.pushed[k] = before.pushed[k] + pushed[k];
    impulse[k] = fma(body.virtual_mass[k], before.last[k], pushed[k] + kick[k]) -
                 fma(body.stiffness[k], after.offset[k], body.damping[k] * before.gain[k]);
  });
  Six<R> change{};
  Six<R> velocity{};
  Array<R, 2> squares{};
  for_each_freedom<Dim>([&](int k) {
    change[k] = R(0);
    for_each_freedom<Dim>(
        [&](int n) { change[k] = fma(body.response[k][n], impulse[n], change[k]); });
    velocity[k] = body.forecast[k] + (before.gain[k] + change[k]);
    squares[k / 3] = fma(velocity[k], velocity[k], squares[k / 3]);
  });
  const R speed = fma(body.reach, sqrt(squares[1]), sqrt(squares[0]));
  const R excess = select(body.fastest < speed, R(1) - body.fastest / speed, R(0));
  for_each_freedom<Dim>([&](int k) {
    change[k] = fma(-excess, velocity[k], change[k]);
    after.gain[k] = before.gain[k] + change[k];
    after.last[k] = fma(R(0.75), change[k] - before.last[k], before.last[k]);
  });
  return after;
}

/// The forecast pose in step `n` of an interval, with the drift. The turn is Rodrigues's, to fourth
/// order.
template <class R>
MoverPose<R> drifted(MoverPose<R> pose, const Drift<R>& drift, const R& n) {
  const auto cross = [](const Vector<R>& a, const Vector<R>& b) {
    return Vector<R>{fma(a[1], b[2], -(a[2] * b[1])), fma(a[2], b[0], -(a[0] * b[2])),
                     fma(a[0], b[1], -(a[1] * b[0]))};
  };
  Vector<R> turn;
  for (int k = 0; k < 3; ++k) {
    pose.centre[k] = pose.centre[k] + fma(n + R(0.5), drift.gain[k], drift.offset[k]);
    pose.velocity[k] = pose.velocity[k] + drift.gain[k];
    turn[k] = fma(n + R(0.5), drift.gain[3 + k], drift.offset[3 + k]);
    pose.turn[k] = pose.turn[k] + drift.gain[3 + k];
  }
  const R squared = fma(turn[0], turn[0], fma(turn[1], turn[1], turn[2] * turn[2]));
  for (Vector<R>& axis : pose.axes.items) {
    const Vector<R> once = cross(turn, axis);
    const Vector<R> twice = cross(turn, once);
    for (int k = 0; k < 3; ++k)
      axis[k] = fma(fma(squared, R(-1.0 / 6), R(1)), once[k],
                    fma(fma(squared, R(-1.0 / 24), R(0.5)), twice[k], axis[k]));
  }
  return pose;
}

}  // namespace wakelab::physics
