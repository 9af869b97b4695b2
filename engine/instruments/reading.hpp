#pragma once

#include <span>
#include "engine/analysis/chart.hpp"
#include "engine/scene/course.hpp"

namespace wakelab {

struct Term {
  std::string key;  // in JSON and CSV
  std::string label;
  double value;
  std::string unit = {};  // "%" shows a share as a percentage
  bool is_total = false;
  double noise = 0;  // below which it is shown as 0

  [[nodiscard]] double shown() const { return std::abs(value) < noise ? 0 : value; }
};

/// Terms of one unit that are shown as bars.
struct Budget {
  std::string title;
  std::string unit;
  std::vector<Term> terms;
};

/// What an instrument finds at one time, in SI units.
struct Reading {
  std::string name;
  InstrumentKind kind;
  double time = 0;
  std::vector<Term> terms = {};    // the most telling first
  size_t first_shown = 0;          // the terms before it are only for files
  std::vector<Chart> charts = {};  // over the same axis
  std::vector<Budget> budgets = {};
  std::string note = {};  // why a theory or a result is missing

  // For the picture.
  std::vector<Vec3> path = {};
  std::vector<Vec3> velocities = {};  // along a line
  std::vector<Vec3> marks = {};

  [[nodiscard]] std::span<const Term> shown_terms() const {
    return std::span(terms).subspan(first_shown);
  }

  /// With those of the budgets.
  [[nodiscard]] std::vector<Term> all_terms() const {
    std::vector<Term> all = terms;
    for (const Budget& budget : budgets)
      all.insert(all.end(), budget.terms.begin(), budget.terms.end());
    return all;
  }
};

std::string csv_of(const Reading& reading);

}  // namespace wakelab
