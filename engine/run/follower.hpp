#pragma once

#include "engine/run/run.hpp"

namespace wakelab {

/// What every rank but the leader does: it keeps a run of its own, and takes its part in each
/// order until the last. `start` makes that run.
void follow_orders(Ranks& ranks,
                   const std::function<std::unique_ptr<Run>(const order::Start&)>& start);

}  // namespace wakelab
