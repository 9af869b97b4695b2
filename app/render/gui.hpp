#pragma once

#include <imgui.h>

#include <string>

#include "engine/base/space.hpp"

namespace wakelab {

inline ImVec2 im(const Vec2& v) { return {static_cast<float>(v.x), static_cast<float>(v.y)}; }
inline ImU32 im(const Vec3& colour, double alpha) {
  const glm::vec3 c(colour);
  return ImGui::ColorConvertFloat4ToU32({c.r, c.g, c.b, static_cast<float>(alpha)});
}
inline float em(float count = 1) { return count * ImGui::GetFontSize(); }
inline Vec2 vec(const ImVec2& v) { return {v.x, v.y}; }

/// Whether a bar of this width is too short for all of its items, as on an upright tablet.
inline bool is_narrow(float width) { return width < em(56); }

/// A Dear ImGui context that draws with OpenGL, with Wakelab's fonts.
class Gui {
 public:
  /// `text_height` is in the context's units, of which each is `pixels_per_unit` pixels wide.
  Gui(float text_height, float pixels_per_unit);
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui();

  /// Makes the context current for as long as it lives.
  class Current {
   public:
    explicit Current(const Gui& gui) { ImGui::SetCurrentContext(gui.context_); }
    Current(const Current&) = delete;
    Current& operator=(const Current&) = delete;
    ~Current() { ImGui::SetCurrentContext(before_); }

   private:
    ImGuiContext* before_ = ImGui::GetCurrentContext();
  };

  /// Not during a frame. The context must be current.
  void resize_text(float text_height, float pixels_per_unit);

  static void begin_frame();

  /// Draws the frame over what is in the framebuffer.
  static void end_frame();

  static ImFont* bold_font() { return ImGui::GetIO().Fonts->Fonts[1]; }
  static ImFont* title_font() { return ImGui::GetIO().Fonts->Fonts[2]; }

 private:
  ImGuiContext* context_ = nullptr;
  Vec2 text_size_{0};
};

/// `anchor` is the share of the text's size that lies to the left of and above `at`.
void draw_text(ImDrawList& list, const Vec2& at, const Vec2& anchor, ImU32 colour,
               const std::string& text);

inline Vec2 size_of(const std::string& text) { return vec(ImGui::CalcTextSize(text.c_str())); }

/// Three or four digits, without an exponent where that is shorter to read.
std::string brief(double value, int digits = 3);

}  // namespace wakelab
