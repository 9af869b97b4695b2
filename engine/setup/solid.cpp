#include "engine/setup/solid.hpp"

#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>

#include "engine/geometry/naca.hpp"
#include "engine/scene/figure.hpp"

namespace wakelab {
namespace {

/// Lays a body's outlines in the plane of x and y, from which their extrusion is turned to its
/// place. A body along z needs no such turn.
class Drawing {
 public:
  explicit Drawing(const Body& body) : in_plane_{body.at} {
    if (body.is_flat() || body.axis == Pose{}.axis) {
      in_plane_ = axial_frame({body.at, body.angle});
      turn_ = alignment_to(body.axis);
    } else {
      turn_ = own_frame(body).turn;
    }
  }

  Drawing(const Body& body, const Erasure& cut) : Drawing(body) {
    if (cut.axis == Pose{}.axis) return;
    in_plane_ = {body.at};
    turn_ = frame_of(cut, body).turn;
  }

  [[nodiscard]] Path placed(Path points, const Vec2& scale = Vec2(1)) const {
    for (Vec2& point : points) point = in_plane_.to_world({point * scale, 0});
    return points;
  }

  /// Around this z of the body's frame.
  [[nodiscard]] Extrusion extrusion(double length, double z = 0) const {
    return {in_plane_.origin, length, turn_, z};
  }

