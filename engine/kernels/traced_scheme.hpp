// A scheme that is chosen at run time, on traced values. So a kernel is plain code, no template.
#pragma once

#include <functional>
#include <vector>
#include "engine/physics/heat.hpp"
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
Lanes clamp_size(const Lanes& a, const Lanes& limit);

/// The populations of D3Q27, what is Carried, and three values for each face.
constexpr int most_streams = 27 + 7 + 18;

/// A state or what streams, and then zeros.
template <class T>
using Values = Array<T, most_streams>;

template <int To, class T, int From>
Array<T, To> resized(const Array<T, From>& values) {
  Array<T, To> out;
  for (int n = 0; n < std::min(To, From); ++n) out[n] = values[n];
  return out;
}

/// Of a struct that holds only Reals.
template <class Struct>
constexpr int numbers_in = sizeof(Struct) / sizeof(Real);

using CellValues = physics::CellValues<Real>;
using CellHeat = physics::HeatState<3, Real>;

/// A value that moves from cell to cell in a step. The populations come first. With heat, what is
/// Carried follows at rest, and then again as it crosses each face.
struct Stream {
  Cell c;
  int source;  // the first stream that has the same value
};

std::vector<Stream> streams_of(const Scheme& scheme);

class TracedScheme {
 public:
  explicit TracedScheme(const Scheme& scheme) : scheme_(scheme), streams_(streams_of(scheme)) {}

  [[nodiscard]] int q() const { return direction_count(scheme_.lattice); }
  [[nodiscard]] int streams() const { return static_cast<int>(streams_.size()); }
  [[nodiscard]] const Cell& c(int i) const { return streams_[i].c; }
  [[nodiscard]] int source(int i) const { return streams_[i].source; }

  /// From a state to the streams that leave it.
  [[nodiscard]] Values<Lanes> reconstruct(const Values<Lanes>& state) const;
  [[nodiscard]] Values<Real> reconstruct(const Values<Real>& state) const;
  /// From the streams that arrive to the next state. `relax` gives its flow, for a force.
  [[nodiscard]] Values<Lanes> next_state(
      const Values<Lanes>& f, const physics::Fluid<Real>& fluid,
      const std::function<Values<Lanes>(const physics::Vector<Lanes>&)>& relax) const;
  [[nodiscard]] Values<Lanes> collide(const Values<Lanes>& f,
                                      const physics::Fluid<Real>& fluid) const;
  /// Of a cell whose heat after the step is known.
  [[nodiscard]] Values<Real> collide(const Values<Real>& f, const CellHeat& heat,
                                     const physics::Fluid<Real>& fluid) const;
  [[nodiscard]] CellValues values_of(const Values<Real>& state) const;
  [[nodiscard]] Values<Real> state_of(const CellValues& values) const;

 private:
  /// Of the streams that arrive at a cell in open fluid; zeros without heat.
  [[nodiscard]] CellHeat transport(const Values<Real>& f, const physics::Fluid<Real>& fluid) const;
  [[nodiscard]] Values<Lanes> collide_flow(const Values<Lanes>& f,
                                           const physics::Fluid<Real>& fluid,
                                           const physics::Vector<Lanes>& force) const;
  [[nodiscard]] physics::Vector<Real> force_on(const physics::Fluid<Real>& fluid,
                                               const CellHeat& heat) const;

  Scheme scheme_;
  std::vector<Stream> streams_;
};

/// Streams on their way from the layers that they left, in a kernel that walks up along an axis.
template <class T>
class Delay {
 public:
  /// Takes those that leave a layer, and from stream `first` on gives those that move into the
  /// layer below it.
  Values<T> pass(const TracedScheme& scheme, Values<T> leaving, int axis, int first = 0) {
    const Values<T> now = leaving;
    for (int i = first; i < scheme.streams(); ++i) {
      const int c = scheme.c(i)[axis];
      leaving[i] = c < 0 ? now[i] : (c == 0 ? last_ : before_last_)[scheme.source(i)];
    }
    for (int i = first; i < scheme.streams(); ++i) {
      if (scheme.source(i) != i) continue;
      before_last_[i] = last_[i];
      last_[i] = now[i];
    }
    return leaving;
  }

 private:
  Values<T> last_;
  Values<T> before_last_;
};

Values<Lanes> in_every_lane(const Values<Real>& values);

}  // namespace wakelab::kernels
