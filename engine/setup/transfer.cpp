#include "engine/setup/transfer.hpp"

#include <algorithm>
#include <map>

#include "engine/geometry/quadratic_fit.hpp"

namespace wakelab {
namespace {

/// A fit that magnifies the source's ripples more than this gives way to one of a lower degree.
constexpr double most_gain = 4;

int squared(const Cell& c) { return c.x * c.x + c.y * c.y + c.z * c.z; }

class TransferPlanner {
 public:
  TransferPlanner(const Boundary& from, const Boundary& to, const Obstacles& obstacles)
      : from_(from),
        source_(from.block().grid),
        target_(to.block().grid),
        axes_(source_.axes()),
        refines_(target_.spacing < source_.spacing),
        corner_(source_.cells_of(target_.bounds()).low),
        fine_corner_(target_.cells_of(source_.bounds()).low) {
    for (const Obstacle& obstacle : obstacles.all()) {
      if (from.moves(obstacle.group)) continue;
      for (const Vec3& shift : obstacles.images().shifts_of(obstacle.solid->bounds()))
        walls_.push_back({obstacle.solid.get(), shift});
    }
    // The cells that make a quadratic, or the fine cells of a coarse one, come first.
    (refines_ ? CellBox{Cell(0), Cell(1)}.grown(2 * axes_)
              : CellBox{Cell(0), 1 + axes_}.grown(axes_))
        .for_each([&](const Cell& offset) { around_.push_back(offset); });
    std::ranges::stable_sort(around_, {}, [&](const Cell& offset) { return remoteness(offset); });
    usual_ = refines_ ? most_terms(source_.dimension()) : 1 << source_.dimension();
  }

  void add(const Cell& cell, int mark) {
    const Cell anchor = refines_ ? corner_ + (cell >> axes_) : (cell - fine_corner_) << axes_;
    const Cell half = refines_ ? cell & axes_ : Cell(0);
    Terms terms;
    if (mark == physics::conductor_mark) {
      terms = terms_for(anchor, half, conductors_around(anchor));
    } else if (is_in_the_open(anchor)) {
      std::optional<Terms>& known = in_the_open_[half.x + 2 * half.y + 4 * half.z];
      if (!known) known = terms_for(anchor, half, {around_.begin(), around_.begin() + usual_});
      terms = *known;
    } else {
      terms = terms_for(anchor, half, in_sight(anchor, target_.position(cell)));
    }
    transfer.targets.push_back(
        {{cell.x, cell.y, cell.z}, {anchor.x, anchor.y, anchor.z}, terms.first, terms.count});
  }

  Transfer transfer;

 private:
  struct Terms {
    int first = 1;
    int count = 0;
  };

  struct Wall {
    const Solid* solid;
    Vec3 shift;
  };

  /// The squared distance from the middle of the coarse cell, in source cells.
  [[nodiscard]] double remoteness(const Cell& offset) const {
    return refines_ ? squared(offset) : squared(2 * offset - axes_) / 4.0;
  }

  [[nodiscard]] bool is_in_the_open(const Cell& anchor) const {
    if (refines_ && !source_.cells().grown(-axes_).contains(anchor)) return false;
    const CellBox cells{anchor, anchor + (refines_ ? Cell(1) : 1 + axes_)};
    bool is_open = true;
    cells.for_each_row([&](const Cell& first) {
      is_open = is_open && from_.nodes(first, cells.high.x).cells.empty() &&
                !from_.is_solid(first) && !from_.is_solid({cells.high.x - 1, first.y, first.z});
    });
    return is_open;
  }

  [[nodiscard]] Cell wrapped_round(Cell cell) const {
    for (int axis = 0; axis < 3; ++axis)
      cell[axis] = from_.wraps(axis) ? wrapped(cell[axis], source_.size[axis]) : cell[axis];
    return cell;
  }

  [[nodiscard]] std::vector<Cell> in_sight(const Cell& anchor, const Vec3& eye) const {
    std::vector<Wall> near;
    std::ranges::copy_if(walls_, std::back_inserter(near), [&](const Wall& wall) {
      return wall.solid->bounds().distance(eye - wall.shift) < 4 * source_.spacing;
    });
    const auto sees = [&](const Cell& offset) {
      const Cell cell = wrapped_round(anchor + offset);
      return source_.cells().contains(cell) && !from_.is_solid(cell) &&
             std::ranges::none_of(near, [&](const Wall& wall) {
               return wall.solid
                   ->first_entry(eye - wall.shift, source_.position(anchor + offset) - wall.shift)
                   .has_value();
             });
    };
    std::vector<Cell> seen;
    std::ranges::copy_if(std::span(around_).first(usual_), std::back_inserter(seen), sees);
    if (std::ssize(seen) == usual_) return seen;

    // A cell that sees its own coarse one lacks only a third along each axis that is cut short.
    const bool sees_anchor = refines_ && !seen.empty() && seen[0] == Cell(0);
    for (const Cell& offset : std::span(around_).subspan(usual_)) {
      if (std::ssize(seen) == most_terms(source_.dimension())) break;
      const bool is_needed =
          !sees_anchor || (squared(offset) == 4 && std::ranges::count(seen, -offset / 2) == 0);
      if (is_needed && sees(offset)) seen.push_back(offset);
    }
    return seen;
  }

