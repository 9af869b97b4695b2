#pragma once

#include <functional>
#include <map>

#include "engine/run/settle.hpp"

namespace wakelab {

/// The mean forces on all the bodies of a run, and how far they can be trusted.
struct Forces {
  double reynolds = 0;
  double reference_length = 0;
  double cd = 0;
  double cd_uncertainty = 0;
  double cl = 0;
  std::optional<double> strouhal = {};
  int cells = 0;
  double cells_per_length = 0;
  bool settled = false;
  double time = 0;
  std::vector<std::string> warnings = {};
  std::map<std::string_view, double> responses = {};  // see responses.hpp
};

/// Told the simulated time now and then. It returns false to break off.
using Watcher = std::function<bool(double time)>;

/// Runs on for as long as `settling` asks. Nothing if it breaks off, and another call then goes on
/// from there. Throws as Run does.
std::optional<Forces> settled_forces(Run& run, Settling& settling, const Watcher& watcher);

}  // namespace wakelab
