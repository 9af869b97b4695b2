#include "engine/setup/rigid_shape.hpp"

#include <algorithm>
#include <functional>

namespace wakelab {
namespace {

/// The cubes of a lattice over a box.
class Cubes {
 public:
  Cubes(const Solids& solids, const Box& box, double spacing, int dimension)
      : solids_(solids), grid_{Cell(1), spacing, box.low} {
    grid_.size = glm::max(Cell(glm::ceil(box.size() / spacing)), 1 + Cell(1, 1, dimension - 2));
    grid_.origin = box.centre() - Vec3(grid_.size * grid_.axes()) * spacing / 2.0;
  }

  /// Visits each that is less than a spacing outside, with its distance in spacings.
  void for_each(const std::function<void(const Vec3&, double)>& visit) const {
    descend(grid_.cells(), visit);
  }

 private:
  void descend(const CellBox& block, const std::function<void(const Vec3&, double)>& visit) const {
    const Vec3 half = Vec3(block.size() - 1) / 2.0;
    const Vec3 middle = grid_.position(Vec3(block.low) + half);
    const double gap = distance_to_any(solids_, middle) / grid_.spacing;
    if (gap >= glm::length(half) + 1) return;
    if (block.count() == 1 || gap < -glm::length(half) - 0.5)
      return block.for_each([&](const Cell& cell) { visit(grid_.position(cell), gap); });
    for (const CellBox& part : block.halves()) descend(part, visit);
  }

  const Solids& solids_;
  Grid grid_;
};

}  // namespace

RigidShape::RigidShape(const Solids& solids, const BodyFrame& frame, const Box& room,
                       const Grid& grid)
    : dimension(grid.dimension()) {
  const Box whole = bounds_of_all(solids);
  const glm::bvec3 ends = glm::lessThan(whole.size(), Vec3(infinity));
  Box box{glm::mix(room.low, whole.low, ends), glm::mix(room.high, whole.high, ends)};
  if (dimension == 2) box.low.z = box.high.z = 0;
  const double size = box.longest_side();
  const Bulk bulk =
      bulk_of(solids, box, std::min(grid.spacing, size / 32) / (dimension == 2 ? 16 : 2));
  const auto cubes = [&](double spacing) {
    const Vec3 margin = spacing * Vec3(grid.axes()) * Vec3(ends);
    return Cubes(solids, {box.low - margin, box.high + margin}, spacing, dimension);
  };

  const double spacing = size / (dimension == 2 ? 192 : 48);
  const Vec3 middle = frame.to_local(box.centre());
  // The integrals of (r, 1) (r, 1)^T, in cubes.
  glm::dmat4 inside(0);
  glm::dmat4 shell(0);
  cubes(spacing).for_each([&](const Vec3& at, double gap) {
    const glm::dvec4 r(frame.to_local(at) - middle, 1);
    inside += std::clamp(0.5 - gap, 0.0, 1.0) * glm::outerProduct(r, r);
    if (gap >= 0) shell += glm::outerProduct(r, r);
  });
  if (inside[3][3] == 0) inside = shell;
  area = std::max(shell[3][3], 1.0) * std::pow(spacing, dimension - 1);
  volume = std::max(bulk.volume, 1e-4 * area * spacing);
  const Vec3 sampled = Vec3(inside[3]) / std::max(inside[3][3], 1e-300);
  centroid = bulk.volume == volume ? frame.to_local(bulk.moment / volume) : middle + sampled;
  const auto about_centroid = [&](const glm::dmat4& sums) {
    const glm::dmat4 mean = sums / std::max(sums[3][3], 1e-300);
    const Vec3 off = Vec3(mean[3]) - sampled;
    return glm::dmat3(mean) - glm::outerProduct(Vec3(mean[3]), Vec3(mean[3])) +
           glm::outerProduct(off, off) + glm::dmat3(1e-3 * spacing * spacing);
  };
  spread = about_centroid(inside);
  surface_spread = about_centroid(shell);

  point_spacing = std::max(std::min(grid.spacing, size / 8), size / (dimension == 2 ? 96 : 16));
  cubes(point_spacing).for_each([&](const Vec3& at, double gap) {
    if (gap >= 0)
      points.push_back(frame.to_local(at - exact_distance_to(solids, at) *
                                               normal_at(solids, at, 1e-3 * spacing, dimension)));
  });
}

}  // namespace wakelab
