// A kernel as a list of instructions, in no particular language. Running ordinary C++ on the
// values of value.hpp records one, and a printer turns it into source.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

namespace wakelab::trace {

/// `real` is the kernel's working precision. `uint8` and `int16` are only loaded and stored.
enum class Type { boolean, uint8, int16, int32, uint32, int64, float32, real };

/// What a pointer points into. A value that is no pointer has `none`.
enum class Space { none, global, shared, thread };

/// The result of an instruction, or a constant.
struct Operand {
  Type type = Type::int32;
  int id = -1;
  double constant = 0;

  [[nodiscard]] bool is_constant() const { return id < 0; }
  [[nodiscard]] bool is(double number) const { return id < 0 && constant == number; }
  bool operator==(const Operand&) const = default;
};

enum class Op {
  parameter,     // `name` is how the source refers to it
  infix,         // `name` is the operator
  prefix,        //
  call,          // `name` is a function that every dialect has
  select,        // condition, then, else
  convert,       // of a number, or of what a pointer points to
  offset,        // pointer, index
  load,          // pointer, index; `width` values at once
  component,     // of such a load, with the number `width`
  store,         // pointer, index, and `width` values
  effect,        // a call that is made for what it does
  effect_value,  // one that also gives a value
  array,         // of `width` values, which are the thread's own
  variable,      // its first value
  assign,        // variable, value
  read,          // variable
  branch,        // condition; the block runs up to its `end`
  loop,          // first, end, step; its result is the counter
  end,
};

struct Instruction {
  Op op;
  Type type = Type::int32;
  std::vector<Operand> operands = {};
  std::string name = {};
  Space space = Space::none;
  int width = 1;
};

struct Parameter {
  enum class Kind { input, late_input, output, record };
  Kind kind;
  std::string name;
  std::vector<Type> types;  // what a buffer holds, or the members of a record
};

struct SharedArray {
  std::string name;
  Type type;
  int count;
};

struct Kernel {
  std::string name;
  bool is_double = false;  // what `real` is
  int threads = 1;         // of a block
  int resident = 1;        // blocks that must fit on a multiprocessor
  std::vector<Parameter> parameters = {};
  std::vector<SharedArray> shared = {};
  std::vector<Instruction> instructions = {};  // by id
  std::vector<int> order = {};                 // of those that are needed

  [[nodiscard]] int bytes_of(Type type) const;
  /// Where a shared array starts if they lie in a row, or with their number, where they end.
  [[nodiscard]] int shared_offset(size_t array) const;
  [[nodiscard]] int shared_bytes() const { return shared_offset(shared.size()); }
};

/// Records into a kernel, on the thread that made it, for as long as it lives.
class Tape {
 public:
  explicit Tape(Kernel& kernel);
  Tape(const Tape&) = delete;
  Tape& operator=(const Tape&) = delete;
  ~Tape();

  /// Operators have no argument that could name their tape.
  static Tape& current() { return *recording(); }
  /// How many blocks are open.
  static int depth() { return recording() == nullptr ? 0 : std::ssize(current().blocks_); }

  [[nodiscard]] Kernel& kernel() const { return kernel_; }

  /// Constants are folded, and terms that change nothing are left out.
  Operand add(Instruction instruction);

  /// A value that was made at `depth` is about to change.
  void note_change(Operand& value, int depth);

  /// Whatever `body` assigns to values from outside it is carried out of the block in variables.
  void branch(const Operand& condition, const std::function<void()>& body);
  /// The same, and from turn to turn. `body` is traced again until all that it assigns is known.
  void loop(const std::array<Operand, 3>& range, const std::function<void(Operand)>& body);

  /// Drops the instructions that nothing needs.
  void finish();

 private:
  struct Change {
    Operand* value;
    int depth;
    Operand before;
    Operand variable = {};
  };

  struct Block {
    Operand condition;
    std::vector<Change> changes = {};
  };

  static Tape*& recording();
  Operand append(Instruction instruction);
  std::vector<Change> changes_by(const Operand& condition, const std::function<void()>& body);
  void close_block(const std::vector<Change>& changes);

  Kernel& kernel_;
  std::vector<Block> blocks_;
};

}  // namespace wakelab::trace
