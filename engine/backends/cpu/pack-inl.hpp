// A SIMD vector as a value type for the physics. Highway includes this once for each target.
#if defined(WAKELAB_PACK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WAKELAB_PACK_INL
#undef WAKELAB_PACK_INL
#else
#define WAKELAB_PACK_INL
#endif

#include <hwy/highway.h>

#include <cstring>

#include "engine/backends/cpu/rows.hpp"

// A kernel takes in all that it calls. The scalar target, for processors from before SSE4, does not
// repay the time that this takes to build.
#undef WAKELAB_FLATTEN
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
#define WAKELAB_FLATTEN
#else
#define WAKELAB_FLATTEN [[gnu::flatten]]
#endif

HWY_BEFORE_NAMESPACE();
namespace wakelab::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Nothing here is forced inline: the physics that calls it is compiled without this target, and
// only takes it on when a row kernel flattens it.
template <class Lane>
struct PackMask {
  using Tag = hn::ScalableTag<Lane>;

  explicit PackMask(bool all) : m(hn::Eq(hn::Zero(Tag()), hn::Set(Tag(), all ? 0 : 1))) {}
  explicit PackMask(hn::Mask<Tag> mask) : m(mask) {}

  /// Bit n is lane n.
  static PackMask of_bits(uint64_t bits) {
    return PackMask(hn::LoadMaskBits(Tag(), reinterpret_cast<const uint8_t*>(&bits)));
  }

  PackMask operator&(const PackMask& b) const { return PackMask(hn::And(m, b.m)); }
  PackMask operator|(const PackMask& b) const { return PackMask(hn::Or(m, b.m)); }
  PackMask operator!() const { return PackMask(hn::Not(m)); }

  hn::Mask<Tag> m;
};

template <class Lane>
struct Pack {
  using Tag = hn::ScalableTag<Lane>;
  static constexpr int lanes = static_cast<int>(hn::MaxLanes(Tag()));

  Pack() = default;
  template <class Number>
    requires std::is_arithmetic_v<Number>
  explicit Pack(Number value) : v(hn::Set(Tag(), static_cast<Lane>(value))) {}
  explicit Pack(hn::Vec<Tag> vector) : v(vector) {}

  /// 0, 1, 2 and so on.
  static Pack counting() {
    static constexpr Lane numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load(numbers);
  }
  static Pack load(const Lane* from) { return Pack(hn::LoadU(Tag(), from)); }
  void store(Lane* to) const { hn::StoreU(v, Tag(), to); }
  /// Past the caches, to an aligned place.
  void stream(Lane* to) const { hn::Stream(v, Tag(), to); }
  [[nodiscard]] Lane sum() const { return hn::GetLane(hn::SumOfLanes(Tag(), v)); }

  Pack operator+(const Pack& b) const { return Pack(hn::Add(v, b.v)); }
  Pack operator-(const Pack& b) const { return Pack(hn::Sub(v, b.v)); }
  Pack operator*(const Pack& b) const { return Pack(hn::Mul(v, b.v)); }
  Pack operator/(const Pack& b) const { return Pack(hn::Div(v, b.v)); }
  Pack operator-() const { return Pack(hn::Neg(v)); }
  Pack operator^(const Pack& b) const { return Pack(hn::Xor(v, b.v)); }
  Pack operator>>(int bits) const { return Pack(hn::ShiftRightSame(v, bits)); }

  PackMask<Lane> operator<(const Pack& b) const { return PackMask<Lane>(hn::Lt(v, b.v)); }
  PackMask<Lane> operator<=(const Pack& b) const { return PackMask<Lane>(hn::Le(v, b.v)); }
  PackMask<Lane> operator==(const Pack& b) const { return PackMask<Lane>(hn::Eq(v, b.v)); }

  mutable hn::Vec<Tag> v;  // or GCC 12 also writes every const pack to the stack
};

template <class Lane>
Pack<Lane> select(const PackMask<Lane>& condition, const Pack<Lane>& a, const Pack<Lane>& b) {
  return Pack<Lane>(hn::IfThenElse(condition.m, a.v, b.v));
}

template <class Lane>
bool any(const PackMask<Lane>& condition) {
  return !hn::AllFalse(typename PackMask<Lane>::Tag(), condition.m);
}

