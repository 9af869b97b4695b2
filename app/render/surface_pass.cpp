#include "app/render/surface_pass.hpp"
#include "app/render/warmth.hpp"

namespace wakelab {
namespace {

bool has_lines(const Subject& subject) {
  return subject.frame.near_walls && subject.scene.shows(Layer::surface_lines);
}

/// What coating.glsl needs of the flow.
void give_near_walls(gl::Program& program, const Subject& subject, const Body& body) {
  const Frame& frame = subject.frame;
  program.set("samples", subject.samples.texture());
  if (!frame.near_walls) return;
  const Plane& box = *frame.near_walls;
  const auto moving = frame.wall_velocities.find(body.name);
  program.set("first_sample", static_cast<int>(box.offset))
      .set("sample_counts", Vec3(box.size))
      .set("sample_corner", box.box.low)
      .set("sample_spacing", box.box.size().x / box.size.x)
      .set("wall_velocity", moving == frame.wall_velocities.end() ? glm::dmat4(0) : moving->second)
      .set("viscosity", subject.reference.density * subject.reference.viscosity);
}

}  // namespace

void SurfacePass::prepare(const Subject& subject, const Obstacles& placed, const Camera& camera) {
  const Scene& scene = subject.scene;
  Box room = camera.domain;
  if (const double z = scene.slice(); scene.view.bodies == Reveal::cut)
    (camera.eye.z > z ? room.high : room.low).z = z;
  solids_.prepare(placed, camera.domain, room);
  cast_shadows(subject, placed, camera, room);
  if (placed.passage_wall() != nullptr) bounds_ = camera.domain;
  if (bounds_.empty()) return;
  paint(colours_, subject.frame.near_walls ? static_cast<Coat>(scene.view.surface) : Coat::plain,
        subject, placed, camera, room);
  if (has_lines(subject)) paint(directions_, Coat::direction, subject, placed, camera, room);
}

void SurfacePass::cast_shadows(const Subject& subject, const Obstacles& placed,
                               const Camera& camera, const Box& room) {
  std::pair<std::vector<Body>, Box> casting{{}, room};
  bounds_ = {};
  for (const Obstacle& obstacle : placed.all()) {
    if (obstacle.body.hollow) continue;
    casting.first.push_back(obstacle.body);
    const Box& own = obstacle.solid->bounds();
    for (const Vec3& shift : placed.images().shifts_of(own)) {
      if (const Box image = (own + shift) & room; !image.empty()) bounds_ = bounds_ | image;
    }
  }
  if (sun_ && casting == shaded_) return;
  shaded_ = std::move(casting);
  sun_ = camera.aimed_at((bounds_.empty() ? room : bounds_).grown(1e-3 * room.size().y), {-40, 58},
                         Vec2(256));
  paint(shadows_, Coat::depth_only, subject, placed, *sun_, room);
}

void SurfacePass::give_shadows(gl::Program& program) const {
  program.set("sun_depths", shadows_.depth())
      .set("to_sun", sun_.value().to_clip)
      .set("sun", glm::cross(sun_.value().right, sun_.value().up))
      .set("sun_pixel", sun_.value().pixel);
}

void SurfacePass::paint(gl::Canvas& canvas, Coat coat, const Subject& subject,
                        const Obstacles& placed, const Camera& camera, const Box& room) {
  canvas.begin(gl::Size(camera.size)).clear({0.5, 0.5, 0, 0});
  const gl::Enabled testing(GL_DEPTH_TEST);
  const Look look = subject.look();
  const auto give = [&](gl::Program& program, const Body& body) {
    // A wall is duller than what stands in front of it.
    const Vec3 paint =
        paint_of(warmth_of(body, subject.scene), glm::mix(look.body, Vec3(0.8, 0.82, 0.86), 0.5));
    program.set("coating", static_cast<int>(coat))
        .set("paint", body.hollow ? glm::mix(paint, look.fluid, 0.25) : paint)
        .set("pixels", camera.size);
    palette_.give(program, subject.scales.surface);
    give_near_walls(program, subject, body);
    // The depths that are being drawn cannot be read too, so the palette stands in for them.
    coat == Coat::depth_only ? void(program.set("sun_depths", palette_.texture()))
                             : give_shadows(program);
  };
  solids_.draw(placed, camera, room, give);
  if (coat != Coat::depth_only) solids_.draw_passages(placed, camera, give);
}

void SurfacePass::draw(const Subject& subject, const Camera& camera) {
  if (bounds_.empty()) return;
  const bool is_clear = subject.scene.view.bodies == Reveal::transparent;
  const gl::Enabled blending(GL_BLEND);
  glDepthMask(is_clear ? GL_FALSE : GL_TRUE);
  laying_.use()
      .set("colours", colours_.texture())
      .set("depths", colours_.depth())
      .set("directions", (has_lines(subject) ? directions_ : colours_).texture())
      .set("opacity", is_clear ? 0.38 : 1.0)
      .set("line_width", has_lines(subject) ? camera.line() : 0.0);
  draw_rays(laying_, camera, bounds_.grown(0.02 * camera.domain.high.y));
  glDepthMask(GL_TRUE);
}

}  // namespace wakelab
