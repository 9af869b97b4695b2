#pragma once

#include <glm/gtc/matrix_transform.hpp>

#include "app/render/gl.hpp"
#include "engine/geometry/distance_field.hpp"
#include "engine/setup/solid.hpp"

namespace wakelab {

/// A solid's distances, as distances.glsl reads them.
class DistanceTexture {
 public:
  /// With no solid anywhere.
  DistanceTexture() {
    const float far = 100;
    texture_.assign(Cell(1), gl::halves, &far);
  }

  /// Samples are half a `unit` apart, or a quarter if the box is flat.
  void sample(const Solid& solid, const Box& box, double unit) {
    DistanceField field =
        sample_distances([&](const Vec3& p) { return solid.distance(p * unit) / unit; },
                         {box.low / unit, box.high / unit});
    for (float& distance : field.samples) distance /= static_cast<float>(field.spacing);
    texture_.assign(field.size, gl::halves, field.samples.data());
    spacing_ = field.spacing * unit;
    corner_ = field.low * unit - spacing_ / 2;
  }

  /// For the solid in this frame, and cut off to this length along its z.
  void give(gl::Program& program, const BodyFrame& frame = {}, double length = infinity) const {
    const glm::dmat4 one(1);
    program.set("distances", texture_)
        .set("to_field", glm::scale(one, Vec3(1 / spacing_)) * glm::translate(one, -corner_) *
                             glm::dmat4(glm::transpose(frame.turn)) *
                             glm::translate(one, -frame.origin))
        .set("spacing", spacing_)
        .set("ends", Vec2(-corner_.z, std::min(length / 2, 1e6 * spacing_)) / spacing_);
  }

  [[nodiscard]] double spacing() const { return spacing_; }

 private:
  gl::Texture texture_{GL_TEXTURE_3D};
  Vec3 corner_{0};
  double spacing_ = 1;
};

}  // namespace wakelab
