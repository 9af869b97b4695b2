#include "engine/geometry/quadratic_fit.hpp"

#include <numeric>

namespace wakelab {
namespace {

constexpr int term_count = 10;
using Terms = std::array<double, term_count>;

/// The first four columns of the inverse of a positive definite matrix.
std::array<Terms, 4> start_of_inverse(std::array<Terms, term_count> matrix) {
  std::array<Terms, 4> columns{{{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}}};
  for (int pivot = 0; pivot < term_count; ++pivot) {
    for (int row = 0; row < term_count; ++row) {
      if (row == pivot) continue;
      const double factor = matrix[row][pivot] / matrix[pivot][pivot];
      for (int n = 0; n < term_count; ++n) matrix[row][n] -= factor * matrix[pivot][n];
      for (Terms& x : columns) x[row] -= factor * x[pivot];
    }
  }
  for (Terms& x : columns) {
    for (int row = 0; row < term_count; ++row) x[row] /= matrix[row][row];
  }
  return columns;
}

}  // namespace

std::vector<std::array<double, 4>> QuadraticFit::shares(std::span<const Point> points) const {
  const auto terms_at = [&](const Vec3& r) {
    const Vec3 square = r * r + spread;
    return Terms{1, r.x, r.y, r.z, square.x, square.y, square.z, r.x * r.y, r.x * r.z, r.y * r.z};
  };
  std::array<Terms, term_count> normal{};
  for (const auto& [at, weight] : points) {
    const Terms t = terms_at(at);
    for (int i = 0; i < term_count; ++i) {
      for (int j = 0; j < term_count; ++j) normal[i][j] += weight * t[i] * t[j];
    }
  }
  for (int i = 1; i < term_count; ++i) normal[i][i] += i < 4 ? linear_penalty : quadratic_penalty;
  const std::array<Terms, 4> columns = start_of_inverse(normal);
  std::vector<std::array<double, 4>> found;
  for (const auto& [at, weight] : points) {
    const Terms t = terms_at(at);
    std::array<double, 4>& own = found.emplace_back();
    for (size_t n = 0; n < own.size(); ++n)
      own[n] = weight * std::inner_product(t.begin(), t.end(), columns[n].begin(), 0.0);
  }
  return found;
}

}  // namespace wakelab
