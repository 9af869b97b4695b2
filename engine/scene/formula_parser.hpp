#pragma once

#include <muParser.h>

#include <mutex>

#include "engine/scene/formula.hpp"

namespace wakelab {

struct Evaluator::Parser {
  mu::Parser engine;
  std::string text;
  std::array<double, 4> values{};
  bool uses_time = false;
  std::mutex mutex;
};

}  // namespace wakelab
