#include "engine/trace/value.hpp"

namespace wakelab::trace {

// NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it owns nothing
Any& Any::operator=(const Any& other) {
  if (Tape::depth() > depth_) Tape::current().note_change(operand_, depth_);
  operand_ = other.operand_;
  return *this;
}

Any Any::as(Type type) const {
  return type == operand_.type ? *this : record(Op::convert, type, "", {*this});
}

Any record(Op op, Type type, const char* name, Operands operands) {
  Instruction instruction{op, type, {}, name};
  for (const Any& operand : operands) instruction.operands.push_back(operand.operand());
  return Any(Tape::current().add(std::move(instruction)));
}

}  // namespace wakelab::trace
