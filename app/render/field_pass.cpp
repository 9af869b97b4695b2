#include "app/render/field_pass.hpp"

namespace wakelab {
namespace {

/// None, if the frame was drawn before the field was chosen.
std::span<const Plane> planes_of(const Subject& subject) {
  const Field field = subject.scales.field.field;
  if (field == Field::none) return {};
  return is_thermal(field) ? subject.frame.thermal_planes : subject.frame.planes;
}

bool has_isotherms(const Subject& subject) {
  return subject.scene.shows(Layer::isotherms) && !subject.frame.thermal_planes.empty();
}

gl::Size samples_in(const Plane& plane) {
  return {plane.size[plane.axes().x], plane.size[plane.axes().y]};
}

}  // namespace

void give_plane(gl::Program& program, const Subject& subject, const Plane& plane) {
  program.set("samples", subject.samples.texture())
      .set("first_sample", static_cast<int>(plane.offset))
      .set("size", samples_in(plane));
}

void FieldPass::prepare(const Subject& subject) {
  const Field field = subject.scales.field.field;
  const std::tuple wanted(subject.edition, field, subject.scene.frame_velocity(),
                          has_isotherms(subject));
  if (std::exchange(prepared_, wanted) == wanted) return;
  for (const Plane& plane : planes_of(subject))
    evaluate(subject, field, plane, values_[plane.axis]);
  if (has_isotherms(subject))
    evaluate(subject, Field::temperature, subject.frame.thermal_planes[0], temperatures_);
}

void FieldPass::evaluate(const Subject& subject, Field field, const Plane& plane,
                         gl::Canvas& values) {
  const Frame& frame = subject.frame;
  const auto is = [&](Field one) { return field == one ? 1.0 : 0.0; };
  const glm::dmat3 unit(1);
  const glm::ivec2 axes = plane.axes();
  raw_.begin(samples_in(plane));
  give_plane(evaluating_.use(), subject, plane);
  evaluating_.set("first_axis", unit[axes.x])
      .set("second_axis", unit[axes.y])
      .set("spacing", plane.box.size()[axes.x] / plane.size[axes.x])
      .set("frame_velocity", subject.scene.frame_velocity())
      .set("has_means", frame.averaged_for.has_value())
      .set("of_velocity", Vec3(is(Field::velocity_x), is(Field::velocity_y), is(Field::velocity_z)))
      .set("of_slope", is(Field::schlieren))
      .set("of_scalar", is(Field::temperature) + is(Field::pressure) + is(Field::total_pressure) +
                            is(Field::density) / (frame.sound_speed * frame.sound_speed))
      .set("of_speed", is(Field::speed))
      .set("of_speed_squared", is(Field::total_pressure) * frame.density / 2)
      .set("of_vorticity", is(Field::vorticity) * (plane.axis == 1 ? -1 : 1));
  gl::Program::draw();
  values.begin(samples_in(plane));
  extending_.use().set("values", raw_.texture());
  gl::Program::draw();
}

void FieldPass::draw(const Subject& subject, const Camera& camera,
                     const DistanceTexture* passages) {
  const ColourScale& scale = subject.scales.field;
  for (const Plane& plane : planes_of(subject)) {
    palette_.give(colouring_.use(), scale);
    (passages != nullptr ? *passages : open_).give(colouring_);
    colouring_.set("has_passage", passages != nullptr)
        .set("opacity", 1.0)
        .set("values", values_[plane.axis].texture())
        .set("contour_step",
             subject.scene.shows(Layer::contours) ? (scale.range.y - scale.range.x) / 20 : 0.0)
        .set("line_width", camera.line())
        .set("ink", subject.look_on_field().ink);
    draw_sheet(colouring_, camera, plane.box, plane.axes());
  }
}

void FieldPass::draw_isotherms(const Subject& subject, const Camera& camera) {
  if (!has_isotherms(subject)) return;
  const ColourScale& scale = subject.scales.temperature;
  palette_.give(colouring_.use(), subject.scales.field);
  open_.give(colouring_);
  colouring_.set("has_passage", false)
      .set("opacity", 0.0)
      .set("values", temperatures_.texture())
      .set("palette_ends", scale.range - scale.zero)
      .set("contour_step", (scale.range.y - scale.range.x) / 10)
      .set("line_width", 1.3 * camera.line())
      .set("ink", subject.look_on_field().ink);
  draw_sheet(colouring_, camera, subject.frame.thermal_planes[0].box);
}

std::optional<double> FieldPass::value_at(const Subject& subject, const Vec3& at) const {
  const std::span<const Plane> planes = planes_of(subject);
  const auto found = std::ranges::find_if(planes, [&](const Plane& one) {
    return subject.scene.dimension() == 2 || one.box.low[one.axis] == at[one.axis];
  });
  if (found == planes.end()) return std::nullopt;
  const Plane& plane = *found;
  const Vec3 way = (at - plane.box.low) / glm::max(plane.box.size(), 1e-300);
  const Vec2 share(way[plane.axes().x], way[plane.axes().y]);
  const Vec2 size(samples_in(plane));
  if (Rect{Vec2(0), Vec2(1)}.distance(share) > 0 || std::min(size.x, size.y) < 2)
    return std::nullopt;
  const Vec2 place = glm::clamp(share * size - 0.5, Vec2(0), size - 1.0);
  const gl::Size low(glm::min(place, size - 2.0));
  std::array<glm::vec4, 4> corners{};
  values_[plane.axis].target().bind();
  glReadPixels(low.x, low.y, 2, 2, GL_RGBA, GL_FLOAT, corners.data());
  const Vec2 t = place - Vec2(low);
  return subject.scales.field.zero + glm::mix(glm::mix(corners[0].r, corners[1].r, t.x),
                                              glm::mix(corners[2].r, corners[3].r, t.x), t.y);
}

}  // namespace wakelab
