#include "app/ui/canvas.hpp"

#include <utility>

namespace wakelab {

Pointer Canvas::pointer_at(const Vec2& position) const {
  // The pointer is at the middle of its pixel, and the window's y runs downwards.
  return {{position.x + 0.5 - area_.low.x, area_.high.y - position.y - 0.5},
          {workspace_.scene, area_.size()},
          shift_};
}

std::optional<Vec3> Canvas::hovered() const {
  if (was_covered_ || !ImGui::IsMousePosValid() || area_.distance(pointer_ + 0.5) > 0)
    return std::nullopt;
  const Pointer pointer = pointer_at(pointer_);
  return pointer.camera.faces_slice(pointer.point) ? std::optional(pointer.world()) : std::nullopt;
}

void Canvas::handle(const Rect& area, std::span<const PointerEvent> events) {
  area_ = area;
  // The click that closes a list must not paint.
  const bool covered =
      std::exchange(was_covered_, ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup));
  for (const PointerEvent& event : events) {
    pointer_ = event.position;
    shift_ = event.shift;
    if (event.kind == PointerEvent::Kind::press && !drag_ && !covered &&
        area_.distance(pointer_ + 0.5) == 0)
      press(event);
    if (const Pointer pointer = pointer_at(pointer_);
        drag_ && event.kind != PointerEvent::Kind::release &&
        (dragging_tool_ == Tool::move || pointer.camera.faces_slice(pointer.point)))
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
  if (dragging_tool_ != Tool::move && !pointer.camera.faces_slice(pointer.point)) {
    workspace_.notice = {
        "The tools work in the slice, which is seen edge-on here. Press 1 or 4 to face it.", true};
    return;
  }
  drag_ = (pans ? pan : tools()[static_cast<size_t>(dragging_tool_)].start)(
      {workspace_, settings, pointer});
}

void Canvas::draw_selection(const Page& page) const {
  const ImU32 colour = im(page.look.accents[1], 1);
  for (const Vec2& corner : settings.corners) {
    page.list.AddCircleFilled(im(page.place({corner, page.camera.z})), em(0.22F), colour);
    page.list.PathLineTo(im(page.place({corner, page.camera.z})));
  }
  if (!settings.corners.empty() && !drag_) page.list.PathLineTo(im(pointer_));
  page.list.PathStroke(colour, 0, em(0.1F));

  const std::optional<Selection> selection = selection_of(workspace_, settings.selected_body);
  if (!selection || tool != Tool::move) return;
  std::array<ImVec2, 5> handles;
  std::ranges::transform(selection->handles(page.camera), handles.begin(), [&](const Vec2& point) {
    return im({area_.low.x + point.x, area_.high.y - point.y});
  });
  page.list.AddPolyline(handles.data(), 4, im(page.look.accents[1], 0.7), ImDrawFlags_Closed,
                        em(0.07F));
  page.list.AddLine(im((vec(handles[2]) + vec(handles[3])) / 2.0), handles[4],
                    im(page.look.accents[1], 0.7), em(0.07F));
  page.list.AddCircleFilled(handles[4], em(0.34F), colour);
  for (const ImVec2& corner : std::span(handles).first(4))
    page.list.AddRectFilled(im(vec(corner) - double{em(0.24F)}),
                            im(vec(corner) + double{em(0.24F)}), colour);
}

void Canvas::draw_marks(const std::string& readout) const {
  const Scene& scene = workspace_.scene;
  const Page page(scene, area_);
  ImDrawList& list = page.list;
  const auto ring = [&](const Vec2& centre, float radius, ImU32 colour) {
    list.AddCircle(im(centre), radius, im(page.look.surround, 0.6), 48, em(0.22F));
    list.AddCircle(im(centre), radius, colour, 48, em(0.09F));
  };
  list.PushClipRect(im(area_.low), im(area_.high));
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
  if (hovered()) {
    const Tool shown = drag_ ? dragging_tool_ : tool;
    const double radius = tools()[static_cast<size_t>(shown)].ring * settings.brush_width(scene) /
                          2 / page.camera.pixel;
    if (radius > 0)
      ring(pointer_ + 0.5, static_cast<float>(radius),
           shown == Tool::erase ? IM_COL32(255, 110, 100, 255) : page.ink());
    if (!readout.empty() && !drag_)
      page.label(pointer_ + 0.7 * radius + double{em(0.9F)}, Vec2(0), readout, page.ink());
  }
  list.PopClipRect();
}

}  // namespace wakelab
