#include "engine/setup/refinement.hpp"

#include <algorithm>
#include <numeric>

#include "engine/setup/surroundings.hpp"

namespace wakelab {
namespace {

/// The finest level reaches this far around a body and behind it, in sizes of the body. Each level
/// below it reaches twice as far, so that they all have about as many cells.
constexpr double body_margin = 0.4;
constexpr double wake_length = 1.2;
constexpr double least_margin = 6;  // cells
/// What a body may use up of that before its regions follow it.
constexpr double slack = 0.4;

constexpr size_t max_blocks_of_a_level = 8;

/// Puts regions into the room that a case leaves them.
class Nester {
 public:
  explicit Nester(const Setup& setup)
      : spec_(setup.spec),
        base_(setup.outer.back()),
        axes_(base_.grid.axes()),
        margin_(nesting_margin(spec_.dimension())) {}

  /// In the cells that a region of this level is counted in. Fine cells stay clear of the sides
  /// that fluid crosses, so only one level has inlets and outlets.
  [[nodiscard]] CellBox room(int level) const {
    CellBox room = level == 1 ? base_.interior : finer_cells(this->room(level - 1), axes_);
    for (int axis = 0; axis < spec_.dimension(); ++axis) {
      room.low[axis] += is_passable(spec_.sides[2L * axis]) ? margin_ : 0;
      room.high[axis] -= is_passable(spec_.sides[2L * axis + 1]) ? margin_ : 0;
    }
    return room;
  }

  [[nodiscard]] Region region_of(int level, const Box& box) const {
    return {level, base_.grid.halved(level - 1).cells_near(box, 0.499)};
  }

  /// Regions that hold these as far as there is room, each with the levels below it.
  [[nodiscard]] Regions nested(Regions wanted) const {
    Regions regions;
    for (int level = spec_.finest_level(); level > 0; --level) {
      std::vector<CellBox> boxes;
      for (const Region& one : wanted) {
        if (one.level == level && !one.cells.empty()) add(boxes, fitted(one));
      }
      std::ranges::sort(boxes, std::greater(), [](const CellBox& box) {
        return std::tuple(box.low.x, box.low.y, box.low.z);
      });
      for (const CellBox& box : boxes) {
        regions.insert(regions.begin(), {level, box});
        wanted.push_back({level - 1, coarser_cells(box.grown(margin_ * axes_), axes_)});
      }
    }
    return regions;
  }

  [[nodiscard]] Block block_of(const Region& region) const {
    const CellBox interior = finer_cells(region.cells, axes_);
    const Grid level = base_.grid.halved(region.level);
    const CellBox all = interior.grown(ghost_depth(spec_.dimension()) * axes_) & level.cells();
    return {
        region.level, {all.size(), level.spacing, level.bounds_of(all).low}, interior + -all.low};
  }

 private:
  /// One that comes close to a wall goes up to it, and one that is close to a periodic side goes
  /// all the way round. It is thick enough to hand something back to its parent.
  [[nodiscard]] CellBox fitted(const Region& region) const {
    const CellBox limits = room(region.level);
    CellBox box = region.cells & limits;
    if (box.empty()) return box;
    box = box.grown(glm::max(5 - box.size(), 0) / 2 * axes_) & limits;
    for (int axis = 0; axis < spec_.dimension(); ++axis) {
      const Side& first = spec_.sides[2L * axis];
      const bool at_low = !is_passable(first) && box.low[axis] - limits.low[axis] < margin_;
      const bool at_high =
          !is_passable(spec_.sides[2L * axis + 1]) && limits.high[axis] - box.high[axis] < margin_;
      const bool goes_round = first.kind == SideKind::periodic && (at_low || at_high);
      if (at_low || goes_round) box.low[axis] = limits.low[axis];
      if (at_high || goes_round) box.high[axis] = limits.high[axis];
    }
    return box;
  }

  /// Joins it to any that is too close, or with which it would have fewer cells than apart.
  void add(std::vector<CellBox>& boxes, CellBox box) const {
    const auto cells = [&](const CellBox& one) { return one.grown(margin_ * axes_).count(); };
    const auto added = [&](const CellBox& other) {
      const bool is_close = !(box.grown(margin_ * axes_) & other).empty();
      return is_close ? INT64_MIN : cells(box | other) - cells(box) - cells(other);
    };
    while (!box.empty()) {
      const auto best = std::ranges::min_element(boxes, {}, added);
      if (best == boxes.end() || (added(*best) > 0 && boxes.size() < max_blocks_of_a_level))
        return boxes.push_back(box);
      box = box | *best;
      boxes.erase(best);
    }
  }

