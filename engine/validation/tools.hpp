// What the validation cases share.
#pragma once

#include "engine/analysis/settling.hpp"
#include "engine/analysis/statistics.hpp"
#include "engine/setup/load.hpp"
#include "engine/simulation/simulation.hpp"
#include "engine/validation/cases.hpp"

namespace wakelab::validation {

std::vector<ValidationCase> exact_cases();
std::vector<ValidationCase> cavity_cases();
std::vector<ValidationCase> level_cases();
std::vector<ValidationCase> pipe_cases();
std::vector<ValidationCase> body_cases();
std::vector<ValidationCase> open_flow_cases();
std::vector<ValidationCase> load_cases();
std::vector<ValidationCase> transition_cases();
std::vector<ValidationCase> heat_cases();
std::vector<ValidationCase> free_body_cases();

/// The first body's loads, from `start` to the end of a run.
struct Loads {
  Loads(const Simulation& simulation, double start) {
    const Series& body = simulation.monitors().bodies().at(0);
    const auto shedding = strouhal_number(body, start, simulation.reference());
    start = simulation.whole_periods_since(start);
    strouhal = shedding.value_or(0);
    drag = statistics_of(body.signal(cd, start));
    lift = statistics_of(body.signal(cl, start));
  }

  double strouhal;
  Statistics drag;
  Statistics lift;
};

/// The last place from `low` to `high` where something holds, to within 1e-4, by bisection.
inline double last_where(double low, double high, const std::function<bool(double)>& holds) {
  while (high - low > 1e-4) {
    const double middle = (low + high) / 2;
    (holds(middle) ? low : high) = middle;
  }
  return low;
}

/// The finest cells are a 32nd of the diameter, and the tunnel is about 88 x 80 diameters.
Scene open_cylinder(double reynolds, Settings settings = {});

/// Runs until `end`. Up to `refine_at` it uses half as many cells each way, which passes the
/// start-up at a fraction of the cost.
std::unique_ptr<Simulation> develop(const Scene& scene, const Device& device, double refine_at,
                                    double end);

}  // namespace wakelab::validation
