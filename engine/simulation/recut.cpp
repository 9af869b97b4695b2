#include "engine/simulation/recut.hpp"

#include "engine/simulation/flow_edits.hpp"

namespace wakelab {
namespace {

/// Just outside each inflow side.
std::vector<Box> inlets_of(const Setup& setup) {
  const Grid& grid = setup.outer[0].grid;
  std::vector<Box> inlets;
  for (int side = 0; side < 2 * grid.dimension(); ++side) {
    if (setup.spec.sides[side].kind != SideKind::inflow) continue;
    Box& face = inlets.emplace_back(grid.bounds());
    face.low[side / 2] = face.high[side / 2] =
        grid.origin[side / 2] + (side % 2 == 0 ? -1 : grid.size[side / 2] + 1) * grid.spacing;
  }
  return inlets;
}

/// Boxes outside of which no link to a body differs.
std::vector<Box> changed_places(const Aim& before, const Aim& next) {
  const Obstacles& obstacles = before.setup.obstacles;
  std::vector<Box> changes;
  if (&next.setup != &before.setup) changes = next.setup.obstacles.changes_since(obstacles);
  if (next.setup.obstacles.images() != obstacles.images()) {
    // The images of the bodies across a periodic side come or go.
    for (const Obstacle& obstacle : obstacles.all()) changes.push_back(obstacle.solid->bounds());
  }
  for (const auto& [a, b] : {std::pair(&next, &before), {&before, &next}}) {
    for (const Box& place : a->control.movers.places_not_in(b->control.movers)) {
      if (std::ranges::none_of(changes, [&](const Box& box) { return (box & place) == place; }))
        changes.push_back(place);
    }
  }
  return changes;
}

/// The change to one block.
class BlockCut {
 public:
  BlockCut(BlockFlow& flow, std::span<const Box> changes)
      : flow_(flow), regions_(flow.boundary->affected_cells(changes)) {
    for (const CellBox& region : regions_)
      old_marks_.push_back(flow.boundary->marks(region & flow.solver->own()));
  }

  void cut(const Aim& aim) const {
    Boundary& boundary = *flow_.boundary;
    boundary.set_bands(aim.control.movers.bands(aim.setup, flow_.level()));
    boundary.set_inflow(aim.control.inflow.shape_time, aim.setup.inlets);
    boundary.cut(aim.setup.obstacles, regions_);
    aim.control.jets.apply(aim.setup.obstacles, boundary);
  }

  void start_afresh(const Aim& aim) {
    fresh_ = boundary_for(aim.setup, aim.control, flow_.block(), flow_.boundary->held());
    fresh_->set_children(flow_.boundary->children());
  }

  /// Tells the solver.
  void finish() {
    if (fresh_) std::swap(flow_.boundary, fresh_);
    fresh_ ? flow_.solver->set_boundary(*flow_.boundary) : flow_.solver->update_boundary(regions_);
    for (size_t r = 0; r < regions_.size(); ++r)
      refill(flow_, regions_[r], std::move(old_marks_[r]));
  }

 private:
  BlockFlow& flow_;
  std::vector<CellBox> regions_;
  std::vector<std::vector<uint8_t>> old_marks_;
  std::unique_ptr<Boundary> fresh_;
};

}  // namespace

void recut(Hierarchy& blocks, const Aim& before, const Aim& next) {
  const bool is_edit = &next.setup != &before.setup;
  const bool new_sides = is_edit && !have_same_side_links(next.setup.spec, before.setup.spec);
  const bool new_inlets = next.control.inflow.shape_time != before.control.inflow.shape_time ||
                          next.setup.inlets != before.setup.inlets;
  if (!new_sides && !new_inlets &&
      (!is_edit || (next.setup.spec.bodies == before.setup.spec.bodies &&
                    next.setup.spec.heat == before.setup.spec.heat)) &&
      next.control.jets == before.control.jets &&
      next.control.movers.has_same_bands(before.control.movers))
    return;

  std::vector<Box> changes = new_inlets ? inlets_of(next.setup) : std::vector<Box>();
  const std::vector<Box> of_bodies = changed_places(before, next);
  changes.insert(changes.end(), of_bodies.begin(), of_bodies.end());
  std::vector<BlockCut> cuts;
  for (BlockFlow& flow : blocks.flows()) cuts.emplace_back(flow, changes);
  try {
    for (BlockCut& cut : cuts) new_sides ? cut.start_afresh(next) : cut.cut(next);
  } catch (...) {
    for (const BlockCut& cut : cuts) cut.cut(before);
    throw;
  }

  for (BlockCut& cut : cuts) cut.finish();
  for (BlockFlow& flow : blocks.flows()) {
    if (!next.control.movers.has_same_fields(before.control.movers))
      flow.solver->set_movers(next.control.movers.fields(next.setup, flow.block()));
  }
  std::vector<Box> places;
  if (new_sides) places.push_back(next.setup.tunnel.bounds());
  for (const Box& box : of_bodies) {
    for (const Vec3& shift : next.setup.obstacles.images().shifts_of(box))
      places.push_back(box + shift);
  }
  blocks.recouple(next.setup.obstacles, places);
}

}  // namespace wakelab
