#pragma once

#include "app/render/subject.hpp"
#include "engine/scene/figure.hpp"

namespace wakelab {

/// Gives a program what coating.glsl needs for a body.
using Coater = std::function<void(gl::Program&, const Body&)>;

/// Mesh bodies in 3D, from their own triangles, which keep more detail than a distance field.
class MeshPass {
 public:
  void forget_unused() {
    std::erase_if(models_, [](const auto& entry) { return !entry.second.is_used; });
    for (auto& entry : models_) entry.second.is_used = false;
  }

  void draw(const Body& body, const Camera& camera, const Box& room, const Coater& coat);

 private:
  struct Model {
    gl::List corners;
    int count = 0;
    bool is_used = true;
  };

  gl::Program program_{"mesh.vert", "mesh.frag"};
  std::map<std::shared_ptr<const Mesh>, Model> models_;
};

}  // namespace wakelab
