#include "app/render/gui.hpp"

#include <fmt/format.h>
#include <imgui_impl_opengl3.h>

#include <array>
#include <cmath>
#include <utility>

#include "app/render/gl.hpp"
#include "app/render/icons.hpp"
#include "engine/base/embedded.hpp"

namespace wakelab {
namespace {

void add_font(const char* path, float pixels, const ImWchar* characters, ImFontConfig config = {}) {
  const std::string_view file = embedded(path);
  config.FontDataOwnedByAtlas = false;
  config.OversampleH = pixels < 30 ? 2 : 1;
  ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(file.data()),
                                             static_cast<int>(file.size()), std::round(pixels),
                                             &config, characters);
}

}  // namespace

Gui::Gui(float text_height, float pixels_per_unit) {
  ImGuiContext* before = ImGui::GetCurrentContext();
  context_ = ImGui::CreateContext();
  ImGui::SetCurrentContext(before);

  const Current current(*this);
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplOpenGL3_Init(gl::version_line());
  ImGui_ImplOpenGL3_CreateDeviceObjects();
  resize_text(text_height, pixels_per_unit);
}

void Gui::resize_text(float text_height, float pixels_per_unit) {
  const Vec2 wanted(text_height, pixels_per_unit);
  if (std::exchange(text_size_, wanted) == wanted) return;
  // Latin, Greek, Cyrillic, punctuation, superscripts, arrows and mathematics.
  static constexpr std::array<ImWchar, 11> letters{0x20,   0x17F,  0x391,  0x45F,  0x2010, 0x208F,
                                                   0x2190, 0x2193, 0x2202, 0x2265, 0};
  ImFontGlyphRangesBuilder builder;
  builder.AddText(icon::every);
  ImVector<ImWchar> icons;
  builder.BuildRanges(&icons);

  const float pixels = text_height * pixels_per_unit;
  ImFontConfig merged;
  merged.MergeMode = true;
  merged.GlyphOffset.y = std::round(0.25F * pixels);
  ImGuiIO& io = ImGui::GetIO();
  io.FontGlobalScale = 1 / pixels_per_unit;
  io.Fonts->Clear();
  for (const char* font : {"fonts/Inter-Regular.otf", "fonts/Inter-SemiBold.otf"}) {
    add_font(font, pixels, letters.data());
    add_font("fonts/MaterialIcons-Regular.ttf", 1.15F * pixels, icons.Data, merged);
  }
  add_font("fonts/Inter-SemiBold.otf", 1.6F * pixels, letters.data());
  io.Fonts->Build();
  ImGui_ImplOpenGL3_DestroyFontsTexture();
  ImGui_ImplOpenGL3_CreateFontsTexture();
}

Gui::~Gui() {
  const Current current(*this);
  ImGui_ImplOpenGL3_Shutdown();
  ImGui::DestroyContext(context_);
}

void Gui::begin_frame() {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui::NewFrame();
}

void Gui::end_frame() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void draw_text(ImDrawList& list, const Vec2& at, const Vec2& anchor, ImU32 colour,
               const std::string& text) {
  list.AddText(ImGui::GetFont(), em(), im(glm::round(at - anchor * size_of(text))), colour,
               text.c_str());
}

std::string brief(double value, int digits) {
  if (std::abs(value) >= std::pow(10, digits) - 0.5 && std::abs(value) < 1e6)
    return fmt::format("{:.0f}", value);
  return fmt::format("{:.{}g}", value + 0.0, digits);
}

}  // namespace wakelab
