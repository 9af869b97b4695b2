#include "app/render/flat_picture.hpp"

namespace wakelab {

void FlatPicture::draw_ground(const Subject& subject, const Obstacles& placed, const Camera& camera,
                              double scale) {
  const Frame& frame = subject.frame;
  const Camera smaller = camera.scaled(scale);
  bodies_.prepare(subject.scene, placed, camera);
  field_.prepare(subject);
  const bool has_streaks = subject.scene.shows(Layer::lic) && !frame.planes.empty();
  const gl::Texture* streaks =
      has_streaks ? &directions_.convolve(subject, smaller, bodies_.distances()) : nullptr;

  gl::Target target = ground_.begin(gl::Size(smaller.size));
  target.clear(glm::vec4(subject.look().surround, 1));
  if (const Rect fluid = smaller.covered_by(camera.domain); !fluid.empty()) {
    const Rect exact =
        Rect{smaller.to_picture(camera.domain.low), smaller.to_picture(camera.domain.high)} & fluid;
    const gl::Size low(glm::round(exact.low));
    gl::Target{target.framebuffer, low, glm::max(gl::Size(glm::round(exact.high)) - low, 0)}.clear(
        glm::vec4(subject.look().fluid, 1));
  }
  target.bind();
  field_.draw(subject, smaller);
  const gl::Enabled blending(GL_BLEND);
  field_.draw_isotherms(subject, smaller);
  if (frame.dye) {
    subject.samples.copy_colours(dye_, frame.dye->offset, frame.dye->size);
    draw_sheet(dyeing_.use().set("dye", dye_), smaller, frame.dye->box);
  }
  if (streaks == nullptr) return;
  copying_.use().set("image", *streaks);
  gl::Program::draw();
}

void FlatPicture::draw(const Subject& subject, const Camera& camera, const gl::Target& target) {
  target.bind();
  copying_.use().set("image", ground_.texture());
  gl::Program::draw();
  const gl::Enabled blending(GL_BLEND);
  for (const Strips& strips : subject.frame.strips) lines_.draw(subject, camera, strips);
  if (subject.scene.shows(Layer::arrows) && !subject.frame.planes.empty())
    directions_.draw_arrows(subject, camera, bodies_.distances());
  bodies_.draw(subject.look_on_field(), subject.scales.field.field, target);
}

}  // namespace wakelab
