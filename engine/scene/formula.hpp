#pragma once

#include <array>
#include <memory>
#include <string>

#include <optional>
#include "engine/base/error.hpp"
#include "engine/base/space.hpp"

namespace wakelab {

/// A number, or an expression in x, y, z (metres) and t (seconds).
struct Formula {
  double constant = 0;
  std::string text = {};  // if empty, the value is the constant

  [[nodiscard]] bool is_zero() const { return text.empty() && constant == 0; }
  bool operator==(const Formula&) const = default;
};

using VectorFormula = std::array<Formula, 3>;

/// A number if that is all that the text is.
Formula formula_from(const std::string& text);

/// Nothing unless the text is one finite number.
std::optional<double> number_of(std::string_view text);

struct FormulaError : InputError {
  FormulaError(const std::string& message, std::string what_is_wrong, size_t place)
      : InputError(message), cause(std::move(what_is_wrong)), position(place) {}
  std::string cause;
  size_t position;  // in bytes
};

/// Evaluates one formula. Its copies share a parser, at which threads take turns.
class Evaluator {
 public:
  /// Throws FormulaError if the formula is wrong or uses a letter that is not in `variables`.
  explicit Evaluator(const Formula& formula, std::string_view variables = "xyzt");

  /// Throws InputError if the value there is not finite.
  double operator()(const Vec3& at, double time = 0) const;

  [[nodiscard]] bool uses_time() const;

 private:
  friend class RowEvaluator;
  struct Parser;
  double constant_;
  std::shared_ptr<Parser> parser_;
};

class VectorEvaluator {
 public:
  explicit VectorEvaluator(const VectorFormula& formula)
      : parts_{Evaluator(formula[0]), Evaluator(formula[1]), Evaluator(formula[2])} {}

  Vec3 operator()(const Vec3& at, double time = 0) const {
    return {parts_[0](at, time), parts_[1](at, time), parts_[2](at, time)};
  }

 private:
  std::array<Evaluator, 3> parts_;
};

}  // namespace wakelab
