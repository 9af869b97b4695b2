#pragma once

#include <glm/mat4x4.hpp>

#include "engine/pictures/frame.hpp"

namespace wakelab {

/// A plane across one of the tunnel's axes, on which the tools work.
struct WorkPlane {
  int axis = 2;
  double place = 0;

  [[nodiscard]] Vec3 normal() const { return inward_normal(2 * axis); }
  /// That of a flat shape which is drawn on it.
  [[nodiscard]] BodyFrame frame() const { return {place * normal(), alignment_to(normal())}; }
  [[nodiscard]] Vec2 to_local(const Vec3& point) const { return frame().to_local(point); }
  [[nodiscard]] Vec3 to_world(const Vec2& point) const { return frame().to_world({point, 0}); }
  /// The tunnel's two axes that lie in it, those of its own x and y.
  [[nodiscard]] glm::ivec2 axes() const { return {axis == 0 ? 2 : 0, axis == 1 ? 2 : 1}; }
  bool operator==(const WorkPlane&) const = default;
};

/// The scene's own. If that has no zoom and no target, and there is no timeline to move it, it is
/// aimed at the bodies and their near wakes.
Orbit framed_orbit(const Scene& scene);

/// Maps metres to a picture of some size, whose origin is at its bottom left.
struct Camera {
  /// Flat, the closest view that shows all of the scene's region. In orbit at zoom 1, the closest
  /// that shows all but the nearest corner from the usual angles.
  Camera(const Scene& scene, const Vec2& picture_size);

  /// The point of the plane that is seen there. In orbit it is kept near the domain.
  [[nodiscard]] Vec3 to_world(const Vec2& point) const;
  [[nodiscard]] Vec2 to_picture(const Vec3& world) const;

  /// Whether the plane is seen there from the front or the back, and not edge-on or not at all.
  [[nodiscard]] bool faces_plane(const Vec2& point) const {
    const double across = ray(point)[plane.axis];
    return !is_orbit || (std::abs(across) > 0.15 && (plane.place - eye[plane.axis]) * across > 0);
  }

  /// The same view, with its plane through a point.
  [[nodiscard]] Camera through(const Vec3& point) const {
    Camera moved = *this;
    moved.plane.place = point[plane.axis];
    return moved;
  }

  /// One that looks at all of a box from these angles, as a lamp does.
  [[nodiscard]] Camera aimed_at(const Box& box, const Orbit& angles,
                                const Vec2& picture_size) const;

  /// The direction in which a point of the picture is seen, from `eye`.
  [[nodiscard]] Vec3 ray(const Vec2& point) const;

  /// The part of the picture that a box may cover.
  [[nodiscard]] Rect covered_by(const Box& box) const;

  [[nodiscard]] SliceView view() const { return {area, is_orbit ? 0 : pixel}; }

  /// The width of a fine line in pixels, which keeps a picture's look at any size.
  [[nodiscard]] double line() const { return std::max(0.8, std::sqrt(size.x * size.y) / 850); }

  /// The region that is `factor` times closer and keeps `fixed` where it is in the picture.
  [[nodiscard]] Rect zoomed(const Vec2& fixed, double factor) const {
    return {fixed + (area.low - fixed) / factor, fixed + (area.high - fixed) / factor};
  }

  /// The same view in a picture that is this much smaller.
  [[nodiscard]] Camera scaled(double scale) const;

  bool operator==(const Camera&) const = default;

  Vec2 size;
  WorkPlane plane;  // in orbit, the one that faces the eye most
  Box domain;
  bool is_orbit;
  double pixel = 0;  // metres; in orbit, at the target
  Rect area;         // in orbit, the domain's
  Vec3 eye{0};
  Vec3 right{1, 0, 0};
  Vec3 up{0, 1, 0};
  glm::dmat4 to_clip{1};

 private:
  void orbit(const Orbit& angles, const Vec3& target, double distance);
};

/// For a comparison: beside or above each other, whichever shows more. The first is at the left or
/// the top.
std::array<Rect, 2> halves_of(const Rect& area, const Scene& scene);

}  // namespace wakelab