template <class Lane, class Body>
void when(const PackMask<Lane>& condition, const Body& body) {
  if (any(condition)) body();
}

template <class Lane>
Pack<Lane> fma(const Pack<Lane>& a, const Pack<Lane>& b, const Pack<Lane>& c) {
  return Pack<Lane>(hn::MulAdd(a.v, b.v, c.v));
}

template <class Lane>
Pack<Lane> sqrt(const Pack<Lane>& a) {
  return Pack<Lane>(hn::Sqrt(a.v));
}

template <class Lane>
Pack<Lane> floor(const Pack<Lane>& a) {
  return Pack<Lane>(hn::Floor(a.v));
}

template <class Lane>
Pack<Lane> min(const Pack<Lane>& a, const Pack<Lane>& b) {
  return Pack<Lane>(hn::Min(a.v, b.v));
}

template <class Lane>
Pack<Lane> max(const Pack<Lane>& a, const Pack<Lane>& b) {
  return Pack<Lane>(hn::Max(a.v, b.v));
}

inline Pack<float> rint(const Pack<float>& a) { return Pack<float>(hn::Round(a.v)); }

inline Pack<float> float_with_bits(const Pack<unsigned>& bits) {
  return Pack<float>(hn::BitCast(Pack<float>::Tag(), bits.v));
}

/// Where these marks, one for each lane, are this one. Only the first `count` are read, and the
/// other lanes are solid.
template <class Lane>
PackMask<Lane> are_marked(const uint8_t* bytes, int count, uint8_t mark) {
  const hn::Rebind<uint8_t, typename Pack<Lane>::Tag> tag;
  std::array<uint8_t, Pack<Lane>::lanes> last;
  if (count < Pack<Lane>::lanes) {
    last.fill(physics::solid_mark);
    bytes = static_cast<const uint8_t*>(std::memcpy(last.data(), bytes, count));
  }
  uint64_t bits = 0;
  hn::StoreMaskBits(tag, hn::Eq(hn::LoadU(tag, bytes), hn::Set(tag, mark)),
                    reinterpret_cast<uint8_t*>(&bits));
  return PackMask<Lane>::of_bits(bits);
}

/// Visits `first`, `first + stride` and so on. The compiler is not to see through this: it would
/// keep every sum on the stack, and fetching them from there takes longer than the physics.
template <int Count, class T, class Visit>
void for_each_strided(T first, ptrdiff_t stride, Visit visit) {
  physics::unroll<Count>([&]<int N>() {
    asm("" : "+r"(first));
    visit.template operator()<N>(first);
    first += stride;
  });
}

template <class T, int Count, class Lane>
physics::Array<T, Count> load_all(const RowSpan<const Lane>& span, int x) {
  physics::Array<T, Count> values;
  for_each_strided<Count>(span.first + x, span.stride,
                          [&]<int K>(const Lane* at) { values[K] = T::load(at); });
  return values;
}

template <class T, int Count, class Lane>
void store_all(const physics::Array<T, Count>& values, const RowSpan<Lane>& span, int x) {
  for_each_strided<Count>(span.first + x, span.stride,
                          [&]<int K>(Lane* at) { values[K].store(at); });
}

/// Of the neighbours in direction j of the cells from `x` on.
template <class L, class T, class Lane>
physics::Carried<L::dim, T> carried_at(const Neighbourhood<Lane>& around, int x, int j) {
  const Lane* first = around.population(L::q, x + L::c(j, 0), L::c(j, 1), L::c(j, 2));
  physics::Carried<L::dim, T> carried;
  physics::unroll<1 + 2 * L::dim>(
      [&]<int K>() { carried[K] = T::load(first + K * around.stride); });
  return carried;
}

/// What would arrive at the cells from `x` on if there were no boundary.
template <class L, class T, class Lane>
physics::Populations<L, T> pull(const Neighbourhood<Lane>& around, int x) {
  physics::Populations<L, T> f;
  for_each_strided<L::q>(ptrdiff_t{x}, around.stride, [&]<int I>(ptrdiff_t at) {
    f[I] = T::load(around.population(0, -L::c(I, 0), -L::c(I, 1), -L::c(I, 2)) + at);
  });
  return f;
}

}  // namespace wakelab::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
