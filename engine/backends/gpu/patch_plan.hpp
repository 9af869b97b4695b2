#pragma once

#include <map>

#include "engine/backends/gpu/rule_book.hpp"
#include "engine/kernels/layout.hpp"
#include "engine/setup/boundary.hpp"

namespace wakelab::gpu {

struct PatchRules {
  int steps;                // of a pass
  int capacity;             // the most cells in a region; at least that of one cell's
  bool everywhere = false;  // the patches cover the grid, and no bulk kernel runs
  bool operator==(const PatchRules&) const = default;
};

/// Patches whose boxes do not overlap, and hold every cell that a boundary node or a band can
/// affect in a pass. They are planned tile by tile, so the cost of a change follows its size and
/// not the grid's.
class PatchPlan {
 public:
  /// For the cells of a zone. The boundary must outlive the plan.
  PatchPlan(const Boundary& boundary, const PatchRules& rules, const CellBox& zone);

  /// After the boundary has been cut again in these boxes, or has got other bands.
  void update(std::span<const CellBox> changed);
  void set_probe_cells(std::vector<Cell> probe_cells);

  /// Those that a band meets come first, since they take the longest.
  [[nodiscard]] std::vector<kernels::Patch> patches() const;
  [[nodiscard]] std::span<const kernels::PatchNode> nodes() const { return nodes_; }
  [[nodiscard]] std::span<const uint32_t> rules() const { return rule_book_.words(); }

  /// Nodes and rules are only ever appended, until this changes.
  [[nodiscard]] int edition() const { return edition_; }

 private:
  /// A boundary node, or its image across periodic sides.
  struct Found {
    Cell at;
    const physics::BoundaryNode* cell;
    const physics::Link* links;
  };

  struct PlannedBox {
    CellBox box;
    std::vector<Found> near;
  };

  void start_afresh();
  void plan(const std::vector<Cell>& tiles);
  void plan_probe_cells();
  [[nodiscard]] CellBox grown(const CellBox& box, int margin) const;
  [[nodiscard]] std::vector<Found> find_near(const CellBox& box) const;
  /// The parts of the bands and their periodic images that lie within `margin` of a box.
  [[nodiscard]] std::vector<BandCells> bands_near(const CellBox& box, int margin) const;
  void divide(CellBox box, std::vector<Found> near, std::vector<PlannedBox>& boxes) const;
  kernels::Patch add(const PlannedBox& planned, int probe_cell);

  const Boundary& boundary_;
  PatchRules rules_;
  CellBox grid_;
  CellBox zone_;
  Cell tile_;
  std::map<size_t, std::vector<kernels::Patch>> tiles_;  // those that have any
  std::vector<Cell> probe_cells_;
  std::vector<kernels::Patch> probe_patches_;
  std::vector<kernels::PatchNode> nodes_;
  RuleBook rule_book_;
  std::vector<BandCells> bands_;  // that the plan is for
  int edition_ = 0;
};

}  // namespace wakelab::gpu
