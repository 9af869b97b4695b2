#include "engine/setup/surface_survey.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace wakelab {
namespace {

/// Calls `visit` for each point of a lattice that is from a half to one and a half spacings
/// outside.
template <class Distance, class Place, class Visit>
void for_shell(const CellBox& block, const Distance& distance, const Place& place,
               const Visit& visit) {
  if (block.empty()) return;
  const Vec3 half = Vec3(block.size() - 1) / 2.0;
  const Vec3 middle = place(Vec3(block.low) + half);
  const double gap = distance(middle);
  if (std::abs(gap - 1) > glm::length(half) + 0.5) return;
  if (block.count() == 1) return visit(middle, gap);
  for (const CellBox& part : block.halves()) for_shell(part, distance, place, visit);
}

}  // namespace

SurfaceSurvey::SurfaceSurvey(const Obstacles& obstacles, const BodyGroup& group, const Grid& grid) {
  const Box box = obstacles.room_for(group, grid);
  if (box.empty()) return;
  const int dimension = grid.dimension();
  const Vec3 extent = obstacles.axial_size(group, grid);
  const bool is_hollow = obstacles.first_of(group).hollow;
  size = is_hollow ? std::min(extent.x, extent.y) : std::max(extent.x, extent.y);
  const double spacing = std::max(grid.spacing, box.longest_side() / (dimension == 2 ? 256 : 40));
  const Solids solids = obstacles.solids_of(group);
  const auto distance = [&](const Vec3& p) { return exact_distance_to(solids, p) / spacing; };

  const Cell margin(2, 2, dimension == 3 ? 2 : 0);
  const CellBox lattice{-margin, Cell(box.size() / spacing) + 1 + margin};
  // Off the body's own axes of symmetry, along which a thin tail would hide between the points.
  const Vec3 first = box.low + spacing * Vec3(0.31, 0.43, dimension == 3 ? 0.37 : 0);
  const Box inside = box.grown(0.25 * spacing);
  // Over less than a cell, the slight kink between two facets of a mesh would pass for a corner.
  const bool is_faceted = std::ranges::any_of(solids, &Solid::has_sheets);
  double turning = 0;
  for_shell(
      lattice, distance, [&](const Vec3& n) { return first + n * spacing; },
      [&](const Vec3& p, double gap) {
        Vec3 slope(0);
        Vec3 bends(0);
        for (int axis = 0; axis < dimension; ++axis) {
          const Vec3 step = 0.4 * spacing * inward_normal(2 * axis);
          const Vec2 beside(distance(p + step), distance(p - step));
          slope[axis] = (beside.x - beside.y) / 0.8;
          bends[axis] = is_faceted
                            ? (distance(p + 3.0 * step) + distance(p - 3.0 * step) - 2 * gap) / 1.44
                            : (beside.x + beside.y - 2 * gap) / 0.16;
        }
        const double steepness = glm::length(slope);
        if (steepness < 0.5) return;  // half way between two surfaces
        const Vec3 normal = slope / steepness;
        const Vec3 foot = p - gap / steepness * spacing * normal;
        if (inside.distance(foot) > 0) return;
        const double bend = (bends.x + bends.y + bends.z) / steepness / (dimension - 1);
        // An edge in 3D bends one way only.
        const double most =
            std::max({bend, bends.x / steepness, bends.y / steepness, bends.z / steepness, 1e-9});
        const double radius = std::max(0.0, 1 / most - gap / steepness - 0.3) * spacing;

        points.push_back({foot, normal,
                          std::max(0.0, 1 - 2.2 * radius / size) /
                              (1 + std::pow(radius / (3.5 * grid.spacing), 2))});
        sharpness = std::max(sharpness, points.back().sharpness);
        turning += std::max(bend, 0.0);
      });
  if (turning > 0 && !is_hollow)
    size = std::min(size, std::numbers::pi * spacing *
                              std::max(0.2, static_cast<double>(points.size()) / turning - 1));
}

}  // namespace wakelab
