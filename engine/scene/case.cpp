#include "engine/scene/case.hpp"

#include <algorithm>

namespace wakelab {

int Case::finest_level() const {
  int level = domain.refine;
  for (const Refinement& box : refinements) level = std::max(level, box.level);
  return level;
}

bool Case::has_side(SideKind kind) const {
  return std::any_of(sides.begin(), sides.begin() + 2L * dimension(),
                     [&](const Side& side) { return side.kind == kind; });
}

Scheme Case::scheme() const {
  const Lattice lattice =
      solver.lattice.value_or(dimension() == 2 ? Lattice::d2q9 : Lattice::d3q19);
  return {lattice, resolved(solver.collision, lattice), solver.precision, heat.has_value()};
}

Vec3 Case::free_stream_direction() const {
  if (!has_side(SideKind::inflow)) return {is_fed() ? 1 : 0, 0, 0};
  Vec3 sum{0};
  for (int side = 0; side < 2 * dimension(); ++side) {
    if (sides[side].kind == SideKind::inflow) sum += inward_normal(side);
  }
  return sum == Vec3(0) ? sum : glm::normalize(sum);
}

Vec3 Case::drag_direction() const {
  const Vec2 downstream(free_stream_direction());
  return downstream == Vec2(0) ? Vec3(1, 0, 0) : glm::normalize(Vec3(downstream, 0));
}

const Body* Case::textbook_body() const {
  if (bodies.size() != 1 || free_stream_direction() != Vec3(1, 0, 0) || inflow.speed == 0 ||
      inflow.kind() != ProfileKind::uniform || fluid.acceleration != Vec3(0) || is_buoyant())
    return nullptr;
  const Body& body = bodies[0];
  const double room = std::min(body.at.y, domain.size.y - body.at.y);
  const bool is_clear = !body.points.empty() || room > domain.size.y / 4;
  return is_clear && !body.hollow && body.erased.empty() && body.spin == 0 && !body.is_jet() &&
                 !keeps_moving(body, false) && (!body.is_flat() || body.axis == Pose{}.axis)
             ? &body
             : nullptr;
}

bool Case::fits_inflow() const {
  return inflow.kind() == ProfileKind::developed ||
         (inflow.kind() == ProfileKind::parabolic && has_passage());
}

std::set<std::string> Case::wholes() const {
  std::set<std::string> names;
  for (const Body& body : bodies) {
    if (!body.part_of.empty()) names.insert(body.part_of);
  }
  return names;
}

Vec3 inward_normal(int side) {
  Vec3 normal{0};
  normal[side / 2] = side % 2 == 0 ? 1 : -1;
  return normal;
}

bool is_round(const Body& body) {
  return (body.shape == ShapeKind::circle || body.shape == ShapeKind::sphere) &&
         body.erased.empty();
}

bool keeps_moving(const Body& body, bool has_parts) {
  return body.oscillation.is_on() || body.motion.is_on() || body.free.is_on() ||
         (body.spin != 0 && (has_parts || !is_round(body)));
}

}  // namespace wakelab
