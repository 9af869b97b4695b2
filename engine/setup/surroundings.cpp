#include "engine/setup/surroundings.hpp"

#include <algorithm>

namespace wakelab {
namespace {

/// Builds the levels from the domain outwards. Each counts its cells from one corner of the domain,
/// which lies on a side that is not surrounded if there is one. So all levels end at that side.
class Surrounder {
 public:
  explicit Surrounder(const Case& spec) : spec_(spec), domain_(grid_of(spec.domain)) {
    for (int side = 0; side < 2 * spec.dimension(); ++side)
      (side % 2 == 0 ? below_ : above_)[side / 2] = is_passable(spec.sides[side]) ? 1 : 0;
    anchor_ = below_ * (1 - above_) * domain_.size;
  }

  [[nodiscard]] Blocks blocks() const {
    const int least = nesting_margin(spec_.dimension());
    const int margin = std::max(least + 2, std::min(domain_.size.x, domain_.size.y) / 8);
    CellBox inner = domain_.cells() + -anchor_;
    CellBox goal = beyond(inner, static_cast<int>(std::ceil(distance() / domain_.spacing - 1e-6)));
    Blocks blocks;
    for (int level = 0;; --level) {
      const CellBox usual = level == 0 ? inner : with_wake(beyond(inner, margin), margin);
      if (!can_halve(level) || !goal.holds(beyond(usual, 2 * least + 2))) {
        if (level < 0) goal = goal | beyond(inner, least);
        if (spec_.domain.surroundings.is_automatic) goal = goal & beyond(usual, 3 * margin);
        blocks.insert(blocks.begin(), block(level, goal, 0));
        return blocks;
      }
      inner = coarser_cells(usual, domain_.axes());
      goal = coarser_cells(goal, domain_.axes());
      blocks.insert(blocks.begin(), block(level, finer_cells(inner, domain_.axes()),
                                          ghost_depth(spec_.dimension())));
    }
  }

 private:
  /// On auto, far enough for a body's image in a side to be lost in the other errors. That image
  /// fades with the distance in a plane, with its square in space, and within a width in a duct. A
  /// floor is kept shorter, since its boundary layer starts at the inlet.
  [[nodiscard]] double distance() const {
    const Surroundings& wanted = spec_.domain.surroundings;
    const Cell is_open = glm::max(below_, above_);
    const double in_a_plane = spec_.has_side(SideKind::wall) ? 8 : 32;
    const double widths = std::array{0.0, 2.0, in_a_plane, 4.0}[is_open.x + is_open.y + is_open.z];
    const Vec3& size = spec_.domain.size;
    return wanted.is_automatic ? widths * std::max(std::min(size.x, size.y), is_open.z * size.z)
                               : wanted.distance;
  }

  /// An axis that is not surrounded must keep whole cells, and enough of them for a profile.
  [[nodiscard]] bool can_halve(int level) const {
    for (int axis = 0; axis < spec_.dimension(); ++axis) {
      if (below_[axis] + above_[axis] > 0) continue;
      const bool has_wall = spec_.sides[2L * axis].kind == SideKind::wall ||
                            spec_.sides[2L * axis + 1].kind == SideKind::wall;
      const int cells = domain_.size[axis] >> -level;
      if (cells % 2 != 0 || cells / 2 < (has_wall ? 8 : min_cells_on_an_axis)) return false;
    }
    return below_ + above_ != Cell(0);
  }

  [[nodiscard]] CellBox beyond(const CellBox& box, int cells) const {
    return {box.low - cells * below_, box.high + cells * above_};
  }

  [[nodiscard]] CellBox with_wake(const CellBox& box, int cells) const {
    const Cell downstream(glm::sign(spec_.free_stream_direction()));
    return (box | (box + cells * downstream)) & beyond(box, cells);
  }

  [[nodiscard]] Block block(int level, const CellBox& interior, int ghosts) const {
    const CellBox all = beyond(interior, ghosts);
    return {level,
            {all.size(), std::ldexp(domain_.spacing, -level),
             (Vec3(anchor_) + std::ldexp(1.0, -level) * Vec3(all.low)) * domain_.spacing},
            interior + -all.low};
  }

  const Case& spec_;
  Grid domain_;
  Cell below_{0};  // these two are 1 where there are surroundings
  Cell above_{0};
  Cell anchor_{0};
};

}  // namespace

bool is_passable(const Side& side) { return side.is_open() || side.kind == SideKind::inflow; }

Blocks outer_blocks(const Case& spec) {
  if (spec.domain.surroundings == Surroundings{}) return {whole_block(grid_of(spec.domain))};
  return Surrounder(spec).blocks();
}

}  // namespace wakelab
