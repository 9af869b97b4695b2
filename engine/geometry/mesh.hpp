#pragma once

#include <glm/mat4x4.hpp>

#include "engine/geometry/box_tree.hpp"
#include "engine/geometry/shape.hpp"

namespace wakelab {

/// A repaired mesh, centred and scaled so that its longest side is 1, under a tree of boxes.
class Mesh {
 public:
  /// Throws InputError if it has no extent.
  explicit Mesh(Triangles triangles);
  /// The same with fewer lids.
  Mesh(const Mesh& closed, Lids wanted);

  [[nodiscard]] const Repaired& surface() const { return surface_; }
  [[nodiscard]] const Box& file_bounds() const { return file_bounds_; }
  [[nodiscard]] size_t file_faces() const { return file_faces_; }

  /// These four are as a Shape's.
  [[nodiscard]] double distance(const Vec3& p) const;
  [[nodiscard]] double exact_distance(const Vec3& p) const { return distance(p, 0); }
  void add_crossings(const Vec3& a, const Vec3& b, std::vector<double>& crossings) const;
  [[nodiscard]] std::optional<double> first_crossing(const Vec3& a, const Vec3& b) const;

 private:
  void plant_tree();
  [[nodiscard]] double distance(const Vec3& p, double shortfall) const;
  /// Calls `visit(t, face, is_leaving)` wherever `a + t way` is on a face, for t from 0 to `last`,
  /// which `visit` may lower.
  template <class Visit>
  void for_each_hit(const Vec3& a, const Vec3& way, const double& last, const Visit& visit) const;
  [[nodiscard]] bool encloses(const Vec3& p) const;

  Box file_bounds_;
  size_t file_faces_;
  Repaired surface_;
  Box bounds_;
  BoxTree tree_;
};

/// `to_world` may turn, shift and scale evenly.
std::unique_ptr<Shape> make_mesh(std::shared_ptr<const Mesh> mesh, const glm::dmat4& to_world);

}  // namespace wakelab
