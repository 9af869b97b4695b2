// Half precision: 16-bit fixed point. Rounding to nearest would swallow every change smaller than
// half a unit, and with it the slow growth of a wake, so a dither makes the rounding unbiased.
#pragma once

#include "engine/physics/support.hpp"

namespace wakelab::physics {

using Fixed16 = short;
constexpr float fixed16_limit = 32767;

/// The populations of D3Q27, and heat.
constexpr int most_stored_values = 31;

/// The worth of one unit of each stored value, and its inverse.
template <class F>
struct QuantisationOf {
  Array<F, most_stored_values> unit;
  Array<F, most_stored_values> per_unit;
};
using Quantisation = QuantisationOf<float>;

inline float float_with_bits(unsigned bits) { return __builtin_bit_cast(float, bits); }

/// Noise that depends only on the cell and the step, so that every kernel rounds alike.
template <class Bits, class Step>
Bits dither_seed(const Bits& cell, const Step& step) {
  Bits h = cell * Bits(0x9E3779B1U) + Bits(step * 0x7FEB352DU + 0x68E31DA4U);
  h = (h ^ (h >> 15)) * Bits(0x85EBCA77U);
  return h ^ (h >> 13);
}

/// Value `k` of a cell in units, ready to be rounded to the nearest.
template <class T, class F, class Bits>
T dithered(const T& value, const F& per_unit, const Bits& seed, int k) {
  // Unrelated odd factors make the dithers of a cell's values independent of each other.
  unsigned factor = static_cast<unsigned>(k + 1) * 0xC2B2AE3DU;
  factor = ((factor ^ (factor >> 15U)) * 0x27D4EB2FU) | 1U;
  const T one_to_two(float_with_bits(((seed * Bits(factor)) >> 9) + Bits(0x3F800000U)));
  return fma(value, T(per_unit), one_to_two - T(1.5));
}

/// The same in whole units, saturated as a conversion to 16 bits would.
template <class T, class Bits>
T quantise(const T& value, float per_unit, const Bits& seed, int k) {
  return rint(clamp(dithered(value, per_unit, seed, k), T(-fixed16_limit - 1), T(fixed16_limit)));
}

}  // namespace wakelab::physics
