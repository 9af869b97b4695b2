// What the leader of several ranks asks of the others. engine/run/follower.cpp answers each.
#pragma once

#include <variant>

#include "engine/solver/lattice_state.hpp"

namespace wakelab {

enum class Scalar;

namespace order {

/// A run of one of the scenes that the command gives.
struct Start {
  size_t scene;
  int cells;
  size_t hash;  // of its case
  size_t backend;
};
struct Finish {};
struct PlayEvents {};
struct Advance {
  int64_t steps;
};
struct CheckHealth {};
struct KeepState {
  Keep keep;
};
/// To one of the last two states that were kept on the devices.
struct Restore {
  int64_t step;
};
struct ReadStates {
  size_t block;
  CellBox box;
};
struct ReadRows {
  size_t block;
  CellBox box;
};
struct Sample {
  Cell first;
  int stride;
  Cell size;
  Scalar scalar;
};
struct TimeExchange {};

using Any = std::variant<Start, Finish, PlayEvents, Advance, CheckHealth, KeepState, Restore,
                         ReadStates, ReadRows, Sample, TimeExchange>;

}  // namespace order
}  // namespace wakelab
