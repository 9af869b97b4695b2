#pragma once

#include "engine/physics/links.hpp"
#include "engine/scene/profile.hpp"
#include "engine/setup/stencil.hpp"

namespace wakelab {

/// What the links through a side do. A periodic side has none.
physics::SideRule side_rule_of(const Case& spec, int side);

/// Decides what each link through a side of the domain does, corners included.
class SideLinks {
 public:
  explicit SideLinks(const Case& spec);

  /// Inflow links get the profile of this time.
  void set_time(double time) { time_ = time; }

  [[nodiscard]] bool periodic(int axis) const {
    return axis < grid_.dimension() && sides_[2UL * axis].kind == SideKind::periodic;
  }

  /// Whether cells at this coordinate touch a side that is not periodic.
  [[nodiscard]] bool on_side(int axis, int coordinate) const {
    return axis < grid_.dimension() && !periodic(axis) &&
           (coordinate == 0 || coordinate == grid_.size[axis] - 1);
  }

  /// The cell itself, its periodic image, or nothing if it is beyond a side.
  [[nodiscard]] std::optional<Cell> resolve(Cell cell) const;

  /// A bit for each side that the cell touches, and that is not periodic.
  [[nodiscard]] unsigned char touched(const Cell& cell) const;
  [[nodiscard]] physics::SideRule rule(int side) const { return kinds_[side]; }

  /// The link for a population that would arrive from beyond a side. Bit i of `blocked` says that
  /// a body lies between the cell and its neighbour in direction i.
  [[nodiscard]] physics::Link link(const Cell& cell, int direction, unsigned blocked) const;

 private:
  Grid grid_;
  Stencil stencil_;
  Sides sides_;
  std::array<physics::SideRule, physics::side_count> kinds_{};
  InflowProfile profile_;
  double time_ = 0;
};

/// On one grid.
bool have_same_side_links(const Case& a, const Case& b);

}  // namespace wakelab
