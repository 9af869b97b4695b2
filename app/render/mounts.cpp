#include <numbers>

#include "app/render/gui.hpp"
#include "app/render/overlays.hpp"
#include "engine/scene/frame.hpp"

namespace wakelab {
namespace {

using std::numbers::pi;

/// With a dark edge, so that it shows on a body as well as on the fluid.
void stroke(const Page& page, std::span<const Vec2> points) {
  for (const bool is_edge : {true, false}) {
    for (const Vec2& point : points) page.list.PathLineTo(im(point));
    page.list.PathStroke(is_edge ? im(page.look.surround, 0.75) : im(page.look.accents[2], 1), 0,
                         em(is_edge ? 0.24F : 0.11F));
  }
}

/// From a fixed anchor to the body, in pixels.
void draw_support(const Page& page, const Vec2& anchor, const Vec2& end, bool has_spring,
                  bool has_damper) {
  if (glm::distance(anchor, end) < em(0.5F)) return;
  const Vec2 way = glm::normalize(end - anchor);
  const Vec2 aside = Vec2(-way.y, way.x) * double{em(0.4F)};
  const auto at = [&](double share, double out) {
    return glm::mix(anchor, end, share) + out * aside;
  };
  const double apart = has_spring && has_damper ? 1.4 : 0;
  stroke(page, std::array{at(0, -1.6 - apart), at(0, 1.6 + apart)});
  stroke(page, std::array{at(0.7, -apart), at(0.7, apart), at(0.7, 0), end});
  if (has_spring) {
    std::vector coil{at(0, -apart), at(0.08, -apart)};
    for (int n = 0; n < 10; ++n)
      coil.push_back(at(0.107 + 0.054 * n, (n % 2 == 0 ? 1 : -1) - apart));
    coil.insert(coil.end(), {at(0.62, -apart), at(0.7, -apart)});
    stroke(page, coil);
  }
  if (!has_damper) return;
  stroke(page, std::array{at(0, apart), at(0.2, apart)});
  stroke(page, std::array{at(0.5, apart - 0.8), at(0.2, apart - 0.8), at(0.2, apart + 0.8),
                          at(0.5, apart + 0.8)});
  stroke(page,
         std::array{at(0.38, apart - 0.5), at(0.38, apart + 0.5), at(0.38, apart), at(0.7, apart)});
}

/// The outer end of a torsion spring is fixed, and the inner one turns with the body.
void draw_hinge(const Page& page, const Vec2& centre, double turn, bool has_spring) {
  std::vector<Vec2> spiral;
  for (int n = 0; n <= 60 && has_spring; ++n) {
    const double angle = std::lerp(turn, 3.5 * pi, n / 60.0);
    spiral.push_back(centre +
                     Vec2(std::cos(angle), std::sin(angle)) * (em(0.25F) + em(1.15F) * n / 60.0));
  }
  stroke(page, spiral);
  page.list.AddCircleFilled(im(centre), em(0.3F), im(page.look.surround, 1));
  page.list.AddCircle(im(centre), em(0.26F), im(page.look.accents[2], 1), 0, em(0.11F));
}

}  // namespace

void draw_mounts(const Page& page, const Subject& subject) {
  const Box& domain = page.camera.domain;
  for (const Body& home : subject.scene.bodies) {
    const Freedom& free = home.free;
    const auto now = std::ranges::find(subject.frame.bodies, home.name, &Placement::name);
    if (!free.is_on() || now == subject.frame.bodies.end()) continue;
    const Vec3 hinge = axial_frame(*now).to_world(free.hinge);
    const Vec3 rest = axial_frame(home).to_world(free.hinge);
    const Vec3 size = (rough_bounds(home) & domain).size();
    for (const Axis along : free.along) {
      const int axis = static_cast<int>(along);
      if (free.stiffness[axis] == 0 && free.damping[axis] == 0) continue;
      // It hangs from above, or from upstream.
      Vec3 anchor = glm::mix(hinge, rest, inward_normal(2 * axis));
      anchor[axis] += (axis == 1 ? 1 : -1) * std::max(2 * size[axis], domain.high.y / 4);
      anchor[axis] = std::clamp(anchor[axis], 0.0, domain.high[axis]);
      draw_support(page, page.place(anchor), page.place(hinge), free.stiffness[axis] > 0,
                   free.damping[axis] > 0);
    }
    const double turn = glm::radians(std::remainder(now->angle - home.angle, 360));
    if (free.turns() && (free.along.empty() || free.torsion_stiffness > 0))
      draw_hinge(page, page.place(hinge), turn, free.torsion_stiffness > 0);
    // Without a mark, a disc would not be seen to turn.
    if (free.turns() && is_round(home) && !page.camera.is_orbit)
      page.list.AddLine(im(page.place(now->at)),
                        im(page.place(axial_frame(*now).to_world({home.diameter / 2, 0, 0}))),
                        im(page.look.surround, 0.6), em(0.09F));
  }
}

}  // namespace wakelab