  /// The source may be too coarse to have any. Then the fluid there will do.
  [[nodiscard]] std::vector<Cell> conductors_around(const Cell& anchor) const {
    std::vector<Cell> found;
    for (const int mark : {physics::conductor_mark, physics::fluid_mark}) {
      if (!found.empty()) break;
      std::ranges::copy_if(std::span(around_).first(usual_), std::back_inserter(found),
                           [&](const Cell& offset) {
                             const Cell cell = wrapped_round(anchor + offset);
                             return source_.cells().contains(cell) && from_.mark_of(cell) == mark;
                           });
    }
    return found;
  }

  /// `half` says which of its coarse cell's the target is.
  Terms terms_for(const Cell& anchor, const Cell& half, const std::vector<Cell>& offsets) {
    if (offsets.empty()) return {};
    std::vector<int> key{half.x, half.y, half.z};
    for (const Cell& offset : offsets) {
      const Cell way = wrapped_round(anchor + offset) - anchor;
      key.insert(key.end(), {offset.x, offset.y, offset.z, way.x, way.y, way.z});
    }
    const auto [known, is_new] = known_.try_emplace(
        std::move(key),
        Terms{static_cast<int>(transfer.terms.size()), static_cast<int>(offsets.size())});
    if (!is_new) return known->second;

    const double width = refines_ ? 0.5 : 2;  // of the target, in source cells
    const auto shares = shares_of(offsets, (refines_ ? Vec3(half) - 0.5 : Vec3(1)) / 2.0, width);
    for (size_t n = 0; n < offsets.size(); ++n) {
      const Cell way = wrapped_round(anchor + offsets[n]) - anchor;
      auto& term = transfer.terms.emplace_back(TermOf<int, float>{{way.x, way.y, way.z}, {}});
      for (int k = 0; k < 4; ++k)
        term.weights[k] = static_cast<float>(shares[n][k] * (k == 0 ? 1 : width));
    }
    return known->second;
  }

  /// The weights fall so steeply that the fit all but passes through the nearest cells.
  [[nodiscard]] std::vector<std::array<double, 4>> shares_of(const std::vector<Cell>& offsets,
                                                             const Vec3& target,
                                                             double width) const {
    std::vector<QuadraticFit::Point> points;
    points.reserve(offsets.size());
    for (const Cell& offset : offsets) {
      points.push_back({(Vec3(offset) - target) * Vec3(axes_),
                        std::exp(-3 * (remoteness(offset) - remoteness(offsets[0])))});
    }
    constexpr double slight = 1e-10;
    constexpr double barring = 1e10;
    const Vec3 spread = Vec3(axes_) * (1 - width * width) / 12.0;
    for (const double on_squares : {slight, barring}) {
      auto shares = QuadraticFit{slight / 100, on_squares, spread}.shares(points);
      std::array<double, 4> gains{};
      for (const auto& share : shares) {
        for (int k = 0; k < 4; ++k) gains[k] += std::abs(share[k]) / (k == 0 ? 1 : 2);
      }
      if (std::ranges::max(gains) <= most_gain) return shares;
    }
    return QuadraticFit{barring, barring}.shares(points);
  }

  const Boundary& from_;
  const Grid& source_;
  const Grid& target_;
  Cell axes_;
  bool refines_;
  Cell corner_;       // of a finer target, in the source's cells
  Cell fine_corner_;  // of a finer source, in the target's
  std::vector<Wall> walls_;
  std::vector<Cell> around_;  // the offsets that may be used, nearest first
  int usual_ = 0;             // how many of them a cell in open fluid uses
  std::array<std::optional<Terms>, 8> in_the_open_;
  std::map<std::vector<int>, Terms> known_;
};

}  // namespace

Transfer plan_transfer(const Boundary& from, const Boundary& to, std::span<const CellBox> boxes,
                       const Obstacles& obstacles) {
  TransferPlanner planner(from, to, obstacles);
  // In the order of the rows, so that each of the CPU's threads gets cells that it has in its
  // cache.
  to.block().grid.cells().for_each_row([&](const Cell& row) {
    for (const CellBox& box : boxes) {
      (box & CellBox{row, {INT_MAX, row.y + 1, row.z + 1}}).for_each([&](const Cell& cell) {
        if (to.mark_of(cell) != physics::solid_mark) planner.add(cell, to.mark_of(cell));
      });
    }
  });
  return std::move(planner.transfer);
}

}  // namespace wakelab
