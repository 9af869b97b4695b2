#include "engine/analysis/probe_weights.hpp"

#include <cmath>

#include "engine/geometry/quadratic_fit.hpp"

namespace wakelab {
namespace {

void fit_quadratic(const Vec3& point, std::vector<CellWeight>& cells) {
  std::vector<QuadraticFit::Point> points;
  for (const CellWeight& one : cells) {
    const Vec3 r = Vec3(one.cell) - point;
    points.push_back({r, std::pow(1 - glm::dot(r, r) / (probe_reach * probe_reach), 2)});
  }
  const auto shares = QuadraticFit{1e-7, 1e-4}.shares(points);
  for (size_t n = 0; n < cells.size(); ++n) cells[n].weight = shares[n][0];
}

}  // namespace

std::vector<CellWeight> probe_weights(const Vec3& at, const Boundary& boundary,
                                      const Obstacles& obstacles) {
  const Grid& grid = boundary.block().grid;
  Solids near;
  for (const Obstacle& obstacle : obstacles.all()) {
    if (obstacle.solid->bounds().distance(at) < (probe_reach + 1) * grid.spacing)
      near.push_back(obstacle.solid.get());
  }
  const bool conducts = std::ranges::any_of(obstacles.all(), [&](const Obstacle& obstacle) {
    return obstacle.conducts() && !boundary.moves(obstacle.group) &&
           obstacle.solid->distance(at) < -grid.spacing / 4;
  });
  const auto in_sight = [&](const Cell& cell) {
    if (conducts)
      return boundary.mark_of(cell) == physics::conductor_mark && boundary.is_sound(cell);
    const Vec3 from = grid.position(cell);
    return !boundary.is_solid(cell) && boundary.is_sound(cell) &&
           std::ranges::all_of(near, [&](const Solid* solid) {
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
    cells.push_back({cell, weight, conducts});
    total += weight;
  });
  if (total > 1 - 1e-9) return cells;

  cells.clear();
  grid.cells_near({at, at}, probe_reach).for_each([&](const Cell& cell) {
    if (glm::distance(Vec3(cell), point) < 0.99 * probe_reach && in_sight(cell))
      cells.push_back({cell, 0, conducts});
  });
  if (!cells.empty()) fit_quadratic(point, cells);
  return cells;
}

}  // namespace wakelab
