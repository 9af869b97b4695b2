#include "engine/trace/memory.hpp"

#include <fmt/format.h>

namespace wakelab::trace {
namespace {

Kernel& traced() { return Tape::current().kernel(); }

Operand named(const std::string& name, Type type, Space space) {
  return Tape::current().add({Op::parameter, type, {}, name, space});
}

Pointer buffer_parameter(Parameter::Kind kind, const char* name, Type type) {
  traced().parameters.push_back({kind, name, {type}});
  return Pointer(named(name, type, Space::global));
}

int widest_access(Type type) { return 16 / traced().bytes_of(type); }

}  // namespace

Space Pointer::space() const { return traced().instructions[operand_.id].space; }

Pointer Pointer::as(Type type) const {
  return Pointer(Tape::current().add({Op::convert, type, {operand_}, "", space()}));
}

Pointer Pointer::operator+(const Any& index) const {
  return Pointer(
      Tape::current().add({Op::offset, type(), {operand_, index.operand()}, "", space()}));
}

std::vector<Any> Pointer::load(const Any& index, int count) const {
  Tape& tape = Tape::current();
  const int width = std::min(count, widest_access(type()));
  std::vector<Any> values;
  for (int first = 0; first < count; first += width) {
    const Operand all = tape.add(
        {Op::load, type(), {(*this + first).operand_, index.operand()}, "", Space::none, width});
    for (int n = 0; n < width; ++n)
      values.emplace_back(
          width == 1 ? all : tape.add({Op::component, type(), {all}, "", Space::none, n}));
  }
  return values;
}

void Pointer::store(const Any& index, std::span<const Any> values) const {
  const int width = std::min(static_cast<int>(values.size()), widest_access(type()));
  for (int first = 0; first < std::ssize(values); first += width) {
    Instruction store{Op::store, type(), {(*this + first).operand_, index.operand()}};
    store.width = width;
    for (const Any& value : values.subspan(first, width))
      store.operands.push_back(value.as(type()).operand());
    Tape::current().add(std::move(store));
  }
}

Int Pointer::count_up() const {
  return Int(record(Op::effect_value, Type::int32, "count_up", {Any(operand_)}));
}

void Pointer::prefetch() const { record(Op::effect, type(), "prefetch_line", {Any(operand_)}); }

void Pointer::add_atomically(const Long& value) const {
  record(Op::effect, Type::int64, "add_atomically", {Any(operand_), value});
}

Pointer input(const char* name, Type type) {
  return buffer_parameter(Parameter::Kind::input, name, type);
}

Pointer late_input(const char* name, Type type) {
  return buffer_parameter(Parameter::Kind::late_input, name, type);
}

Pointer output(const char* name, Type type) {
  return buffer_parameter(Parameter::Kind::output, name, type);
}

Pointer shared_array(const char* name, Type type, int count) {
  traced().shared.push_back({name, type, count});
  return Pointer(named(name, type, Space::shared));
}

Pointer private_array(Type type, int count) {
  return Pointer(Tape::current().add({Op::array, type, {}, "", Space::thread, count}));
}

Int thread_in_block() { return Int::call("thread_in_block", {}); }
Int block_index() { return Int::call("block_index", {}); }
Int block_count() { return Int::call("block_count", {}); }
void barrier() { record(Op::effect, Type::int32, "block_barrier", {}); }

SplitBarrier::SplitBarrier() {
  record(Op::effect, Type::int32, "start_barrier", {Any(state_.operand_)});
}
void SplitBarrier::arrive() const {
  record(Op::effect, Type::int32, "arrive_at", {Any(state_.operand_)});
}
void SplitBarrier::wait(const Int& parity) const {
  record(Op::effect, Type::int32, "wait_at", {Any(state_.operand_), parity});
}

void await_last_launch() { record(Op::effect, Type::int32, "await_last_launch", {}); }
void admit_next_launch() { record(Op::effect, Type::int32, "admit_next_launch", {}); }

std::function<Any(Type)> members_of_parameter(const char* name) {
  traced().parameters.push_back({Parameter::Kind::record, name, {}});
  return [name](Type type) {
    std::vector<Type>& members = traced().parameters.back().types;
    members.push_back(type);
    return Any(named(fmt::format("{}.m{}", name, members.size() - 1), type, Space::none));
  };
}

std::function<Any(Type)> members_at(const Pointer& first) {
  return [first, end = 0](Type type) mutable {
    const int bytes = traced().bytes_of(type);
    const int index = (end + bytes - 1) / bytes;
    end = (index + 1) * bytes;
    return first.as(type)[index];
  };
}

int words_of(std::span<const Type> members) {
  int words = 0;
  int widest = 1;
  for (const Type type : members) {
    const int own = traced().bytes_of(type) / 4;
    words = (words + own - 1) / own * own + own;
    widest = std::max(widest, own);
  }
  return (words + widest - 1) / widest * widest;
}

}  // namespace wakelab::trace
