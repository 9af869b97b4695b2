#pragma once

#include "app/render/overlays.hpp"
#include "app/ui/tools/handles.hpp"
#include "app/ui/window.hpp"

namespace wakelab {

/// The mouse over the flow, which it hands to the tools. It works in the window's units.
class Canvas {
 public:
  explicit Canvas(Workspace& workspace) : workspace_(workspace) {}

  /// Call inside a Dear ImGui frame. `covers` are the controls that lie over it.
  void handle(const Rect& area, std::vector<Rect> covers, std::span<const PointerEvent> events);

  /// The ring that shows the brush, the probes and the rakes, and this text beside the pointer.
  void draw_marks(Page& page, const std::string& readout) const;

  /// About the middle.
  void zoom_by(double notches) { zoom(workspace_.scene, pointer_at(area_.centre()), notches); }

  [[nodiscard]] const Rect& area() const { return area_; }

  [[nodiscard]] bool is_dragging() const { return drag_.has_value(); }

  [[nodiscard]] const std::vector<Rect>& covers() const { return covers_; }
  /// With the plane that the tools work on.
  [[nodiscard]] Camera camera() const;
  /// The point of that plane that the pointer is over.
  [[nodiscard]] std::optional<Vec3> hovered() const;

  Tool tool = Tool::paint;
  ToolSettings settings;
  std::optional<int> clicked_side;  // until it has been dealt with

 private:
  [[nodiscard]] Pointer pointer_at(const Vec2& position) const;
  [[nodiscard]] bool is_over(const Vec2& position) const;
  [[nodiscard]] std::optional<int> side_under(const Pointer& pointer) const;
  void draw_plane(Page& page) const;
  void draw_selection(const Page& page) const;
  void press(const PointerEvent& event);

  Workspace& workspace_;
  Rect area_{Vec2(0), Vec2(1)};
  Vec2 pointer_{-1};
  std::vector<Rect> covers_;
  std::optional<Drag> drag_;
  WorkPlane dragging_plane_;
  Button dragging_button_ = Button::left;
  Tool dragging_tool_ = Tool::move;
  bool shift_ = false;
  bool was_covered_ = false;
};

}  // namespace wakelab
