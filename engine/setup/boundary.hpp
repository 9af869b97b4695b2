#pragma once

#include <glm/vec4.hpp>
#include <span>

#include "engine/physics/accumulator.hpp"
#include "engine/physics/inputs.hpp"
#include "engine/setup/heat_links.hpp"
#include "engine/setup/obstacles.hpp"
#include "engine/setup/side_links.hpp"
#include "engine/setup/slab.hpp"

namespace wakelab {

/// Boundary nodes of one row, in the order of x, and the links that their `first_link` counts in.
struct BoundaryRow {
  std::span<const physics::BoundaryNode> cells;
  const physics::Link* links;
};

/// The space that a moving group of bodies stays inside for a while.
struct Band {
  int group;
  Box bounds;
};

/// Cells that must look for a mover in each step: those of its band, or of a periodic image.
struct BandCells {
  int mover;
  CellBox box;
  bool operator==(const BandCells&) const = default;
};

/// A scene's bodies and sides on a block: which cells are solid, and which links are cut.
class Boundary {
 public:
  /// The groups that have a band are not cut: the cells in it cut their own links. It has the marks
  /// of the layers that it holds, and the links of those that lie between two of them.
  Boundary(const Case& spec, const Block& block, const Slab& held, const Obstacles& obstacles,
           std::vector<Band> bands = {}, double inflow_time = 0, const InletShapes& inlets = {});
  /// On the domain alone.
  Boundary(const Case& spec, const Obstacles& obstacles)
      : Boundary(spec, whole_block(grid_of(spec.domain)), Slab(grid_of(spec.domain).size),
                 obstacles) {}

  /// The cells that a change inside these boxes can affect, periodic images included.
  [[nodiscard]] std::vector<CellBox> affected_cells(std::span<const Box> boxes) const;

  /// Brings these cells up to date. The cost follows them, not the grid.
  void cut(const Obstacles& obstacles, std::span<const CellBox> boxes);

  /// Where a group starts or stops moving, its place must then be cut.
  void set_bands(std::vector<Band> bands);

  /// The blocks that lie in this one. Returns the cells whose `uncounted` marks may have changed.
  std::vector<CellBox> set_children(Blocks children);

  /// The flow through an obstacle's surface in metres a second: a velocity, then the blowing.
  void set_jet(int id, const glm::dvec4& flow);

  /// Takes effect in the next cut.
  void set_inflow(double time, const InletShapes& inlets) { sides_.set_inflow(time, inlets); }

  /// Of the row that `first` is in, from there up to `end_x`. It lasts until the next cut.
  [[nodiscard]] BoundaryRow nodes(const Cell& first, int end_x) const;

  /// What a body's links refer to, by the id of its obstacle.
  [[nodiscard]] const std::vector<physics::BodyAxis<double>>& bodies() const { return bodies_; }
  [[nodiscard]] size_t group_count() const { return group_count_; }
  /// Of a step, as physics/accumulator.hpp lists them.
  [[nodiscard]] size_t accumulator_count() const {
    return (physics::first_body_accumulator + group_count_) * (has_heat_ ? 2 : 1);
  }
  [[nodiscard]] bool moves(int group) const {
    return std::ranges::count(bands_, group, &Band::group) > 0;
  }
  [[nodiscard]] const std::vector<BandCells>& band_cells() const { return band_cells_; }
  [[nodiscard]] physics::SideRule side_rule(int side) const { return sides_.rule(side); }
  [[nodiscard]] const Stencil& stencil() const { return stencil_; }
  [[nodiscard]] Cell size() const { return grid_.size; }

  [[nodiscard]] const Block& block() const { return block_; }
  [[nodiscard]] const Slab& held() const { return held_; }
  [[nodiscard]] const Blocks& children() const { return children_; }

  /// In cells, the period of the tunnel along each axis, or 0.
  [[nodiscard]] Cell period() const { return period_; }
  /// Whether the block goes all the way round.
  [[nodiscard]] bool wraps(int axis) const { return sides_.periodic(axis); }
  /// If not, populations stream in through that side of the grid.
  [[nodiscard]] bool has_links_at(int side) const { return sides_.is_side(side); }

  /// Whether a cell is as good as its level allows after any step of level 0: it is not deep in the
  /// ghost layer or under a child, where a block's cells are of no account between exchanges.
  [[nodiscard]] bool is_sound(const Cell& cell) const;

  /// As `solid`, but also 1 for ghosts and for cells that a child covers, which another block
  /// counts in the forces and statistics.
  [[nodiscard]] std::span<const uint8_t> uncounted() const {
    return is_alone() ? solid_ : uncounted_;
  }
  [[nodiscard]] bool is_alone() const { return uncounted_.empty(); }

  /// A mark for each cell that it holds, which is not 0 if its centre is inside a body.
  [[nodiscard]] std::span<const uint8_t> solid() const { return solid_; }
  [[nodiscard]] int mark_of(const Cell& cell) const { return solid_[held_.index(cell)]; }
  /// Of a box that it holds, x fastest.
  [[nodiscard]] std::vector<uint8_t> marks(const CellBox& box) const;
  [[nodiscard]] bool is_solid(const Cell& cell) const {
    return mark_of(cell) != physics::fluid_mark;
  }

 private:
  /// A cell that is within a link's length of an image, or inside one that conducts.
  struct Near {
    size_t cell;
    ObstacleImage image;
  };

  struct Row {
    std::vector<physics::BoundaryNode> cells;
    std::vector<physics::Link> links;
  };

  [[nodiscard]] std::vector<CellBox> held_pieces(std::span<const CellBox> boxes) const;
  void list_bodies(const Obstacles& obstacles);
  void fill(std::vector<uint8_t>& marks, const CellBox& block, uint8_t mark) const;
  void mark_uncounted(const CellBox& region);
  void mark_in_parallel(const ObstacleImage& image, const CellBox& block, std::vector<Near>& near);
  void mark(const ObstacleImage& image, const CellBox& block, std::vector<Near>& near);
  void cut_row(const CellBox& span, const std::vector<Near>& near, const Obstacles& obstacles);
  void add_links(const Cell& cell, std::span<const ObstacleImage> near, Row& row) const;
  void add_cell(const Cell& cell, std::span<const ObstacleImage> near, const Obstacles& obstacles,
                Row& row) const;

  Block block_;
  Blocks children_;
  Grid grid_;
  Slab held_;
  Stencil stencil_;
  SideLinks sides_;
  std::vector<Band> bands_;
  std::vector<BandCells> band_cells_;
  PeriodicImages images_;
  std::vector<uint8_t> solid_;
  std::vector<uint8_t> uncounted_;
  std::vector<Row> rows_;
  std::vector<physics::BodyAxis<double>> bodies_;
  size_t group_count_ = 0;
  Cell period_{0};
  bool has_heat_;
};

}  // namespace wakelab
