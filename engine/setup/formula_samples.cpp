#include "engine/setup/formula_samples.hpp"

#include "engine/base/error.hpp"

namespace wakelab {

std::vector<FormulaSample> sample_formula(const Formula& formula, const Grid& grid, int most) {
  const Evaluator value(formula);
  const Cell counts = glm::min(grid.size, Cell(most));
  std::vector<FormulaSample> samples;
  CellBox{Cell(0), counts}.for_each([&](const Cell& n) {
    const Vec3 at = grid.position((2 * n + 1) * grid.size / (2 * counts));
    try {
      samples.push_back({at, value(at)});
    } catch (const InputError&) {
      return;
    }
  });
  return samples;
}

}  // namespace wakelab
