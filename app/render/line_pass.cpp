#include "app/render/line_pass.hpp"

namespace wakelab {
namespace {

struct Style {
  Vec2 widths;  // in fine lines
  double opacity;
  double dot = 0;  // the size of one at the head, or of a streamline's arrows
};

Style style_of(Layer layer, bool is_orbit) {
  switch (layer) {
    case Layer::smoke: return {{2.4, 11}, 1};
    case Layer::particles: return {{1.6, 0.6}, 0.6, 2.6};
    case Layer::pathlines: return {{1.5, 1.5}, 0.9, 6};
    case Layer::streamlines: return is_orbit ? Style{{3.4, 3.4}, 1} : Style{{1.3, 1.3}, 0.85, 11};
    default: return {{1.7, 1.7}, 1};
  }
}

}  // namespace

std::vector<Layer> line_layers(const Scene& scene) {
  std::vector layers{Layer::streamlines, Layer::streaklines, Layer::pathlines, Layer::timelines};
  std::erase_if(layers, [&](Layer layer) { return !scene.shows(layer); });
  return layers;
}

Vec3 ink_of(Layer layer, const Subject& subject) {
  const Look look = subject.look_on_field();
  if (line_layers(subject.scene).size() < 2) return look.ink;
  return layer == Layer::streaklines ? look.accents[0]
         : layer == Layer::pathlines ? look.accents[1]
         : layer == Layer::timelines ? look.accents[2]
                                     : look.ink;
}

void LinePass::draw(const Subject& subject, const Camera& camera, const Strips& strips,
                    double least_cover) {
  const Style style = style_of(strips.layer, camera.is_orbit);
  const bool is_streamline = strips.layer == Layer::streamlines;
  const bool is_section = subject.scene.dimension() == 3 && !camera.is_orbit;
  const auto begin = [&](gl::Program& program) -> gl::Program& {
    return program.use()
        .set("samples", subject.samples.texture())
        .set("first_sample", static_cast<int>(strips.offset))
        .set("line_length", strips.length)
        .set("to_clip", camera.to_clip)
        .set("slab", Vec2(camera.plane.place, is_section ? 6 / camera.domain.high.z : 0))
        .set("ink", ink_of(strips.layer, subject))
        .set("least_cover", least_cover);
  };
  begin(ribbons_)
      .set("pixels", camera.size)
      .set("widths", style.widths * camera.line())
      .set("opacity", style.opacity)
      .set("shadow", subject.has_bright_field() && !camera.is_orbit && strips.layer != Layer::smoke
                         ? 0.45
                         : 0.0)
      .set("is_soft", strips.layer == Layer::smoke)
      .set("holds_speeds", is_streamline)
      .set("is_coloured", is_streamline && camera.is_orbit)
      .set("is_round", is_streamline && camera.is_orbit);
  palette_.give(ribbons_, subject.scales.speed);
  gl::Program::draw(2 * strips.vertices());
  if (style.dot == 0) return;
  const int every = is_streamline ? 70 : strips.length;
  begin(dots_)
      .set("diameter", style.dot * camera.line())
      .set("every", every)
      .set("is_arrow", is_streamline);
  glDrawArrays(GL_POINTS, 0, strips.vertices() / every);
}

}  // namespace wakelab
