// What the physics needs of a value type, as plain numbers give it. It uses no standard library,
// since NVRTC has none and builds the pictures' jobs on this.
#pragma once

namespace wakelab::physics {

template <class T, int N>
struct Array {
  T items[N];
  constexpr T& operator[](int i) { return items[i]; }
  constexpr const T& operator[](int i) const { return items[i]; }
};

template <class T>
using Vector = Array<T, 3>;

template <int... I>
struct Indices {};

template <int N, int... I>
struct IndicesBelow : IndicesBelow<N - 1, N - 1, I...> {};

template <int... I>
struct IndicesBelow<0, I...> : Indices<I...> {};

template <class Body, int... I>
constexpr void unroll_over(Body& body, Indices<I...> /*indices*/) {
  (body.template operator()<I>(), ...);
}

/// Calls `body<0>()` to `body<N - 1>()`. The index is a constant, so zero terms vanish.
template <int N, class Body>
constexpr void unroll(Body body) {
  unroll_over(body, IndicesBelow<N>{});
}

/// The start of a sum. Compilers drop `x + -0.0`, but must keep `x + 0.0`.
template <class T>
constexpr T empty_sum() {
  return T(-0.0);
}

/// `sum += Sign * term` for a sign of -1, 0 or 1, without the product.
template <int Sign, class T>
constexpr void add_signed(T& sum, const T& term) {
  if constexpr (Sign > 0) sum = sum + term;
  if constexpr (Sign < 0) sum = sum - term;
}

// `fma` is a * b + c. A GPU rounds that once, and is told to fuse nothing else: left to itself,
// its compiler would choose differently in each kernel, and they would not agree to the bit.
#ifdef __CUDACC_RTC__
inline float fma(float a, float b, float c) { return fmaf(a, b, c); }
inline double fma(double a, double b, double c) { return ::fma(a, b, c); }
inline float sqrt(float x) { return sqrtf(x); }
inline double sqrt(double x) { return ::sqrt(x); }
inline float rint(float x) { return rintf(x); }
inline float min(float a, float b) { return fminf(a, b); }
inline double min(double a, double b) { return fmin(a, b); }
inline float max(float a, float b) { return fmaxf(a, b); }
inline double max(double a, double b) { return fmax(a, b); }
#else
inline float fma(float a, float b, float c) { return a * b + c; }
inline double fma(double a, double b, double c) { return a * b + c; }
inline float sqrt(float x) { return __builtin_sqrtf(x); }
inline double sqrt(double x) { return __builtin_sqrt(x); }
inline float rint(float x) { return __builtin_rintf(x); }
inline float floor(float x) { return __builtin_floorf(x); }
inline float min(float a, float b) { return a < b ? a : b; }
inline double min(double a, double b) { return a < b ? a : b; }
inline float max(float a, float b) { return a > b ? a : b; }
inline double max(double a, double b) { return a > b ? a : b; }
#endif

/// What comparing values gives: a truth for each of their cells. `&`, `|` and `!` combine these.
template <class T>
using Mask = decltype(T() < T());

template <class T>
T select(bool condition, const T& a, const T& b) {
  return condition ? a : b;
}

/// Only saves time: `body` may also run for cells whose condition is false, so it must `select`.
template <class Body>
void when(bool condition, const Body& body) {
  if (condition) body();
}

/// The same value for every cell.
template <class T, class R>
Vector<T> broadcast(const Vector<R>& v) {
  return {T(v[0]), T(v[1]), T(v[2])};
}

template <class T>
T clamp(const T& x, const T& low, const T& high) {
  return min(max(x, low), high);
}

/// A traced value has its own, which on newer GPUs is one instruction.
template <class T>
T clamp_size(const T& value, const T& limit) {
  return clamp(value, -limit, limit);
}

template <class T>
T abs(const T& x) {
  return max(x, -x);
}

}  // namespace wakelab::physics
