#include "app/render/overlays.hpp"

#include <fmt/format.h>

#include <cmath>

#include "app/render/line_pass.hpp"
#include "app/render/readings.hpp"
#include "app/render/sides.hpp"

namespace wakelab {
namespace {

void draw_facts(Page& page, const Subject& subject) {
  const std::set<Overlay>& overlays = subject.scene.view.overlays;
  const Reference& reference = subject.reference;
  const int decimals =
      std::clamp(1 - static_cast<int>(std::floor(std::log10(reference.passing_time()))), 0, 9);
  std::vector<std::string> facts;
  if (subject.tag != nullptr) facts.emplace_back(subject.tag);
  const double rayleigh = reference.heat ? reference.heat->rayleigh : 0;
  if (overlays.contains(Overlay::reynolds) && rayleigh > 0)
    facts.push_back(fmt::format("Ra {} on {} m", brief(rayleigh), brief(reference.length)));
  if (overlays.contains(Overlay::reynolds) && (rayleigh == 0 || subject.scene.is_fed()))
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
  if (facts.empty()) return;
  page.label(page.area.low + double{em(0.7F)}, Vec2(0), fmt::format("{}", fmt::join(facts, "    ")),
             page.ink());
  page.finish();
}

void draw_caption(Page& page, const std::string& caption) {
  ImFont* font = Gui::title_font();
  const float height = em(1.6F);
  const Vec2 margin(em(0.8F), em(0.45F));
  const double room = page.area.size().x - em(3);
  const Vec2 size =
      vec(font->CalcTextSizeA(height, FLT_MAX, static_cast<float>(room), caption.c_str()));
  const Vec2 at = glm::round(
      Vec2(page.area.centre().x - size.x / 2, page.area.high.y - em(0.7F) - margin.y - size.y));
  page.plate({at - margin, at + size + margin});
  page.list.AddText(font, height, im(at), page.ink(), caption.c_str(), nullptr,
                    static_cast<float>(room));
}

void draw_axes(Page& page) {
  const std::optional<Rect> room = page.room_at({0, 1}, Vec2(em(4.6F)));
  if (!room) return;
  page.reserve(*room);
  const Vec2 origin = room->centre();
  for (int axis = 0; axis < 3; ++axis) {
    const Vec2 way(page.camera.right[axis], -page.camera.up[axis]);
    if (glm::length(way) < 0.2) continue;
    page.arrow(origin, origin + way * double{em(1.7F)}, page.ink(0.6), em(0.09F));
    draw_text(page.list, origin + way * double{em(1.7F)} + glm::normalize(way) * double{em(0.55F)},
              Vec2(0.5), page.ink(0.8), {"xyz"[axis]});
  }
}

}  // namespace

void draw_cursor(const Page& page, const Vec3& at) {
  std::array<ImVec2, 4> outline{{{0, 0}, {0.85F, 0.85F}, {0.33F, 0.85F}, {0, 1.2F}}};
  for (ImVec2& point : outline) point = im(page.place(at) + vec(point) * double{em(1.2F)});
  page.list.AddConvexPolyFilled(outline.data(), outline.size(), IM_COL32_WHITE);
  page.list.AddPolyline(outline.data(), outline.size(), IM_COL32_BLACK, ImDrawFlags_Closed,
                        em(0.08F));
}

void draw_overlays(Page& page, const Subject& subject, const Report* report) {
  const View& view = subject.scene.view;
  if (line_layers(subject.scene).size() > 1) page.look = subject.look_on_field();
  page.list.PushClipRect(im(page.area.low), im(page.area.high));
  // The plates take their places first, and are drawn last.
  page.list.ChannelsSplit(2);
  page.list.ChannelsSetCurrent(1);
  draw_facts(page, subject);
  if (view.overlays.contains(Overlay::caption) && !view.caption.empty())
    draw_caption(page, view.caption);
  if (view.overlays.contains(Overlay::legend)) {
    draw_legends(page, subject);
    if (page.camera.is_orbit) draw_axes(page);
  }
  page.list.ChannelsSetCurrent(0);
  if (view.overlays.contains(Overlay::levels)) draw_levels(page, subject);
  if (view.overlays.contains(Overlay::sides)) draw_sides(page, subject.scene, subject.frame.time);
  draw_warm_sides(page, subject.scene);
  draw_jets(page, subject);
  draw_mounts(page, subject);
  draw_instruments(page, subject, report);
  if (subject.scene.shows(Layer::forces)) draw_forces(page, subject);
  page.list.ChannelsMerge();
  page.list.PopClipRect();
}

}  // namespace wakelab
