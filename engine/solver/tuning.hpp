// What timing the variants has found, kept on disk for each device, scheme and size class.
#pragma once

#include "engine/solver/backend.hpp"

namespace wakelab {

struct Trial {
  BuildReport build;  // without its source
  double mlups = 0;
};

/// The fastest first.
using Trials = std::vector<Trial>;

/// Empty if this workload's class has not been tuned.
Trials recall_trials(const Workload& work);
void keep_trials(const Workload& work, const Trials& trials);

/// The rate of the chosen variant in MLUPS, where one has been kept for this workload's class.
std::optional<double> recall_rate(const Workload& work, const std::string& scene = {});
void keep_rate(const Workload& work, double mlups, const std::string& scene = {});

/// The one that WAKELAB_KERNEL names. Throws InputError if it is malformed or does not suit.
std::optional<Variant> forced_variant(const Workload& work);

/// The fastest that suits a case, of trials that are not empty. Free bodies move every 2, 4 or 8
/// steps, which passes of six do not fit.
Variant best_for(const Case& spec, const Trials& trials);

/// The forced one, else the best that has been timed, else the default.
Variant chosen_variant(const Case& spec, const Workload& work);

/// The largest grid of a workload's shape that is worth timing: a larger one runs at its rate.
Cell size_to_time(const Workload& work);

}  // namespace wakelab
