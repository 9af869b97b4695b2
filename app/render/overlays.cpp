#include "app/render/overlays.hpp"

#include <fmt/format.h>

#include <cmath>

#include "app/render/line_pass.hpp"
#include "app/render/readings.hpp"

namespace wakelab {
namespace {

void draw_facts(const Page& page, const Subject& subject) {
  const std::set<Overlay>& overlays = subject.scene.view.overlays;
  const Reference& reference = subject.reference;
  const int decimals =
      std::clamp(1 - static_cast<int>(std::floor(std::log10(reference.passing_time()))), 0, 9);
  std::vector<std::string> facts;
  if (subject.tag != nullptr) facts.emplace_back(subject.tag);
  if (overlays.contains(Overlay::reynolds))
    facts.push_back(
        fmt::format("Re {} on {} m", brief(reference.reynolds()), brief(reference.length)));
  if (overlays.contains(Overlay::legend) && subject.scene.frame_velocity() != Vec3(0))
    facts.emplace_back("Seen from the fluid");
  if (overlays.contains(Overlay::time))
    facts.push_back(fmt::format("t = {:.{}f} s", subject.frame.time, decimals));
  if (overlays.contains(Overlay::time) && subject.frame.averaged_for)
    facts.push_back(subject.frame.averaged_for > 0
                        ? fmt::format("Mean of {:.{}f} s", *subject.frame.averaged_for, decimals)
                        : "The mean has not started");
  if (!facts.empty())
    page.label(page.area.low + double{em(0.7F)}, Vec2(0),
               fmt::format("{}", fmt::join(facts, "    ")), page.ink());
}

void draw_caption(const Page& page, const std::string& caption, double legend_width) {
  ImFont* font = Gui::title_font();
  const float height = em(1.6F);
  const Vec2 margin(em(0.8F), em(0.45F));
  const double room =
      std::max(page.area.size().x / 2, page.area.size().x - legend_width - em(3.7F));
  const Vec2 size =
      vec(font->CalcTextSizeA(height, FLT_MAX, static_cast<float>(room), caption.c_str()));
  const double left = std::max<double>(
      em(1.5F), std::min((page.area.size().x - size.x) / 2, room + em(1.5F) - size.x));
  const Vec2 at =
      glm::round(Vec2(page.area.low.x + left, page.area.high.y - em(0.7F) - margin.y - size.y));
  page.plate({at - margin, at + size + margin});
  page.list.AddText(font, height, im(at), page.ink(), caption.c_str(), nullptr,
                    static_cast<float>(room));
}

PlotInks inks_on(const Page& page) {
  const auto& accents = page.look.accents;
  return {page.ink(0.7),
          page.ink(0.12),
          page.ink(),
          {im(accents[0], 1), im(accents[1], 1), im(accents[2], 1)}};
}

void draw_reading(const Page& page, const Reading& reading) {
  const auto columns = static_cast<float>(reading.charts.size() + reading.budgets.size());
  const Vec2 corner(page.area.high.x - em(0.7F), page.area.low.y + em(0.7F));
  const Vec2 size =
      glm::min(Vec2(em(std::max(22.0F, 15 * columns)), em(11)), page.area.size() * Vec2(0.72, 0.5));
  const Rect inside{corner + Vec2(em(0.7F) - size.x, em(1.8F)),
                    corner + Vec2(-em(0.7F), size.y - em(0.3F))};
  std::string heading = reading.name;
  for (const Term& term : reading.shown_terms()) {
    if (const std::string more = heading + "    " + text_of(term);
        size_of(more).x < inside.size().x)
      heading = more;
  }
  page.plate({corner - Vec2(size.x, 0), corner + Vec2(0, size.y)});
  draw_text(page.list, inside.low - Vec2(0, em(1.4F)), Vec2(0), page.ink(), heading);
  draw_charts(page.list, inside, reading.charts, inks_on(page));
  draw_budgets(page.list, inside, reading.budgets, inks_on(page));
}

void draw_history(const Page& page, const Report& report) {
  const Vec2 corner(page.area.high.x - em(0.7F), page.area.low.y + em(0.7F));
  const Vec2 size = glm::min(Vec2(em(22), em(8.5F)), page.area.size() / 2.2);
  const Rect plate{corner - Vec2(size.x, 0), corner + Vec2(0, size.y)};
  page.plate(plate);
  draw_plot(page.list, {plate.low + Vec2(0, em(0.4F)), plate.high - Vec2(em(0.7F), em(0.3F))},
            report.curves(), time_axes(report), inks_on(page));
}

void draw_axes(const Page& page, double above) {
  const Vec2 origin(page.area.low.x + em(2.8F), page.area.high.y - em(2.6F) - above);
  for (int axis = 0; axis < 3; ++axis) {
    const Vec2 way(page.camera.right[axis], -page.camera.up[axis]);
    if (glm::length(way) < 0.2) continue;
    page.arrow(origin, origin + way * double{em(1.7F)}, page.ink(0.6), em(0.09F));
    draw_text(page.list, origin + way * double{em(1.7F)} + glm::normalize(way) * double{em(0.55F)},
              Vec2(0.5), page.ink(0.8), {"xyz"[axis]});
  }
}

}  // namespace

Rect Page::label(const Vec2& at, const Vec2& anchor, const std::string& text, ImU32 colour) const {
  std::string widest = text;
  std::ranges::replace_if(
      widest, [](char c) { return c >= '0' && c <= '9'; }, '4');
  const Vec2 margin(em(0.6F), em(0.3F));
  const Vec2 size = size_of(widest) + 2.0 * margin;
  const Vec2 low = glm::max(area.low, glm::min(at - anchor * size, area.high - size));
  plate({low, low + size});
  draw_text(list, low + margin, Vec2(0), colour, text);
  return {low, low + size};
}

void Page::arrow(const Vec2& from, const Vec2& to, ImU32 colour, float width) const {
  const double length = glm::distance(from, to);
  if (!(length > 1)) return;
  const Vec2 head = (to - from) * std::min(1.0, 4.0 * width / length);
  const Vec2 side = 0.45 * Vec2(-head.y, head.x);
  list.AddLine(im(from - 0.5), im(to - 0.9 * head - 0.5), colour, width);
  list.AddTriangleFilled(im(to), im(to - head + side), im(to - head - side), colour);
}

PlotAxes time_axes(const Report& report) {
  return {"t", "s", report.source.kind == Source::Kind::energy, report.scale_from,
          10 * report.noise};
}

void draw_cursor(const Page& page, const Vec3& at) {
  std::array<ImVec2, 4> outline{{{0, 0}, {0.85F, 0.85F}, {0.33F, 0.85F}, {0, 1.2F}}};
  for (ImVec2& point : outline) point = im(page.place(at) + vec(point) * double{em(1.2F)});
  page.list.AddConvexPolyFilled(outline.data(), outline.size(), IM_COL32_WHITE);
  page.list.AddPolyline(outline.data(), outline.size(), IM_COL32_BLACK, ImDrawFlags_Closed,
                        em(0.08F));
}

void draw_overlays(const Subject& subject, const Rect& area, const Report* report) {
  const View& view = subject.scene.view;
  Page page(subject.scene, area);
  if (line_layers(subject.scene).size() > 1) page.look = subject.look_on_field();
  const bool has_caption = view.overlays.contains(Overlay::caption) && !view.caption.empty();
  page.list.PushClipRect(im(area.low), im(area.high));
  if (view.overlays.contains(Overlay::levels)) draw_levels(page, subject);
  draw_jets(page, subject);
  draw_instruments(page, subject, report);
  if (subject.scene.shows(Layer::forces)) draw_forces(page, subject);
  Vec2 legends(0);
  if (view.overlays.contains(Overlay::legend)) {
    legends = draw_legends(page, subject);
    if (page.camera.is_orbit) draw_axes(page, has_caption ? em(3) : 0);
  }
  draw_facts(page, subject);
  if (has_caption) draw_caption(page, view.caption, legends.x);
  if (view.overlays.contains(Overlay::plots) && report != nullptr && !report->signals.empty())
    draw_history(page, *report);
  if (view.overlays.contains(Overlay::plots) && report != nullptr && report->reading() != nullptr)
    draw_reading(page, *report->reading());
  page.list.PopClipRect();
}

}  // namespace wakelab
