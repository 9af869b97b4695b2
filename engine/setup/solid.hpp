#pragma once

#include <glm/mat4x4.hpp>
#include <optional>

#include "engine/geometry/shape.hpp"
#include "engine/scene/frame.hpp"
#include "engine/scene/scene.hpp"

namespace wakelab {

/// The length along its axis of a body that is extruded; infinite if it crosses the whole domain.
double depth_of(const Body& body);

/// From the unit frame of a mesh body's figure.
glm::dmat4 mesh_to_world(const Body& body);

/// The first hollow body, which stands for the solid around all the passages; null if there is
/// none.
const Body* first_hollow(const Case& spec);

/// The space that a body fills: its shape, less what was erased from it.
class Solid {
 public:
  /// Of a hollow body, this is its shape too.
  Solid(const Body& body, int dimension);

  /// All that is outside the case's hollow bodies and their erasures. A passage that comes within
  /// half a cell of a side that fluid crosses goes on through it.
  static Solid around_passages(const Case& spec);
  static Solid nothing() { return {}; }

  [[nodiscard]] const Box& bounds() const { return bounds_; }

  /// Around its surface, which for all but the solid around the passages is the same.
  [[nodiscard]] Box surface_bounds() const;
  /// How far it reaches from the axis that it turns about.
  [[nodiscard]] double reach() const { return reach_; }
  [[nodiscard]] double reach_from(const Line& axis) const {
    return shape_ ? shape_->reach(axis) : 0;
  }

  /// These two are as a Shape's.
  [[nodiscard]] double distance(const Vec3& p) const { return distance(p, &Shape::distance); }
  [[nodiscard]] double exact_distance(const Vec3& p) const {
    return distance(p, &Shape::exact_distance);
  }

  /// The share of the way from `a` to `b` at which the line first enters, however thin the solid
  /// is there. Grazing it does not count.
  [[nodiscard]] std::optional<double> first_entry(const Vec3& a, const Vec3& b) const;

  /// The share of the line that is inside.
  [[nodiscard]] double share_inside(const Vec3& a, const Vec3& b) const;
  [[nodiscard]] bool has_sheets() const { return shape_ && shape_->has_sheets(); }

 private:
  Solid() = default;

  [[nodiscard]] double distance(const Vec3& p, double (Shape::*measure)(const Vec3&) const) const;
  void add_erasures(const Body& body);
  /// In order, up to 1.
  [[nodiscard]] std::vector<double> crossings(const Vec3& a, const Vec3& b) const;

  struct Cut {
    std::unique_ptr<Shape> shape;
    Box bounds;
  };

  std::unique_ptr<Shape> shape_;  // without one, it fills its bounds
  std::vector<Cut> cuts_;
  Box bounds_;
  double reach_ = 0;
  // Around passages.
  Box room_{Vec3(-infinity), Vec3(infinity)};  // beyond which all is as it is at its edge
  double slack_ = 0;  // by which they are wider, so that two that abut join
};

/// Whether two solids come within about `grain` of each other inside `within`.
bool touch(const Solid& a, const Solid& b, const Box& within, double grain);

/// A volume, or in 2D an area, with its first moment about the origin.
struct Bulk {
  double volume = 0;
  Vec3 moment{0};

  Bulk operator+(const Bulk& b) const { return {volume + b.volume, moment + b.moment}; }
  Bulk operator-(const Bulk& b) const { return {volume - b.volume, moment - b.moment}; }
};
using Solids = std::vector<const Solid*>;

Box bounds_of_all(const Solids& solids);
double distance_to_any(const Solids& solids, const Vec3& point);
double exact_distance_to(const Solids& solids, const Vec3& point);
/// The way out of the nearest solid, from differences over `step`.
Vec3 normal_at(const Solids& solids, const Vec3& point, double step, int dimension);
/// What `solids` fill inside `within` and outside `others`, sampled no finer than `grain`.
Bulk bulk_of(const Solids& solids, const Box& within, double grain, const Solids& others = {});

}  // namespace wakelab
