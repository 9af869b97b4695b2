// The error from a gap that is few cells wide. Rays along the surface's normals find the gaps.
#include <fmt/format.h>

#include <map>

#include "engine/instruments/force_error.hpp"

namespace wakelab {
namespace {

constexpr double widest_gap = 48;  // cells; a wider one adds under 1 % at any corner
constexpr double contact = 0.1;    // cells

/// From a point of a body to what faces it: a group, or else the side -1 - `other`.
struct Gap {
  SurfacePoint from;
  double cells;
  int other;
};

struct Neighbour {
  const Obstacle* obstacle;
  Vec3 shift;
};

std::vector<Neighbour> neighbours_of(const Box& reach, const Obstacles& placed) {
  std::vector<Neighbour> found;
  const Vec3 home = placed.images().shift_home(reach.centre());
  for (const Obstacle& obstacle : placed.all()) {
    const Box& bounds = obstacle.solid->bounds();
    for (const Vec3& shift : placed.images().shifts_of(bounds)) {
      if (!(Box{bounds.low + shift - home, bounds.high + shift - home} & reach).empty())
        found.push_back({&obstacle, shift - home});
    }
  }
  return found;
}

Gap gap_from(const SurfacePoint& point, int own, std::span<const Neighbour> neighbours,
             const Sampler& flow, double spacing) {
  const Box tunnel = flow.view.tunnel().bounds();
  Gap gap{point, widest_gap, own};
  for (int side = 0; side < 2 * flow.grid.dimension(); ++side) {
    const SideKind kind = flow.spec.sides[side].kind;
    const double approach = -glm::dot(point.normal, inward_normal(side));
    if ((kind != SideKind::wall && kind != SideKind::slip) || approach <= 0) continue;
    const double room = room_at(side, {point.at, point.at}, tunnel);
    // A slip side is a mirror, so its gap is twice as wide.
    const double cells =
        std::max(room, 0.0) / approach / spacing * (kind == SideKind::slip ? 2 : 1);
    if (cells < gap.cells) gap = {point, cells, -1 - side};
  }
  for (const auto& [obstacle, shift] : neighbours) {
    // The point is on the surface only to a part of a cell.
    const double lead = obstacle->group == own && shift == Vec3(0) ? 0.7 : 0;
    if (gap.cells <= lead) continue;
    const Vec3 start = point.at - shift;
    const auto entry = obstacle->solid->first_entry(start + lead * spacing * point.normal,
                                                    start + gap.cells * spacing * point.normal);
    if (entry) gap = {point, std::lerp(lead, gap.cells, *entry), obstacle->group};
  }
  return gap;
}

/// The body's surface was surveyed where the scene puts it, and is carried to where it is in
/// `placed`.
std::vector<Gap> gaps_of(const Sampler& flow, const Exposure& body, const Obstacles& placed) {
  const BodyGroup& group = placed.groups()[body.group];
  const Body& home = flow.view.obstacles().first_of(flow.view.obstacles().groups()[body.group]);
  const Body& now = placed.first_of(group);
  const BodyFrame motion = axial_frame(now) * axial_frame(home).inverse();
  const std::vector<Neighbour> neighbours =
      neighbours_of(group.bounds.grown(widest_gap * body.spacing), placed);
  std::vector<Gap> gaps;
  for (const auto& [at, normal, sharpness] : body.surface.points) {
    const Gap gap = gap_from({motion.to_world(at), motion.turn * normal, sharpness},
                             static_cast<int>(body.group), neighbours, flow, body.spacing);
    if (gap.cells < widest_gap) gaps.push_back(gap);
  }
  return gaps;
}

/// If it carried the fastest flow: a channel's own error, that of a corner in it, and of its
/// layers.
double full_error(const Gap& gap, double cell_reynolds) {
  const double cells = std::max(gap.cells, 2.0);
  const double reynolds = cell_reynolds * cells;
  return (0.6 + 0.05 * reynolds) / (cells * cells) +
         gap.from.sharpness * (0.22 + 0.07 * std::sqrt(reynolds)) / cells;
}

std::string name_of_other(const Gap& gap, const Obstacles& placed) {
  return gap.other < 0 ? fmt::format("the {} side", side_names[-1 - gap.other])
                       : placed.groups()[gap.other].name;
}

}  // namespace

ErrorTerm gap_error(Sampler& flow, const Exposure& body, std::span<const Obstacles> places) {
  const double spacing = body.spacing;
  const auto moves = [&](int group) { return group >= 0 && places[0].groups()[group].moves; };
  const auto slides = [&](int other) {
    return other < 0 ? !std::ranges::all_of(flow.spec.sides[-1 - other].velocity, &Formula::is_zero)
                     : moves(other) || places[0].groups()[other].spin != Vec3(0);
  };
  const int own = static_cast<int>(body.group);
  ErrorTerm worst;
  for (const Obstacles& placed : places.first(moves(own) ? places.size() : 1)) {
    const std::vector<Gap> gaps = gaps_of(flow, body, placed);
    std::map<int, double> narrowest;
    for (const Gap& gap : gaps) {
      double& least = narrowest.try_emplace(gap.other, gap.cells).first->second;
      least = std::min(least, gap.cells);
    }
    for (const Gap& gap : gaps) {
      const double full = full_error(gap, body.speed * spacing / flow.reference.viscosity);
      if (full <= worst.share) continue;
      // Walls that move against each other pump fluid through their gap. Where fixed ones meet,
      // the corner is dead; where they only come close, even a slow leak shifts the pressure.
      const bool is_parted = gap.other != own && narrowest[gap.other] > contact;
      double weight = gap.other != own && (slides(own) || slides(gap.other)) ? 1
                      : is_parted || moves(own)                              ? 0.15
                                                                             : 0;
      if (weight < 1 && !moves(own) && gap.cells > 0.5) {
        const Vec3 middle =
            placed.images().at_home(gap.from.at + gap.cells / 2 * spacing * gap.from.normal);
        const size_t block = flow.view.block_around({middle, middle});
        const Block& there = flow.view.blocks()[block];
        const Cell cell = glm::clamp(Cell(glm::round(there.grid.coordinates(middle))),
                                     there.interior.low, there.interior.high - 1);
        weight = std::clamp(std::pow(glm::length(flow.cell(block, cell).velocity) / body.speed, 2),
                            weight, 1.0);
      }
      if (weight * full <= worst.share) continue;
      const double least = narrowest[gap.other];
      worst = {weight * full,
               gap.other == own
                   ? fmt::format("{:.1f} cells across a gap in {}", gap.cells, body.name)
                   : fmt::format("{:.1f} cells between {} and {}", least, body.name,
                                 name_of_other(gap, placed)),
               "Raise the resolution, or widen the gap."};
    }
  }
  return worst;
}

}  // namespace wakelab
