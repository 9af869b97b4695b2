#pragma once

#include <memory>

#include "engine/base/ranks.hpp"

namespace wakelab {

/// What Open MPI's `mpirun` has told this process. Without that launcher, it is the only one.
Ranks::Place launched_place();

/// Loads MPI, and meets the other processes. Throws RunError if there is no such library.
std::unique_ptr<Ranks> join_ranks();

}  // namespace wakelab
