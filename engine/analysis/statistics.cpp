#include "engine/analysis/statistics.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <complex>
#include <kissfft/kissfft.hh>
#include <numbers>
#include <numeric>

namespace wakelab {
namespace {

constexpr int padding = 4;  // bins in the spectrum for each that the signal's length resolves

std::vector<double> evenly_spaced(const Signal& signal, size_t count) {
  std::vector<double> values(count);
  size_t at = 0;
  for (size_t n = 0; n < count; ++n) {
    const double time = signal.times.front() +
                        signal.duration() * static_cast<double>(n) / static_cast<double>(count - 1);
    while (at + 2 < signal.times.size() && signal.times[at + 1] < time) ++at;
    values[n] = std::lerp(signal.values[at], signal.values[at + 1],
                          (time - signal.times[at]) / (signal.times[at + 1] - signal.times[at]));
  }
  return values;
}

void remove_trend(std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const auto position = [&](size_t n) { return static_cast<double>(n) - (count - 1) / 2; };
  double mean = 0;
  double slope = 0;
  for (size_t n = 0; n < values.size(); ++n) {
    mean += values[n] / count;
    slope += values[n] * position(n) * 12 / (count * (count * count - 1));
  }
  for (size_t n = 0; n < values.size(); ++n) values[n] -= mean + slope * position(n);
}

/// The power between two bins.
double power(const Signal& spectrum, ptrdiff_t first, ptrdiff_t last) {
  double sum = 0;
  for (ptrdiff_t n = std::max<ptrdiff_t>(first, 0);
       n <= std::min(last, std::ssize(spectrum.values) - 1); ++n) {
    sum += spectrum.values[n] * spectrum.values[n];
  }
  return sum;
}

}  // namespace

Statistics statistics_of(const Signal& signal) {
  if (signal.values.empty()) return {};
  const auto [min, max] = std::ranges::minmax(signal.values);
  if (signal.duration() <= 0) return {min, min, max, 0};
  const auto average = [&](auto of) {
    double sum = 0;
    for (size_t n = 1; n < signal.times.size(); ++n) {
      sum += (of(signal.values[n - 1]) + of(signal.values[n])) / 2 *
             (signal.times[n] - signal.times[n - 1]);
    }
    return sum / signal.duration();
  };
  const double mean = std::clamp(average([](double x) { return x; }), min, max);
  return {mean, min, max, std::sqrt(average([&](double x) { return (x - mean) * (x - mean); }))};
}

Statistics tapered_statistics_of(const Signal& signal) {
  if (signal.times.size() < 8) return statistics_of(signal);
  // Each interval is stretched by its weight, so the plain means of the result are the tapered
  // ones.
  Signal warped = signal;
  for (double& time : warped.times) {
    const double phase = 2 * std::numbers::pi * (time - signal.times.front()) / signal.duration();
    time = phase - std::sin(phase);
  }
  return statistics_of(warped);
}

double uncertainty_of(const Signal& signal, std::optional<double> period) {
  constexpr int batches = 4;
  constexpr double students_t = 3.182;
  if (signal.times.size() < 4UL * batches) return statistics_of(signal).rms;
  const double quarter = signal.duration() / batches;
  const double length =
      period && *period < quarter ? std::floor(quarter / *period) * *period : quarter;
  std::array<double, batches> means{};
  for (int n = 0; n < batches; ++n)
    means[n] = statistics_of(signal.between(signal.times.back() - (n + 1) * length,
                                            signal.times.back() - n * length))
                   .mean;
  const double mean = std::reduce(means.begin(), means.end()) / batches;
  double squares = 0;
  for (const double one : means) squares += (one - mean) * (one - mean);
  return students_t * std::sqrt(squares / (batches - 1) / batches);
}

Signal spectrum_of(const Signal& signal) {
  if (signal.values.size() < 8 || signal.duration() <= 0) return {};
  const size_t count = std::bit_ceil(signal.values.size());
  std::vector<double> values = evenly_spaced(signal, count);
  remove_trend(values);

  std::vector<std::complex<double>> in(padding * count);
  std::vector<std::complex<double>> out(in.size());
  for (size_t n = 0; n < count; ++n) {
    in[n] = values[n] * std::pow(std::sin(std::numbers::pi * static_cast<double>(n) /
                                          static_cast<double>(count - 1)),
                                 2);  // Hann
  }
  kissfft<double>(in.size(), false).transform(in.data(), out.data());

  Signal spectrum;
  const double bin =
      static_cast<double>(count - 1) / signal.duration() / static_cast<double>(in.size());
  for (size_t n = 0; n < out.size() / 2; ++n) {
    spectrum.times.push_back(static_cast<double>(n) * bin);
    spectrum.values.push_back(4 * std::abs(out[n]) / static_cast<double>(count - 1));
  }
  return spectrum;
}

std::optional<double> dominant_frequency(const Signal& signal, double floor) {
  const Signal spectrum = spectrum_of(signal);
  if (spectrum.values.empty()) return std::nullopt;
  const auto& amplitude = spectrum.values;
  const ptrdiff_t peak = std::ranges::max_element(amplitude) - amplitude.begin();
  if (peak < 3L * padding - 1 || peak + 1 >= std::ssize(amplitude)) return std::nullopt;

  // A turbulent wake's peak is broad, but it still holds much of the power and stands clear of
  // what lies below it. Noise fails the first test if it is white, and the second if it wanders.
  const ptrdiff_t width = std::max<ptrdiff_t>(padding, peak / 5);
  const double in_peak = power(spectrum, peak - width, peak + width);
  const double share_needed = peak < 8L * padding ? 0.8 : 0.4;
  if (in_peak < share_needed * power(spectrum, 0, std::ssize(amplitude)) ||
      in_peak < 2 * power(spectrum, 0, peak - width - 1))
    return std::nullopt;

  const double middle = signal.times.front() + signal.duration() / 2;
  const double early = statistics_of(signal.between(signal.times.front(), middle)).rms;
  const double late = statistics_of(signal.between(middle, signal.times.back())).rms;
  if (late < floor || late < 0.6 * early) return std::nullopt;

  // The top of a parabola through the three highest bins.
  const double below = amplitude[peak - 1];
  const double above = amplitude[peak + 1];
  const double shift = 0.5 * (above - below) / (2 * amplitude[peak] - above - below);
  return (static_cast<double>(peak) + shift) * spectrum.times[1];
}

}  // namespace wakelab
