// The bulk physics over SIMD packs, compiled once for each instruction set.
#include <cstring>

#include "engine/backends/cpu/backend.hpp"
#include "engine/backends/cpu/rows.hpp"
#include "engine/solver/schemes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/backends/cpu/vector_kernels.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "engine/backends/cpu/pair-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace wakelab::cpu::HWY_NAMESPACE {

using physics::Fixed16;

/// The cells that a kernel takes at once. Only 2D moments leave enough registers for a pair.
template <class S, class R>
using Stride = std::conditional_t<S::values == 5 && std::is_same_v<R, float>, Pair<R>, Pack<R>>;

/// The populations that arrive from `x` on. `corrected` moves past the places that are used.
template <class L, class T, class R>
physics::Populations<L, T> arriving(const Neighbourhood<R>& around, const RowSpan<R>& corrections,
                                    const int*& corrected, int x) {
  if (*corrected >= x + T::lanes) [[likely]]
    return pull<L, T>(around, x);
  if constexpr (std::is_same_v<T, Pack<R>>) {
    ++corrected;
    return load_all<T, L::q>(corrections.view(), x);
  } else {
    const auto low = arriving<L, Pack<R>>(around, corrections, corrected, x);
    const auto high = arriving<L, Pack<R>>(around, corrections, corrected, x + Pack<R>::lanes);
    physics::Populations<L, T> f;
    physics::unroll<L::q>([&]<int I>() { f[I] = {low[I], high[I]}; });
    return f;
  }
}

template <class S, class R>
[[gnu::flatten]] void reconstruct(RowSpan<const R> states, RowSpan<R> populations, int count) {
  for (int x = 0; x < count; x += Stride<S, R>::lanes)
    store_all(S::reconstruct(load_all<Stride<S, R>, S::values>(states, x)), populations, x);
}

template <class S, class R>
[[gnu::flatten]] void collide(const Neighbourhood<R>& neighbourhood, int from, int to,
                              const RowCollision<R>& collision) {
  using T = Stride<S, R>;
  // Copies, which the stores below cannot be suspected of changing.
  const Neighbourhood<R> around = neighbourhood;
  const physics::Fluid<R> fluid = collision.fluid;
  const Prefetch prefetch = collision.prefetch;
  const RowSpan<R> target = collision.target;
  const Output output = collision.output;
  const int* corrected = collision.corrections.places;
  for (int x = from; x < to; x += T::lanes) {
    for (int cell = x; cell < x + T::lanes && prefetch.bytes_per_value > 0;
         cell += Pack<R>::lanes) {
      if (const int offset = cell * prefetch.bytes_per_value; offset % 64 == 0) {
        for_each_strided<S::values>(
            prefetch.bytes.first + offset, prefetch.bytes.stride,
            []<int K>(const std::byte* at) { __builtin_prefetch(at, 0, 2); });
      }
    }
    const auto state = S::collide(
        arriving<typename S::Lattice, T>(around, collision.corrections.populations, corrected, x),
        fluid);
    if (S::stores_moments && output == Output::populations) {
      store_all(S::reconstruct(state), target, x);
    } else if (sizeof(T) >= 64 && output == Output::states_past_caches) {
      for_each_strided<S::values>(target.first + x, target.stride,
                                  [&]<int K>(R* at) { state[K].stream(at); });
    } else {
      store_all(state, target, x);
    }
  }
}

template <class C, class R>
[[gnu::flatten]] physics::Reduction reduce(RowSpan<const R> states, const uint8_t* solid, int count,
                                           const physics::Quantisation* quantisation) {
  physics::StatisticsOf<Pack<R>> lanes;
  for (int x = 0; x < count; x += Pack<R>::lanes) {
    const auto state = load_all<Pack<R>, C::values>(states, x);
    const PackMask<R> is_fluid = are_zero<R>(solid + x, count - x);
    lanes.template include<C::Lattice::dim>(C::moments_of(state), is_fluid);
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

using Shorts = hn::Rebind<Fixed16, Pack<float>::Tag>;

void decode(const Fixed16* stored, float* values, int count, float unit) {
  int x = 0;
  for (; x + Pack<float>::lanes <= count; x += Pack<float>::lanes) {
    const auto whole = hn::PromoteTo(hn::ScalableTag<int>(), hn::LoadU(Shorts(), stored + x));
    (Pack<float>(hn::ConvertTo(Pack<float>::Tag(), whole)) * Pack<float>(unit)).store(values + x);
  }
  for (; x < count; ++x) values[x] = static_cast<float>(stored[x]) * unit;
}

[[gnu::flatten]] void encode(const float* values, Fixed16* stored, int count, float per_unit,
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
  return with_scheme(scheme, []<class S>(S /*tag*/) {
    return VectorKernels<R>{Pack<R>::lanes, sizeof(Stride<S, R>) >= 64, reconstruct<S, R>,
                            collide<S, R>, reduce<typename S::Collision, R>};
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
  return name == "AVX3" ? "AVX-512" : name;
}

}  // namespace wakelab::cpu
#endif
