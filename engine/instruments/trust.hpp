// Whether a simulation's numbers can be quoted, in plain words.
#pragma once

#include "engine/simulation/flow_view.hpp"

namespace wakelab {

/// `good` promises that each body's mean force, and each mean heat flow, is within this share of
/// the converged answer.
constexpr double promised_error = 0.03;

enum class Trust { good, rough, poor };

constexpr auto names(Trust /*tag*/) {
  using enum Trust;
  return std::to_array<Named<Trust>>({{good, "good"}, {rough, "rough"}, {poor, "poor"}});
}

struct Finding {
  Trust level;
  std::string fact;    // a few words, with the figure
  std::string advice;  // what it means and what would help; empty if there is no more to say
};

/// Averages are taken to start at `average_from`. A lesson may have rules for the bodies.
std::vector<Finding> assess(const FlowView& flow, double average_from, const Lesson& lesson = {});

Trust overall(const std::vector<Finding>& findings);

/// One sentence for the whole.
std::string_view verdict(Trust level);

/// A line for each finding that has advice.
std::vector<std::string> warnings_from(const std::vector<Finding>& findings);

}  // namespace wakelab
