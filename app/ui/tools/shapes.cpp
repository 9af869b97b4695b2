#include <glm/trigonometric.hpp>

#include "app/ui/tools/tool.hpp"

namespace wakelab {
namespace {

/// From `from` to the pointer; with Shift, in steps of 15 degrees.
Vec2 way_from(const Vec2& from, const Pointer& pointer) {
  const Vec2 way = pointer.on_plane() - from;
  if (!pointer.shift) return way;
  const double angle = glm::radians(15 * std::round(glm::degrees(std::atan2(way.y, way.x)) / 15));
  return rounded(glm::length(way) * Vec2(std::cos(angle), std::sin(angle)), pointer.camera.pixel,
                 4);
}

/// A body that is made anew at each move, once the pointer has left where it was pressed.
Drag drawing(const Grip& grip, ShapeKind shape,
             const std::function<void(Body&, const Vec2&, const Pointer&)>& make) {
  Body blank = new_body(grip.workspace.scene, shape);
  dress(blank, grip.pointer.camera.plane, grip.workspace, grip.settings);
  return {[&scene = grip.workspace.scene, &settings = grip.settings, blank, make,
           start = grip.pointer.on_plane()](const Pointer& pointer) {
    std::erase_if(scene.bodies, [&](const Body& body) { return body.name == blank.name; });
    if (pointer.is_on(pointer.camera.plane.to_world(start)) && blank.shape != ShapeKind::circle)
      return;
    make(scene.bodies.emplace_back(blank), start, pointer);
    settings.select_body(blank.name);
  }};
}

/// A body that is still at its plane's origin.
void put_at(Body& body, const Vec2& place) { body.at = own_frame(body).to_world({place, 0}); }

void span_corners(Body& body, const Vec2& start, const Pointer& pointer) {
  Vec2 way = pointer.on_plane() - start;
  body.size = Vec3(glm::max(glm::abs(way), pointer.camera.pixel), 0);
  if (pointer.shift) body.size.x = body.size.y = std::max(body.size.x, body.size.y);
  for (const int axis : {0, 1}) way[axis] = std::copysign(body.size[axis], way[axis]);
  body.size = rounded(body.size, pointer.camera.pixel, 2);
  put_at(body, rounded(start + way / 2.0, pointer.camera.pixel, 3));
}

}  // namespace

void dress(Body& body, const WorkPlane& plane, const Workspace& workspace,
           const ToolSettings& settings) {
  const Scene& scene = workspace.scene;
  body.axis = plane.normal();
  body.span = settings.depth(scene, plane.axis);
  const double half = body.span.value_or(0) / 2;
  body.at = body.axis * std::max(half, std::min(plane.place, scene.domain.size[plane.axis] - half));
  body.hollow = settings.surface == Surface::passage;
  if (settings.surface == Surface::blowing || settings.surface == Surface::suction)
    body.blowing =
        (settings.surface == Surface::blowing ? 0.5 : -0.5) * workspace.reference().speed;
}

Drag draw_line(const Grip& grip) {
  return drawing(grip, ShapeKind::stroke,
                 [width = grip.settings.brush_width(grip.workspace.scene)](
                     Body& body, const Vec2& start, const Pointer& pointer) {
                   const Vec2 half = way_from(start, pointer) / 2.0;
                   put_at(body, start + half);
                   body.points = {-half, half};
                   body.width = width;
                 });
}

Drag draw_box(const Grip& grip) { return drawing(grip, ShapeKind::box, span_corners); }
Drag draw_ellipse(const Grip& grip) { return drawing(grip, ShapeKind::ellipse, span_corners); }

Drag place_jet(const Grip& grip) {
  const Scene& scene = grip.workspace.scene;
  return drawing(
      grip, ShapeKind::circle,
      [width = grip.settings.brush_width(scene), usual = grip.workspace.reference().speed,
       reach = scene.domain.size.y / 8](Body& body, const Vec2& start, const Pointer& pointer) {
        const Vec2 way = pointer.is_on(pointer.camera.plane.to_world(start))
                             ? Vec2(0, reach)
                             : way_from(start, pointer);
        put_at(body, start);
        body.diameter = width;
        body.blowing = 0;
        body.hollow = false;
        body.jet = Vec3(rounded(way * usual / std::max(reach, glm::length(way) / 3), usual, 3), 0);
      });
}

Drag add_corner(const Grip& grip) {
  Path& corners = grip.settings.corners;
  const WorkPlane& plane = grip.pointer.camera.plane;
  if (std::exchange(grip.settings.corners_plane, plane).axis != plane.axis) corners.clear();
  const auto is_at = [&](const Vec2& corner) { return grip.pointer.is_on(plane.to_world(corner)); };
  if (!corners.empty() && (is_at(corners.front()) || is_at(corners.back()))) {
    if (corners.size() > 2) close_polygon(grip.workspace, grip.settings);
    return {};
  }
  corners.emplace_back(grip.pointer.on_plane());
  return {[&corners](const Pointer& pointer) {
    if (corners.size() > 1)
      corners.back() = corners.rbegin()[1] + way_from(corners.rbegin()[1], pointer);
  }};
}

void close_polygon(Workspace& workspace, ToolSettings& settings) {
  Body body = new_body(workspace.scene, ShapeKind::polygon);
  body.points = std::exchange(settings.corners, {});
  if (body.points.size() < 3) return;
  dress(body, settings.corners_plane, workspace, settings);
  settings.select_body(body.name);
  workspace.scene.bodies.push_back(body);
}

}  // namespace wakelab
