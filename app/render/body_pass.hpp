#pragma once

#include <map>
#include "app/render/subject.hpp"
#include "app/render/warmth.hpp"
#include "engine/setup/distance_raster.hpp"

namespace wakelab {

/// Draws the bodies' true outlines in a flat picture, from their distances at each pixel.
class BodyPass {
 public:
  void prepare(const Scene& scene, const Obstacles& obstacles, const Camera& camera);
  /// Bodies that conduct let a field of temperature show through.
  void draw(const Look& look, Field field, const gl::Target& target);

  /// What outline.glsl needs.
  [[nodiscard]] const gl::Texture& distances() const { return all_.texture; }

 private:
  struct Outlines {
    gl::Texture texture;
    DistanceRaster raster;
    std::optional<Camera> camera;

    void update(const Obstacles& obstacles, const Camera& now,
                const std::function<bool(const Body&)>& counts = {});
  };

  gl::Program program_{"quad.vert", "bodies.frag"};
  Outlines all_;
  std::map<Warmth, Outlines> kinds_;  // empty if all bodies are neutral
  std::map<std::string, Warmth> warmths_;
  CellBox shown_;
};

}  // namespace wakelab
