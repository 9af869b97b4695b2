#include "engine/setup/cross_section.hpp"

#include <numbers>

namespace wakelab {
namespace {

constexpr std::array<Cell, 4> ways{Cell(-1, 0, 0), Cell(1, 0, 0), Cell(0, -1, 0), Cell(0, 1, 0)};

int samples_across(const Case& spec) { return spec.dimension() == 2 ? 256 : 64; }

/// Of the plane's frame. In 2D its y is the depth.
glm::dmat3 plane_axes(const Vec3& normal, int dimension) {
  if (dimension == 3) return alignment_to(normal);
  return {Vec3(-normal.y, normal.x, 0), Vec3(0, 0, 1), normal};
}

}  // namespace

CrossSection::CrossSection(const Case& spec, const Obstacles& obstacles, const Line& normal,
                           int samples)
    : frame_{normal.point, plane_axes(normal.direction, spec.dimension())} {
  const bool is_flat = spec.dimension() == 2;
  const Box domain = grid_of(spec.domain).bounds();
  Box room = domain;
  for (const BodyGroup& group : obstacles.groups()) {
    if (obstacles.first_of(group).hollow) room = room & group.bounds.grown(1e-3 * domain.high.y);
  }
  if (room.empty()) return;
  const Box own = frame_.inverse().around(room);
  const Vec2 size(own.size().x, is_flat ? 1 : own.size().y);
  const Cell steps(samples, is_flat ? 1 : samples, 0);
  low_ = {own.low.x, is_flat ? 0 : own.low.y};
  step_ = glm::max(size / Vec2(steps), 1e-12 * domain.high.y);
  samples_ = {Cell(0), steps + 1};

  // The sides bound a plane that is square to them at the lattice's edges, and any other as bodies
  // do.
  const bool is_square = std::abs(normal.direction[longest_axis(glm::abs(normal.direction))]) == 1;
  for (int edge = 0; edge < (is_flat ? 2 : 4) && is_square; ++edge) {
    const Vec3 outward = frame_.turn * Vec3(ways[edge]);
    const int axis = longest_axis(glm::abs(outward));
    is_wall_[edge] = spec.sides[2 * axis + (outward[axis] > 0 ? 1 : 0)].kind == SideKind::wall;
  }
  Solids solids;
  for (const Obstacle& obstacle : obstacles.all()) {
    const Box across = frame_.inverse().around(obstacle.solid->bounds());
    if (!obstacles.groups()[obstacle.group].moves && across.low.z <= 0 && across.high.z >= 0)
      solids.push_back(obstacle.solid.get());
  }
  gaps_.resize(samples_.count());
  samples_.for_each([&](const Cell& sample) {
    const Vec3 at = position({sample.x, is_flat ? 0 : sample.y});
    double gap = std::min(distance_to_any(solids, at), domain.high.y);
    for (int axis = 0; axis < spec.dimension() && !is_square; ++axis)
      gap = std::min({gap, at[axis], domain.high[axis] - at[axis]});
    gaps_[samples_.index(sample)] = gap;
  });
}

CrossSection CrossSection::of_side(const Case& spec, const Obstacles& obstacles, int side) {
  const Grid grid = grid_of(spec.domain);
  Vec3 point(0);
  point[side / 2] = grid.position(side % 2 == 0 ? Cell(0) : grid.size - 1)[side / 2];
  CrossSection section(spec, obstacles, {point, inward_normal(side)}, samples_across(spec));
  section.measure();
  return section;
}

CrossSection CrossSection::through(const Case& spec, const Obstacles& obstacles,
                                   const Line& normal) {
  CrossSection section(spec, obstacles, normal, samples_across(spec) * 3 / 4);
  section.keep_only_around(normal.point);
  section.measure();
  return section;
}

void CrossSection::keep_only_around(const Vec3& point) {
  if (samples_.empty()) return;
  std::vector<bool> is_reached(gaps_.size());
  std::vector front{
      Cell(glm::clamp(glm::round(sample_at(point)), Vec2(0), Vec2(samples_.high - 1)), 0)};
  while (!front.empty()) {
    const Cell sample = front.back();
    front.pop_back();
    if (!samples_.contains(sample)) continue;
    const size_t index = samples_.index(sample);
    if (is_reached[index] || gaps_[index] <= 0) continue;
    is_reached[index] = true;
    for (const Cell& way : ways) front.push_back(sample + way);
  }
  for (size_t n = 0; n < gaps_.size(); ++n)
    gaps_[n] = is_reached[n] ? gaps_[n] : -std::abs(gaps_[n]);
}

/// By marching squares: in each square of the lattice, the fluid is a polygon.
void CrossSection::measure() {
  const Vec2 in_plane(1, samples_.high.y == 2 ? 0 : 1);
  const auto add_rim = [&](const Vec2& from, const Vec2& to) {
    rim_.push_back({position((from + to) / 2.0 * in_plane), glm::length(step_ * (to - from))});
    perimeter_ += rim_.back().area;
  };
  CellBox{Cell(0), {samples_.high.x - 1, samples_.high.y - 1, 1}}.for_each([&](const Cell& first) {
    const std::array corners{first, first + ways[1], first + ways[1] + ways[3], first + ways[3]};
    std::vector<Vec2> polygon;
    std::vector<Vec2> on_wall;
    for (int n = 0; n < 4; ++n) {
      const Vec2 from(corners[n]);
      const Vec2 to(corners[(n + 1) % 4]);
      const double a = gaps_[samples_.index(corners[n])];
      const double b = gaps_[samples_.index(corners[(n + 1) % 4])];
      const Vec2 crossing = (a > 0) == (b > 0) ? to : glm::mix(from, to, a / (a - b));
      if (a > 0) polygon.push_back(from);
      if ((a > 0) != (b > 0)) polygon.push_back(on_wall.emplace_back(crossing));
      const int edge = std::array{2, 1, 3, 0}[n];
      if (is_wall_[edge] && !samples_.contains(corners[n] + ways[edge]) && (a > 0 || b > 0))
        add_rim(a > 0 ? from : crossing, a > 0 ? crossing : to);
    }
    for (size_t n = 1; n < on_wall.size(); n += 2) add_rim(on_wall[n - 1], on_wall[n]);
    double area = 0;
    Vec2 moment(0);
    for (size_t n = 2; n < polygon.size(); ++n) {
      const double part = cross(polygon[n - 1] - polygon[0], polygon[n] - polygon[0]) / 2;
      area += part;
      moment += part * (polygon[0] + polygon[n - 1] + polygon[n]) / 3.0;
    }
    if (area <= 1e-9) return;
    pieces_.push_back({position(moment / area * in_plane), area * step_.x * step_.y});
    area_ += pieces_.back().area;
  });
}

DevelopedFlow::DevelopedFlow(CrossSection section) : section_(std::move(section)) {
  if (section_.hydraulic_diameter() == 0) return;
  const CellBox& samples = section_.samples_;
  const std::vector<double>& gaps = section_.gaps_;
  struct Node {
    size_t own;
    std::array<size_t, 4> others;
    std::array<double, 4> weights;
    double diagonal;
  };
  std::vector<Node> nodes;
  samples.for_each([&](const Cell& sample) {
    Node node{samples.index(sample), {}, {}, 0};
    for (int edge = 0; edge < 4; ++edge) {
      const bool is_inside = samples.contains(sample + ways[edge]);
      if (gaps[node.own] <= 0 || (!is_inside && section_.is_wall_[edge])) return;
      // An edge that is no wall is a mirror.
      const size_t other = samples.index(sample + (is_inside ? 1 : -1) * ways[edge]);
      const double weight = std::pow(section_.step_[edge / 2], -2);
      const bool is_cut = gaps[other] <= 0;
      if (samples.high.y == 2 && edge >= 2) continue;
      node.others[edge] = other;
      node.weights[edge] = is_cut ? 0 : weight;
      node.diagonal += is_cut ? weight * (1 - gaps[other] / gaps[node.own]) : weight;
    }
    nodes.push_back(node);
  });
  // Over-relaxation at Young's best rate for twice the lattice, which a mirror makes of it.
  values_.resize(gaps.size());
  const double rate = 2 / (1 + std::numbers::pi / (2 * samples.high.x));
  for (int sweep = 0; sweep < 5 * samples.high.x; ++sweep) {
    for (const Node& node : nodes) {
      double sum = 1;
      for (int edge = 0; edge < 4; ++edge) sum += node.weights[edge] * values_[node.others[edge]];
      values_[node.own] += rate * (sum / node.diagonal - values_[node.own]);
    }
  }
  double flux = 0;
  for (const CrossSection::Piece& piece : section_.pieces())
    flux += piece.area * share_at(piece.at);
  if (flux > 0) mean_ = flux / section_.area();
}

double DevelopedFlow::share_at(const Vec3& point) const {
  if (values_.empty()) return 1;
  const CellBox& samples = section_.samples_;
  const Vec2 place = glm::clamp(section_.sample_at(point), Vec2(0), Vec2(samples.high - 1));
  const Cell first = glm::min(Cell(place, 0), samples.high - Cell(2, 2, 1));
  double value = 0;
  CellBox{first, first + Cell(2, 2, 1)}.for_each([&](const Cell& sample) {
    const Vec2 nearness = 1.0 - glm::abs(place - Vec2(sample));
    value += nearness.x * nearness.y * values_[samples.index(sample)];
  });
  return value / mean_;
}

double DevelopedFlow::friction_constant() const {
  return 2 * std::pow(section_.hydraulic_diameter(), 2) / mean_;
}

InletShapes inlet_shapes(const Case& spec, const Obstacles& obstacles, const InletShapes& known) {
  InletShapes shapes;
  for (int side = 0; side < 2 * spec.dimension() && spec.fits_inflow(); ++side) {
    if (spec.sides[side].kind != SideKind::inflow) continue;
    CrossSection opening = CrossSection::of_side(spec, obstacles, side);
    shapes[side] = known[side] && known[side]->section() == opening
                       ? known[side]
                       : std::make_shared<DevelopedFlow>(std::move(opening));
  }
  return shapes;
}

}  // namespace wakelab
