#include "engine/scene/formula.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "engine/scene/formula_parser.hpp"

namespace wakelab {
namespace {

std::string cause_of(const mu::ParserError& error) {
  const std::string token =
      error.GetToken().substr(0, std::min<size_t>(20, error.GetToken().find(' ')));
  switch (error.GetCode()) {
    case mu::ecUNASSIGNABLE_TOKEN: return fmt::format("\"{}\" is not known here", token);
    case mu::ecUNEXPECTED_EOF: return "it ends too soon";
    case mu::ecMISSING_PARENS: return "a bracket is not closed";
    case mu::ecUNEXPECTED_VAR:
    case mu::ecUNEXPECTED_VAL:
    case mu::ecUNEXPECTED_FUN:
      return fmt::format("an operator such as * is missing before \"{}\"", token);
    case mu::ecUNEXPECTED_OPERATOR:
    case mu::ecUNEXPECTED_PARENS: return fmt::format("\"{}\" cannot stand here", token);
    default:
      return error.GetMsg().substr(
          0, std::min(error.GetMsg().find(" at "), error.GetMsg().find_last_not_of('.') + 1));
  }
}

}  // namespace

std::optional<double> number_of(std::string_view text) {
  double number = 0;
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), number);
  const bool is_number =
      error == std::errc() && end == text.data() + text.size() && std::isfinite(number);
  return is_number ? std::optional(number) : std::nullopt;
}

Formula formula_from(const std::string& text) {
  if (text.find_first_not_of(' ') == std::string::npos) return {};
  const std::optional<double> number = number_of(text);
  return number ? Formula{*number} : Formula{0, text};
}

Evaluator::Evaluator(const Formula& formula, std::string_view variables)
    : constant_(formula.constant) {
  if (formula.text.empty()) return;
  parser_ = std::make_shared<Parser>();
  parser_->text = formula.text;
  const auto refuse = [&](const std::string& cause, size_t position) {
    position = std::min(position, formula.text.size());
    return FormulaError(fmt::format("cannot read the formula \"{:.200}\" at character {}: {}. It "
                                    "may use {}, pi and functions such as sin and exp.",
                                    formula.text, position + 1, cause, fmt::join(variables, ", ")),
                        cause, position);
  };
  try {
    for (const char letter : variables) {
      parser_->engine.DefineVar({letter},
                                &parser_->values.at(std::string_view("xyzt").find(letter)));
    }
    parser_->engine.DefineConst("pi", std::numbers::pi);
    parser_->engine.SetExpr(formula.text);
    parser_->engine.Eval();
  } catch (const mu::ParserError& error) {
    throw refuse(cause_of(error), error.GetPos() < 0 ? SIZE_MAX : error.GetPos());
  }
  if (parser_->engine.GetNumResults() != 1)
    throw refuse("a comma splits it in two; write decimals with a point", formula.text.find(','));
  parser_->uses_time = parser_->engine.GetUsedVar().contains("t");
}

bool Evaluator::uses_time() const { return parser_ && parser_->uses_time; }

double Evaluator::operator()(const Vec3& at, double time) const {
  if (!parser_) return constant_;
  const std::lock_guard lock(parser_->mutex);
  parser_->values = {at.x, at.y, at.z, time};
  const double value = parser_->engine.Eval();
  if (!std::isfinite(value)) {
    throw InputError(fmt::format(
        "the formula \"{}\" has no finite value at x = {:g}, y = {:g}, z = {:g}, t = {:g}. "
        "Look for a division by zero or the root of a negative number.",
        parser_->text, at.x, at.y, at.z, time));
  }
  return value;
}

}  // namespace wakelab
