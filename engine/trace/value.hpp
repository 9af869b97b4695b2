// Numbers that record what is done with them. They are value types for the physics, as a SIMD pack
// is, and the GPU's kernels are written with them.
#pragma once

#include <type_traits>

#include "engine/trace/tape.hpp"

namespace wakelab::trace {

/// A value whose type is settled only when the kernel is traced.
class Any {
 public:
  Any() = default;
  explicit Any(const Operand& operand) : operand_(operand) {}
  Any(const Any& other) : operand_(other.operand_) {}
  Any& operator=(const Any& other);
  ~Any() = default;

  [[nodiscard]] const Operand& operand() const { return operand_; }
  [[nodiscard]] Any as(Type type) const;

 private:
  Operand operand_;
  int depth_ = Tape::depth();
};

using Operands = std::initializer_list<Any>;

Any record(Op op, Type type, const char* name, Operands operands);

template <Type Kind>
class Value;
using Bool = Value<Type::boolean>;
using Int = Value<Type::int32>;
using Unsigned = Value<Type::uint32>;
using Long = Value<Type::int64>;
using Float = Value<Type::float32>;
using Real = Value<Type::real>;

template <Type Kind>
class Value : public Any {
 public:
  Value() : Any({Kind}) {}
  template <class Number>
    requires std::is_arithmetic_v<Number>
  Value(Number number) : Any({Kind, -1, static_cast<double>(number)}) {}
  /// Converts as C does.
  explicit Value(const Any& other) : Any(other.as(Kind)) {}

  friend Value operator+(const Value& a, const Value& b) { return infix("+", a, b); }
  friend Value operator-(const Value& a, const Value& b) { return infix("-", a, b); }
  friend Value operator*(const Value& a, const Value& b) { return infix("*", a, b); }
  friend Value operator/(const Value& a, const Value& b) { return infix("/", a, b); }
  friend Value operator%(const Value& a, const Value& b) { return infix("%", a, b); }
  friend Value operator^(const Value& a, const Value& b) { return infix("^", a, b); }
  friend Value operator>>(const Value& a, const Value& b) { return infix(">>", a, b); }
  friend Value operator<<(const Value& a, const Value& b) { return infix("<<", a, b); }
  friend Value operator&(const Value& a, const Value& b) {
    return infix(is_bool ? "&&" : "&", a, b);
  }
  friend Value operator|(const Value& a, const Value& b) {
    return infix(is_bool ? "||" : "|", a, b);
  }
  Value operator-() const { return Value(record(Op::prefix, Kind, "-", {*this})); }
  Value operator!() const { return Value(record(Op::prefix, Kind, "!", {*this})); }

  friend Bool operator==(const Value& a, const Value& b) { return compare("==", a, b); }
  friend Bool operator!=(const Value& a, const Value& b) { return compare("!=", a, b); }
  friend Bool operator<(const Value& a, const Value& b) { return compare("<", a, b); }
  friend Bool operator<=(const Value& a, const Value& b) { return compare("<=", a, b); }
  friend Bool operator>(const Value& a, const Value& b) { return b < a; }
  friend Bool operator>=(const Value& a, const Value& b) { return b <= a; }

  friend Value select(const Bool& condition, const Value& a, const Value& b) {
    return Value(record(Op::select, Kind, "", {condition, a, b}));
  }
  friend Value min(const Value& a, const Value& b) {
    return call(is_whole ? "min" : "fmin", {a, b});
  }
  friend Value max(const Value& a, const Value& b) {
    return call(is_whole ? "max" : "fmax", {a, b});
  }
  friend Value fma(const Value& a, const Value& b, const Value& c) {
    return call("fma", {a, b, c});
  }
  friend Value clamp_size(const Value& a, const Value& limit) {
    return call("clamp_size", {a, limit});
  }
  friend Value sqrt(const Value& a) { return call("sqrt", {a}); }
  friend Value floor(const Value& a) { return call("floor", {a}); }

  /// A function of the dialect, or of its prelude.
  static Value call(const char* name, Operands arguments) {
    return Value(record(Op::call, Kind, name, arguments));
  }

 private:
  static constexpr bool is_bool = Kind == Type::boolean;
  static constexpr bool is_whole = Kind != Type::real && Kind != Type::float32;

  static Value infix(const char* name, const Value& a, const Value& b) {
    return Value(record(Op::infix, Kind, name, {a, b}));
  }
  static Bool compare(const char* name, const Value& a, const Value& b);
};

template <Type Kind>
Bool Value<Kind>::compare(const char* name, const Value& a, const Value& b) {
  return Bool(record(Op::infix, Type::boolean, name, {a, b}));
}

inline Float float_with_bits(const Unsigned& bits) {
  return Float::call("float_with_bits", {bits});
}
/// The same value, which the compiler will neither work out again nor keep in another form.
template <class Word>
Word pinned(const Word& word) {
  return Word(Unsigned::call("pinned", {word}));
}
inline Int bit_count(const Unsigned& bits) { return Int::call("bit_count", {bits}); }

/// What `body` assigns with `=` has its old value where the condition is false. A value that was
/// made inside must not get out in any other way, as in a vector that grows or is moved.
inline void when(const Bool& condition, const std::function<void()>& body) {
  Tape::current().branch(condition.operand(), body);
}

/// `body(first)`, `body(first + step)` and so on, below `end`. It is as careful as `when` must be.
template <Type Kind, class Body>
void loop(const std::type_identity_t<Value<Kind>>& first, const Value<Kind>& end,
          const std::type_identity_t<Value<Kind>>& step, const Body& body) {
  Tape::current().loop({first.operand(), end.operand(), step.operand()},
                       [&](const Operand& counter) { body(Value<Kind>(Any(counter))); });
}

}  // namespace wakelab::trace