  const Case& spec_;
  const Block& base_;
  Cell axes_;
  int margin_;
};

/// What a body's wake and the flow around it scale with. For a plate or an airfoil along the stream
/// that is a part of its length, and for a wall a part of the domain.
double size_of(const BodyGroup& group, const Setup& setup) {
  const Vec3 size = setup.obstacles.room_for(group, setup.grid).size();
  const double middle = setup.grid.dimension() == 2 ? std::min(size.x, size.y)
                                                    : glm::clamp(size.z, std::min(size.x, size.y),
                                                                 std::max(size.x, size.y));
  const Vec3& domain = setup.spec.domain.size;
  return std::clamp(std::max(middle, 0.4 * std::max(size.x, size.y)), 0.0,
                    std::min(domain.x, domain.y) / 3);
}

/// The boxes chosen by hand, and the bodies with this share of their margins.
Regions wanted_by(const Setup& setup, std::span<const Box> places, double share) {
  const Nester nester(setup);
  const Case& spec = setup.spec;
  Regions wanted;
  for (const Refinement& box : spec.refinements)
    wanted.push_back(nester.region_of(box.level, box.box()));
  for (size_t n = 0; n < places.size() && spec.domain.refine > 0; ++n) {
    const Vec3 home = setup.obstacles.images().shift_home(places[n].centre());
    const Box place{places[n].low + home, places[n].high + home};
    const double size = size_of(setup.obstacles.groups()[n], setup);
    for (int level = 1; level <= spec.domain.refine && !place.empty(); ++level) {
      const double reach = std::ldexp(size, spec.domain.refine - level);
      const double least = least_margin * std::ldexp(setup.grid.spacing, -level);
      const Box around = place.grown(share * std::max(body_margin * reach, least));
      const Vec3 wake = share * wake_length * reach * spec.free_stream_direction();
      wanted.push_back(nester.region_of(level, around | (around + wake)));
    }
  }
  return wanted;
}

double cost_of(const Regions& regions, int dimension) {
  return std::accumulate(regions.begin(), regions.end(), 0.0, [&](double sum, const Region& one) {
    const Cell ghosts = exchange_interval(dimension) * Cell(1, 1, dimension - 2);
    return sum + std::ldexp(one.cells.grown(ghosts).count(), one.level);
  });
}

}  // namespace

Regions regions_for(const Setup& setup, std::span<const Box> places) {
  return Nester(setup).nested(wanted_by(setup, places, 1));
}

Regions regions_following(const Regions& present, const Setup& setup, std::span<const Box> places) {
  const Nester nester(setup);
  Regions wanted = wanted_by(setup, places, 1);
  Regions fresh = nester.nested(wanted);
  const bool moves = std::ranges::any_of(setup.obstacles.groups(), &BodyGroup::moves);
  const auto is_cheap = [&](const Regions& regions) {
    const int dimension = setup.spec.dimension();
    return cost_of(regions, dimension) <= (moves ? 2.5 : 1.25) * cost_of(fresh, dimension);
  };
  const auto is_there = [&](const Region& needed) {
    return std::ranges::any_of(present, [&](const Region& one) {
      return one.level == needed.level && one.cells.holds(needed.cells);
    });
  };
  const auto is_used = [&](const Region& one) {
    return std::ranges::any_of(fresh, [&](const Region& needed) {
      return one.level == needed.level && !(one.cells & needed.cells).empty();
    });
  };
  if (is_cheap(present) && std::ranges::all_of(present, is_used) &&
      std::ranges::all_of(nester.nested(wanted_by(setup, places, 1 - slack)), is_there))
    return present;
  std::ranges::copy_if(present, std::back_inserter(wanted), is_used);
  Regions grown = nester.nested(wanted);
  return moves && is_cheap(grown) ? grown : fresh;
}

Blocks blocks_of(const Setup& setup, const Regions& regions) {
  const Nester nester(setup);
  const auto is_level = [&](const Region& one) {
    return one.level > 0 && one.level <= setup.spec.finest_level() && !one.cells.empty() &&
           nester.room(one.level).holds(one.cells);
  };
  if (!std::ranges::all_of(regions, is_level) ||
      !std::ranges::is_sorted(regions, {}, &Region::level))
    throw InputError("its levels do not fit its scene.");
  Blocks blocks = setup.outer;
  for (const Region& region : regions) {
    blocks.push_back(nester.block_of(region));
    parent_of(blocks, blocks.size() - 1);
  }
  return blocks;
}

Blocks first_blocks(const Case& spec) {
  if (spec.finest_level() == 0) return outer_blocks(spec);
  const Setup setup(spec);
  std::vector<Box> places;
  for (const BodyGroup& group : setup.obstacles.groups()) places.push_back(group.bounds);
  return blocks_of(setup, regions_for(setup, places));
}

size_t parent_of(const Blocks& blocks, size_t child) {
  const Block& own = blocks[child];
  const int room = nesting_margin(own.grid.dimension());
  for (size_t n = 0; n < child; ++n) {
    if (blocks[n].level == own.level - 1 && blocks[n].interior.holds(own.under(blocks[n], -room)))
      return n;
  }
  throw InputError("its levels do not lie inside each other.");
}

void Updates::add(const Blocks& blocks, int64_t steps) {
  for (const Block& block : blocks) {
    all += std::ldexp(steps * block.grid.cells().count(), block.level);
    without_ghosts += std::ldexp(steps * block.interior.count(), block.level);
  }
}

}  // namespace wakelab
