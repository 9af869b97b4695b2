// Flows with known answers, and how close Wakelab must come to them.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/scene/scene.hpp"
#include "engine/solver/device.hpp"

namespace wakelab {

struct Comparison {
  enum class Kind { relative, absolute, at_least };

  std::string quantity;
  double measured;
  double published;
  double tolerance;
  Kind kind = Kind::relative;
  std::string remark = {};  // why it is only shown, and not judged

  [[nodiscard]] bool is_judged() const { return remark.empty(); }

  /// As a share of the published value if the comparison is relative.
  [[nodiscard]] double error() const {
    return kind == Kind::relative ? measured / published - 1 : measured - published;
  }
  [[nodiscard]] bool passes() const {
    return error() >= -tolerance && (kind == Kind::at_least || error() <= tolerance);
  }
};

using Comparisons = std::vector<Comparison>;

struct Bench {
  Device device;
  bool quick = false;  // on a coarser grid, with the same tolerances
  std::function<void(const Scene&)> tune = [](const Scene&) {};  // before a run of minutes
};

struct ValidationCase {
  enum class Cost { quick, full, gpu_only };

  std::string_view name;
  std::string_view source;  // of the published values
  Cost cost;
  std::function<Comparisons(const Bench&)> run;
};

std::vector<ValidationCase> validation_cases();

}  // namespace wakelab
