#include <fmt/format.h>

#include <cmath>

#include "app/render/line_pass.hpp"
#include "app/render/overlays.hpp"

namespace wakelab {
namespace {

void draw_bar(const Page& page, const Vec2& corner, const std::string& title,
              const ColourScale& scale) {
  const Rect bar{corner + Vec2(0, em(1.3F)), corner + Vec2(em(13), em(1.85F))};
  draw_text(page.list, corner, Vec2(0), page.ink(), title);
  draw_text(
      page.list, {bar.high.x, corner.y}, {1, 0}, page.ink(0.65),
      fmt::format("{}{}", unit_of(scale.field).starts_with('/') ? "1" : "", unit_of(scale.field)));

  constexpr int stripes = 32;
  const Palette palette = palette_of(scale.map);
  const Vec2 ends = scale.palette_ends() + scale.zero;
  const auto value = [&](double share) { return std::lerp(scale.range.x, scale.range.y, share); };
  const auto colour = [&](int n) {
    const Rgba& rgba = palette[std::lround(
        255 * std::clamp((value(1.0 * n / stripes) - ends.x) / (ends.y - ends.x), 0.0, 1.0))];
    return IM_COL32(rgba[0], rgba[1], rgba[2], 255);
  };
  const auto x_at = [&](double share) { return bar.low.x + share * bar.size().x; };
  for (int n = 0; n < stripes; ++n) {
    page.list.AddRectFilledMultiColor(im({x_at(1.0 * n / stripes), bar.low.y}),
                                      im({x_at((n + 1.0) / stripes), bar.high.y}), colour(n),
                                      colour(n + 1), colour(n + 1), colour(n));
  }
  for (const double share : {0.0, 0.5, 1.0})
    draw_text(page.list, {x_at(share), bar.high.y + em(0.2F)}, {share, 0}, page.ink(0.85),
              value_text(value(share), scale));
}

std::vector<std::pair<std::string, ColourScale>> bars_of(const Subject& subject) {
  const Scene& scene = subject.scene;
  const Scales& scales = subject.scales;
  std::vector<std::pair<std::string, ColourScale>> bars;
  const auto add = [&](bool shown, std::string title, const ColourScale& scale) {
    if (!shown || std::ranges::any_of(bars, [&](const auto& bar) { return bar.second == scale; }))
      return;
    if (subject.frame.averaged_for > 0) title += ", mean";
    bars.emplace_back(title, scale);
  };
  add(scales.field.field != Field::none && !subject.frame.planes.empty(),
      std::string(label_of(scales.field.field)), scales.field);
  add(scene.shows(Layer::vortices) || (scene.is_orbited() && scene.shows(Layer::streamlines)),
      "Speed", scales.speed);
  add(scene.shows(Layer::volume),
      scales.haze.field == Field::vorticity ? "Size of vorticity"
                                            : std::string(label_of(scales.haze.field)),
      scales.haze);
  add(scene.is_orbited() && scene.view.surface != Coating::plain && subject.frame.near_walls,
      scene.view.surface == Coating::shear ? "Wall shear" : "Wall pressure", scales.surface);
  return bars;
}

}  // namespace

std::string value_text(double value, const ColourScale& scale) {
  // A narrow range far from zero, as density has, needs more digits.
  const double largest = std::max(std::abs(scale.range.x), std::abs(scale.range.y));
  return brief(
      std::abs(value) < 1e-4 * (scale.range.y - scale.range.x) ? 0 : value,
      3 + std::clamp(static_cast<int>(std::log10(largest / (scale.range.y - scale.range.x)) + 0.3),
                     0, 6));
}

void draw_legends(Page& page, const Subject& subject) {
  const auto bars = bars_of(subject);
  std::vector<Layer> lines = line_layers(subject.scene);
  if (lines.size() < 2) lines.clear();
  if (subject.scene.is_orbited())
    std::erase(lines, Layer::streamlines);  // which have the colours of speed
  if (bars.empty() && lines.empty()) return;
  const Vec2 size(
      em(bars.empty() ? 9.4F : 14.4F),
      em(0.6F + 3.4F * static_cast<float>(bars.size()) + 1.3F * static_cast<float>(lines.size())));
  const std::optional<Rect> room = page.room_off_the_wake(subject.scene, size);
  if (!room) return;
  page.plate(*room);
  Vec2 at = room->low + Vec2(em(0.7F), em(0.45F));
  for (const Layer layer : lines) {
    std::string name(name_of(layer));
    name[0] = static_cast<char>(std::toupper(name[0]));
    page.list.AddLine(im(at + Vec2(0, em(0.5F))), im(at + Vec2(em(1.6F), em(0.5F))),
                      im(ink_of(layer, subject), 1), em(0.14F));
    draw_text(page.list, at + Vec2(em(2.2F), 0), Vec2(0), page.ink(), name);
    at.y += em(1.3F);
  }
  for (const auto& [title, scale] : bars) {
    draw_bar(page, at, title, scale);
    at.y += em(3.4F);
  }
}

}  // namespace wakelab
