// The bulk physics over SIMD packs, compiled once for each instruction set.
#include <cstring>

#include "engine/backends/cpu/backend.hpp"
#include "engine/backends/cpu/quad.hpp"
#include "engine/backends/cpu/rows.hpp"
#include "engine/solver/schemes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/backends/cpu/vector_kernels.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "engine/backends/cpu/pack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace wakelab::cpu::HWY_NAMESPACE {

using physics::Fixed16;

/// A step in 2D is one long chain of operations, each of which waits for the last. So two packs
/// take turns, by halves of that chain. By single operations, they would not fit in AVX2's
/// registers.
template <class S>
constexpr int packs_at_once = S::values == 5 ? 2 : 1;

/// Only whole cache lines gain by going past the caches.
template <class S, class R>
constexpr bool fills_lines = packs_at_once<S> * sizeof(Pack<R>) >= 64;

template <class C, class R>
void carry_velocity(const physics::Array<Pack<R>, C::values>& state, RowSpan<R> carried, int x) {
  constexpr int dim = C::Lattice::dim;
  const auto m = C::moments_of(state);
  physics::unroll<dim>(
      [&]<int A>() { m[physics::velocity_at + A].store(carried.value(1 + dim + A) + x); });
}

template <class S, bool HasHeat, class R>
WAKELAB_FLATTEN void reconstruct(RowSpan<const R> states, RowSpan<R> populations, int count) {
  using L = typename S::Lattice;
  const RowSpan<R> carried = populations.from_value(L::q);
  for (int x = 0; x < count; x += Pack<R>::lanes) {
    const auto state = load_all<Pack<R>, S::values>(states, x);
    if constexpr (HasHeat) {
      store_all(load_all<Pack<R>, 1 + L::dim>(states.from_value(S::values), x), carried, x);
      carry_velocity<S>(state, carried, x);
    }
    store_all(S::reconstruct(state), populations, x);
  }
}

/// Reads the lines in order, and leaves nothing to prefetch. A processor foresees one run of
/// addresses far better than ten that take turns.
Prefetch read_ahead(const Prefetch& prefetch, int from, int to) {
  for (int k = 0; k < prefetch.values; ++k) {
    const auto* bytes = reinterpret_cast<const volatile char*>(prefetch.bytes.value(k));
    for (int at = from * prefetch.bytes_per_value; at < to * prefetch.bytes_per_value; at += 64)
      static_cast<void>(bytes[at]);
  }
  return {};
}

/// For each line of the cache that starts at this cell.
void prefetch_at(const Prefetch& prefetch, int cell) {
  const int offset = cell * prefetch.bytes_per_value;
  for (int k = 0; k < prefetch.values && offset % 64 == 0; ++k)
    __builtin_prefetch(prefetch.bytes.value(k) + offset, 0, 2);
}

template <class L, class R>
WAKELAB_FLATTEN void transport(const Neighbourhood<R>& neighbourhood, int from, int to,
                               const physics::Fluid<R>& shared_fluid, RowSpan<R> heat) {
  using T = Pack<R>;
  const Neighbourhood<R> around = neighbourhood;
  const physics::Fluid<R> fluid = shared_fluid;
  for (int x = from; x < to; x += T::lanes) {
    const auto neighbour = [&](int j) { return carried_at<L, T>(around, x, j); };
    store_all(physics::transport<L::dim>(neighbour(0), neighbour, fluid), heat, x);
  }
}

template <class S, bool HasHeat, class R>
WAKELAB_FLATTEN void collide(const Neighbourhood<R>& neighbourhood, int from, int to,
                             const RowCollision<R>& collision) {
  using L = typename S::Lattice;
  using T = Pack<R>;
  constexpr int packs = packs_at_once<S>;
  // Copies, which the stores below cannot be suspected of changing.
  const Neighbourhood<R> around = neighbourhood;
  const physics::Fluid<R> fluid = collision.fluid;
  const Prefetch prefetch =
      can_prefetch ? collision.prefetch : read_ahead(collision.prefetch, from, to);
  const RowSpan<R> target = collision.target;
  const Output output = collision.output;
  const RowSpan<R> heat = collision.corrections.heat;
  const auto force_at = [&](int x) {
    return HasHeat ? physics::force_on(fluid, T::load(heat.first + x))
                   : physics::broadcast<T>(fluid.force);
  };
  const int* corrected = collision.corrections.places;
  const auto arriving = [&](int x) {
    if (*corrected != x) [[likely]]
      return pull<L, T>(around, x);
    ++corrected;
    return load_all<T, L::q>(collision.corrections.populations.view(), x);
  };
  for (int x = from; x < to; x += packs * T::lanes) {
    for (int cell = x; cell < x + packs * T::lanes && prefetch.values > 0; cell += T::lanes)
      prefetch_at(prefetch, cell);
    physics::Array<physics::Array<T, S::values>, packs> states;
    physics::unroll<packs>([&]<int N>() {
      states[N] = S::collide(arriving(x + N * T::lanes), fluid, force_at(x + N * T::lanes));
    });
    if (HasHeat && output == Output::populations)
      physics::unroll<packs>(
          [&]<int N>() { carry_velocity<S>(states[N], heat, x + N * T::lanes); });
    if (S::stores_moments && output == Output::populations) {
      physics::unroll<packs>(
          [&]<int N>() { store_all(S::reconstruct(states[N]), target, x + N * T::lanes); });
    } else {
      for_each_strided<S::values>(target.first + x, target.stride, [&]<int K>(R* at) {
        physics::unroll<packs>([&]<int N>() {
          if (fills_lines<S, R> && output == Output::states_past_caches)
            return states[N][K].stream(at + N * T::lanes);
          states[N][K].store(at + N * T::lanes);
        });
      });
    }
    if (!HasHeat || output != Output::states_past_caches) continue;
    for (int k = 0; k <= L::dim; ++k) {
      for (int cell = x; cell < x + packs * T::lanes; cell += T::lanes)
        T::load(heat.value(k) + cell).stream(target.value(S::values + k) + cell);
    }
  }
}

