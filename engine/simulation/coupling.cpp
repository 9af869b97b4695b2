#include "engine/simulation/coupling.hpp"

#include "engine/solver/convert.hpp"

namespace wakelab {
namespace {

std::unique_ptr<Interpolation> interpolation(BlockFlow& source, BlockFlow& target,
                                             std::span<const CellBox> boxes,
                                             const Obstacles& obstacles) {
  return target.solver->interpolation_from(*source.solver, [&](const CellBox& own) {
    std::vector<CellBox> within;
    for (const CellBox& box : boxes) within.push_back(box & own);
    return plan_transfer(*source.boundary, *target.boundary, within, obstacles);
  });
}

/// Only the steady force and buoyancy have a lead. What the free stream gains is the same on every
/// level whenever they meet.
physics::Arrival<double> arrival(const BlockFlow& source, const BlockFlow& target,
                                 const Setup& setup, const Control& control) {
  const physics::Fluid<double> from = control.fluid_of(setup, source.level());
  const physics::Fluid<double> to = control.fluid_of(setup, target.level());
  physics::Arrival<double> fluid{to.tau, to.eddy, {}, to.heat};
  for (int axis = 0; axis < 3; ++axis) {
    fluid.lead[axis] = (to.force[axis] - from.force[axis]) / 2;
    fluid.heat.buoyancy[axis] = (to.heat.buoyancy[axis] - from.heat.buoyancy[axis]) / 2;
  }
  return fluid;
}

}  // namespace

Coupling::Coupling(BlockFlow& parent, BlockFlow& child, const Obstacles& obstacles)
    : parent_(&parent), child_(&child) {
  const Block& inner = child.block();
  const int band = exchange_interval(inner.grid.dimension());
  to_parent_ = interpolation(
      child, parent,
      without({inner.under(parent.block(), 1)}, inner.under(parent.block(), 1 + band)), obstacles);
  to_child_ =
      interpolation(parent, child, without({inner.grid.cells()}, inner.interior), obstacles);
}

void Coupling::exchange(const Setup& setup, const Control& control) {
  to_parent_->apply(arrival(*child_, *parent_, setup, control));
  to_child_->apply(arrival(*parent_, *child_, setup, control));
}

bool Coupling::depends_on(const Box& box) const {
  const Grid& coarse = parent_->grid();
  const int reach = nesting_margin(coarse.dimension());
  const CellBox cells = coarse.cells_near(box, 2) & child_->block().under(parent_->block(), -reach);
  return !cells.empty() && !child_->block().under(parent_->block(), reach).holds(cells);
}

void fill_from(BlockFlow& source, BlockFlow& target, const std::vector<CellBox>& boxes,
               const Setup& setup, const Control& control) {
  for (const CellBox& box : boxes) {
    for (const CellBox& part : in_portions(box)) {
      const auto once = interpolation(source, target, {&part, 1}, setup.obstacles);
      once->apply(arrival(source, target, setup, control));
      once->wait();
    }
  }
}

}  // namespace wakelab
