#include "engine/setup/side_links.hpp"

namespace wakelab {
namespace {

using physics::SideRule;

/// Where sides meet, the first of these decides. The inflow leads, so that its flux is exact.
constexpr std::array precedence{SideRule::inflow, SideRule::wall, SideRule::free_stream,
                                SideRule::open, SideRule::slip};

auto rank(SideRule kind) { return std::ranges::find(precedence, kind) - precedence.begin(); }

}  // namespace

SideRule side_rule_of(const Case& spec, int side) {
  switch (spec.sides[side].kind) {
    case SideKind::inflow: return SideRule::inflow;
    case SideKind::outflow:
    case SideKind::pressure: return SideRule::open;
    case SideKind::slip: return SideRule::slip;
    case SideKind::free_stream:
      return glm::dot(inward_normal(side), spec.free_stream_direction()) > 0 ? SideRule::free_stream
                                                                             : SideRule::open;
    default: return SideRule::wall;
  }
}

SideLinks::SideLinks(const Case& spec, const Block& block)
    : grid_(block.grid), stencil_(spec.scheme().lattice), sides_(spec.sides), profile_(spec) {
  for (int side = 0; side < physics::side_count; ++side) kinds_[side] = side_rule_of(spec, side);
  for (int side = 0; side < 2 * grid_.dimension(); ++side) {
    if (block.has_ghosts(side)) continue;
    if (sides_[side].kind != SideKind::periodic) {
      linked_ |= 1U << side;
    } else if (!block.has_ghosts(side ^ 1)) {
      wraps_[side / 2] = 1;
    }
  }
}

std::optional<Cell> SideLinks::resolve(Cell cell) const {
  for (int axis = 0; axis < 3; ++axis) {
    if (periodic(axis)) cell[axis] = (cell[axis] + grid_.size[axis]) % grid_.size[axis];
    const int inside = std::clamp(cell[axis], 0, grid_.size[axis] - 1);
    if (inside != cell[axis] && is_side(2 * axis + (cell[axis] < 0 ? 0 : 1))) return std::nullopt;
    cell[axis] = inside;
  }
  return cell;
}

unsigned char SideLinks::touched(const Cell& cell) const {
  unsigned bits = 0;
  for (int side = 0; side < 2 * grid_.dimension(); ++side) {
    const int end = side % 2 == 0 ? 0 : grid_.size[side / 2] - 1;
    if (is_side(side) && cell[side / 2] == end) bits |= 1U << side;
  }
  return static_cast<unsigned char>(bits);
}

physics::Link SideLinks::link(const Cell& cell, int direction, unsigned blocked) const {
  const Cell c = stencil_[direction];
  Cell along = -c;    // to the neighbour inside that stands in for the one outside
  Cell mirrored = c;  // the velocity before it met the slip sides
  int owner = -1;
  bool walls_agree = true;
  for (int axis = 0; axis < grid_.dimension(); ++axis) {
    const int from = cell[axis] - c[axis];
    const int side = 2 * axis + (from < 0 ? 0 : 1);
    if (!is_side(side) || (from >= 0 && from < grid_.size[axis])) continue;
    along[axis] = 0;
    if (kinds_[side] == SideRule::slip) mirrored[axis] = -c[axis];
    if (owner < 0 || rank(kinds_[side]) < rank(kinds_[owner])) {
      owner = side;
      walls_agree = true;
    } else if (kinds_[side] == kinds_[owner]) {
      walls_agree = walls_agree && sides_[side].velocity == sides_[owner].velocity;
    }
  }

  const SideRule rule = kinds_[owner];
  const auto reflecting = [&](double share) {
    return physics::Link::to_side(owner, direction, static_cast<float>(share), 0,
                                  physics::opposite(direction));
  };
  if (rule == SideRule::inflow) {
    const Vec3 at = grid_.position(Vec3(cell) - 0.5 * Vec3(c));
    return reflecting(shapes_[owner] ? shapes_[owner]->share_at(at) : profile_(owner, at, time_));
  }
  // The corner of a moving lid is at rest: otherwise a coarse cavity is several percent off.
  if (rule != SideRule::open && rule != SideRule::slip) return reflecting(walls_agree ? 1 : 0);
  const int source = stencil_.direction_of(along);
  const bool is_hidden = ((blocked >> source) & 1U) != 0;
  if (is_hidden && rule == SideRule::slip) return reflecting(0);
  return physics::Link::to_side(owner, direction, rule == SideRule::open ? 1 : 0,
                                is_hidden ? 0 : source, stencil_.direction_of(mirrored));
}

bool have_same_side_links(const Case& a, const Case& b) {
  for (int side = 0; side < 2 * a.dimension(); ++side) {
    if (a.sides[side].kind != b.sides[side].kind) return false;
    // A corner depends on whether the walls that meet there move alike.
    for (int other = 0; other / 2 < side / 2; ++other) {
      if (a.sides[side].kind == SideKind::wall &&
          (a.sides[side].velocity == a.sides[other].velocity) !=
              (b.sides[side].velocity == b.sides[other].velocity))
        return false;
    }
  }
  return a.inflow.profile == b.inflow.profile && a.fits_inflow() == b.fits_inflow();
}

}  // namespace wakelab
