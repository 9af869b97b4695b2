#include "app/ui/tools/tool.hpp"

#include "app/render/gui.hpp"
#include "app/render/icons.hpp"

namespace wakelab {

std::optional<double> ToolSettings::depth(const Scene& scene, int axis) const {
  if (scene.dimension() == 2) return std::nullopt;
  // Seen from behind, a plate is meant; from above, a building; and from the side, a model that
  // the air can pass, unless the tunnel has walls there or repeats.
  const bool is_open = scene.sides[4].is_open() && scene.sides[5].is_open();
  const Vec3 size = scene.domain.size;
  const Vec3 usual(size.y / 12 / size.x, 0.35, is_open ? 0.35 : 1);
  const double share = depth_shares[axis].value_or(usual[axis]);
  return share < 1 ? std::optional(rounded(share * size[axis], share * size[axis], 3))
                   : std::nullopt;
}

Vec3 Pointer::world() const {
  Vec3 at = rounded(camera.to_world(point), camera.pixel, 2);
  at[camera.plane.axis] = camera.plane.place;
  return at;
}

Vec3 Pointer::snapped() const {
  Vec3 at = world();
  for (const int axis : {camera.plane.axes().x, camera.plane.axes().y}) {
    std::vector<double> stops{0, camera.domain.high[axis]};
    if (camera.is_orbit && axis > 0) stops.push_back(camera.domain.centre()[axis]);
    if (guide && axis < 2) stops.insert(stops.end(), {guide->low[axis], guide->high[axis]});
    for (const double stop : stops) {
      if (std::abs(at[axis] - stop) < ems(0.4F)) at[axis] = stop;
    }
  }
  return at;
}

double Pointer::ems(float count) const { return em(count) * camera.pixel; }

bool Pointer::is_on(const Vec3& place) const {
  return glm::distance(camera.to_picture(place), point) < em(0.7F);
}

bool Pointer::is_on(const Vec3& from, const Vec3& to) const {
  const Vec2 start = camera.to_picture(from);
  const Vec2 way = camera.to_picture(to) - start;
  return is_on(glm::mix(
      from, to,
      std::clamp(glm::dot(point - start, way) / std::max(glm::dot(way, way), 1e-9), 0.0, 1.0)));
}

std::span<const ToolEntry> tools() {
  static constexpr auto list = std::to_array<ToolEntry>(
      {{Tool::move, "Move", icon::hand, "V",
        "Selects and drags a body, probe or rake, and moves, turns or stretches a body by its "
        "handles. It pulls a free body aside, and lets go. On "
        "the fluid it pans, or in 3D turns the view.",
        move_anything, 0, true, true},
       {Tool::paint, "Paint", icon::brush, "B", "Paints solid walls, to which the fluid sticks.",
        paint, 1, false, true},
       {Tool::hot, "Hot", icon::hot, "Q", "Paints hot walls, and turns heat on.", paint_hot, 1},
       {Tool::cold, "Cold", icon::cold, "W", "Paints cold walls, and turns heat on.", paint_cold,
        1},
       {Tool::erase, "Erase", icon::eraser, "E",
        "Erases bodies, and removes a probe, instrument or rake that is clicked.", erase, 1, false,
        true},
       {Tool::line, "Line", icon::line, "I",
        "Draws a straight plate, as thick as the brush. Shift keeps it to steps of 15 degrees.",
        draw_line, 1, true},
       {Tool::box, "Draw box", icon::box, "X",
        "Draws a box from corner to corner. Shift makes it square.", draw_box, 0, true},
       {Tool::ellipse, "Ellipse", icon::ellipse, "O", "Draws an ellipse. Shift makes it a circle.",
        draw_ellipse, 0, true},
       {Tool::polygon, "Polygon", icon::polygon, "G",
        "Click each corner, then the first or last again, or press Enter. Shift keeps sides to "
        "steps of 15 degrees.",
        add_corner, 0, true},
       {Tool::jet, "Jet", icon::jet, "J",
        "Places a nozzle that blows the way that you drag: the further, the faster.", place_jet, 1,
        true},
       {Tool::probe, "Probe", icon::probe, "P",
        "Places a point whose velocity and pressure are plotted.", place_probe, 0},
       {Tool::instrument, "Measure", icon::instrument, "U",
        "Places the instrument that the Instruments panel has chosen: at first, a profile.",
        place_instrument, 0, true},
       {Tool::rake, "Rake", icon::rake, "K",
        "Draws a row of nozzles, from which smoke and lines start.", place_rake, 0, false, true},
       {Tool::dye, "Dye", icon::dye, "D",
        "Colours the fluid, to show how it is carried, stretched and folded.", add_dye, 1, false,
        true},
       {Tool::stir, "Stir", icon::stir, "S",
        "Pushes the fluid along, which leaves a pair of vortices.", stir, 2, false, true}});
  return list;
}

}  // namespace wakelab
