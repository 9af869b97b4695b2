// A scheme that is chosen at run time, on traced values. So a kernel is plain code, no template.
#pragma once

#include "engine/physics/relaxation.hpp"
#include "engine/setup/stencil.hpp"
#include "engine/trace/memory.hpp"

namespace wakelab::kernels {

using namespace trace;
using physics::Array;

/// The cells of one thread as a value type for the physics. Their instructions interleave, and a
/// branch on a parameter is taken once for them all. Lanes that go unused are never printed.
struct Lanes {
  static constexpr int most = 4;

  Lanes() = default;
  explicit Lanes(const Real& value) : of{value, value, value, value} {}

  template <class Make>
  static Lanes from(const Make& make) {
    Lanes lanes;
    for (int n = 0; n < most; ++n) lanes.of[n] = make(n);
    return lanes;
  }

  /// After the first `count` lanes have moved on by `step`, which is 1 or -1.
  [[nodiscard]] Lanes shifted(int step, int count, const Real& entering) const {
    return from([&](int n) { return n - step >= 0 && n - step < count ? of[n - step] : entering; });
  }
  /// The lane that such a move pushes out.
  [[nodiscard]] const Real& shifted_out(int step, int count) const {
    return of[step > 0 ? count - 1 : 0];
  }

  Array<Real, most> of;
};

Lanes operator+(const Lanes& a, const Lanes& b);
Lanes operator-(const Lanes& a, const Lanes& b);
Lanes operator*(const Lanes& a, const Lanes& b);
Lanes operator/(const Lanes& a, const Lanes& b);
Lanes operator-(const Lanes& a);
Lanes fma(const Lanes& a, const Lanes& b, const Lanes& c);
Lanes sqrt(const Lanes& a);
Lanes min(const Lanes& a, const Lanes& b);
Lanes max(const Lanes& a, const Lanes& b);

/// A state or a set of populations, and then zeros.
template <class T>
using Values = Array<T, 27>;

template <int To, class T, int From>
Array<T, To> resized(const Array<T, From>& values) {
  Array<T, To> out;
  for (int n = 0; n < std::min(To, From); ++n) out[n] = values[n];
  return out;
}

using CellMoments = physics::Moments<3, Real>;

class TracedScheme {
 public:
  explicit TracedScheme(const Scheme& scheme) : scheme_(scheme), stencil_(scheme.lattice) {}

  [[nodiscard]] int q() const { return stencil_.size(); }
  [[nodiscard]] const Cell& c(int i) const { return stencil_[i]; }

  [[nodiscard]] Values<Lanes> reconstruct(const Values<Lanes>& state) const;
  [[nodiscard]] Values<Real> reconstruct(const Values<Real>& state) const;
  [[nodiscard]] Values<Lanes> collide(const Values<Lanes>& f,
                                      const physics::Fluid<Real>& fluid) const;
  [[nodiscard]] Values<Real> collide(const Values<Real>& f,
                                     const physics::Fluid<Real>& fluid) const;

  [[nodiscard]] CellMoments moments_of(const Values<Real>& state) const;
  [[nodiscard]] Values<Real> state_of(const CellMoments& moments) const;

 private:
  Scheme scheme_;
  Stencil stencil_;
};

Values<Lanes> in_every_lane(const Values<Real>& values);

}  // namespace wakelab::kernels
