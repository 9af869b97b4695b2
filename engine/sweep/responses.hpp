#pragma once

// What a sweep measures besides the forces, where a scene has heat or a free body. Each is of the
// body or side that the view plots, if that has it, and otherwise of the first that does.

#include "engine/analysis/quantities.hpp"
#include "engine/scene/scene.hpp"
#include "engine/simulation/flow_view.hpp"

namespace wakelab {

/// The one that says most about the scene comes first.
std::vector<Quantity> responses_of(const Scene& scene);

/// By their keys, from `start` until now.
std::map<std::string_view, double> measure_responses(const FlowView& flow, const Scene& scene,
                                                     double start);

}  // namespace wakelab
