#pragma once

#include "app/render/camera.hpp"
#include "app/render/gui.hpp"
#include "app/render/palette.hpp"

namespace wakelab {

/// The place in `area` that is nearest to the one wanted, and overlaps none that is taken. Nothing
/// if there is none within `reach`.
std::optional<Rect> free_place(const Rect& wanted, std::span<const Rect> taken, const Rect& area,
                               double reach);

/// Each edge once, also if the box is flat.
void for_each_edge(const Box& box, const std::function<void(const Vec3&, const Vec3&)>& visit);

/// A picture's place in a Dear ImGui context, whose y runs downwards.
class Page {
 public:
  ImDrawList& list;
  Rect area;
  Camera camera;
  Look look;

  Page(const Scene& scene, const Rect& picture_area)
      : list(*ImGui::GetBackgroundDrawList()),
        area(picture_area),
        camera(scene, area.size()),
        look(scene.view.background) {}

  [[nodiscard]] Vec2 place(const Vec3& world) const {
    const Vec2 point = camera.to_picture(world);
    return {area.low.x + point.x, area.high.y - point.y};
  }

  [[nodiscard]] ImU32 ink(double alpha = 1) const { return im(look.ink, alpha); }
  /// Labels keep clear of it.
  void plate(const Rect& rect) {
    reserve(rect);
    list.AddRectFilled(im(rect.low), im(rect.high), im(look.surround, 0.8), em(0.4F));
  }

  void reserve(const Rect& rect) { taken_.push_back(rect.grown(em(0.1F))); }

  /// Text on a plate that does not tremble as its digits change. It is drawn by `finish`.
  void label(const Vec2& at, const Vec2& anchor, const std::string& text, ImU32 colour);
  void arrow(const Vec2& from, const Vec2& to, ImU32 colour, float width) const;

  /// Near a corner, given as shares of the area, and clear of all that is reserved.
  [[nodiscard]] std::optional<Rect> room_at(const Vec2& corner, const Vec2& size) const;
  /// At the corner where it hides the least of the bodies and their wakes.
  [[nodiscard]] std::optional<Rect> room_off_the_wake(const Scene& scene, const Vec2& size) const;

  /// Draws the labels, each moved aside from those before it, or left out if there is no room.
  void finish();

 private:
  struct Label {
    Rect plate;
    std::string text;
    ImU32 colour;
  };

  std::vector<Rect> taken_;
  std::vector<Label> labels_;
};

}  // namespace wakelab
