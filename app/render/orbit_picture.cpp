#include "app/render/orbit_picture.hpp"
#include "app/render/warmth.hpp"

namespace wakelab {

void OrbitPicture::draw_walls(const Subject& subject, const Camera& camera) {
  const Look look = subject.look();
  for (int side = 0; side < 6; ++side) {
    const int axis = side / 2;
    Box wall = camera.domain;
    wall.low[axis] = wall.high[axis] = (side % 2 == 0 ? wall.low : wall.high)[axis];
    if (glm::dot(camera.eye - wall.low, inward_normal(side)) <= 0) continue;
    const glm::ivec2 axes = Plane{axis}.axes();
    const Vec3 squares = glm::max(glm::round(8.0 * wall.size() / camera.domain.high.y), 1.0);
    const Side& own = subject.scene.sides[side];
    const bool is_solid = own.kind == SideKind::wall && !subject.scene.has_passage();
    // The grid of a wall that moves steadily goes with it.
    const Vec3 velocity(own.velocity[0].constant, own.velocity[1].constant,
                        own.velocity[2].constant);
    const Vec3 travel = glm::fract(velocity * subject.frame.time * squares / camera.domain.size());
    const double lightness =
        is_solid ? std::array{0.09, 0.2, 0.06}[axis] : std::array{0.012, 0.03, 0.0}[axis];
    const Vec3 plain = glm::mix(look.fluid, look.ink, lightness);
    surfaces_.give_shadows(walls_.use());
    walls_.set("squares", Vec2(squares[axes.x], squares[axes.y]))
        .set("travel", Vec2(travel[axes.x], travel[axes.y]))
        .set("grid_strength", is_solid ? 0.13 : 0.06)
        .set("normal", inward_normal(side))
        .set("shade", is_solid && side == 2 ? 0.5 : 0.0)
        .set("paint", glm::mix(plain, paint_of(warmth_of(own.thermal, subject.scene), plain), 0.3))
        .set("ink", look.ink)
        .set("line_width", camera.line());
    draw_sheet(walls_, camera, wall, axes);
  }
}

void OrbitPicture::draw_markers(const Subject& subject, const Camera& camera, bool depth_only) {
  const gl::Enabled testing(GL_DEPTH_TEST);
  const gl::Enabled blending(GL_BLEND);
  glDepthMask(depth_only ? GL_TRUE : GL_FALSE);
  for (const Strips& strips : subject.frame.strips) {
    if (strips.layer != Layer::streamlines)
      lines_.draw(subject, camera, strips, depth_only ? 0.02 : 0);
  }
  glDepthMask(GL_TRUE);
}

void OrbitPicture::render(const Subject& subject, const Obstacles& placed, const Camera& view) {
  const Camera camera = view.scaled(is_software_ || view.size.x * view.size.y > 4e6 ? 1 : 2);
  const bool is_clear = subject.scene.view.bodies == Reveal::transparent;
  const std::vector<Strips>& strips = subject.frame.strips;
  field_.prepare(subject);
  volumes_.prepare(subject);
  surfaces_.prepare(subject, placed, camera);
  const gl::Target target = canvas_.begin(gl::Size(camera.size));
  target.clear(glm::vec4(subject.look().surround, 1));
  draw_walls(subject, camera);
  {
    const gl::Enabled testing(GL_DEPTH_TEST);
    // A rake often lies in a slice, and its lines must win.
    const gl::Enabled offset(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(2, 4000);
    field_.draw(subject, camera, surfaces_.passages());
    glPolygonOffset(0, 0);
    if (!is_clear) surfaces_.draw(subject, camera);
    volumes_.draw_vortices(subject, camera);
    for (const Strips& lines : strips) {
      if (lines.layer == Layer::streamlines) lines_.draw(subject, camera, lines, 0.4);
    }
    if (is_clear) surfaces_.draw(subject, camera);
  }
  if (!subject.scene.shows(Layer::volume) || !VolumePass::haze_of(subject))
    return draw_markers(subject, camera, false);

  // Markers can be seen through, so the haze is drawn in two parts: behind them, then in front.
  far_.copy_depth(canvas_);
  const bool has_markers = std::ranges::any_of(
      strips, [](const Strips& lines) { return lines.layer != Layer::streamlines; });
  if (has_markers) {
    near_.copy_depth(canvas_).bind();
    draw_markers(subject, camera, true);
    volumes_.draw_haze(subject, camera, near_.depth(), far_.depth(), false, target);
    draw_markers(subject, camera, false);
  }
  volumes_.draw_haze(subject, camera, (has_markers ? near_ : far_).depth(), far_.depth(), true,
                     target);
}

void OrbitPicture::draw(const gl::Target& target) {
  target.bind();
  (target.size == canvas_.texture().size() ? softening_ : copying_)
      .use()
      .set("image", canvas_.texture());
  gl::Program::draw();
}

}  // namespace wakelab
