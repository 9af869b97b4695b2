// Two packs as one value type, whose instructions take turns. A step in 2D is one long chain of
// operations, each of which waits for the last, so a single pack leaves the processor half idle.
#if defined(WAKELAB_PAIR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WAKELAB_PAIR_INL
#undef WAKELAB_PAIR_INL
#else
#define WAKELAB_PAIR_INL
#endif

#include "engine/backends/cpu/pack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace wakelab::cpu::HWY_NAMESPACE {

template <class Lane>
struct Pair {
  static constexpr int lanes = 2 * Pack<Lane>::lanes;

  Pair() = default;
  explicit Pair(double value) : low(value), high(value) {}
  explicit Pair(float value) : low(value), high(value) {}
  Pair(const Pack<Lane>& first, const Pack<Lane>& second) : low(first), high(second) {}

  static Pair load(const Lane* from) {
    return {Pack<Lane>::load(from), Pack<Lane>::load(from + lanes / 2)};
  }
  void store(Lane* to) const {
    low.store(to);
    high.store(to + lanes / 2);
  }

  void stream(Lane* to) const {
    low.stream(to);
    high.stream(to + lanes / 2);
  }

  Pair operator+(const Pair& b) const { return {low + b.low, high + b.high}; }
  Pair operator-(const Pair& b) const { return {low - b.low, high - b.high}; }
  Pair operator*(const Pair& b) const { return {low * b.low, high * b.high}; }
  Pair operator/(const Pair& b) const { return {low / b.low, high / b.high}; }
  Pair operator-() const { return {-low, -high}; }

  Pack<Lane> low;
  Pack<Lane> high;
};

template <class Lane>
Pair<Lane> fma(const Pair<Lane>& a, const Pair<Lane>& b, const Pair<Lane>& c) {
  return {fma(a.low, b.low, c.low), fma(a.high, b.high, c.high)};
}

template <class Lane>
Pair<Lane> sqrt(const Pair<Lane>& a) {
  return {sqrt(a.low), sqrt(a.high)};
}

template <class Lane>
Pair<Lane> min(const Pair<Lane>& a, const Pair<Lane>& b) {
  return {min(a.low, b.low), min(a.high, b.high)};
}

template <class Lane>
Pair<Lane> max(const Pair<Lane>& a, const Pair<Lane>& b) {
  return {max(a.low, b.low), max(a.high, b.high)};
}

}  // namespace wakelab::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
