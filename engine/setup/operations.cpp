#include "engine/setup/operations.hpp"

#include <algorithm>
#include <cmath>

namespace wakelab {

void set_viscosity(Scene& scene, double viscosity) {
  scene.fluid.viscosity = viscosity;
  scene.fluid.reynolds.reset();
  scene.fluid.rayleigh.reset();
}

void pin_derived_values(Scene& scene, const Reference& reference) {
  set_viscosity(scene, reference.viscosity);
  scene.view.pace = pace_of(scene, reference);
}

bool keep_reference(Scene& scene, const Reference& before, const Reference& after) {
  // With no body, a channel or a cavity is measured by its height, and an open tunnel by what
  // comes.
  const bool still_holds = before.body.empty()
                               ? !scene.has_side(SideKind::free_stream)
                               : std::ranges::count(scene.bodies, before.body, &Body::name) > 0;
  const auto giver = std::ranges::find(scene.bodies, after.body, &Body::name);
  if (giver != scene.bodies.end() && giver->hollow) return false;  // a passage is the new tunnel
  if (scene.reference.length || after.body == before.body || !still_holds) return false;
  scene.reference.length = before.length;
  if (scene.dimension() == 3 && !scene.reference.area) scene.reference.area = before.area;
  return true;
}

std::optional<double> driving_speed(const Scene& scene) {
  if (scene.is_fed()) return scene.inflow.speed;
  double fastest = 0;
  for (const Side& side : scene.sides) {
    const VectorFormula& velocity = side.velocity;
    fastest = std::max(
        fastest, std::hypot(velocity[0].constant, velocity[1].constant, velocity[2].constant));
  }
  return fastest > 0 ? std::optional(fastest) : std::nullopt;
}

void set_driving_speed(Scene& scene, double speed) {
  const double before = driving_speed(scene).value_or(0);
  if (scene.is_fed()) scene.inflow.speed = speed;
  if (before == 0 || speed == 0) return;
  // A moving floor keeps up with the wind, and a stated reference speed with both.
  for (Side& side : scene.sides) {
    for (Formula& part : side.velocity) part.constant *= speed / before;
  }
  if (scene.reference.speed) *scene.reference.speed *= speed / before;
}

void add_body(Scene& scene, ShapeKind shape) {
  Body body = new_body(scene, shape);
  body.at.z = scene.slice();
  if (shape == ShapeKind::airfoil) body.angle = 8;
  move_to_a_free_place(scene, body);
  scene.bodies.push_back(body);
}

std::string add_rotor(Scene& scene, double speed) {
  const Vec3 size = scene.domain.size;
  const double radius = rounded(std::min(size.y, size.z) / 4, size.y, 3);
  Body hub = new_body(scene, ShapeKind::circle);
  hub.name = unused_name("rotor", scene.bodies);
  hub.axis = {1, 0, 0};
  hub.diameter = 0.4 * radius;
  hub.span = 0.6 * radius;
  hub.spin = rounded(speed / radius, speed / radius, 2);
  move_to_a_free_place(scene, hub);
  scene.bodies.push_back(hub);
  for (const double degrees : {0, 120, 240}) {
    Body blade = new_body(scene, ShapeKind::ellipse);
    blade.name = unused_name("blade", scene.bodies);
    blade.part_of = hub.name;
    blade.axis =
        rounded(Vec3(0, std::cos(glm::radians(degrees)), std::sin(glm::radians(degrees))), 1, 5);
    blade.size = radius * Vec3(0.6, 0.12, 0);
    blade.span = 0.9 * radius;
    blade.at = rounded(hub.at + 0.55 * radius * blade.axis, size.y, 6);
    blade.angle = 55;
    scene.bodies.push_back(blade);
  }
  return hub.name;
}

void move_to_a_free_place(const Scene& scene, Body& body) {
  std::vector<Box> taken;
  for (const Body& other : scene.bodies) {
    if (other.name != body.name && !other.hollow)
      taken.push_back(Solid(other, scene.dimension()).bounds());
  }
  const auto is_free = [&] {
    const Box room = Solid(body, scene.dimension()).bounds().grown(scene.domain.size.y / 32);
    return std::ranges::all_of(taken, [&](const Box& other) { return (other & room).empty(); });
  };
  for (int place = 0; place < 15 && !taken.empty() && !is_free(); ++place) {
    const int column = place / 3;
    body.at.x = scene.domain.size.x * (0.4 + 0.1 * column);
    body.at.y = scene.domain.size.y * std::array{0.5, 0.75, 0.25}[place % 3];
  }
}

void remove_bodies(Scene& scene, const std::function<bool(const Body&)>& is_removed) {
  std::erase_if(scene.bodies, is_removed);
  std::map<std::string, std::string> heirs;
  for (Body& body : scene.bodies) {
    if (body.part_of.empty() || std::ranges::count(scene.bodies, body.part_of, &Body::name) > 0)
      continue;
    const auto [heir, is_first] = heirs.try_emplace(body.part_of, body.name);
    body.part_of = is_first ? "" : heir->second;
  }
}

void join(Scene& scene, const std::string& part, const std::string& whole) {
  for (Body& body : scene.bodies) {
    if (body.name != part && (whole.empty() || body.part_of != part)) continue;
    body.part_of = whole;
    if (!whole.empty()) static_cast<BodyMotion&>(body) = {};
  }
}

std::string duplicate_bodies(Scene& scene, const std::vector<std::string>& names) {
  std::vector<Body> copies = scene.bodies;
  std::erase_if(copies,
                [&](const Body& body) { return std::ranges::count(names, body.name) == 0; });
  Box bounds;
  for (const Body& body : copies) bounds = bounds | Solid(body, scene.dimension()).bounds();
  bounds = bounds & Box{Vec3(0), scene.domain.size};
  if (bounds.empty()) bounds = {Vec3(0), Vec3(0)};
  const double gap = bounds.size().x + scene.domain.size.y / 16;
  const bool fits_behind = bounds.centre().x + gap < scene.domain.size.x;
  std::map<std::string, std::string> renamed{{"", ""}};
  for (Body& copy : copies) {
    std::string& name = renamed[copy.name];
    name = copy.name = unused_name(
        copy.name.substr(0, std::max<size_t>(1, copy.name.find_last_not_of("0123456789") + 1)),
        scene.bodies);
    copy.at.x += fits_behind ? gap : -std::min(gap, bounds.centre().x / 2);
    scene.bodies.push_back(copy);
  }
  for (Body& copy : std::span(scene.bodies).last(copies.size()))
    copy.part_of = renamed[copy.part_of];
  return copies.empty() ? "" : copies.front().name;
}

}  // namespace wakelab
