// How a traced kernel reaches its parameters, its memory and the other threads.
#pragma once

#include <span>

#include "engine/trace/value.hpp"

namespace wakelab::trace {

/// It cannot be assigned, since not every dialect has variables that hold one.
class Pointer {
 public:
  explicit Pointer(const Operand& operand) : operand_(operand) {}
  Pointer(const Pointer&) = default;
  Pointer& operator=(const Pointer&) = delete;

  [[nodiscard]] Type type() const { return operand_.type; }
  /// The same memory, seen as values of another type.
  [[nodiscard]] Pointer as(Type type) const;

  Pointer operator+(const Any& index) const;
  Pointer operator+(int64_t index) const { return *this + Long(index); }
  Any operator[](const Any& index) const { return load(index, 1)[0]; }
  Any operator[](int64_t index) const { return (*this)[Long(index)]; }
  void store(const Any& index, const Any& value) const { store(index, std::span(&value, 1)); }
  void store(int64_t index, const Any& value) const { store(Long(index), value); }

  /// One, two or four values in one access, or two where they are wider than 16 bytes together.
  /// They must be aligned as a whole.
  [[nodiscard]] std::vector<Any> load(const Any& index, int count) const;
  void store(const Any& index, std::span<const Any> values) const;

  /// Asks for its line of global memory, which will be read before long.
  void prefetch() const;

  /// Adds 1 to a shared counter, and gives what it was before.
  [[nodiscard]] Int count_up() const;
  /// Adds to a global sum of 64 bits. Nothing else in the launch may read that.
  void add_atomically(const Long& value) const;

 private:
  friend class SplitBarrier;

  [[nodiscard]] Space space() const;

  Operand operand_;
};

/// A kernel's parameters are in the order of these calls.
Pointer input(const char* name, Type type);
/// One that the launch before may be writing until `await_last_launch`.
Pointer late_input(const char* name, Type type);
Pointer output(const char* name, Type type);

Pointer shared_array(const char* name, Type type, int count);
/// The thread's own, until the end of the branch or loop that it is made in.
Pointer private_array(Type type, int count);

Int thread_in_block();
Int block_index();
Int block_count();
/// Every thread of the block must get here. What each has written, the others can then read.
void barrier();

/// A barrier at which a thread arrives first and waits later, on a device that `splits_barriers`.
class SplitBarrier {
 public:
  SplitBarrier();
  void arrive() const;
  /// The parity is that of the times that it has been passed.
  void wait(const Int& parity) const;

 private:
  Pointer state_ = shared_array("split_barrier", Type::int64, 1);
};

/// For a kernel that may start while the one before it still runs: waits until that has ended.
void await_last_launch();
/// Once every block has got here or ended, such a kernel may start after this one.
void admit_next_launch();

/// Converts to any value, by asking for the next member of a struct.
struct MemberReader {
  const std::function<Any(Type)>& next;

  template <Type Kind>
  operator Value<Kind>() const {
    return Value<Kind>(next(Kind));
  }
};

/// `Struct` is an aggregate of values at any depth, which braces fill in order.
template <class Struct>
Struct from_members(const std::function<Any(Type)>& next) {
  return [&]<size_t... N>(std::index_sequence<N...> /*members*/) {
    // NOLINTNEXTLINE(clang-diagnostic-missing-braces): they are left out on purpose
    return Struct{(static_cast<void>(N), MemberReader{next})...};
  }(std::make_index_sequence<sizeof(Struct) / sizeof(Any)>());
}

std::function<Any(Type)> members_of_parameter(const char* name);
std::function<Any(Type)> members_at(const Pointer& first);
int words_of(std::span<const Type> members);

/// A parameter that the host passes as the same struct of plain numbers.
template <class Struct>
Struct parameter(const char* name) {
  return from_members<Struct>(members_of_parameter(name));
}

/// The 32-bit words that the host's struct takes.
template <class Struct>
int words_of() {
  std::vector<Type> types;
  from_members<Struct>([&](Type type) { return Any({types.emplace_back(type)}); });
  return words_of(types);
}

/// One of an array of such structs. Only the members that are used are loaded.
template <class Struct>
Struct load(const Pointer& array, const Int& index) {
  return from_members<Struct>(members_at(array.as(Type::uint32) + index * words_of<Struct>()));
}

}  // namespace wakelab::trace
