// The physics one cell at a time: moments in and out.
#include "engine/backends/cpu/rows.hpp"

#include "engine/solver/schemes.hpp"

namespace wakelab::cpu {
namespace {

using physics::unroll;

template <class C, bool HasHeat>
constexpr int heat_values = HasHeat ? 1 + C::Lattice::dim : 0;

template <class C, bool HasHeat, class R>
physics::CellValues<R> cell_at(RowSpan<const R> states, ptrdiff_t x) {
  physics::Array<R, C::values> state;
  unroll<C::values>([&]<int K>() { state[K] = states.value(K)[x]; });
  auto cell = physics::cell_with(physics::recast<3, R, C::Lattice::dim>(C::moments_of(state)));
  for (int k = 0; k < heat_values<C, HasHeat>; ++k)
    cell[physics::temperature_at + k] = states.value(C::values + k)[x];
  return cell;
}

template <class C, bool HasHeat, class R>
[[gnu::flatten]] void to_cells(RowSpan<const R> states, int count, int step,
                               physics::CellValues<R>* cells) {
  for (ptrdiff_t x = 0; x < count; ++x) cells[x] = cell_at<C, HasHeat>(states, x * step);
}

template <class C, bool HasHeat, class R>
[[gnu::flatten]] void stage(RowSpan<const R> states, const uint8_t* solid, int count,
                            bool shows_heat, physics::Primitives<R>* staged) {
  for (int x = 0; x < count; ++x) {
    const auto [m, exists] =
        physics::shown(cell_at<C, HasHeat>(states, x), solid[x], HasHeat && shows_heat);
    staged[x] = {exists ? m[0] : NAN, m[1], m[2], m[3]};
  }
}

template <class C, bool HasHeat, class R>
[[gnu::flatten]] void from_cells(const physics::CellValues<R>* cells, int count,
                                 RowSpan<R> states) {
  for (int x = 0; x < count; ++x) {
    const auto state =
        C::state_of(physics::recast<C::Lattice::dim, R, 3>(physics::moments_in(cells[x])));
    unroll<C::values>([&]<int K>() { states.value(K)[x] = state[K]; });
    for (int k = 0; k < heat_values<C, HasHeat>; ++k)
      states.value(C::values + k)[x] = cells[x][physics::temperature_at + k];
  }
}

template <class C, bool HasHeat, class R>
constexpr ScalarKernels<R> kernels_of{to_cells<C, HasHeat, R>, stage<C, HasHeat, R>,
                                      from_cells<C, HasHeat, R>};

}  // namespace

template <class R>
ScalarKernels<R> scalar_kernels(const Scheme& scheme) {
  return with_scheme(scheme, [&]<class S>(S /*tag*/) {
    using C = typename S::Collision;
    return scheme.has_heat ? kernels_of<C, true, R> : kernels_of<C, false, R>;
  });
}

template ScalarKernels<float> scalar_kernels(const Scheme&);
template ScalarKernels<double> scalar_kernels(const Scheme&);

}  // namespace wakelab::cpu
