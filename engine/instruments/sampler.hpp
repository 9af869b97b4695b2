#pragma once

#include "engine/simulation/flow_view.hpp"

namespace wakelab {

/// Whether a finer level has a part of the box, but not all of it.
inline bool crosses_a_level(const FlowView& flow, const Box& box) {
  return std::ranges::any_of(flow.boundary(flow.block_around(box)).children(),
                             [&](const Block& child) { return !(child.bounds() & box).empty(); });
}

/// The flow at one step. It is fetched in tiles, since each fetch from a GPU has to wait.
class Sampler {
 public:
  Sampler(const FlowView& source, double section)
      : view(source),
        spec(source.spec()),
        grid(source.finest_grid()),
        reference(source.reference()),
        obstacles(placed_obstacles(spec, source.placements(), source.obstacles())),
        slice(section) {}

  /// Zero if it is solid.
  PointValue cell(size_t block, const Cell& at) {
    const Cell side(32, 32, 4);
    const CellBox cells = view.blocks()[block].grid.cells();
    const CellBox tile = CellBox{at / side * side, at / side * side + side} & cells;
    std::vector<PointValue>& values = tiles_[{block, cells.index(tile.low)}];
    if (values.empty()) values = view.read(block, tile);
    return values[tile.index(at)];
  }

  /// As a probe would read it; nothing inside a body or outside the domain.
  std::optional<PointValue> at(const Vec3& position) { return read(position, false); }

  /// The same, but in solids that conduct too.
  std::optional<double> temperature_at(const Vec3& position) {
    const std::optional<PointValue> value = read(position, true);
    return value ? std::optional(value->temperature) : std::nullopt;
  }

  /// Of the body or the side that is nearest to a point, in a case with heat.
  [[nodiscard]] physics::ThermalWall<double> wall_near(const Vec3& point) const {
    physics::ThermalWall<double> wall{};
    double nearest = infinity;
    for (int side = 0; side < 2 * grid.dimension(); ++side) {
      const double gap = std::abs(point[side / 2] - (side % 2) * grid.bounds().high[side / 2]);
      if (spec.sides[side].is_closed() && gap < nearest)
        std::tie(wall, nearest) =
            std::pair(thermal_wall(spec.sides[side].thermal, spec.heat.value()), gap);
    }
    for (const Obstacle& obstacle : obstacles.all()) {
      if (const double gap = obstacle.solid->distance(point); gap < nearest + 0.1 * grid.spacing)
        std::tie(wall, nearest) =
            std::pair(obstacles.thermal_owner(obstacle, point).heat, gap - 0.1 * grid.spacing);
    }
    return wall;
  }

  /// The groups inside this box. Nothing if its sides cut one.
  [[nodiscard]] std::optional<std::vector<size_t>> groups_inside(const Box& box) const {
    std::vector<size_t> inside;
    for (size_t n = 0; n < obstacles.groups().size() && n < view.monitors().bodies().size(); ++n) {
      const Box own = obstacles.groups()[n].bounds & view.tunnel().bounds();
      if ((own & box).empty()) continue;
      if ((own & box) != own) return std::nullopt;
      inside.push_back(n);
    }
    return inside;
  }

  /// On those, over the last step.
  [[nodiscard]] std::optional<Vec3> force_inside(const Box& box) const {
    const auto inside = groups_inside(box);
    if (!inside) return std::nullopt;
    Vec3 force(0);
    for (const size_t n : *inside) {
      const std::vector<double>& loads = view.monitors().bodies()[n].last();
      force += Vec3(loads[fx], loads[fy], loads[fz]);
    }
    return force;
  }

  /// In 2D, amounts are those on a metre of depth.
  [[nodiscard]] std::string per_depth(const std::string& unit) const {
    return grid.dimension() == 2 ? unit + " per m" : unit;
  }

  const FlowView& view;
  const Case& spec;
  const Grid grid;  // the finest
  const Reference& reference;
  Obstacles obstacles;  // where they are now
  double slice;         // the z at which a body in 3D is cut

 private:
  std::optional<PointValue> read(const Vec3& position, bool in_conductors) {
    if (grid.bounds().distance(position) > grid.spacing) return std::nullopt;
    const size_t block = view.block_around({position, position});
    const std::vector<CellWeight> weights = view.weights_at(block, position, obstacles);
    if (weights.empty() || (weights[0].conducts && !in_conductors)) return std::nullopt;
    PointValue sum;
    for (const CellWeight& one : weights) sum.add(one.weight, cell(block, one.cell));
    return sum;
  }

  std::map<std::pair<size_t, size_t>, std::vector<PointValue>> tiles_;
};

}  // namespace wakelab
