#include "engine/trace/fold.hpp"

#include <cstdint>

namespace wakelab::trace {
namespace {

bool is_floating(Type type) { return type == Type::real || type == Type::float32; }

Operand constant_of(Type type, double number) {
  if (is_floating(type)) return {type, -1, number};
  const auto whole = static_cast<int64_t>(number);
  return {type, -1, static_cast<double>(type == Type::uint32 ? whole & UINT32_MAX : whole)};
}

/// Sums and small products. The dialect's compiler does the rest.
std::optional<Operand> fold_constants(const std::string& name, Type type, double a, double b) {
  if (name == "+") return constant_of(type, a + b);
  if (name == "-") return constant_of(type, a - b);
  if (name == "*" && type != Type::uint32) return constant_of(type, a * b);
  if (name == "==") return constant_of(type, a == b ? 1 : 0);
  if (name == "!=") return constant_of(type, a != b ? 1 : 0);
  if (name == "<") return constant_of(type, a < b ? 1 : 0);
  if (name == "<=") return constant_of(type, a <= b ? 1 : 0);
  return std::nullopt;
}

std::optional<Operand> fold_infix(Instruction& one) {
  const Operand a = one.operands[0];
  const Operand b = one.operands[1];
  const std::string& name = one.name;
  if (a.is_constant() && b.is_constant()) {
    if (const auto known = fold_constants(name, one.type, a.constant, b.constant)) return known;
  }
  for (const auto& [fixed, other] : {std::pair(a, b), {b, a}}) {
    if (fixed.is(0) && (name == "+" || name == "|" || name == "||")) return other;
    if (fixed.is(0) && (name == "*" || name == "&" || name == "&&")) return fixed;
    if (fixed.is(1) && (name == "*" || name == "&&")) return other;
    if (fixed.is(1) && name == "||") return fixed;
  }
  if (b.is(0) && (name == "-" || name == ">>" || name == "<<")) return a;
  if (a.is(0) && name == ">>") return a;
  if (b.is(1) && name == "/") return a;
  if (b.is(1) && name == "%") return constant_of(one.type, 0);
  return std::nullopt;
}

std::optional<Operand> fold_fma(Instruction& one) {
  const Operand sum = one.operands[2];
  for (const auto& [fixed, other] :
       {std::pair(one.operands[0], one.operands[1]), {one.operands[1], one.operands[0]}}) {
    if (fixed.is(0)) return sum;
    if (fixed.is(1) || fixed.is(-1)) {
      one = {Op::infix, one.type, {sum, other}, fixed.is(1) ? "+" : "-"};
      return fold_infix(one);
    }
  }
  if (!sum.is(0)) return std::nullopt;
  one = {Op::infix, one.type, {one.operands[0], one.operands[1]}, "*"};
  return fold_infix(one);
}

}  // namespace

std::optional<Operand> fold(Instruction& instruction) {
  if (instruction.operands.empty()) return std::nullopt;
  const Operand first = instruction.operands[0];
  switch (instruction.op) {
    case Op::infix: return fold_infix(instruction);
    case Op::call: return instruction.name == "fma" ? fold_fma(instruction) : std::nullopt;
    case Op::prefix:
      if (!first.is_constant()) return std::nullopt;
      return constant_of(first.type,
                         instruction.name == "!" ? 1 - first.constant : -first.constant);
    case Op::select:
      if (first.is(0) || instruction.operands[1] == instruction.operands[2])
        return instruction.operands[2];
      return first.is(1) ? std::optional(instruction.operands[1]) : std::nullopt;
    case Op::convert:
      if (first.type == instruction.type) return first;
      if (!first.is_constant()) return std::nullopt;
      return constant_of(instruction.type, first.constant);
    case Op::offset: return instruction.operands[1].is(0) ? std::optional(first) : std::nullopt;
    default: return std::nullopt;
  }
}

}  // namespace wakelab::trace
