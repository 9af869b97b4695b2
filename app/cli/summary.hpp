// What `wakelab run` prints when it ends.
#pragma once

#include "engine/instruments/reading.hpp"
#include "engine/instruments/trust.hpp"
#include "engine/io/json.hpp"

namespace wakelab {

struct RunResult {
  const FlowView& flow;
  std::string title;
  double average_from;
  double updates;  // of cells that are no ghosts, without those before a checkpoint
  double stepping_seconds;
  Trust trust;
  std::vector<std::string> warnings;
  std::vector<Reading> readings;
  std::vector<std::string> errors = {};
};

Json summary_of(const RunResult& result);
std::string summary_text(const RunResult& result);

}  // namespace wakelab
