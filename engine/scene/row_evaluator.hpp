#pragma once

#include <vector>

#include "engine/scene/formula.hpp"

namespace wakelab {

/// A formula at t = 0 along rows of points, to the same bits as an Evaluator. Each part of it is
/// worked out only when a coordinate in it changes, so sin(x) * cos(y) costs one product a point.
/// A thread needs a copy of its own.
class RowEvaluator {
 public:
  /// Throws FormulaError.
  RowEvaluator(const Formula& formula, std::vector<double> xs);

  void move_to(double y, double z);
  /// Throws InputError if the value there is not finite.
  [[nodiscard]] double operator[](size_t n) const {
    const double value = at(nodes_.back(), n);
    return std::isfinite(value) ? value : scalar_({xs_[n], place_.y, place_.z});
  }

 private:
  struct Node {
    size_t token;  // of the parser's code
    std::vector<size_t> arguments;
    unsigned axes;               // a bit for each that it depends on
    std::vector<double> values;  // only one, unless it depends on x
  };

  static double at(const Node& node, size_t n) { return node.values[(node.axes & 1U) * n]; }
  void evaluate(Node& node);

  Evaluator scalar_;
  std::vector<double> xs_;
  Vec3 place_{NAN};
  std::vector<Node> nodes_;  // each after its arguments
};

}  // namespace wakelab
