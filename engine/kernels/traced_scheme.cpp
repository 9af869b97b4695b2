#include "engine/kernels/traced_scheme.hpp"

#include "engine/solver/schemes.hpp"

namespace wakelab::kernels {
namespace {

Values<Real> first_lanes(const Values<Lanes>& values) {
  Values<Real> first;
  for (int k = 0; k < 27; ++k) first[k] = values[k].of[0];
  return first;
}

}  // namespace

Lanes operator+(const Lanes& a, const Lanes& b) {
  return Lanes::from([&](int n) { return a.of[n] + b.of[n]; });
}
Lanes operator-(const Lanes& a, const Lanes& b) {
  return Lanes::from([&](int n) { return a.of[n] - b.of[n]; });
}
Lanes operator*(const Lanes& a, const Lanes& b) {
  return Lanes::from([&](int n) { return a.of[n] * b.of[n]; });
}
Lanes operator/(const Lanes& a, const Lanes& b) {
  return Lanes::from([&](int n) { return a.of[n] / b.of[n]; });
}
Lanes operator-(const Lanes& a) {
  return Lanes::from([&](int n) { return -a.of[n]; });
}
Lanes fma(const Lanes& a, const Lanes& b, const Lanes& c) {
  return Lanes::from([&](int n) { return fma(a.of[n], b.of[n], c.of[n]); });
}
Lanes sqrt(const Lanes& a) {
  return Lanes::from([&](int n) { return sqrt(a.of[n]); });
}
Lanes min(const Lanes& a, const Lanes& b) {
  return Lanes::from([&](int n) { return min(a.of[n], b.of[n]); });
}
Lanes max(const Lanes& a, const Lanes& b) {
  return Lanes::from([&](int n) { return max(a.of[n], b.of[n]); });
}

Values<Lanes> in_every_lane(const Values<Real>& values) {
  Values<Lanes> all;
  for (int k = 0; k < 27; ++k) all[k] = Lanes(values[k]);
  return all;
}

Values<Lanes> TracedScheme::reconstruct(const Values<Lanes>& state) const {
  return with_scheme(scheme_, [&]<class S>(S /*tag*/) {
    return resized<27>(S::reconstruct(resized<S::values>(state)));
  });
}

Values<Real> TracedScheme::reconstruct(const Values<Real>& state) const {
  return first_lanes(reconstruct(in_every_lane(state)));
}

Values<Lanes> TracedScheme::collide(const Values<Lanes>& f,
                                    const physics::Fluid<Real>& fluid) const {
  return with_scheme(scheme_, [&]<class S>(S /*tag*/) {
    return resized<27>(S::collide(resized<S::Lattice::q>(f), fluid));
  });
}

Values<Real> TracedScheme::collide(const Values<Real>& f, const physics::Fluid<Real>& fluid) const {
  return first_lanes(collide(in_every_lane(f), fluid));
}

CellMoments TracedScheme::moments_of(const Values<Real>& state) const {
  return with_scheme(scheme_, [&]<class S>(S /*tag*/) {
    return physics::recast<3, Real, S::Lattice::dim>(S::moments_of(resized<S::values>(state)));
  });
}

Values<Real> TracedScheme::state_of(const CellMoments& moments) const {
  return with_scheme(scheme_, [&]<class S>(S /*tag*/) {
    return resized<27>(S::state_of(physics::recast<S::Lattice::dim, Real, 3>(moments)));
  });
}

}  // namespace wakelab::kernels
