#pragma once

#include <vector>

#include "engine/analysis/body_state.hpp"
#include "engine/setup/ambient_pressure.hpp"
#include "engine/solver/solver.hpp"

namespace wakelab {

/// Steps of level 0 in a row, with no control or plan between them.
struct Batch {
  int64_t first;
  int64_t count = 0;
  std::vector<std::vector<StepInputs>>
      inputs;  // for each block, of its steps that end in that time
  MoverBatch movers;
  std::vector<BodyState> states = {};         // before each step, each mover's
  std::vector<AmbientPressure> ambient = {};  // in each step
};

}  // namespace wakelab
