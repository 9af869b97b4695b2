#pragma once

#include "app/render/field_pass.hpp"
#include "app/render/line_pass.hpp"
#include "app/render/surface_pass.hpp"
#include "app/render/volume_pass.hpp"

namespace wakelab {

/// A 3D flow in perspective. All its parts share one depth buffer.
class OrbitPicture {
 public:
  OrbitPicture(FieldPass& field, LinePass& lines) : field_(field), lines_(lines) {}

  /// Off the screen. A graphics card draws up to four rays for each of the camera's pixels.
  void render(const Subject& subject, const Obstacles& placed, const Camera& view);

  /// What was last rendered, scaled to the target.
  void draw(const gl::Target& target);

 private:
  void draw_walls(const Subject& subject, const Camera& camera);
  void draw_markers(const Subject& subject, const Camera& camera, bool depth_only);

  FieldPass& field_;
  LinePass& lines_;
  SurfacePass surfaces_;
  VolumePass volumes_;
  gl::Program walls_{"sheet.vert", "wall.frag"};
  gl::Program copying_{"quad.vert", "image.frag"};
  gl::Program softening_{"quad.vert", "soften.frag"};
  bool is_software_ = gl::is_software();
  gl::Canvas canvas_{gl::colours, true};
  gl::Canvas far_{gl::bytes, true};
  gl::Canvas near_{gl::bytes, true};
};

}  // namespace wakelab
