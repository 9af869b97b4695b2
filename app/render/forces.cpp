#include <fmt/format.h>

#include "app/render/overlays.hpp"

namespace wakelab {

void draw_forces(Page& page, const Subject& subject) {
  const Vec3 along = subject.scene.drag_direction();
  const std::array ways{along, Vec3(-along.y, along.x, 0)};
  // The longest arrow may be two fifths of the picture's height. A slender body's coefficients are
  // smaller than a bluff body's, and those of a creeping flow far larger.
  const double unit = 0.2 * page.area.size().y * page.camera.pixel;
  const bool is_slender = std::ranges::any_of(
      subject.scene.body_boxes(), [](const Box& box) { return box.size().x > 2.5 * box.size().y; });
  double largest =
      is_slender || std::ranges::count(subject.scene.bodies, ShapeKind::airfoil, &Body::shape) > 0
          ? 0.8
          : 2;
  for (const BodyForce& force : subject.frame.forces)
    largest = std::max(largest, glm::length(force.coefficients));
  for (const BodyForce& force : subject.frame.forces) {
    const Vec2 from = page.place(force.centre);
    for (const int n : {0, 1}) {
      const Vec2 to =
          page.place(force.centre + ways[n] * force.coefficients[n] * unit * 2.0 / largest);
      const bool is_dark = page.look.ink.r > 0.5;
      const ImU32 colour = im(n == 1    ? page.look.accents[2]
                              : is_dark ? Vec3(1, 0.5, 0.78)
                                        : Vec3(0.75, 0.1, 0.5),
                              1);
      page.arrow(from, to, im(page.look.surround, 0.7), em(0.32F));
      page.arrow(
          from,
          glm::mix(to, from, std::min(1.0, em(0.15F) / std::max(1.0, glm::distance(from, to)))),
          colour, em(0.23F));
      if (subject.frame.forces.size() > 4) continue;
      // The label stands clear of both the arrow and the body.
      const double value = std::round(100 * force.coefficients[n]) / 100 + 0.0;
      const Vec3 way = value < -0.02 ? -ways[n] : ways[n];
      const Box body = force.bounds & page.camera.domain;
      const double edge = body.empty() ? 0
                                       : glm::dot(body.centre() - force.centre, way) +
                                             glm::dot(body.size(), glm::abs(way)) / 2;
      const Vec2 beyond = page.place(force.centre + edge * way);
      const Vec2 outward(way.x, -way.y);
      const Vec2 tip = glm::dot(to - beyond, outward) > 0 ? to : beyond;
      page.label(tip + outward * double{em(0.3F)}, 0.5 - 0.5 * outward,
                 fmt::format("{} {:.2f}", n == 0 ? "Drag, Cd" : "Lift, Cl", value), colour);
    }
  }
}

void draw_jets(const Page& page, const Subject& subject) {
  const ImU32 colour = im(page.look.accents[2], 1);
  for (Body body : subject.scene.bodies) {
    if (!body.is_jet()) continue;
    const auto placement = std::ranges::find(subject.frame.bodies, body.name, &Placement::name);
    if (placement != subject.frame.bodies.end()) static_cast<Pose&>(body) = *placement;
    const Vec3 middle = body.points.empty()
                            ? body.at
                            : own_frame(body).to_world({body.points[body.points.size() / 2], 0});
    const Vec2 at = page.place(middle);
    if (body.jet != Vec3(0))
      page.arrow(at,
                 page.place(middle + glm::normalize(jet_of(body)) * (em(2.2F) * page.camera.pixel)),
                 colour, em(0.16F));
    if (body.blowing == 0) continue;
    page.list.AddCircleFilled(im(at), em(0.45F), colour);
    draw_text(page.list, at, Vec2(0.5), im(page.look.surround, 1), body.blowing > 0 ? "+" : "−");
  }
}

}  // namespace wakelab
