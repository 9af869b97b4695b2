// The page's canvas. Its events come through app/web/main.cpp.
#include "app/ui/window.hpp"

#include <emscripten/html5.h>

#include "engine/base/web/page.hpp"

namespace wakelab {
namespace {

emscripten::val canvas() { return system::page()["canvas"]; }
emscripten::val page_input() { return system::page()["input"]; }

glm::ivec2 size_by(const char* width, const char* height) {
  return glm::max(glm::ivec2(canvas()[width].as<int>(), canvas()[height].as<int>()), 1);
}

}  // namespace

Window::Window(const WindowSettings& /*settings*/) {
  EmscriptenWebGLContextAttributes attributes;
  emscripten_webgl_init_context_attributes(&attributes);
  attributes.majorVersion = 2;
  attributes.alpha = attributes.depth = attributes.antialias = false;
  attributes.powerPreference = EM_WEBGL_POWER_PREFERENCE_HIGH_PERFORMANCE;
  const auto context = emscripten_webgl_create_context("#canvas", &attributes);
  if (context == 0) throw NoDisplay("this browser offers no WebGL 2.");
  emscripten_webgl_make_context_current(context);
}

Window::~Window() = default;

glm::ivec2 Window::size() const { return size_by("clientWidth", "clientHeight"); }
glm::ivec2 Window::pixels() const { return size_by("width", "height"); }
glm::ivec2 Window::usual_size() const { return size(); }
double Window::pixels_per_unit() const { return system::page()["density"].as<double>(); }
double Window::monitor_scale() const { return system::page()["scale"].as<double>(); }

bool Window::is_asked_to_close() const { return false; }
void Window::set_full_screen(bool full) { system::page().call<void>("setFullScreen", full); }
void Window::set_title(const std::string& title) const {
  emscripten::val::global("document").set("title", title);
}
void Window::show_frame() const {}

std::string Window::clipboard() const { return page_input()["pasted"].as<std::string>(); }
void Window::set_clipboard(const std::string& text) const { page_input().call<void>("copy", text); }
void Window::show_text_input(bool is_under_pointer, bool is_active) {
  page_input().call<void>("showTextInput", is_under_pointer, is_active);
}
bool Window::has_pointer() const { return page_input()["hasPointer"].as<bool>(); }

}  // namespace wakelab
