#pragma once

#include "app/render/solid_pass.hpp"

namespace wakelab {

/// The bodies' surfaces in 3D: lit, with their shadows, and with what the flow does on them.
class SurfacePass {
 public:
  /// Draws them off the screen. It changes the target.
  void prepare(const Subject& subject, const Obstacles& placed, const Camera& camera);

  /// Over the current target, as far as they are in front.
  void draw(const Subject& subject, const Camera& camera);

  /// What shadow.glsl needs.
  void give_shadows(gl::Program& program) const;

  [[nodiscard]] const DistanceTexture* passages() const { return solids_.passages(); }

 private:
  /// As in coating.glsl, and at first as `Coating`.
  enum class Coat { plain, pressure, shear, direction, depth_only };

  void cast_shadows(const Subject& subject, const Obstacles& placed, const Camera& camera,
                    const Box& room);
  void paint(gl::Canvas& canvas, Coat coat, const Subject& subject, const Obstacles& placed,
             const Camera& camera, const Box& room);

  SolidPass solids_;
  PaletteTexture palette_;
  gl::Program laying_{"quad.vert", "surface.frag"};
  gl::Canvas colours_{gl::colours, true};
  gl::Canvas directions_{gl::colours, true};
  gl::Canvas shadows_{gl::bytes, true};
  std::optional<Camera> sun_;
  std::pair<std::vector<Body>, Box> shaded_;  // what cast them
  Box bounds_;                                // of all that is drawn
};

}  // namespace wakelab
