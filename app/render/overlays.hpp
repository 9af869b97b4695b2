// What is written over a picture. It is all sized by the current font.
#pragma once

#include "app/render/plot.hpp"
#include "app/render/subject.hpp"
#include "engine/instruments/report.hpp"

namespace wakelab {

/// A picture's place in a Dear ImGui context, whose y runs downwards.
struct Page {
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
  void plate(const Rect& rect) const {
    list.AddRectFilled(im(rect.low), im(rect.high), im(look.surround, 0.8), em(0.4F));
  }

  /// Text on a plate that does not tremble as its digits change. Returns the plate.
  // NOLINTNEXTLINE(modernize-use-nodiscard): most callers only draw.
  Rect label(const Vec2& at, const Vec2& anchor, const std::string& text, ImU32 colour) const;
  void arrow(const Vec2& from, const Vec2& to, ImU32 colour, float width) const;
};

/// Those that the scene asks for, but for the cursor. `report` may be null.
void draw_overlays(const Subject& subject, const Rect& area, const Report* report);

/// The colour bars and the key to the lines. Returns how much of the bottom right they take.
Vec2 draw_legends(const Page& page, const Subject& subject);
void draw_forces(const Page& page, const Subject& subject);
void draw_levels(const Page& page, const Subject& subject);
void draw_jets(const Page& page, const Subject& subject);
void draw_cursor(const Page& page, const Vec3& at);

PlotAxes time_axes(const Report& report);

/// With as many digits as tell values on this scale apart.
std::string value_text(double value, const ColourScale& scale);

}  // namespace wakelab
