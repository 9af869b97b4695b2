#include "app/render/sides.hpp"
#include "app/render/warmth.hpp"
#include "engine/base/error.hpp"

namespace wakelab {
namespace {

/// Spread evenly over the side, where a passage leaves it open.
std::vector<Vec3> points_on(const Page& page, const Scene& scene, int side) {
  const Camera& camera = page.camera;
  const Vec3 size = camera.domain.size();
  Cell counts(glm::clamp(size / (camera.pixel * em(camera.is_orbit ? 6 : 3.5F)), 3.0,
                         camera.is_orbit ? 6.0 : 200.0));
  counts[side / 2] = 1;
  if (!camera.is_orbit) counts.z = 1;
  std::vector<Vec3> points;
  CellBox{Cell(0), counts}.for_each([&](const Cell& n) {
    const Vec3 at = middle_of_side(camera, side) + ((Vec3(n) + 0.5) / Vec3(counts) - 0.5) * size;
    const auto holds = [&](const Body& body) {
      return body.hollow && rough_bounds(body).distance(at) <= size.y / scene.domain.cells;
    };
    if (!scene.has_passage() || std::ranges::any_of(scene.bodies, holds)) points.push_back(at);
  });
  return points;
}

/// The ends of a side in a flat picture.
std::pair<Vec2, Vec2> edge_of(const Page& page, int side) {
  const Vec3 half = inward_normal(2 - side / 2 * 2) * page.camera.domain.size() / 2.0;
  const Vec3 middle = middle_of_side(page.camera, side);
  const Vec2 from =
      glm::clamp(page.place(middle - half), page.area.low - 50.0, page.area.high + 50.0);
  const Vec2 to =
      glm::clamp(page.place(middle + half), page.area.low - 50.0, page.area.high + 50.0);
  return {from, to};
}

void draw_edge(const Page& page, int side, SideKind kind) {
  const auto [from, to] = edge_of(page, side);
  if (kind == SideKind::wall) page.list.AddLine(im(from), im(to), im(page.look.body, 1), em(0.5F));
  if (kind != SideKind::slip && kind != SideKind::periodic) return;
  const int dashes =
      1 + static_cast<int>(glm::distance(from, to) / em(kind == SideKind::slip ? 2 : 0.7F));
  for (int n = 0; n < dashes; ++n)
    page.list.AddLine(im(glm::mix(from, to, (n + 0.2) / dashes)),
                      im(glm::mix(from, to, (n + 0.8) / dashes)), im(page.look.body, 0.7),
                      em(0.25F));
}

/// Zero if it has no value now, which the flow itself reports.
Vec3 velocity_of(const Side& side, double time) try {
  return VectorEvaluator(side.velocity)({}, time);
} catch (const InputError&) {
  return Vec3(0);
}

}  // namespace

Vec3 middle_of_side(const Camera& camera, int side) {
  Vec3 middle = camera.domain.centre() - inward_normal(side) * camera.domain.size() / 2.0;
  if (!camera.is_orbit) middle.z = camera.plane.place;
  return middle;
}

void draw_warm_sides(const Page& page, const Scene& scene) {
  for (int side = 0; side < 4 && !page.camera.is_orbit; ++side) {
    const Warmth warmth = warmth_of(scene.sides[side].thermal, scene);
    if (warmth == Warmth::neutral) continue;
    const auto [from, to] = edge_of(page, side);
    page.list.AddLine(im(from), im(to), im(paint_of(warmth, {}), 1), em(0.35F));
  }
}

void draw_sides(const Page& page, const Scene& scene, double time) {
  const Camera& camera = page.camera;
  const double length = em(1.3F) * camera.pixel;
  page.list.PushClipRect(im(page.area.low), im(page.area.high));
  for (int side = 0; side < (camera.is_orbit ? 6 : 4); ++side) {
    const Side& own = scene.sides[side];
    if (!camera.is_orbit) draw_edge(page, side, own.kind);
    const bool is_inlet = own.kind == SideKind::inflow;
    const Vec3 way = is_inlet ? inward_normal(side) : velocity_of(own, time);
    // In 3D the grid on a wall shows that it moves, and arrows there would show through the bodies.
    if (way == Vec3(0) || (camera.is_orbit && !is_inlet)) continue;
    for (const Vec3& point : points_on(page, scene, side)) {
      const Vec3 from = point + (is_inlet ? 0 : 0.45 * length) * inward_normal(side);
      page.arrow(page.place(from), page.place(from + length * glm::normalize(way)),
                 im(page.look.accents[is_inlet ? 1 : 0], 0.85), em(0.11F));
    }
  }
  page.list.PopClipRect();
}

}  // namespace wakelab
