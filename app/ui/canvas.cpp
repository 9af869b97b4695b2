#include "app/ui/canvas.hpp"

#include <fmt/format.h>
#include <utility>

namespace wakelab {

Camera Canvas::camera() const {
  Camera camera(workspace_.scene, area_.size());
  WorkPlane& plane = camera.plane;
  if (plane.axis < 2 && settings.plane_shares[plane.axis])
    plane.place = rounded(*settings.plane_shares[plane.axis] * camera.domain.high[plane.axis],
                          camera.domain.high.y, 6);
  // Nothing moves on the floor itself.
  const bool is_for_the_fluid =
      tool == Tool::probe || tool == Tool::instrument || tool == Tool::rake || tool == Tool::stir;
  if (is_for_the_fluid && plane == WorkPlane{1, 0})
    plane.place = rounded(camera.domain.high.y / 16, camera.domain.high.y, 3);
  // A plane that follows the bodies must not follow the one that is being drawn.
  if (drag_ && plane.axis == dragging_plane_.axis) plane = dragging_plane_;
  return camera;
}

bool Canvas::is_over(const Vec2& position) const {
  const auto holds = [&](const Rect& rect) { return rect.distance(position + 0.5) == 0; };
  return holds(area_) && std::ranges::none_of(covers_, holds);
}

std::optional<int> Canvas::side_under(const Pointer& pointer) const {
  const Box& domain = pointer.camera.domain;
  const Vec3 at = pointer.world();
  for (int side = 0;
       side < 4 && !pointer.camera.is_orbit && domain.distance(at) < pointer.ems(0.6F); ++side) {
    if (std::abs((at - (side % 2 == 0 ? domain.low : domain.high))[side / 2]) < pointer.ems(0.6F))
      return side;
  }
  return std::nullopt;
}

Pointer Canvas::pointer_at(const Vec2& position) const {
  // The pointer is at the middle of its pixel, and the window's y runs downwards.
  return {{position.x + 0.5 - area_.low.x, area_.high.y - position.y - 0.5},
          camera(),
          shift_,
          workspace_.scene.lesson.area};
}

std::optional<Vec3> Canvas::hovered() const {
  if (was_covered_ || !ImGui::IsMousePosValid() || !is_over(pointer_)) return std::nullopt;
  const Pointer pointer = pointer_at(pointer_);
  return pointer.camera.faces_plane(pointer.point) ? std::optional(pointer.world()) : std::nullopt;
}

void Canvas::handle(const Rect& area, std::vector<Rect> covers,
                    std::span<const PointerEvent> events) {
  covers_ = std::move(covers);
  area_ = area;
  // The click that closes a list must not paint.
  const bool covered =
      std::exchange(was_covered_, ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup));
  for (const PointerEvent& event : events) {
    pointer_ = event.position;
    shift_ = event.shift;
    if (event.kind == PointerEvent::Kind::press && !drag_ && !covered && is_over(pointer_))
      press(event);
    if (const Pointer pointer = pointer_at(pointer_);
        drag_ && event.kind != PointerEvent::Kind::release &&
        (dragging_tool_ == Tool::move || pointer.camera.faces_plane(pointer.point)))
      drag_->move(pointer);
    if (event.kind == PointerEvent::Kind::release && drag_ && dragging_button_ == event.button) {
      drag_->finish();
      drag_.reset();
    }
  }
  if (tool != Tool::polygon) settings.corners.clear();
  const ImGuiIO& io = ImGui::GetIO();
  Scene& scene = workspace_.scene;
  if (io.MouseWheel == 0 || covered || area_.distance(pointer_) > 0) return;
  if (io.KeyCtrl) {
    settings.set_brush_width(scene, settings.brush_width(scene) * std::pow(1.15, io.MouseWheel));
  } else {
    zoom(scene, pointer_at(pointer_), io.MouseWheel);
  }
}

void Canvas::press(const PointerEvent& event) {
  const bool pans =
      event.button == Button::middle || (event.button == Button::left && event.shift &&
                                         !tools()[static_cast<size_t>(tool)].takes_shift);
  dragging_button_ = event.button;
  dragging_tool_ = pans ? Tool::move : event.button == Button::right ? Tool::erase : tool;
  const Pointer pointer = pointer_at(event.position);
  if (dragging_tool_ != Tool::move && !pointer.camera.faces_plane(pointer.point)) {
    workspace_.notice = {
        "The tools work on the marked plane, which is not under the pointer there.", true};
    return;
  }
  drag_ = (pans ? pan : tools()[static_cast<size_t>(dragging_tool_)].start)(
      {workspace_, settings, pointer});
  dragging_plane_ = pointer.camera.plane;
  // A click on a side, with nothing else there to take hold of, is for that side's settings.
  if (const std::optional<int> side = side_under(pointer);
      side && tool == Tool::move && event.button == Button::left)
    drag_->finish = [this, side, finish = drag_->finish, start = event.position] {
      finish();
      if (pointer_ == start && !settings.has_selection()) clicked_side = side;
    };
}

