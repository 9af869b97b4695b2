// The primitive shapes, placed in the world. A new kind of shape implements this interface.
#pragma once

#include <glm/mat3x3.hpp>
#include <memory>
#include <optional>

#include "engine/geometry/polyline.hpp"

namespace wakelab {

class Shape {
 public:
  virtual ~Shape() = default;

  [[nodiscard]] virtual Box bounds() const = 0;

  /// How far the shape reaches from a line. It may be overstated, unless the shape is square to it.
  [[nodiscard]] virtual double reach(const Line& axis) const = 0;

  /// Negative inside. Its size may fall short of the true distance, but never exceeds it.
  [[nodiscard]] virtual double distance(const Vec3& p) const = 0;

  /// The same without the shortfall that spares a search, for where its curvature counts.
  [[nodiscard]] virtual double exact_distance(const Vec3& p) const { return distance(p); }

  /// Adds each t at which a + t (b - a) crosses the surface. Further values do no harm.
  virtual void add_crossings(const Vec3& a, const Vec3& b,
                             std::vector<double>& crossings) const = 0;

  /// Whether the surface stops a line even where it encloses nothing, as a mesh's fin does. Then
  /// `first_crossing` gives the first of them from `a` to `b`.
  [[nodiscard]] virtual bool has_sheets() const { return false; }
  [[nodiscard]] virtual std::optional<double> first_crossing(const Vec3& /*a*/,
                                                             const Vec3& /*b*/) const {
    return std::nullopt;
  }
};

/// A flat shape fills `length` of the z axis around a middle that is `offset` beyond the pivot. It
/// is then turned about the pivot.
struct Extrusion {
  Vec3 pivot{0};
  double length = infinity;
  glm::dmat3 turn{1};
  double offset = 0;

  [[nodiscard]] double middle() const { return pivot.z + offset; }
};

std::unique_ptr<Shape> make_sphere(const Vec3& centre, double diameter);

/// All that the loops wind around, so a hole runs the other way.
std::unique_ptr<Shape> make_polygon(std::span<const Path> loops, const Extrusion& depth);

/// All within half a width of the path. A path of one point makes a circle.
std::unique_ptr<Shape> make_stroke(const Path& path, double width, const Extrusion& depth);

}  // namespace wakelab
