// Whether a flow has stopped changing, so that its averages can be quoted.
#pragma once

#include "engine/analysis/monitors.hpp"

namespace wakelab {

/// Whether a signal is steady, periodic or statistically steady from end to end. Changes are
/// judged against `scale`. An oscillation that grows is not settled, however small it still is.
/// It may also wander to and fro by the share `noise` of the scale.
bool is_settled(const Signal& signal, double scale, double noise = 0);

/// The shedding frequency as a Strouhal number, from the lift after `start`.
std::optional<double> strouhal_number(const Series& body, double start, const Reference& reference);

/// The time in which the flow repeats, from the first body or probe that swings after `start`.
std::optional<double> period_of(const Monitors& monitors, double start, const Reference& reference);

/// Whether every force, motion, flow of heat and probe, and the kinetic energy, is settled from
/// `start` to now.
bool is_settled(const Monitors& monitors, double start, const Case& spec,
                const Reference& reference);

/// The time in which the flow forgets its past: by being swept out, or by viscosity.
double renewal_time(const Case& spec, const Reference& reference);

/// How long a run waits for the flow to settle.
double longest_wait(const Case& spec, const Reference& reference);

}  // namespace wakelab
