#pragma once

#include <glm/mat4x4.hpp>

#include "engine/geometry/shape.hpp"
#include "engine/geometry/triangles.hpp"

struct RTCSceneTy;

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

  /// These three are as a Shape's.
  [[nodiscard]] double distance(const Vec3& p) const;
  void add_crossings(const Vec3& a, const Vec3& b, std::vector<double>& crossings) const;
  [[nodiscard]] std::optional<double> first_crossing(const Vec3& a, const Vec3& b) const;

 private:
  void plant_tree();
  [[nodiscard]] bool encloses(const Vec3& p) const;

  Box file_bounds_;
  size_t file_faces_;
  Repaired surface_;
  Box bounds_;
  std::shared_ptr<RTCSceneTy> tree_;
};

/// `to_world` may turn, shift and scale evenly.
std::unique_ptr<Shape> make_mesh(std::shared_ptr<const Mesh> mesh, const glm::dmat4& to_world);

}  // namespace wakelab
