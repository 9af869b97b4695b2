// The physics one cell at a time: moments in and out.
#include "engine/backends/cpu/rows.hpp"

#include "engine/solver/schemes.hpp"

namespace wakelab::cpu {
namespace {

using physics::unroll;

template <class C, class R>
[[gnu::flatten]] void to_moments(RowSpan<const R> states, int count, int step,
                                 physics::Moments<3, R>* moments) {
  for (ptrdiff_t x = 0; x < count; ++x) {
    physics::Array<R, C::values> state;
    unroll<C::values>([&]<int K>() { state[K] = states.value(K)[x * step]; });
    moments[x] = physics::recast<3, R, C::Lattice::dim>(C::moments_of(state));
  }
}

template <class C, class R>
[[gnu::flatten]] void stage(RowSpan<const R> states, const uint8_t* solid, int count,
                            physics::Primitives<R>* staged) {
  for (int x = 0; x < count; ++x) {
    physics::Array<R, C::values> state;
    unroll<C::values>([&]<int K>() { state[K] = states.value(K)[x]; });
    const auto m = C::moments_of(state);
    staged[x] = {solid[x] == 0 ? m[0] : NAN, m[1], m[2], C::Lattice::dim == 3 ? m[3] : 0};
  }
}

template <class C, class R>
[[gnu::flatten]] void from_moments(const physics::Moments<3, R>* moments, int count,
                                   RowSpan<R> states) {
  for (int x = 0; x < count; ++x) {
    const auto state = C::state_of(physics::recast<C::Lattice::dim, R, 3>(moments[x]));
    unroll<C::values>([&]<int K>() { states.value(K)[x] = state[K]; });
  }
}

}  // namespace

template <class R>
ScalarKernels<R> scalar_kernels(const Scheme& scheme) {
  return with_scheme(scheme, []<class S>(S /*tag*/) {
    using C = typename S::Collision;
    return ScalarKernels<R>{to_moments<C, R>, stage<C, R>, from_moments<C, R>};
  });
}

template ScalarKernels<float> scalar_kernels(const Scheme&);
template ScalarKernels<double> scalar_kernels(const Scheme&);

}  // namespace wakelab::cpu
