#include "app/render/volume_pass.hpp"

#include "engine/pictures/jobs/fields.hpp"

namespace wakelab {
namespace {

double spacing_of(const Raster& raster) { return raster.box.size().x / raster.size.x; }

}  // namespace

void VolumePass::Volume::load(const DisplayBuffer& samples, const std::optional<Raster>& raster) {
  if (!raster) return;
  samples.copy_voxels(voxels, raster->offset, raster->size, 1);
  samples.copy_voxels(bricks, raster->bricks,
                      (raster->size + jobs::brick_side - 1) / jobs::brick_side, 2);
}

void VolumePass::Volume::give(gl::Program& program, const Raster& raster) const {
  program.set("voxels", voxels)
      .set("bricks", bricks)
      .set("corner", raster.box.low)
      .set("spacing", spacing_of(raster));
}

void VolumePass::prepare(const Subject& subject) {
  if (std::exchange(edition_, subject.edition) == subject.edition) return;
  speed_.load(subject.samples, subject.frame.speed);
  vorticity_.load(subject.samples, subject.frame.vorticity);
  q_.load(subject.samples, subject.frame.q);
  temperature_.load(subject.samples, subject.frame.temperature);
}

void VolumePass::draw_vortices(const Subject& subject, const Camera& camera) {
  const Frame& frame = subject.frame;
  if (!frame.q || !frame.speed) return;
  q_.give(vortices_.use(), *frame.q);
  speed_palette_.give(vortices_, subject.scales.speed);
  vortices_.set("speeds", speed_.voxels)
      .set("top_speed", frame.speed->top)
      .set("level", 0.5 + 0.5 / (1 + jobs::q_knee));
  draw_rays(vortices_, camera, frame.q->box);
}

const std::optional<Raster>& VolumePass::haze_of(const Subject& subject) {
  if (subject.scales.haze.field == Field::temperature) return subject.frame.temperature;
  return subject.scales.haze.field == Field::speed ? subject.frame.speed : subject.frame.vorticity;
}

void VolumePass::draw_haze(const Subject& subject, const Camera& camera, const gl::Texture& near,
                           const gl::Texture& far, bool in_front, const gl::Target& target) {
  const Raster& raster = haze_of(subject).value();
  const Scene& scene = subject.scene;
  const ColourScale& scale = subject.scales.haze;
  const bool is_speed = scale.field == Field::speed;
  const bool is_heat = scale.field == Field::temperature;
  const Vec2 onset = is_speed  ? Vec2(0.08, 0.7) * subject.reference.speed
                     : is_heat ? Vec2(0.04, 0.6) * scale.palette_ends().y
                               : Vec2(0.05, 0.4) * scale.range.y;
  // The haze has no detail finer than a voxel, so little more than a ray to each is enough.
  const Camera smaller =
      camera.scaled(std::clamp(1.25 * camera.pixel / spacing_of(raster), 0.35, 1.0));
  haze_.begin(gl::Size(smaller.size)).clear({});
  (is_speed ? speed_ : is_heat ? temperature_ : vorticity_).give(hazing_.use(), raster);
  haze_palette_.give(hazing_, scale);
  const double length = std::min(subject.reference.length, scene.domain.size.y / 4);
  hazing_.set("near_depths", near)
      .set("far_depths", far)
      .set("is_in_front", in_front)
      .set("ends", Vec2(raster.bottom, raster.top))
      .set("stride", std::clamp(raster.size[longest_axis(raster.size)] / 160.0, 0.3, 1.6))
      .set("calm", is_speed ? glm::length(scene.free_stream() - scene.frame_velocity()) : 0.0)
      .set("onset", onset)
      .set("density", 3.5 * scene.view.opacity * spacing_of(raster) / length);
  draw_rays(hazing_, smaller, raster.box);

  target.bind();
  const gl::Enabled blending(GL_BLEND);
  draw_rays(enlarging_.use().set("haze", haze_.texture()).set("near_depths", near), camera,
            raster.box);
}

}  // namespace wakelab
