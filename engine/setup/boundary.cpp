#include "engine/setup/boundary.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_invoke.h>

#include <algorithm>

namespace wakelab {
namespace {

using physics::BoundaryNode;
using physics::Link;

constexpr double longest_link = 1.75;  // cells
constexpr double on_surface = 1e-7;    // cells; a centre this close to a body is inside it

void append(std::vector<BoundaryNode>& cells, std::vector<Link>& links, BoundaryNode cell,
            const std::vector<Link>& source) {
  const auto first = source.begin() + cell.first_link;
  cell.first_link = static_cast<unsigned>(links.size());
  links.insert(links.end(), first, first + cell.link_count + cell.heat_links);
  cells.push_back(cell);
}

/// For Link::facing: how squarely a link leaves the surface at this point. Only blowing needs it.
unsigned char facing(const Obstacle& obstacle, const Vec3& at, const Vec3& link) {
  if (obstacle.body.blowing == 0) return 0;
  const double cell = std::max({std::abs(link.x), std::abs(link.y), std::abs(link.z)});
  const double rise =
      (obstacle.solid->distance(at + 0.01 * link) - obstacle.solid->distance(at)) / 0.01;
  return static_cast<unsigned char>(
      std::lround(255 * std::clamp(rise * cell / glm::dot(link, link), 0.0, 1.0)));
}

}  // namespace

Boundary::Boundary(const Case& spec, const Block& block, const Slab& held,
                   const Obstacles& obstacles, std::vector<Band> bands, double inflow_time,
                   const InletShapes& inlets)
    : block_(block),
      grid_(block.grid),
      held_(held),
      stencil_(spec.scheme().lattice),
      sides_(spec, block),
      images_(spec),
      solid_(held.cells()),
      uncounted_(block.interior == grid_.cells() ? 0 : solid_.size()),
      rows_(held.rows()),
      period_(glm::round(images_.period() / grid_.spacing)),
      has_heat_(spec.heat.has_value()) {
  sides_.set_inflow(inflow_time, inlets);
  set_bands(std::move(bands));
  cut(obstacles, std::array{grid_.cells()});
}

std::vector<CellBox> Boundary::affected_cells(std::span<const Box> boxes) const {
  std::vector<CellBox> regions;
  for (const Box& box : boxes) {
    for (const Vec3& shift : images_.shifts_of(box)) {
      const CellBox cells = grid_.cells_near(box + shift, longest_link);
      if (!cells.empty()) regions.push_back(cells);
    }
  }
  return regions;
}

void Boundary::set_bands(std::vector<Band> bands) {
  bands_ = std::move(bands);
  band_cells_.clear();
  for (int mover = 0; mover < std::ssize(bands_); ++mover) {
    for (const CellBox& box : affected_cells({&bands_[mover].bounds, 1})) {
      const auto hides = [&](const Block& child) {
        return child.under(block_, exchange_interval(grid_.dimension()) + 1).holds(box);
      };
      if (std::ranges::none_of(children_, hides)) band_cells_.push_back({mover, box});
    }
  }
}

std::vector<CellBox> Boundary::set_children(Blocks children) {
  if (children == children_) return {};
  std::vector<CellBox> changed;
  for (const Blocks* list : {&children_, &children}) {
    for (const Block& child : *list) changed.push_back(child.under(block_));
  }
  children_ = std::move(children);
  if (is_alone()) uncounted_ = solid_;
  for (const CellBox& region : held_pieces(changed)) mark_uncounted(region);
  set_bands(bands_);
  return changed;
}

bool Boundary::is_sound(const Cell& cell) const {
  return block_.inset(block_.interior, -1).contains(cell) &&
         std::ranges::none_of(children_, [&](const Block& child) {
           return child.under(block_, sound_depth).contains(cell);
         });
}

void Boundary::mark_uncounted(const CellBox& region) {
  if (is_alone()) return;
  fill(uncounted_, region, 1);
  std::vector own{region & block_.interior};
  for (const Block& child : children_) own = without(own, child.under(block_));
  for (const CellBox& box : own) {
    box.for_each_row([&](const Cell& first) {
      const size_t index = held_.index(first);
      std::copy_n(&solid_[index], box.size().x, &uncounted_[index]);
    });
  }
}

std::vector<CellBox> Boundary::held_pieces(std::span<const CellBox> boxes) const {
  std::vector<CellBox> pieces;
  for (const CellBox& box : boxes) std::ranges::copy(held_.pieces(box), std::back_inserter(pieces));
  return pieces;
}

void Boundary::cut(const Obstacles& obstacles, std::span<const CellBox> boxes) {
  list_bodies(obstacles);
  const std::vector<CellBox> regions = held_pieces(boxes);
  // Links look at their neighbours' marks, which may lie in another region.
  std::vector<std::vector<Near>> near(regions.size());
  for (size_t r = 0; r < regions.size(); ++r) {
    fill(solid_, regions[r], 0);
    for (const Obstacle& obstacle : obstacles.all()) {
      if (moves(obstacle.group)) continue;
      const Box bounds = obstacle.solid->bounds();
      for (const Vec3& shift : images_.shifts_of(bounds)) {
        mark_in_parallel({&obstacle, shift},
                         regions[r] & grid_.cells_near(bounds + shift, longest_link), near[r]);
      }
    }
    std::ranges::stable_sort(near[r], {}, &Near::cell);
  }
  for (size_t r = 0; r < regions.size(); ++r) {
    const CellBox& region = regions[r];
    mark_uncounted(region);
    tbb::parallel_for(int64_t{0}, int64_t{region.size().y} * region.size().z, [&](int64_t n) {
      const Cell start = region.low + Cell(0, n % region.size().y, n / region.size().y);
      const int layer = start[held_.axis()];
      if (!held_.holds(layer - 1) || !held_.holds(layer + 1)) return;
      cut_row({start, {region.high.x, start.y + 1, start.z + 1}}, near[r], obstacles);
    });
  }
}

void Boundary::fill(std::vector<uint8_t>& marks, const CellBox& block, uint8_t mark) const {
  block.for_each_row(
      [&](const Cell& first) { std::fill_n(&marks[held_.index(first)], block.size().x, mark); });
}

void Boundary::mark_in_parallel(const ObstacleImage& image, const CellBox& block,
                                std::vector<Near>& near) {
  if (block.count() < 100'000) return mark(image, block, near);
  const auto halves = block.halves();
  std::vector<Near> more;
  tbb::parallel_invoke([&] { mark_in_parallel(image, halves[0], near); },
                       [&] { mark_in_parallel(image, halves[1], more); });
  near.insert(near.end(), more.begin(), more.end());
}

void Boundary::mark(const ObstacleImage& image, const CellBox& block, std::vector<Near>& near) {
  if (block.empty()) return;
  const Vec3 half = Vec3(block.size() - 1) / 2.0;
  const Vec3 middle = grid_.position(Vec3(block.low) + half) - image.shift;
  const double gap = image.obstacle->solid->distance(middle) / grid_.spacing;
  if (gap > glm::length(half) + longest_link) return;
  if (const bool is_inside = gap < on_surface - glm::length(half);
      is_inside && image.obstacle->conducts()) {
    block.for_each([&](const Cell& cell) {
      const size_t index = held_.index(cell);
      if (solid_[index] == physics::fluid_mark) solid_[index] = physics::conductor_mark;
      near.push_back({index, image});
    });
  } else if (is_inside) {
    fill(solid_, block, physics::solid_mark);
  } else if (block.count() == 1) {
    near.push_back({held_.index(block.low), image});
  } else if (block.count() <= 8) {
    // Halving so few would cost more distances than it saves, and so would asking how near they
    // are.
    const bool is_outside = gap > on_surface + glm::length(half);
    block.for_each([&](const Cell& cell) {
      is_outside ? near.push_back({held_.index(cell), image}) : mark(image, {cell, cell + 1}, near);
    });
  } else {
    for (const CellBox& part : block.halves()) mark(image, part, near);
  }
}

void Boundary::cut_row(const CellBox& span, const std::vector<Near>& near,
                       const Obstacles& obstacles) {
  Row& old = rows_[held_.row(span.low)];
  Row row;
  for (const BoundaryNode& cell : old.cells) {
    if (cell.at[0] < span.low.x) append(row.cells, row.links, cell, old.links);
  }
  const bool along_side = sides_.on_side(1, span.low.y) || sides_.on_side(2, span.low.z);
  size_t index = held_.index(span.low);
  auto next = std::ranges::lower_bound(near, index, {}, &Near::cell);
  std::vector<ObstacleImage> images;
  for (Cell cell = span.low; cell.x < span.high.x; ++cell.x, ++index) {
    images.clear();
    while (next != near.end() && next->cell == index) images.push_back(next++->image);
    if ((!images.empty() || along_side || sides_.on_side(0, cell.x)) &&
        solid_[index] != physics::solid_mark)
      add_cell(cell, images, obstacles, row);
  }
  for (const BoundaryNode& cell : old.cells) {
    if (cell.at[0] >= span.high.x) append(row.cells, row.links, cell, old.links);
  }
  old = std::move(row);
}

void Boundary::add_cell(const Cell& cell, std::span<const ObstacleImage> near,
                        const Obstacles& obstacles, Row& row) const {
  const size_t first = row.links.size();
  if (!is_solid(cell)) add_links(cell, near, row);
  const size_t first_of_heat = row.links.size();
  if (first_of_heat == first && !is_solid(cell)) return;
  for (int j = 1; has_heat_ && j <= 2 * grid_.dimension(); ++j) {
    const auto neighbour = sides_.resolve(cell + stencil_[j]);
    const HeatPath path{grid_.position(cell), grid_.position(cell + stencil_[j]), j, mark_of(cell),
                        neighbour ? std::optional(mark_of(*neighbour)) : std::nullopt};
    if (const auto link = heat_link(path, near, obstacles)) row.links.push_back(*link);
  }
  row.cells.push_back({{cell.x, cell.y, cell.z},
                       static_cast<unsigned>(first),
                       static_cast<unsigned char>(first_of_heat - first),
                       static_cast<unsigned char>(is_solid(cell) ? 0 : sides_.touched(cell)),
                       static_cast<unsigned char>(row.links.size() - first_of_heat)});
}

void Boundary::add_links(const Cell& cell, std::span<const ObstacleImage> near, Row& row) const {
  struct Hit {
    double fraction = infinity;
    int id = 0;
    unsigned char facing = 0;
    bool is_passage = false;
  };
  std::array<Hit, 27> hits;
  unsigned blocked = 0;
  unsigned leaves = 0;
  for (int j = 1; j < stencil_.size(); ++j) {
    const auto neighbour = sides_.resolve(cell + stencil_[j]);
    for (const ObstacleImage& image : near) {
      const Solid& solid = *image.obstacle->solid;
      const Vec3 end = grid_.position(cell + stencil_[j]) - image.shift;
      auto entry = solid.first_entry(grid_.position(cell) - image.shift, end);
      if (!entry && neighbour && is_solid(*neighbour) &&
          solid.distance(end) < 2 * on_surface * grid_.spacing)
        entry = 1;
      if (!entry || *entry >= hits[j].fraction) continue;
      const Vec3 link = Vec3(stencil_[j]) * grid_.spacing;
      hits[j] = {*entry, image.obstacle->id,
                 facing(*image.obstacle, end - (1 - *entry) * link, -link),
                 image.obstacle->body.hollow};
    }
    // A passage goes on beyond an open side, so its wall is met along the whole of the link.
    const bool goes_on =
        neighbour ||
        (hits[j].is_passage && sides_.rule(sides_.link(cell, physics::opposite(j), 0).owner()) ==
                                   physics::SideRule::open);
    if (hits[j].fraction <= (goes_on ? 1 : 0.5 + 1e-9)) blocked |= 1U << j;
    if (!neighbour) leaves |= 1U << j;
  }

  for (int j = 1; j < stencil_.size(); ++j) {
    const int i = physics::opposite(j);
    if (((blocked >> j) & 1U) != 0) {
      // Interpolation towards a near wall needs fluid behind the cell too.
      const bool cramped = (((blocked | leaves) >> i) & 1U) != 0;
      const double fraction = cramped ? std::max(hits[j].fraction, 0.5) : hits[j].fraction;
      row.links.push_back(Link::to_body(hits[j].id, i, static_cast<float>(fraction),
                                        cramped ? 0 : i, hits[j].facing));
    } else if (((leaves >> j) & 1U) != 0) {
      row.links.push_back(sides_.link(cell, i, blocked));
    }
  }
}

BoundaryRow Boundary::nodes(const Cell& first, int end_x) const {
  const Row& row = rows_[held_.row(first)];
  const auto from = [&](int x) {
    return std::ranges::lower_bound(row.cells, x, {}, [](const auto& cell) { return cell.at[0]; });
  };
  return {{from(first.x), from(end_x)}, row.links.data()};
}

std::vector<uint8_t> Boundary::marks(const CellBox& box) const {
  std::vector<uint8_t> found(box.count());
  box.for_each_row([&](const Cell& first) {
    std::copy_n(&solid_[held_.index(first)], box.size().x, &found[box.index(first)]);
  });
  return found;
}

void Boundary::set_jet(int id, const glm::dvec4& flow) {
  const glm::dvec4 cells = flow / grid_.spacing;
  bodies_[id].jet = {cells.x, cells.y, cells.z};
  bodies_[id].blowing = cells.w;
}

void Boundary::list_bodies(const Obstacles& obstacles) {
  bodies_.clear();
  for (const Obstacle& obstacle : obstacles.all()) {
    const BodyGroup& group = obstacles.groups()[obstacle.group];
    const Vec3 centre = grid_.coordinates(images_.at_home(group.centre));
    bodies_.resize(std::max<size_t>(bodies_.size(), obstacle.id + 1));
    bodies_[obstacle.id] = {{centre.x, centre.y, centre.z},
                            {group.spin.x, group.spin.y, group.spin.z},
                            obstacle.group,
                            {},
                            0,
                            obstacle.heat};
    bodies_[obstacle.id].heat.gradient *= grid_.spacing;
  }
  group_count_ = obstacles.groups().size();
}

}  // namespace wakelab
