#pragma once

#include "app/render/distance_texture.hpp"
#include "app/render/mesh_pass.hpp"

namespace wakelab {

/// Bodies in 3D. Each has a distance field in its own frame, so moving it costs nothing.
class SolidPass {
 public:
  /// Brings the fields up to date.
  void prepare(const Obstacles& placed, const Box& domain, const Box& room);

  /// The parts that are inside `room`, but for the hollow bodies.
  void draw(const Obstacles& placed, const Camera& camera, const Box& room, const Coater& coat);
  /// The far walls of those.
  void draw_passages(const Obstacles& placed, const Camera& camera, const Coater& coat);

  /// Null if there are none.
  [[nodiscard]] const DistanceTexture* passages() const { return wall_ ? &passages_ : nullptr; }

 private:
  struct Model {
    Body shape;  // at the origin, and not turned
    Box domain;  // that it was sampled for
    DistanceTexture distances;
  };

  static void sample(Model& model, double reach);
  void trace(const Body& body, const Box& box, const Camera& camera, const Coater& coat);

  gl::Program program_{"quad.vert", "solid.frag"};
  MeshPass meshes_;
  std::map<std::string, Model> models_;
  std::shared_ptr<const Solid> wall_;  // around the passages
  DistanceTexture passages_;
};

}  // namespace wakelab
