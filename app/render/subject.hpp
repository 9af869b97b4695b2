#pragma once

#include "app/render/camera.hpp"
#include "app/render/colour_scale.hpp"
#include "app/render/display_buffer.hpp"
#include "app/render/palette.hpp"

namespace wakelab {

/// Everything that decides a picture.
struct Subject {
  const Scene& scene;
  const Reference& reference;
  const DisplayBuffer& samples;
  const Frame& frame;
  int64_t edition;  // changes whenever the samples do
  Scales scales;
  const char* tag = nullptr;      // in a comparison
  const Subject* twin = nullptr;  // shown beside it

  [[nodiscard]] Look look() const { return Look(scene.view.background); }

  [[nodiscard]] bool has_bright_field() const {
    return scales.field.field != Field::none && !is_diverging(scales.field.map);
  }

  /// For what is drawn straight onto the field, whose colours may not match the background.
  [[nodiscard]] Look look_on_field() const {
    if (scales.field.field == Field::none || frame.planes.empty()) return look();
    return Look(scales.field.map == Colormap::paper ? Background::light : Background::dark);
  }
};

/// What palette.glsl needs.
class PaletteTexture {
 public:
  void give(gl::Program& program, const ColourScale& scale) {
    if (std::exchange(map_, scale.map) != scale.map)
      texture_.assign(gl::Size(256, 1), gl::colours, palette_of(scale.map).data());
    program.set("palette", texture_).set("palette_ends", scale.palette_ends());
  }

  [[nodiscard]] const gl::Texture& texture() const { return texture_; }

 private:
  gl::Texture texture_;
  Colormap map_ = Colormap::automatic;
};

/// Draws with sheet.vert. The box is flat along the axis that is not one of `axes`.
inline void draw_sheet(gl::Program& program, const Camera& camera, const Box& box,
                       const glm::ivec2& axes = {0, 1}) {
  const glm::dmat3 unit(1);
  program.set("to_clip", camera.to_clip)
      .set("corner", box.low)
      .set("first_edge", unit[axes.x] * box.size())
      .set("second_edge", unit[axes.y] * box.size());
  gl::Program::draw();
}

/// What ray.glsl needs.
inline void give_eye(gl::Program& program, const Camera& camera) {
  program.set("to_clip", camera.to_clip)
      .set("from_clip", glm::inverse(camera.to_clip))
      .set("eye", camera.eye);
}

/// Draws with quad.vert, on the part of the current canvas that a box may cover.
inline void draw_rays(gl::Program& program, const Camera& camera, const Box& box) {
  const Rect covered = camera.covered_by(box);
  if (covered.empty()) return;
  const gl::Enabled scissor(GL_SCISSOR_TEST);
  const gl::Size low(covered.low);
  const gl::Size size = gl::Size(glm::ceil(covered.high)) - low;
  glScissor(low.x, low.y, size.x, size.y);
  give_eye(program, camera);
  gl::Program::draw();
}

}  // namespace wakelab