template <class C, class R>
WAKELAB_FLATTEN physics::Reduction reduce(RowSpan<const R> states, const uint8_t* solid, int count,
                                          const physics::Quantisation* quantisation,
                                          bool has_heat) {
  physics::StatisticsOf<Pack<R>> lanes;
  for (int x = 0; x < count; x += Pack<R>::lanes) {
    const auto state = load_all<Pack<R>, C::values>(states, x);
    const PackMask<R> is_fluid = are_marked<R>(solid + x, count - x, physics::fluid_mark);
    lanes.template include<C::Lattice::dim>(C::moments_of(state), is_fluid);
    if (has_heat)
      lanes.include_heat(Pack<R>::load(states.value(C::values) + x), is_fluid,
                         !are_marked<R>(solid + x, count - x, physics::solid_mark));
    for (int k = 0; quantisation != nullptr && k < C::values; ++k)
      lanes.include_stored(state[k], Pack<R>(physics::fixed16_limit * quantisation->unit[k]),
                           is_fluid);
  }
  physics::Reduction total;
  for (int n = 0; n < Pack<R>::lanes; ++n) {
    total.merge(lanes.map([n](const Pack<R>& pack) {
      return static_cast<double>(reinterpret_cast<const R*>(&pack)[n]);
    }));
  }
  return total;
}

/// The HeatState of a pack of targets, whose velocities it corrects.
template <class R>
physics::HeatState<3, Pack<R>> interpolate_heat(const StagedTargets<R>& cells, int first,
                                                const physics::Thermal<R>& heat,
                                                physics::Interpolant<Pack<R>>& flow) {
  using T = Pack<R>;
  std::array<physics::Primitives<R>, T::lanes> sums{};
  for (int lane = 0; lane < std::min<int>(T::lanes, std::ssize(cells.targets) - first); ++lane) {
    const TargetOf<int>& target = cells.targets[first + lane];
    const R* anchor = cells.temperatures + cells.source.index(as_cell(target.anchor));
    Quad<R> sum;
    for (int n = target.first_term; n < target.first_term + target.terms; ++n) {
      const auto& [value, x, y, z] = cells.terms[n].weights.items;
      sum.add(anchor[cells.offsets[n]], Quad<R>(physics::Primitives<R>{value, x, y, z}));
    }
    sum.store(sums[lane]);
  }
  physics::Array<T, 4> all;
  hn::LoadInterleaved4(typename T::Tag(), sums[0].items, all[0].v, all[1].v, all[2].v, all[3].v);
  return physics::heat_from(
      all, {T(0.0), physics::broadcast<T>(heat.buoyancy), T(heat.coldest), T(heat.hottest)}, flow);
}

/// Each target adds up its terms with a cell's four values in one vector. The physics then takes a
/// pack of targets at a time.
template <class C, class R>
WAKELAB_FLATTEN void interpolate(const StagedTargets<R>& cells, const physics::Arrival<R>& fluid,
                                 RowSpan<R> states) {
  using T = Pack<R>;
  constexpr int parts = 1 + C::Lattice::dim;
  const physics::Arrival<T> in_packs{T(fluid.tau), T(fluid.eddy),
                                     physics::broadcast<T>(fluid.lead)};
  std::array<std::array<physics::Primitives<R>, T::lanes>, 4> sums{};
  for (int first = 0; first < std::ssize(cells.targets); first += T::lanes) {
    for (int lane = 0; lane < std::min<int>(T::lanes, std::ssize(cells.targets) - first); ++lane) {
      const TargetOf<int>& target = cells.targets[first + lane];
      const physics::Primitives<R>* anchor =
          cells.staged + cells.source.index(as_cell(target.anchor));
      physics::Array<Quad<R>, parts> sum{};
      for (int n = target.first_term; n < target.first_term + target.terms; ++n) {
        const Quad<R> source(anchor[cells.offsets[n]]);
        physics::unroll<parts>([&]<int N>() { sum[N].add(cells.terms[n].weights[N], source); });
      }
      physics::unroll<parts>([&]<int N>() { sum[N].store(sums[N][lane]); });
    }
    physics::Interpolant<T> all;
    physics::unroll<4>([&]<int N>() {
      hn::LoadInterleaved4(typename T::Tag(), sums[N][0].items, all[N][0].v, all[N][1].v,
                           all[N][2].v, all[N][3].v);
    });
    if (cells.temperatures != nullptr) {
      const auto heat = interpolate_heat(cells, first, fluid.heat, all);
      for (int k = 0; k < parts; ++k) heat[k].store(states.value(C::values + k) + first);
    }
    store_all(
        C::state_of(physics::recast<C::Lattice::dim, T, 3>(physics::moments_from(all, in_packs))),
        states, first);
  }
}

