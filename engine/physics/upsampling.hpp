// Samples for the picture that lie between the cells of a coarser level. They are cubic along each
// axis, so that the vorticity that the picture takes from them is smooth. Where one of those cells
// is solid, they are linear over the fluid ones.
#pragma once

#include "engine/physics/support.hpp"

namespace wakelab::physics {

/// The weights of four cells in a row.
template <class T>
struct Taps {
  T first;
  Array<T, 4> cubic;
  Array<T, 4> linear;
};

/// Lagrange's, at a cell coordinate. Only the cells from `low` to `last` get any weight.
template <class T>
Taps<T> taps_at(const T& at, const T& low, const T& last) {
  const T first = max(min(floor(at) - T(1.0), last - T(3.0)), low);
  const T t = at - first;
  const T outer = t * (t - T(3.0)) * T(0.5);
  const T inner = (t - T(1.0)) * (t - T(2.0)) * T(1.0 / 6);
  Taps<T> taps{
      first, {(T(3.0) - t) * inner, outer * (t - T(2.0)), outer * (T(1.0) - t), t * inner}, {}};
  unroll<4>([&]<int K>() {
    taps.linear[K] = max(T(1.0) - abs(clamp(at, low, last) - first - T(K)), T(0.0));
    taps.cubic[K] = select(last - low < T(3.0), taps.linear[K], taps.cubic[K]);
  });
  return taps;
}

}  // namespace wakelab::physics
