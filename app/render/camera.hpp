#pragma once

#include <glm/mat4x4.hpp>

#include "engine/pictures/frame.hpp"

namespace wakelab {

/// Maps metres to a picture of some size, whose origin is at its bottom left.
struct Camera {
  /// Flat, the closest view that shows all of the scene's region. In orbit at zoom 1, the closest
  /// that shows all but the nearest corner from the usual angles.
  Camera(const Scene& scene, const Vec2& picture_size);

  /// The point of the slice that is seen there. In orbit it is kept near the domain.
  [[nodiscard]] Vec3 to_world(const Vec2& point) const;
  [[nodiscard]] Vec2 to_picture(const Vec3& world) const;

  /// Whether the slice is seen there from the front or the back, and not edge-on or not at all.
  [[nodiscard]] bool faces_slice(const Vec2& point) const {
    return !is_orbit || (std::abs(ray(point).z) > 0.25 && (z - eye.z) * ray(point).z > 0);
  }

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
  double z;
  Box domain;
  bool is_orbit;
  double pixel = 0;  // metres; in orbit, at the target
  Rect area;         // in orbit, the domain's
  Vec3 eye{0};
  Vec3 right{1, 0, 0};
  Vec3 up{0, 1, 0};
  glm::dmat4 to_clip{1};

 private:
  void orbit(const Orbit& orbit);
};

/// For a comparison: beside or above each other, whichever shows more. The first is at the left or
/// the top.
std::array<Rect, 2> halves_of(const Rect& area, const Scene& scene);

}  // namespace wakelab