 private:
  BodyFrame in_plane_;
  glm::dmat3 turn_{1};
};

Path unit_circle() {
  constexpr int corners = 360;
  Path circle;
  for (int n = 0; n < corners; ++n)
    circle.emplace_back(std::cos(glm::radians(1.0 * n)), std::sin(glm::radians(1.0 * n)));
  return circle;
}

std::unique_ptr<Shape> shape_of(const Body& body, int dimension) {
  const Drawing drawing(body);
  const Extrusion depth = drawing.extrusion(depth_of(body));
  const auto polygon = [&](std::vector<Path> loops, const Vec2& scale) {
    for (Path& loop : loops) loop = drawing.placed(std::move(loop), scale);
    return make_polygon(loops, depth);
  };
  switch (body.shape) {
    case ShapeKind::sphere:
      if (dimension == 3) return make_sphere(body.at, body.diameter);
      [[fallthrough]];
    case ShapeKind::circle: return make_stroke({Vec2(body.at)}, body.diameter, depth);
    case ShapeKind::ellipse: return polygon({unit_circle()}, Vec2(body.size) / 2.0);
    case ShapeKind::box:
      return polygon({{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}}, Vec2(body.size) / 2.0);
    case ShapeKind::polygon: return polygon({body.points}, Vec2(1));
    case ShapeKind::stroke: return make_stroke(drawing.placed(body.points), body.width, depth);
    case ShapeKind::airfoil:
      return polygon(
          body.has_file() ? body.figure->loops : std::vector<Path>{naca_outline(body.naca)},
          Vec2(body.chord));
    case ShapeKind::mesh:
      if (dimension == 3) return make_mesh(body.figure->mesh, mesh_to_world(body));
      [[fallthrough]];
    case ShapeKind::image: break;
  }
  return polygon(body.figure->loops, Vec2(body.length));
}

}  // namespace

double depth_of(const Body& body) {
  return body.size.z > 0 ? body.size.z : body.span.value_or(infinity);
}

glm::dmat4 mesh_to_world(const Body& body) {
  return glm::translate(glm::dmat4(1), body.at) *
         glm::dmat4(own_frame(body).turn * body.length * body.figure->turn);
}

const Body* first_hollow(const Case& spec) {
  const auto first = std::ranges::find_if(spec.bodies, &Body::hollow);
  return first == spec.bodies.end() ? nullptr : &*first;
}

Solid::Solid(const Body& body, int dimension)
    : shape_(shape_of(body, dimension)),
      bounds_(shape_->bounds()),
      reach_(shape_->reach(axis_of(body))) {
  add_erasures(body);
}

Solid Solid::around_passages(const Case& spec) {
  Solid wall;
  wall.bounds_ = wall.room_;
  const Grid grid = grid_of(spec.domain);
  wall.slack_ = 1e-6 * grid.spacing;
  for (int side = 0; side < 2 * spec.dimension(); ++side) {
    const SideKind kind = spec.sides[side].kind;
    if (kind == SideKind::wall || kind == SideKind::slip || kind == SideKind::free_stream) continue;
    (side % 2 == 0 ? wall.room_.low : wall.room_.high)[side / 2] =
        grid.position(side % 2 == 0 ? Cell(0) : grid.size - 1)[side / 2];
  }
  for (const Body& body : spec.bodies) {
    if (!body.hollow) continue;
    auto shape = shape_of(body, spec.dimension());
    if (&body == first_hollow(spec)) wall.reach_ = shape->reach(axis_of(body));
    const Box bounds = shape->bounds().grown(wall.slack_);
    wall.cuts_.push_back({std::move(shape), bounds});
    wall.add_erasures(body);
  }
  return wall;
}

Box Solid::surface_bounds() const {
  if (shape_) return bounds_;
  Box all;
  for (const Cut& cut : cuts_) all = all | cut.bounds.grown(-slack_);
  return all;
}

void Solid::add_erasures(const Body& body) {
  for (const Erasure& cut : body.erased) {
    const Drawing drawing(body, cut);
    auto shape = make_stroke(drawing.placed(cut.points), cut.width,
                             drawing.extrusion(cut.span.value_or(infinity), cut.z));
    const Box bounds = shape->bounds();
    cuts_.push_back({std::move(shape), bounds});
  }
}

double Solid::distance(const Vec3& p, double (Shape::*measure)(const Vec3&) const) const {
  if (!shape_) {
    double depth = bounds_.empty() ? -infinity : infinity;
    for (const Cut& cut : cuts_)
      depth =
          std::min(depth, std::invoke(measure, cut.shape, glm::clamp(p, room_.low, room_.high)));
    return slack_ - depth;
  }
  double gap = std::invoke(measure, shape_, p);
  for (const Cut& cut : cuts_) {
    if (cut.bounds.distance(p) <= std::max(0.0, -gap)) gap = std::max(gap, -cut.shape->distance(p));
  }
  return gap;
}

std::vector<double> Solid::crossings(const Vec3& a, const Vec3& b) const {
  const Vec3 from = glm::clamp(a, room_.low, room_.high);
  const Vec3 to = glm::clamp(b, room_.low, room_.high);
  const Box path{glm::min(from, to), glm::max(from, to)};
  std::vector<double> found;
  found.reserve(16);
  if (shape_) shape_->add_crossings(from, to, found);
  for (const Cut& cut : cuts_) {
    if (from != to && !(path & cut.bounds).empty()) cut.shape->add_crossings(from, to, found);
  }
  std::erase_if(found, [](double t) { return !(t > 0 && t < 1); });
  found.push_back(1);
  std::ranges::sort(found);
  return found;
}

double Solid::share_inside(const Vec3& a, const Vec3& b) const {
  double share = 0;
  double start = 0;
  for (const double end : crossings(a, b)) {
    if (distance(glm::mix(a, b, (start + end) / 2)) < 0) share += end - start;
    start = end;
  }
  return share;
}

std::optional<double> Solid::first_entry(const Vec3& a, const Vec3& b) const {
  const Box path{glm::min(a, b), glm::max(a, b)};
  if ((path & bounds_).empty()) return std::nullopt;
  if (has_sheets() &&
      std::ranges::all_of(cuts_, [&](const Cut& cut) { return (path & cut.bounds).empty(); }))
    return shape_->first_crossing(a, b);

  const double graze = 1e-9 * glm::distance(a, b);
  double start = 0;
  for (const double end : crossings(a, b)) {
    if (has_sheets() && start > 0 && distance(glm::mix(a, b, start)) <= 0) return start;
    if (distance(glm::mix(a, b, (start + end) / 2)) < -graze) return start;
    start = end;
  }
  return std::nullopt;
}

}  // namespace wakelab
