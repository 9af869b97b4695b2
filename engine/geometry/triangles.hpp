// Meshes as they come from files, and what makes them fit to be bodies.
#pragma once

#include <glm/mat3x3.hpp>

#include "engine/geometry/polyline.hpp"

namespace wakelab {

struct Triangles {
  std::vector<glm::vec3> vertices;
  std::vector<glm::uvec3> faces;
  Vec3 origin{0};  // that the vertices are measured from

  [[nodiscard]] Box bounds() const;
  [[nodiscard]] std::array<Vec3, 3> corners(size_t face) const {
    return {vertices[faces[face].x], vertices[faces[face].y], vertices[faces[face].z]};
  }
  /// Grows a box to hold this face.
  [[nodiscard]] Box bounds_of(size_t face, Box box = {}) const {
    for (const Vec3& corner : corners(face)) box.include(corner);
    return box;
  }
};

/// Joins vertices that are within about `tolerance`, and drops the faces that this leaves empty or
/// double.
Triangles welded(const Triangles& triangles, double tolerance);

/// Which holes get a lid.
enum class Lids { all, but_on_tubes, none };

/// A mesh whose parts are either closed and face outwards, or sheets that enclose nothing.
struct Repaired {
  Triangles triangles;  // the closed parts' faces first
  size_t closed_faces = 0;

  size_t open_edges = 0;  // before the holes were closed
  double volume = 0;      // parts that overlap count twice
  double area = 0;        // without the holes' lids
  size_t lids = 0;
  size_t first_lid_vertex = 0;    // each lid is a fan round a new one
  std::vector<Vec3> mouths = {};  // the unit normals of the tubes' ends
};

/// Turns flipped faces over, and puts a lid on each hole. A part whose lids would have two
/// fifths of its own area is a sheet. A tube is a part with one hole that is a sixth of
/// its section, and another that is a twentieth. The mesh must be welded.
Repaired repaired(Triangles triangles, Lids wanted = Lids::all);

/// The loops in which the plane at this z cuts the mesh, after `turn`. Sheets give thin ones.
std::vector<Path> section_of(const Repaired& mesh, const glm::dmat3& turn, double z);

}  // namespace wakelab
