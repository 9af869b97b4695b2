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
  std::optional<PointValue> at(const Vec3& position) {
    if (grid.bounds().distance(position) > grid.spacing) return std::nullopt;
    const size_t block = view.block_around({position, position});
    const std::vector<CellWeight> weights =
        probe_weights(position, view.boundary(block), obstacles);
    PointValue sum;
    for (const CellWeight& one : weights) sum.add(one.weight, cell(block, one.cell));
    return weights.empty() ? std::nullopt : std::optional(sum);
  }

  /// On the bodies inside this box, over the last step. Nothing if its sides cut one.
  [[nodiscard]] std::optional<Vec3> force_inside(const Box& box) const {
    Vec3 force(0);
    for (size_t n = 0; n < obstacles.groups().size() && n < view.monitors().bodies().size(); ++n) {
      const Box own = obstacles.groups()[n].bounds & view.tunnel().bounds();
      if ((own & box).empty()) continue;
      if ((own & box) != own) return std::nullopt;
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
  std::map<std::pair<size_t, size_t>, std::vector<PointValue>> tiles_;
};

}  // namespace wakelab
