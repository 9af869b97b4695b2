#include "app/render/camera.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/trigonometric.hpp>

namespace wakelab {
namespace {

constexpr double spread = 0.25;  // the tangent of half the height of the view

Vec3 corner_of(const Box& box, int n) {
  return glm::mix(box.low, box.high, Vec3(n % 2, n / 2 % 2, n / 4 % 2));
}

/// Right, up, and towards the eye.
glm::dmat3 axes_of(const Orbit& orbit) {
  const double around = glm::radians(orbit.azimuth);
  const double above = glm::radians(orbit.elevation);
  const Vec3 right(std::cos(around), 0, -std::sin(around));
  const Vec3 back(std::sin(around) * std::cos(above), std::sin(above),
                  std::cos(around) * std::cos(above));
  return {right, glm::cross(back, right), back};
}

/// It does not depend on the angles, or the picture would breathe as it turns.
double distance_to_show(const Box& box, const Vec2& picture) {
  double distance = 0;
  for (int n = 0; n < 8; ++n) {
    const Vec3 seen = (corner_of(box, n) - box.centre()) * axes_of({});
    distance = std::max(distance, seen.z + std::max(std::abs(seen.x) * picture.y / picture.x,
                                                    std::abs(seen.y) / 1.12) /
                                               spread);
  }
  return distance;
}

/// A slice that is shown, or else the floor, or else a plane through the first body.
double usual_place(const Scene& scene, int axis) {
  if (const auto& place = axis == 0 ? scene.view.slice_x : scene.view.slice_y;
      place && scene.shows(Layer::slice))
    return *place;
  if (axis == 1 && scene.sides[2].kind == SideKind::wall && !scene.has_passage()) return 0;
  const std::vector<Box> boxes = scene.body_boxes();
  const Vec3 usual = boxes.empty() ? scene.domain.size * Vec3(0.3, 0.5, 0.5) : boxes[0].centre();
  return rounded(usual[axis], scene.domain.size.y, 6);
}

}  // namespace

Orbit framed_orbit(const Scene& scene) {
  Orbit orbit = scene.view.camera;
  if (orbit.zoom != 1 || orbit.target || !scene.events.empty() || scene.has_passage() ||
      !scene.is_fed())
    return orbit;
  Box matters;
  for (const Box& box : scene.body_boxes()) matters = matters | box;
  if (matters.empty()) return orbit;
  const Box domain{Vec3(0), scene.domain.size};
  Vec3 sizes = matters.size();
  sizes[longest_axis(sizes)] = 0;  // which may be a span
  const double size = sizes[longest_axis(sizes)];
  const Vec3 wake = 3.5 * size * scene.free_stream_direction();
  matters = (matters | (matters + wake)).grown(0.7 * size) & domain;
  const Vec2 screen(16, 9);
  orbit.zoom =
      std::clamp(distance_to_show(domain, screen) / distance_to_show(matters, screen), 1.0, 4.0);
  orbit.target = matters.centre();
  return orbit;
}

Camera::Camera(const Scene& scene, const Vec2& picture_size)
    : size(picture_size),
      plane{2, scene.slice()},
      domain(grid_of(scene.domain).bounds()),
      is_orbit(scene.is_orbited()),
      area{Vec2(0), Vec2(domain.high)} {
  if (is_orbit) {
    const Orbit framed = framed_orbit(scene);
    orbit(framed, framed.target.value_or(domain.centre()),
          distance_to_show(domain, size) / framed.zoom);
    if (const int axis = longest_axis(glm::abs(axes_of(framed)[2])); axis != 2)
      plane = {axis, usual_place(scene, axis)};
    return;
  }
  const Rect region = scene.view.region.value_or(area);
  pixel = std::max(region.size().x / size.x, region.size().y / size.y);
  area = {region.centre() - size * pixel / 2.0, region.centre() + size * pixel / 2.0};
  const double depth = 2 * glm::length(domain.size());
  to_clip = glm::ortho(area.low.x, area.high.x, area.low.y, area.high.y, -depth, depth);
}

Camera Camera::aimed_at(const Box& box, const Orbit& angles, const Vec2& picture_size) const {
  Camera other = *this;
  other.size = picture_size;
  other.orbit(angles, box.centre(), 0.6 * glm::length(box.size()) / spread);
  return other;
}

void Camera::orbit(const Orbit& angles, const Vec3& target, double distance) {
  const glm::dmat3 axes = axes_of(angles);
  right = axes[0];
  up = axes[1];
  eye = target + distance * axes[2];
  pixel = 2 * spread * distance / size.y;
  const double middle = glm::dot(eye - domain.centre(), axes[2]);
  const double radius = 0.6 * glm::length(domain.size());
  const double near = std::max(middle - radius, 0.02 * distance);
  to_clip = glm::perspective(2 * std::atan(spread), size.x / size.y, near,
                             std::max(middle + radius, 2 * near)) *
            glm::lookAt(eye, target, up);
}

Vec3 Camera::ray(const Vec2& point) const {
  const Vec2 aside = 2 * spread * (point - size / 2.0) / size.y;
  return glm::normalize(aside.x * right + aside.y * up - glm::cross(right, up));
}

Vec3 Camera::to_world(const Vec2& point) const {
  if (!is_orbit) return {area.low + point * pixel, plane.place};
  const Vec3 way = ray(point);
  const double far = 4 * (glm::length(domain.size()) + domain.distance(eye));
  const double height = plane.place - eye[plane.axis];
  const double t = height * way[plane.axis] > 0 ? std::min(height / way[plane.axis], far) : far;
  const Box near = domain.grown(domain.size().y / 2);
  Vec3 found = glm::clamp(eye + t * way, near.low, near.high);
  found[plane.axis] = plane.place;
  return found;
}

Vec2 Camera::to_picture(const Vec3& world) const {
  const glm::dvec4 clip = to_clip * glm::dvec4(world, 1);
  return (Vec2(clip) / std::max(clip.w, 1e-9 * pixel) + 1.0) * size / 2.0;
}

Rect Camera::covered_by(const Box& box) const {
  const Rect all{Vec2(0), size};
  Rect covered;
  for (int n = 0; n < 8; ++n) {
    if ((to_clip * glm::dvec4(corner_of(box, n), 1)).w <= 0) return all;
    covered.include(to_picture(corner_of(box, n)));
  }
  return covered.grown(2) & all;
}

Camera Camera::scaled(double scale) const {
  Camera smaller = *this;
  smaller.size = glm::max(glm::round(size * scale), 1.0);
  smaller.pixel *= size.y / smaller.size.y;
  return smaller;
}

std::array<Rect, 2> halves_of(const Rect& area, const Scene& scene) {
  const int axis = Camera(scene, area.size() * Vec2(0.5, 1)).pixel <=
                           Camera(scene, area.size() * Vec2(1, 0.5)).pixel
                       ? 0
                       : 1;
  const double length = std::max(1.0, std::floor(area.size()[axis] / 2) - 1);
  std::array parts{area, area};
  parts[0].high[axis] = area.low[axis] + length;
  parts[1].low[axis] = area.high[axis] - length;
  return parts;
}

}  // namespace wakelab
