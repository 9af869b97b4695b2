// What the validation cases share.
#pragma once

#include "engine/analysis/statistics.hpp"
#include "engine/setup/load.hpp"
#include "engine/simulation/simulation.hpp"
#include "engine/validation/cases.hpp"

namespace wakelab::validation {

std::vector<ValidationCase> exact_cases();
std::vector<ValidationCase> cavity_cases();
std::vector<ValidationCase> body_cases();
std::vector<ValidationCase> load_cases();
std::vector<ValidationCase> transition_cases();

/// Runs until `end`. Up to `refine_at` it uses half as many cells each way, which passes the
/// start-up at a fraction of the cost.
std::unique_ptr<Simulation> develop(const Scene& scene, const Device& device, double refine_at,
                                    double end);

}  // namespace wakelab::validation
