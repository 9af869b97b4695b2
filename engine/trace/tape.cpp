#include "engine/trace/tape.hpp"

#include <algorithm>

#include "engine/trace/fold.hpp"

namespace wakelab::trace {
namespace {

bool has_effect(Op op) { return op == Op::store || op == Op::effect || op == Op::effect_value; }

/// For each instruction, those that it cannot do without: its operands, the block that it is in
/// and, for a variable, its assignments. A block also needs its end.
std::vector<std::vector<int>> needs_of(const Kernel& kernel) {
  std::vector<std::vector<int>> needs(kernel.instructions.size());
  std::vector<int> open;
  for (const int id : kernel.order) {
    const Instruction& one = kernel.instructions[id];
    for (const Operand& operand : one.operands) {
      if (!operand.is_constant()) needs[id].push_back(operand.id);
    }
    if (one.op == Op::assign) needs[one.operands[0].id].push_back(id);
    if (!open.empty()) needs[id].push_back(open.back());
    if (one.op == Op::branch || one.op == Op::loop) open.push_back(id);
    if (one.op != Op::end) continue;
    needs[open.back()].push_back(id);
    open.pop_back();
  }
  return needs;
}

}  // namespace

int Kernel::bytes_of(Type type) const {
  if (type == Type::uint8) return 1;
  if (type == Type::int16) return 2;
  return type == Type::int64 || (type == Type::real && is_double) ? 8 : 4;
}

int Kernel::shared_offset(size_t array) const {
  int bytes = 0;
  for (size_t n = 0; n < array; ++n)
    bytes += (shared[n].count * bytes_of(shared[n].type) + 15) / 16 * 16;
  return bytes;
}

Tape::Tape(Kernel& kernel) : kernel_(kernel) { recording() = this; }
Tape::~Tape() { recording() = nullptr; }

Tape*& Tape::recording() {
  thread_local Tape* tape = nullptr;
  return tape;
}

Operand Tape::add(Instruction instruction) {
  // Inside a branch, its condition is known.
  for (Operand& operand : instruction.operands) {
    if (operand.type == Type::boolean && instruction.op != Op::assign &&
        std::ranges::count(blocks_, operand, &Block::condition) > 0)
      operand = {Type::boolean, -1, 1};
  }
  if (const std::optional<Operand> known = fold(instruction)) return *known;
  return append(std::move(instruction));
}

Operand Tape::append(Instruction instruction) {
  const Operand result{instruction.type, static_cast<int>(kernel_.instructions.size())};
  kernel_.instructions.push_back(std::move(instruction));
  kernel_.order.push_back(result.id);
  return result;
}

void Tape::note_change(Operand& value, int depth) {
  if (depth >= std::ssize(blocks_)) return;
  std::vector<Change>& changes = blocks_.back().changes;
  if (std::ranges::count(changes, &value, &Change::value) == 0)
    changes.push_back({&value, depth, value});
}

std::vector<Tape::Change> Tape::changes_by(const Operand& condition,
                                           const std::function<void()>& body) {
  blocks_.push_back({condition});
  body();
  std::vector<Change> changes = std::move(blocks_.back().changes);
  blocks_.pop_back();
  // An `Any` that had no value yet takes its type from the first.
  for (Change& change : changes) change.before.type = change.value->type;
  return changes;
}

void Tape::close_block(const std::vector<Change>& changes) {
  for (const Change& change : changes)
    append({Op::assign, change.before.type, {change.variable, *change.value}});
  append({Op::end});
  for (const Change& change : changes) {
    *change.value = change.before;
    note_change(*change.value, change.depth);
    *change.value = append({Op::read, change.before.type, {change.variable}});
  }
}

void Tape::branch(const Operand& condition, const std::function<void()>& body) {
  if (condition.is(0)) return;
  if (condition.is(1) || std::ranges::count(blocks_, condition, &Block::condition) > 0)
    return body();
  const auto start = std::ssize(kernel_.order);
  append({Op::branch, Type::boolean, {condition}});
  std::vector<Change> changes = changes_by(condition, body);
  std::erase_if(changes, [](const Change& change) { return *change.value == change.before; });
  for (Change& change : changes)
    change.variable = append({Op::variable, change.before.type, {change.before}});
  std::rotate(kernel_.order.begin() + start, kernel_.order.end() - std::ssize(changes),
              kernel_.order.end());
  close_block(changes);
}

void Tape::loop(const std::array<Operand, 3>& range, const std::function<void(Operand)>& body) {
  const size_t start = kernel_.order.size();
  std::vector<Change> carried;
  for (;;) {
    for (Change& change : carried)
      change.variable = append({Op::variable, change.before.type, {change.before}});
    const Operand counter = append({Op::loop, range[1].type, {range.begin(), range.end()}});
    for (const Change& change : carried)
      *change.value = append({Op::read, change.before.type, {change.variable}});
    const size_t known = carried.size();
    for (const Change& change : changes_by({}, [&] { body(counter); })) {
      if (std::ranges::count(carried, change.value, &Change::value) == 0) carried.push_back(change);
    }
    if (carried.size() == known) return close_block(carried);
    kernel_.order.resize(start);
  }
}

void Tape::finish() {
  const std::vector<std::vector<int>> needs = needs_of(kernel_);
  std::vector<bool> is_needed(needs.size());
  std::vector<int> waiting;
  std::ranges::copy_if(kernel_.order, std::back_inserter(waiting),
                       [&](int id) { return has_effect(kernel_.instructions[id].op); });
  while (!waiting.empty()) {
    const int id = waiting.back();
    waiting.pop_back();
    if (is_needed[id]) continue;
    is_needed[id] = true;
    waiting.insert(waiting.end(), needs[id].begin(), needs[id].end());
  }
  std::erase_if(kernel_.order, [&](int id) { return !is_needed[id]; });
}

}  // namespace wakelab::trace
