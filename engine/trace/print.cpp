#include "engine/trace/print.hpp"

#include <fmt/format.h>

#include "engine/base/embedded.hpp"

namespace wakelab::trace {
namespace {

class Printer {
 public:
  Printer(const Kernel& kernel, Dialect dialect)
      : kernel_(kernel), is_cuda_(dialect == Dialect::cuda), names_(kernel.instructions.size()) {
    signature();
    for (size_t n = 0; n < kernel.shared.size(); ++n) shared(n);
    int count = 0;
    for (const int id : kernel.order) {
      const Instruction& one = kernel.instructions[id];
      names_[id] = one.op == Op::parameter ? one.name : fmt::format("v{}", count++);
      statement(one, names_[id]);
    }
    text_ += "}\n";
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  [[nodiscard]] std::string type(Type kind, int width = 1) const {
    const char* wide = is_cuda_ ? "long long" : "long";
    const std::array names{"bool", "uchar", "short", "int", "uint", wide, "float", "float"};
    return (kind == Type::real && kernel_.is_double ? "double" : names[static_cast<int>(kind)]) +
           (width > 1 ? std::to_string(width) : "");
  }

  [[nodiscard]] std::string pointer(Type kind, Space space, int width = 1) const {
    const std::array<const char*, 4> qualifiers{"", "__global ", "__local ", "__private "};
    return (is_cuda_ ? "" : qualifiers[static_cast<int>(space)]) + type(kind, width) + "*";
  }

  /// What makes a vector of this type from its components.
  [[nodiscard]] std::string maker_of(const std::string& vector) const {
    return is_cuda_ ? "make_" + vector : "(" + vector + ")";
  }

  [[nodiscard]] std::string operand(const Operand& value) const {
    if (!value.is_constant()) return names_[value.id];
    if (value.type == Type::boolean) return value.is(0) ? "false" : "true";
    const std::string name = type(value.type);
    const auto whole = [&] { return static_cast<int64_t>(value.constant); };
    const std::string digits = name == "double" ? fmt::format("{:#}", value.constant)
                               : name == "float"
                                   ? fmt::format("{:#}f", static_cast<float>(value.constant))
                               : name == "uint" ? fmt::format("{}u", static_cast<uint32_t>(whole()))
                                                : std::to_string(whole());
    return digits[0] == '-' ? "(" + digits + ")" : digits;
  }

  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    text_.append(2 * depth_, ' ');
    text_ += fmt::format(format, std::forward<Arguments>(arguments)...) + "\n";
  }

  void signature() {
    std::vector<std::string> list;
    for (const auto& [kind, name, types] : kernel_.parameters) {
      if (kind != Parameter::Kind::record) {
        // CUDA takes a restricted input for a constant, whose loads may go ahead of any wait.
        const bool is_late = kind == Parameter::Kind::late_input;
        list.push_back(fmt::format("{}{} {}{}", kind == Parameter::Kind::output ? "" : "const ",
                                   pointer(types[0], Space::global),
                                   is_cuda_ ? (is_late ? "" : "__restrict__ ") : "restrict ",
                                   name));
        continue;
      }
      text_ += "typedef struct {";
      for (size_t n = 0; n < types.size(); ++n)
        text_ += fmt::format("{}{} m{};", n % 8 == 0 ? "\n  " : " ", type(types[n]), n);
      text_ += fmt::format("\n}} {}_{};\n\n", kernel_.name, name);
      list.push_back(fmt::format("const {0}_{1} {1}", kernel_.name, name));
    }
    text_ += is_cuda_ ? fmt::format("extern \"C\" __global__ void __launch_bounds__({}, {})",
                                    kernel_.threads, kernel_.resident)
                      : fmt::format("__kernel __attribute__((reqd_work_group_size({}, 1, 1))) void",
                                    kernel_.threads);
    text_ += fmt::format("\n{}(\n    {}) {{\n", kernel_.name, fmt::join(list, ",\n    "));
  }

  /// CUDA allows more than 48 kB only in one array, whose size comes with the launch.
  void shared(size_t n) {
    const SharedArray& array = kernel_.shared[n];
    if (is_cuda_) {
      line("{0}* const {1} = ({0}*)(shared_memory + {2});", type(array.type), array.name,
           kernel_.shared_offset(n));
    } else {
      line("__local {} {}[{}] __attribute__((aligned(16)));", type(array.type), array.name,
           array.count);
    }
  }

  /// What a load or a store refers to.
  [[nodiscard]] std::string place(const Instruction& one, const std::vector<std::string>& x) const {
    if (one.width == 1) return fmt::format("{}[{}]", x[0], x[1]);
    const Space space = kernel_.instructions[one.operands[0].id].space;
    return fmt::format("*({})({} + {})", pointer(one.type, space, one.width), x[0], x[1]);
  }

  [[nodiscard]] std::string expression(const Instruction& one,
                                       const std::vector<std::string>& x) const {
    switch (one.op) {
      case Op::infix: return fmt::format("{} {} {}", x[0], one.name, x[1]);
      case Op::prefix: return one.name + x[0];
      case Op::select: return fmt::format("{} ? {} : {}", x[0], x[1], x[2]);
      case Op::convert:
        return fmt::format("({}){}",
                           one.space == Space::none ? type(one.type) : pointer(one.type, one.space),
                           x[0]);
      case Op::offset: return fmt::format("({}){} + {}", pointer(one.type, one.space), x[0], x[1]);
      case Op::load: return place(one, x);
      case Op::component: return fmt::format("{}.{}", x[0], "xyzw"[one.width]);
      case Op::read: return x[0];
      default: return fmt::format("{}({})", one.name, fmt::join(x, ", "));
    }
  }

  void statement(const Instruction& one, const std::string& name) {
    std::vector<std::string> x;
    x.reserve(one.operands.size());
    for (const Operand& value : one.operands) x.push_back(operand(value));
    switch (one.op) {
      case Op::parameter: return;
      case Op::store:
        if (one.width == 1) return line("{} = {};", place(one, x), x[2]);
        return line("{} = {}({});", place(one, x), maker_of(type(one.type, one.width)),
                    fmt::join(x.begin() + 2, x.end(), ", "));
      case Op::effect: return line("{};", expression(one, x));
      case Op::array: return line("{} {}[{}];", type(one.type), name, one.width);
      case Op::variable: return line("{} {} = {};", type(one.type), name, x[0]);
      case Op::assign: return line("{} = {};", x[0], x[1]);
      case Op::branch:
        line("if ({}) {{", x[0]);
        ++depth_;
        return;
      case Op::loop:
        line("#pragma unroll 1");
        line("for ({0} {1} = {2}; {1} < {3}; {1} += {4}) {{", type(one.type), name, x[0], x[1],
             x[2]);
        ++depth_;
        return;
      case Op::end: --depth_; return line("}}");
      default:
        line("{} const {} = {};",
             one.space != Space::none ? pointer(one.type, one.space)
                                      : type(one.type, one.op == Op::load ? one.width : 1),
             name, expression(one, x));
    }
  }

  const Kernel& kernel_;
  bool is_cuda_;
  std::vector<std::string> names_;
  std::string text_;
  size_t depth_ = 1;
};

}  // namespace

std::string print(std::span<const Kernel> kernels, Dialect dialect) {
  std::string text(
      embedded(dialect == Dialect::cuda ? "engine/trace/prelude.cu" : "engine/trace/prelude.cl"));
  if (dialect == Dialect::opencl && kernels.front().is_double)
    text += "\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
  for (const Kernel& kernel : kernels) text += "\n" + Printer(kernel, dialect).text();
  return text;
}

}  // namespace wakelab::trace
