#include <gmock/gmock.h>

#include <numbers>
#include <random>

#include "engine/analysis/settling.hpp"
#include "engine/analysis/statistics.hpp"

namespace wakelab {
namespace {

template <class Value>
Signal sampled(Value value) {
  Signal signal;
  for (int n = 0; n < 3000; ++n) {
    signal.times.push_back(n * 0.02);
    signal.values.push_back(value(n * 0.02));
  }
  return signal;
}

double wave(double time) { return std::sin(2 * std::numbers::pi * 0.1873 * time); }

TEST(Frequency, is_found_under_noise_a_harmonic_and_a_drift) {
  EXPECT_NEAR(dominant_frequency(sampled(wave), 0.01).value_or(0), 0.1873, 5e-5);
  std::mt19937 random(3);
  std::normal_distribution noise(0.0, 0.4);
  const Signal noisy =
      sampled([&](double t) { return wave(t) + 0.3 * wave(3 * t) + 0.02 * t + noise(random); });
  EXPECT_NEAR(dominant_frequency(noisy, 0.01).value_or(0), 0.1873, 1e-3);
}

TEST(Frequency, is_not_found_in_noise_a_dying_swing_or_a_tiny_one) {
  std::mt19937 random(4);
  std::normal_distribution noise(0.0, 1.0);
  for (int trial = 0; trial < 40; ++trial) {
    for (const double memory : {0.0, 0.9, 0.99, 1.0}) {
      double value = 0;
      EXPECT_FALSE(dominant_frequency(
          sampled([&](double) { return value = memory * value + noise(random); }), 0.01))
          << memory;
    }
  }
  EXPECT_FALSE(
      dominant_frequency(sampled([](double t) { return wave(t) * std::exp(-t / 20); }), 0.01));
  EXPECT_FALSE(dominant_frequency(sampled([](double t) { return 1e-3 * wave(t); }), 0.01));
}

TEST(Spectrum, peaks_at_the_amplitude_of_a_wave) {
  EXPECT_NEAR(
      std::ranges::max(spectrum_of(sampled([](double t) { return 5 + 0.3 * wave(t); })).values),
      0.3, 0.005);
}

TEST(Settling, steady_and_periodic_signals_are_settled_but_no_growing_or_drifting_one) {
  EXPECT_TRUE(is_settled(sampled([](double) { return 1.3; }), 1));
  EXPECT_TRUE(is_settled(sampled([](double t) { return 1.3 + 0.4 * wave(t); }), 1));
  EXPECT_FALSE(is_settled(sampled([](double t) { return 1.3 + 1e-4 * t; }), 1));
  for (const double size : {1e-7, 1e-5, 1e-3, 0.3}) {
    EXPECT_FALSE(
        is_settled(sampled([&](double t) { return size * wave(t) * std::exp(t / 200); }), 1))
        << size;
  }
}

TEST(Series, stays_bounded_and_keeps_its_mean) {
  Series series("long", 1);
  for (int n = 0; n < 500'000; ++n) series.add(n, std::array{1.0 * n}, 1);
  EXPECT_LE(series.signal(0).times.size(), 1U << 17U);
  EXPECT_NEAR(statistics_of(series.signal(0)).mean, 250'000, 5);
}

}  // namespace
}  // namespace wakelab
