#pragma once

#include "app/render/distance_texture.hpp"
#include "app/render/subject.hpp"

namespace wakelab {

/// The chosen field on the frame's planes, in colour and with contours, and the isotherms.
class FieldPass {
 public:
  /// Works out the values, if they have changed. It changes the target.
  void prepare(const Subject& subject);
  /// Only inside the passages, if their solid is given.
  void draw(const Subject& subject, const Camera& camera,
            const DistanceTexture* passages = nullptr);

  /// In a flat picture. Blending must be on.
  void draw_isotherms(const Subject& subject, const Camera& camera);

  /// On a plane through that point, as last prepared. It changes the target.
  [[nodiscard]] std::optional<double> value_at(const Subject& subject, const Vec3& at) const;

 private:
  void evaluate(const Subject& subject, Field field, const Plane& plane, gl::Canvas& values);

  gl::Program evaluating_{"quad.vert", "values.frag"};
  gl::Program extending_{"quad.vert", "extend.frag"};
  gl::Program colouring_{"sheet.vert", "field.frag"};
  PaletteTexture palette_;
  DistanceTexture open_;
  gl::Canvas raw_{gl::floats()};
  std::array<gl::Canvas, 3> values_{gl::Canvas(gl::floats()), gl::Canvas(gl::floats()),
                                    gl::Canvas(gl::floats())};  // by axis
  gl::Canvas temperatures_{gl::floats()};
  std::optional<std::tuple<int64_t, Field, Vec3, bool>> prepared_;
};

/// What samples.glsl needs.
void give_plane(gl::Program& program, const Subject& subject, const Plane& plane);

}  // namespace wakelab
