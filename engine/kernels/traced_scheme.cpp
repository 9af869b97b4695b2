#include "engine/kernels/traced_scheme.hpp"

#include "engine/solver/schemes.hpp"

namespace wakelab::kernels {
namespace {

Values<Real> lane_of(const Values<Lanes>& values, int n = 0) {
  Values<Real> lane;
  for (int k = 0; k < most_streams; ++k) lane[k] = values[k].of[n];
  return lane;
}

/// Of what is Carried, those that cross the face along this axis.
std::array<int, 3> crossing(int dimension, int axis) { return {0, 1 + axis, 1 + dimension + axis}; }

template <int Dim>
CellHeat transport_in(const Values<Real>& f, int first, const physics::Fluid<Real>& fluid) {
  physics::Carried<Dim, Real> own;
  for (Real& value : own.items) value = f[first++];
  const auto neighbour = [&](int j) {
    physics::Carried<Dim, Real> carried;
    int stream = first + 3 * (j - 1);
    for (const int k : crossing(Dim, (j - 1) / 2)) carried[k] = f[stream++];
    return carried;
  };
  return resized<4>(physics::transport<Dim>(own, neighbour, fluid));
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
Lanes clamp_size(const Lanes& a, const Lanes& limit) {
  return Lanes::from([&](int n) { return clamp_size(a.of[n], limit.of[n]); });
}

Values<Lanes> in_every_lane(const Values<Real>& values) {
  Values<Lanes> all;
  for (int k = 0; k < most_streams; ++k) all[k] = Lanes(values[k]);
  return all;
}

std::vector<Stream> streams_of(const Scheme& scheme) {
  const Stencil stencil(scheme.lattice);
  const int axes = dimension(scheme.lattice);
  std::vector<Stream> streams;
  streams.reserve(most_streams);
  for (int i = 0; i < stencil.size() + scheme.carried_values(); ++i)
    streams.push_back({i < stencil.size() ? stencil[i] : Cell(0), i});
  for (int j = 1; scheme.has_heat && j <= 2 * axes; ++j) {
    for (const int k : crossing(axes, (j - 1) / 2))
      streams.push_back({-stencil[j], stencil.size() + k});
  }
  return streams;
}

Values<Lanes> TracedScheme::reconstruct(const Values<Lanes>& state) const {
  return with_scheme(scheme_, [&]<class S>(S /*tag*/) {
    auto f = resized<most_streams>(S::reconstruct(resized<S::values>(state)));
    if (!scheme_.has_heat) return f;
    const auto moments = S::moments_of(resized<S::values>(state));
    const int own = scheme_.heat_values();
    for (int k = 0; k < scheme_.carried_values(); ++k)
      f[q() + k] = k < own ? state[S::values + k] : moments[physics::velocity_at + k - own];
    for (int i = q() + scheme_.carried_values(); i < streams(); ++i) f[i] = f[source(i)];
    return f;
  });
}

Values<Real> TracedScheme::reconstruct(const Values<Real>& state) const {
  return lane_of(reconstruct(in_every_lane(state)));
}

CellHeat TracedScheme::transport(const Values<Real>& f, const physics::Fluid<Real>& fluid) const {
  if (!scheme_.has_heat) return {};
  return (dimension(scheme_.lattice) == 2 ? transport_in<2> : transport_in<3>)(f, q(), fluid);
}

physics::Vector<Real> TracedScheme::force_on(const physics::Fluid<Real>& fluid,
                                             const CellHeat& heat) const {
  return scheme_.has_heat ? physics::force_on(fluid, heat[0]) : fluid.force;
}

Values<Lanes> TracedScheme::next_state(
    const Values<Lanes>& f, const physics::Fluid<Real>& fluid,
    const std::function<Values<Lanes>(const physics::Vector<Lanes>&)>& relax) const {
  Array<CellHeat, Lanes::most> heats;
  physics::Vector<Lanes> force;
  for (int n = 0; n < Lanes::most; ++n) {
    heats[n] = transport(lane_of(f, n), fluid);
    const physics::Vector<Real> own = force_on(fluid, heats[n]);
    for (int axis = 0; axis < 3; ++axis) force[axis].of[n] = own[axis];
  }
  Values<Lanes> state = relax(force);
  for (int k = 0; k < scheme_.heat_values(); ++k)
    state[scheme_.flow_values() + k] = Lanes::from([&](int n) { return heats[n][k]; });
  return state;
}

Values<Lanes> TracedScheme::collide_flow(const Values<Lanes>& f, const physics::Fluid<Real>& fluid,
                                         const physics::Vector<Lanes>& force) const {
  return with_scheme(scheme_, [&]<class S>(S /*tag*/) {
    return resized<most_streams>(S::collide(resized<S::Lattice::q>(f), fluid, force));
  });
}

Values<Lanes> TracedScheme::collide(const Values<Lanes>& f,
                                    const physics::Fluid<Real>& fluid) const {
  return next_state(f, fluid, [&](const auto& force) { return collide_flow(f, fluid, force); });
}

Values<Real> TracedScheme::collide(const Values<Real>& f, const CellHeat& heat,
                                   const physics::Fluid<Real>& fluid) const {
  Values<Real> state = lane_of(
      collide_flow(in_every_lane(f), fluid, physics::broadcast<Lanes>(force_on(fluid, heat))));
  for (int k = 0; k < scheme_.heat_values(); ++k) state[scheme_.flow_values() + k] = heat[k];
  return state;
}

CellValues TracedScheme::values_of(const Values<Real>& state) const {
  CellValues values = with_scheme(scheme_, [&]<class S>(S /*tag*/) {
    return physics::cell_with(
        physics::recast<3, Real, S::Lattice::dim>(S::moments_of(resized<S::values>(state))));
  });
  for (int k = 0; k < scheme_.heat_values(); ++k)
    values[physics::temperature_at + k] = state[scheme_.flow_values() + k];
  return values;
}

Values<Real> TracedScheme::state_of(const CellValues& values) const {
  Values<Real> state = with_scheme(scheme_, [&]<class S>(S /*tag*/) {
    return resized<most_streams>(
        S::state_of(physics::recast<S::Lattice::dim, Real, 3>(physics::moments_in(values))));
  });
  for (int k = 0; k < scheme_.heat_values(); ++k)
    state[scheme_.flow_values() + k] = values[physics::temperature_at + k];
  return state;
}

}  // namespace wakelab::kernels