using Shorts = hn::Rebind<Fixed16, Pack<float>::Tag>;

void decode(const Fixed16* stored, float* values, int count, float unit) {
  int x = 0;
  for (; x + Pack<float>::lanes <= count; x += Pack<float>::lanes) {
    const auto whole = hn::PromoteTo(hn::ScalableTag<int>(), hn::LoadU(Shorts(), stored + x));
    (Pack<float>(hn::ConvertTo(Pack<float>::Tag(), whole)) * Pack<float>(unit)).store(values + x);
  }
  for (; x < count; ++x) values[x] = static_cast<float>(stored[x]) * unit;
}

WAKELAB_FLATTEN void encode(const float* values, Fixed16* stored, int count, float per_unit,
                            unsigned first_cell, unsigned step, int k) {
  int x = 0;
  for (; x + Pack<float>::lanes <= count; x += Pack<float>::lanes) {
    const Pack<unsigned> cells(hn::Iota(Pack<unsigned>::Tag(), first_cell + x));
    const auto whole = physics::quantise(Pack<float>::load(values + x), per_unit,
                                         physics::dither_seed(cells, step), k);
    hn::StoreU(hn::DemoteTo(Shorts(), hn::NearestInt(whole.v)), Shorts(), stored + x);
  }
  for (; x < count; ++x) {
    stored[x] = static_cast<Fixed16>(
        physics::quantise(values[x], per_unit, physics::dither_seed(first_cell + x, step), k));
  }
}

void store_nontemporal(const std::byte* source, std::byte* target, size_t bytes) {
  const hn::ScalableTag<uint32_t> tag;
  const size_t whole_lines = bytes / 64 * 64;
  for (size_t at = 0; at < whole_lines; at += sizeof(uint32_t) * hn::Lanes(tag)) {
    hn::Stream(hn::LoadU(tag, reinterpret_cast<const uint32_t*>(source + at)), tag,
               reinterpret_cast<uint32_t*>(target + at));
  }
  std::memcpy(target + whole_lines, source + whole_lines, bytes - whole_lines);
}

template <class R>
VectorKernels<R> kernels_for(const Scheme& scheme) {
  return with_scheme(scheme, [&]<class S>(S /*tag*/) {
    return VectorKernels<R>{Pack<R>::lanes,
                            fills_lines<S, R>,
                            scheme.has_heat ? reconstruct<S, true, R> : reconstruct<S, false, R>,
                            transport<typename S::Lattice, R>,
                            scheme.has_heat ? collide<S, true, R> : collide<S, false, R>,
                            reduce<typename S::Collision, R>,
                            interpolate<typename S::Collision, R>};
  });
}

VectorKernels<float> float_kernels(const Scheme& scheme) { return kernels_for<float>(scheme); }
VectorKernels<double> double_kernels(const Scheme& scheme) { return kernels_for<double>(scheme); }
StorageKernels codecs() { return {decode, encode, store_nontemporal}; }
const char* target_name() { return hwy::TargetName(HWY_TARGET); }

}  // namespace wakelab::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wakelab::cpu {

HWY_EXPORT(float_kernels);
HWY_EXPORT(double_kernels);
HWY_EXPORT(codecs);
HWY_EXPORT(target_name);

template <>
VectorKernels<float> vector_kernels(const Scheme& scheme) {
  return HWY_DYNAMIC_DISPATCH(float_kernels)(scheme);
}

template <>
VectorKernels<double> vector_kernels(const Scheme& scheme) {
  return HWY_DYNAMIC_DISPATCH(double_kernels)(scheme);
}

StorageKernels storage_kernels() { return HWY_DYNAMIC_DISPATCH(codecs)(); }

std::string instruction_set() {
  const std::string name = HWY_DYNAMIC_DISPATCH(target_name)();
  return name.starts_with("AVX3") ? "AVX-512" : name;
}

}  // namespace wakelab::cpu
#endif
