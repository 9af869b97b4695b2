#pragma once

#include <optional>

#include "engine/trace/tape.hpp"

namespace wakelab::trace {

/// The result of an instruction, if its constants settle that. Otherwise the instruction may be
/// made simpler. A product with zero is zero, which is what lets the physics loop over directions.
std::optional<Operand> fold(Instruction& instruction);

}  // namespace wakelab::trace
