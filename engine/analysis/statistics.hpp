#pragma once

#include <optional>

#include "engine/analysis/series.hpp"

namespace wakelab {

struct Statistics {
  double mean = 0;
  double min = 0;
  double max = 0;
  double rms = 0;  // about the mean
};

/// Weighted by time, since the time step may change.
Statistics statistics_of(const Signal& signal);

/// The same with the weights of a Hann window, which leaves almost nothing of a period cut short.
Statistics tapered_statistics_of(const Signal& signal);

/// Half the width of the 95 % interval of the mean, from the means of four parts of whole periods.
double uncertainty_of(const Signal& signal, std::optional<double> period);

/// Amplitude against frequency, without the mean and the trend. In the result, `times` holds the
/// frequencies. A sine wave gives a peak of its amplitude.
Signal spectrum_of(const Signal& signal);

/// The frequency of a lasting oscillation whose r.m.s. is above `floor`. Nothing for noise, a
/// drift, fewer than three periods, or a swing that is dying away.
std::optional<double> dominant_frequency(const Signal& signal, double floor);

}  // namespace wakelab
