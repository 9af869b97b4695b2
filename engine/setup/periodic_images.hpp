#pragma once

#include <cmath>
#include "engine/scene/grid.hpp"

namespace wakelab {

/// A body that crosses a periodic side comes in again at the opposite one, however often.
class PeriodicImages {
 public:
  PeriodicImages() = default;
  explicit PeriodicImages(const Case& spec) : extent_(grid_of(spec.domain).bounds().high) {
    for (int axis = 0; axis < spec.dimension(); ++axis)
      wraps_[axis] = spec.sides[2L * axis].kind == SideKind::periodic ? 1 : 0;
    extent_ *= Vec3(wraps_);
  }

  [[nodiscard]] bool is_any() const { return wraps_ != Cell(0); }
  /// 0 along an axis that is not periodic.
  [[nodiscard]] const Vec3& period() const { return extent_; }

  /// The shift by whole periods that brings a point between the periodic sides.
  [[nodiscard]] Vec3 shift_home(const Vec3& point) const {
    Vec3 shift(0);
    for (int axis = 0; axis < 3; ++axis) {
      if (wraps_[axis] != 0 && std::isfinite(point[axis]))
        shift[axis] = -extent_[axis] * std::floor(point[axis] / extent_[axis]);
    }
    return shift;
  }
  [[nodiscard]] Vec3 at_home(const Vec3& point) const { return point + shift_home(point); }

  /// From what has these bounds to each of its images that may touch the domain.
  [[nodiscard]] std::vector<Vec3> shifts_of(const Box& bounds) const {
    const Cell wraps = wraps_ * Cell(glm::lessThan(bounds.size(), Vec3(infinity)));
    const Vec3 home = shift_home(bounds.centre());
    std::vector<Vec3> shifts;
    CellBox{-wraps, wraps + 1}.for_each(
        [&](const Cell& n) { shifts.push_back(home + Vec3(n) * extent_); });
    return shifts;
  }

  /// The bounds of the image that is at home, cut off at the sides that are not periodic.
  [[nodiscard]] Box part_inside(const Box& bounds, const Box& domain) const {
    const Vec3 home = shift_home(bounds.centre());
    Box room = domain;
    for (int axis = 0; axis < 3; ++axis) {
      if (wraps_[axis] == 0) continue;
      const double middle = bounds.centre()[axis] + home[axis];
      room.low[axis] = std::isfinite(middle) ? middle - extent_[axis] / 2 : 0;
      room.high[axis] = room.low[axis] + extent_[axis];
    }
    return (bounds + home) & room;
  }

  bool operator==(const PeriodicImages&) const = default;

 private:
  Vec3 extent_{0};
  Cell wraps_{0};
};

}  // namespace wakelab
