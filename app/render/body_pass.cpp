#include "app/render/body_pass.hpp"

namespace wakelab {
namespace {

constexpr double outline_reach = 3;  // pixels, as in outline.glsl

}  // namespace

void BodyPass::Outlines::update(const Obstacles& obstacles, const Camera& now,
                                const std::function<bool(const Body&)>& counts) {
  if (std::exchange(camera, now) != now) {
    raster = {Cell(now.size, 1), now.to_world(Vec2(0.5)), now.pixel, outline_reach};
    texture.assign(gl::Size(now.size), gl::bytes, raster.at(Cell(0)));
  }
  texture.bind(gl::spare_unit);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, raster.all().high.x);
  for (const CellBox& pixels : raster.update(obstacles, counts))
    glTexSubImage2D(GL_TEXTURE_2D, 0, pixels.low.x, pixels.low.y, pixels.size().x, pixels.size().y,
                    GL_RED, GL_UNSIGNED_BYTE, raster.at(pixels.low));
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

void BodyPass::prepare(const Scene& scene, const Obstacles& obstacles, const Camera& camera) {
  all_.update(obstacles, camera);
  std::map<std::string, Warmth> warmths;
  std::set<Warmth> present;
  for (const Obstacle& obstacle : obstacles.all())
    present.insert(warmths[obstacle.body.name] = warmth_of(obstacle.body, scene));
  if (present == std::set{Warmth::neutral}) present.clear();
  if (std::exchange(warmths_, warmths) != warmths) kinds_.clear();
  for (const Warmth warmth : present)
    kinds_[warmth].update(obstacles, camera,
                          [&](const Body& body) { return warmths.at(body.name) == warmth; });

  Box all;
  for (const Obstacle& obstacle : obstacles.all()) {
    const Box& bounds = obstacle.solid->bounds();
    for (const Vec3& shift : obstacles.images().shifts_of(bounds)) {
      if (const Box image = bounds + shift; !(image & camera.domain).empty()) all = all | image;
    }
  }
  const Rect inside = Rect{Vec2(0), Vec2(camera.domain.high)}.grown(-outline_reach * camera.pixel);
  shown_ = all_.raster.points_near(all) &
           all_.raster.points_near({Vec3(inside.low, -infinity), Vec3(inside.high, infinity)});
}

void BodyPass::draw(const Look& look, Field field, const gl::Target& target) {
  if (shown_.empty()) return;
  const gl::Enabled scissor(GL_SCISSOR_TEST);
  glScissor(target.origin.x + shown_.low.x, target.origin.y + shown_.low.y, shown_.size().x,
            shown_.size().y);
  const auto fill = [&](const Outlines& outlines, Warmth warmth) {
    program_.use()
        .set("distances", outlines.texture)
        .set("paint", paint_of(warmth, look.body))
        .set("opacity", warmth == Warmth::conducting && is_thermal(field) ? 0.0 : 1.0)
        .set("rim_paint", look.rim);
    gl::Program::draw();
  };
  if (kinds_.empty()) fill(all_, Warmth::neutral);
  for (const auto& [warmth, outlines] : kinds_) fill(outlines, warmth);
}

}  // namespace wakelab
