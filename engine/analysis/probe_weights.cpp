#include "engine/analysis/probe_weights.hpp"

#include <cmath>
#include <numeric>

namespace wakelab {
namespace {

constexpr double fit_radius = 3.6;  // cells
constexpr int terms = 10;
using Terms = std::array<double, terms>;

Terms quadratic_terms(const Vec3& r) {
  return {1, r.x, r.y, r.z, r.x * r.x, r.y * r.y, r.z * r.z, r.x * r.y, r.x * r.z, r.y * r.z};
}

/// The first column of the inverse of a positive definite matrix.
Terms first_column_of_inverse(std::array<Terms, terms> matrix) {
  Terms x{1};
  for (int pivot = 0; pivot < terms; ++pivot) {
    for (int row = 0; row < terms; ++row) {
      if (row == pivot) continue;
      const double factor = matrix[row][pivot] / matrix[pivot][pivot];
      for (int column = 0; column < terms; ++column)
        matrix[row][column] -= factor * matrix[pivot][column];
      x[row] -= factor * x[pivot];
    }
  }
  for (int row = 0; row < terms; ++row) x[row] /= matrix[row][row];
  return x;
}

/// Weighted least squares. A small penalty on the other terms makes it fall back to a plane, and
/// then a constant, where there are too few cells.
void fit_quadratic(const Vec3& point, std::vector<CellWeight>& cells) {
  std::array<Terms, terms> normal{};
  for (auto& [cell, weight] : cells) {
    const Vec3 r = Vec3(cell) - point;
    weight = std::pow(1 - glm::dot(r, r) / (fit_radius * fit_radius), 2);
    const Terms t = quadratic_terms(r);
    for (int i = 0; i < terms; ++i) {
      for (int j = 0; j < terms; ++j) normal[i][j] += weight * t[i] * t[j];
    }
  }
  for (int i = 1; i < terms; ++i) normal[i][i] += i < 4 ? 1e-7 : 1e-4;
  const Terms x = first_column_of_inverse(normal);
  for (auto& [cell, weight] : cells) {
    const Terms t = quadratic_terms(Vec3(cell) - point);
    weight *= std::inner_product(t.begin(), t.end(), x.begin(), 0.0);
  }
}

}  // namespace

std::vector<CellWeight> probe_weights(const Vec3& at, const Grid& grid, const Boundary& boundary,
                                      const Obstacles& obstacles) {
  Solids near;
  for (const Obstacle& obstacle : obstacles.all()) {
    if (obstacle.solid->bounds().distance(at) < (fit_radius + 1) * grid.spacing)
      near.push_back(obstacle.solid.get());
  }
  const auto in_sight = [&](const Cell& cell) {
    const Vec3 from = grid.position(cell);
    return !boundary.is_solid(cell) && std::ranges::all_of(near, [&](const Solid* solid) {
      // A point typed with few digits may lie just inside the surface that it was meant to
      // be on.
      const double depth = std::clamp(-solid->distance(at), 0.0, grid.spacing / 4);
      return (1 - solid->first_entry(from, at).value_or(1)) * glm::distance(from, at) <=
             4 * depth + 1e-3 * grid.spacing;
    });
  };
  const Vec3 point = grid.coordinates(at);
  const Cell base(glm::floor(point));
  std::vector<CellWeight> cells;
  double total = 0;
  (CellBox{base, base + 2} & grid.cells()).for_each([&](const Cell& cell) {
    const Vec3 nearness = 1.0 - glm::abs(point - Vec3(cell));
    const double weight = nearness.x * nearness.y * nearness.z;
    if (weight == 0 || !in_sight(cell)) return;
    cells.push_back({cell, weight});
    total += weight;
  });
  if (total > 1 - 1e-9) return cells;

  cells.clear();
  grid.cells_near({at, at}, fit_radius).for_each([&](const Cell& cell) {
    if (glm::distance(Vec3(cell), point) < 0.99 * fit_radius && in_sight(cell))
      cells.push_back({cell, 0});
  });
  if (!cells.empty()) fit_quadratic(point, cells);
  return cells;
}

}  // namespace wakelab