void Canvas::draw_plane(Page& page) const {
  const WorkPlane plane = camera().plane;
  Box sheet = page.camera.domain;
  sheet.low[plane.axis] = sheet.high[plane.axis] = plane.place;
  if (page.camera.covered_by(sheet) == Rect{Vec2(0), area_.size()} &&
      page.camera.domain.distance(page.camera.eye) < page.camera.domain.high.y / 4)
    return;  // it passes the eye
  const Vec3& blue = page.look.accents[1];
  const glm::ivec2 axes = plane.axes();
  for (const int n : {0, 1}) {
    const int lines = 2 * static_cast<int>(std::clamp(
                              4 * sheet.size()[axes[n]] / page.camera.domain.high.y, 1.0, 30.0));
    for (int line = 0; line <= lines; ++line) {
      Vec3 from = sheet.low;
      from[axes[n]] += sheet.size()[axes[n]] * line / lines;
      Vec3 to = from;
      to[axes[1 - n]] = sheet.high[axes[1 - n]];
      const bool is_edge = line % lines == 0;
      page.list.AddLine(im(page.place(from)), im(page.place(to)),
                        im(blue, is_edge             ? 0.9
                                 : 2 * line == lines ? 0.45
                                                     : 0.18),
                        em(is_edge ? 0.12F : 0.06F));
    }
  }
  const bool is_floor = plane.axis == 1 && plane.place == 0;
  page.label({area_.centre().x, area_.low.y + em(0.7F)}, {0.5, 0},
             is_floor ? "Drawing on the floor"
                      : fmt::format("Drawing on {} = {} m", "xyz"[plane.axis], brief(plane.place)),
             im(blue, 1));
}

void Canvas::draw_selection(const Page& page) const {
  const ImU32 colour = im(page.look.accents[1], 1);
  for (const Vec2& corner : settings.corners) {
    page.list.AddCircleFilled(im(page.place(settings.corners_plane.to_world(corner))), em(0.22F),
                              colour);
    page.list.PathLineTo(im(page.place(settings.corners_plane.to_world(corner))));
  }
  if (!settings.corners.empty() && !drag_) page.list.PathLineTo(im(pointer_));
  page.list.PathStroke(colour, 0, em(0.1F));

  const std::optional<Selection> selection = selection_of(workspace_, settings.selected_body);
  if (selection && tool == Tool::move) draw_handles(page, *selection);
}

void Canvas::draw_marks(Page& page, const std::string& readout) const {
  const Scene& scene = workspace_.scene;
  ImDrawList& list = page.list;
  const auto ring = [&](const Vec2& centre, float radius, ImU32 colour) {
    list.AddCircle(im(centre), radius, im(page.look.surround, 0.6), 48, em(0.22F));
    list.AddCircle(im(centre), radius, colour, 48, em(0.09F));
  };
  list.PushClipRect(im(area_.low), im(area_.high));
  if (page.camera.is_orbit && tool != Tool::move) draw_plane(page);
  for (const Probe& probe : scene.probes) {
    ring(page.place(probe.at), em(0.3F),
         probe.name == settings.selected_probe ? im(page.look.accents[1], 1) : page.ink());
    if (area_.distance(page.place(probe.at)) == 0)
      page.label(page.place(probe.at) + Vec2(em(0.3F), -em(0.3F)), {0, 1}, probe.name, page.ink());
  }
  for (const Rake& rake : uses_rakes(scene) ? rakes_of(scene) : std::vector<Rake>()) {
    list.AddLine(im(page.place(rake.from)), im(page.place(rake.to)), page.ink(0.6), em(0.12F));
    for (const Vec3& end : {rake.from, rake.to}) ring(page.place(end), em(0.3F), page.ink());
  }
  for (const Instrument& instrument : scene.instruments) {
    for (const Vec3& end : {instrument.from, instrument.to}) {
      if (instrument.has_two_ends()) ring(page.place(end), em(0.3F), page.ink());
    }
  }
  draw_selection(page);
  if (const std::optional<Vec3> at = hovered()) {
    const Tool shown = drag_ ? dragging_tool_ : tool;
    const double metres =
        tools()[static_cast<size_t>(shown)].ring * settings.brush_width(scene) / 2;
    const double radius =
        glm::distance(page.place(*at), page.place(*at + metres * page.camera.right));
    if (radius > 0)
      ring(pointer_ + 0.5, static_cast<float>(radius),
           shown == Tool::erase ? IM_COL32(255, 110, 100, 255) : page.ink());
    if (!readout.empty() && !drag_)
      page.label(pointer_ + 0.7 * radius + double{em(0.9F)}, Vec2(0), readout, page.ink());
  }
  list.PopClipRect();
}

}  // namespace wakelab
