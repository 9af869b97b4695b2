#include "engine/scene/row_evaluator.hpp"

#include "engine/scene/formula_parser.hpp"

namespace wakelab {
namespace {

bool is_variable(const mu::SToken& token) {
  return token.Cmd == mu::cmVAR || (token.Cmd >= mu::cmVARPOW2 && token.Cmd <= mu::cmVARMUL);
}

/// A choice is made at its end, from the condition and both branches.
size_t argument_count(const mu::SToken& token) {
  if (token.Cmd == mu::cmFUNC) return std::abs(token.Fun.argc);
  return token.Cmd == mu::cmENDIF ? 3 : token.Cmd <= mu::cmASSIGN ? 2 : 0;
}

double call(const mu::SToken& token, std::span<const double> arguments) {
  const mu::generic_callable_type& function = token.Fun.cb;
  switch (token.Fun.argc) {
    case 0: return function.call_fun<0>();
    case 1: return function.call_fun<1>(arguments[0]);
    case 2: return function.call_fun<2>(arguments[0], arguments[1]);
    default: return function.call_multfun(arguments.data(), -token.Fun.argc);
  }
}

}  // namespace

RowEvaluator::RowEvaluator(const Formula& formula, std::vector<double> xs)
    : scalar_(formula), xs_(std::move(xs)) {
  if (!scalar_.parser_) {
    nodes_.push_back({0, {}, 0, {formula.constant}});
    return;
  }
  const mu::SToken* code = scalar_.parser_->engine.GetByteCode().GetBase();
  std::vector<size_t> stack;
  for (size_t n = 0; code[n].Cmd != mu::cmEND; ++n) {
    if (code[n].Cmd == mu::cmIF || code[n].Cmd == mu::cmELSE) continue;
    const auto first = stack.end() - static_cast<ptrdiff_t>(argument_count(code[n]));
    Node node{n, {first, stack.end()}, 0, {}};
    if (is_variable(code[n])) node.axes = 1U << (code[n].Val.ptr - scalar_.parser_->values.data());
    for (const size_t argument : node.arguments) node.axes |= nodes_[argument].axes;
    node.values.resize((node.axes & 1U) != 0 ? xs_.size() : 1);
    stack.erase(first, stack.end());
    stack.push_back(nodes_.size());
    nodes_.push_back(std::move(node));
  }
}

void RowEvaluator::move_to(double y, double z) {
  const Vec3 last = std::exchange(place_, {0, y, z});
  const unsigned changed = (last.y != y ? 2U : 0U) | (last.z != z ? 4U : 0U);
  for (Node& node : nodes_) {
    if (scalar_.parser_ && (std::isnan(last.x) || (node.axes & changed) != 0)) evaluate(node);
  }
}

void RowEvaluator::evaluate(Node& node) {
  const mu::SToken& token = scalar_.parser_->engine.GetByteCode().GetBase()[node.token];
  const auto fill = [&](const auto& value_at) {
    for (size_t n = 0; n < node.values.size(); ++n) node.values[n] = value_at(n);
  };
  const auto argument = [&](size_t k, size_t n) { return at(nodes_[node.arguments[k]], n); };
  const auto of_variable = [&](const auto& function) {
    const double fixed = node.axes == 2 ? place_.y : node.axes == 4 ? place_.z : 0;
    fill([&](size_t n) { return function(node.axes == 1 ? xs_[n] : fixed); });
  };
  const auto of_two = [&](const auto& function) {
    const Node& a = nodes_[node.arguments[0]];
    const Node& b = nodes_[node.arguments[1]];
    fill([&](size_t n) { return function(at(a, n), at(b, n)); });
  };
  std::vector<double> arguments(token.Cmd == mu::cmFUNC ? node.arguments.size() : 0);
  switch (token.Cmd) {
    case mu::cmVAL: return fill([&](size_t /*n*/) { return token.Val.data2; });
    case mu::cmVAR: return of_variable(std::identity());
    case mu::cmVARPOW2: return of_variable([](double v) { return v * v; });
    case mu::cmVARPOW3: return of_variable([](double v) { return v * v * v; });
    case mu::cmVARPOW4: return of_variable([](double v) { return v * v * v * v; });
    case mu::cmVARMUL:
      return of_variable([&](double v) { return v * token.Val.data + token.Val.data2; });
    case mu::cmLE: return of_two(std::less_equal());
    case mu::cmGE: return of_two(std::greater_equal());
    case mu::cmNEQ: return of_two(std::not_equal_to());
    case mu::cmEQ: return of_two(std::equal_to());
    case mu::cmLT: return of_two(std::less());
    case mu::cmGT: return of_two(std::greater());
    case mu::cmADD: return of_two(std::plus());
    case mu::cmSUB: return of_two(std::minus());
    case mu::cmMUL: return of_two(std::multiplies());
    case mu::cmDIV: return of_two(std::divides());
    case mu::cmPOW: return of_two([](double a, double b) { return std::pow(a, b); });
    case mu::cmLAND: return of_two(std::logical_and());
    case mu::cmLOR: return of_two(std::logical_or());
    case mu::cmENDIF:
      return fill([&](size_t n) { return argument(argument(0, n) != 0 ? 1 : 2, n); });
    case mu::cmFUNC:
      return fill([&](size_t n) {
        for (size_t k = 0; k < arguments.size(); ++k) arguments[k] = argument(k, n);
        return call(token, arguments);
      });
    default: return of_two([](double /*variable*/, double assigned) { return assigned; });
  }
}

}  // namespace wakelab
