#include "app/ui/window.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <glm/vec4.hpp>
#include <span>
#include <utility>

#include "app/render/desktop/glfw_hints.hpp"
#include "app/render/gl.hpp"
#include "app/ui/desktop/window_system.hpp"
#include "engine/base/system.hpp"
#include "engine/base/timing.hpp"

namespace wakelab {
namespace {

[[noreturn]] void give_up(const std::string& what) {
  const char* cause = nullptr;
  glfwGetError(&cause);
  const std::string message = what + (cause != nullptr ? std::string(" (") + cause + ")." : ".");
  glfwTerminate();
  throw NoDisplay(message);
}

/// The character that the layout has on a key, in upper case; 0 unless that is one of ASCII.
char character_on(int key) {
  const char* name = glfwGetKeyName(key, 0);
  const auto first = static_cast<unsigned char>(name != nullptr ? name[0] : 0);
  return static_cast<char>(first < 0x80 ? std::toupper(first) : 0);
}

/// A Latin layout's letters go by their meaning, and any other's by their place.
int code_of_key(int key) {
  if (key <= GLFW_KEY_SPACE || key > GLFW_KEY_WORLD_2 || std::isdigit(key) != 0)
    return std::max(key, 0);
  const char own = character_on(key);
  if (std::isalpha(character_on(GLFW_KEY_S)) == 0 || own == 0) return key;
  // Digits stay on their own keys, where some layouts have them only with Shift.
  return std::isdigit(own) != 0 ? GLFW_KEY_WORLD_1 : own;
}

std::string name_of_key(int key) {
  constexpr auto special =
      std::to_array<std::pair<int, const char*>>({{GLFW_KEY_SPACE, "Space"},
                                                  {GLFW_KEY_ESCAPE, "Esc"},
                                                  {GLFW_KEY_ENTER, "Enter"},
                                                  {GLFW_KEY_KP_ENTER, "Enter"},
                                                  {GLFW_KEY_DELETE, "Delete"},
                                                  {GLFW_KEY_BACKSPACE, "Backspace"},
                                                  {GLFW_KEY_TAB, "Tab"},
                                                  {GLFW_KEY_HOME, "Home"},
                                                  {GLFW_KEY_END, "End"},
                                                  {GLFW_KEY_INSERT, "Insert"},
                                                  {GLFW_KEY_LEFT, "Left"},
                                                  {GLFW_KEY_RIGHT, "Right"},
                                                  {GLFW_KEY_UP, "Up"},
                                                  {GLFW_KEY_PAGE_UP, "Page Up"},
                                                  {GLFW_KEY_PAGE_DOWN, "Page Down"},
                                                  {GLFW_KEY_DOWN, "Down"}});
  for (const auto& [code, name] : special) {
    if (code == key) return name;
  }
  if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12) return "F" + std::to_string(key - GLFW_KEY_F1 + 1);
  if (key >= GLFW_KEY_KP_0 && key <= GLFW_KEY_KP_9) return std::to_string(key - GLFW_KEY_KP_0);
  const bool is_character = (key > GLFW_KEY_SPACE && key <= GLFW_KEY_WORLD_2) ||
                            (key >= GLFW_KEY_KP_DECIMAL && key <= GLFW_KEY_KP_EQUAL);
  return is_character ? std::string(1, key < 0x80 ? static_cast<char>(key) : '?') : "";
}

bool is_held(GLFWwindow* handle, int left_key) {
  constexpr int to_the_right = GLFW_KEY_RIGHT_SHIFT - GLFW_KEY_LEFT_SHIFT;
  return glfwGetKey(handle, left_key) == GLFW_PRESS ||
         glfwGetKey(handle, left_key + to_the_right) == GLFW_PRESS;
}

/// The one that holds the middle of the window.
GLFWmonitor* monitor_of(const glm::ivec4& window) {
  int count = 0;
  GLFWmonitor** monitors = glfwGetMonitors(&count);
  for (GLFWmonitor* monitor : std::span(monitors, count)) {
    glm::ivec2 low(0);
    glm::ivec2 size(0);
    glfwGetMonitorWorkarea(monitor, &low.x, &low.y, &size.x, &size.y);
    if (Rect{low, low + size}.distance({window.x + window.z / 2, window.y + window.w / 2}) == 0)
      return monitor;
  }
  return glfwGetPrimaryMonitor();
}

Window& window_of(GLFWwindow* handle) {
  return *static_cast<Window*>(glfwGetWindowUserPointer(handle));
}

}  // namespace

bool Window::open(const WindowSettings& settings) {
  glfwTerminate();  // a try before this one has left its OpenGL library loaded
  choose_window_system();
  if (glfwInit() == GLFW_FALSE) give_up("there is no display");
  hint_at_opengl();
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "wakelab");  // as in the desktop entry
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "wakelab");
  glfwWindowHint(GLFW_AUTO_ICONIFY,
                 GLFW_FALSE);  // a projector keeps showing while a laptop is used
  // Only GLFW knows whether the system scales windows by itself, as Wayland does.
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, settings.size ? GLFW_FALSE : GLFW_TRUE);
  constexpr int wayland_app_id = 0x26001;  // a hint since GLFW 3.4, which older ones ignore
  glfwWindowHintString(wayland_app_id, "wakelab");

  const glm::ivec2 wanted = settings.size.value_or(settings.usual_size);
  handle_ = glfwCreateWindow(wanted.x, wanted.y, settings.title.c_str(), nullptr, nullptr);
  return handle_ != nullptr;
}

Window::Window(const WindowSettings& settings) {
  if (!system::with_fast_graphics([&] { return open(settings); }))
    give_up("the display offers no OpenGL 3.3 window");
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor(); monitor != nullptr && !settings.size) {
    glm::ivec2 room(0);
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.x, &room.y);
    const glm::ivec2 fitted =
        glm::min(size(), glm::max(glm::ivec2(Vec2(room) / pixels_per_unit()), 480));
    if (fitted != size()) glfwSetWindowSize(handle_, fitted.x, fitted.y);
  }
  if (settings.visible) glfwShowWindow(handle_);

  glfwSetWindowSizeLimits(handle_, 480, 320, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwMakeContextCurrent(handle_);
  gl::start(glfwGetProcAddress);
  glfwSwapInterval(1);

  glfwGetCursorPos(handle_, &pointer_.x, &pointer_.y);
  listen();
}

void Window::listen() {
  glfwSetWindowUserPointer(handle_, this);
  const auto redraw = [](GLFWwindow* handle, auto... /*what*/) {
    window_of(handle).needs_frame_ = true;
  };
  glfwSetWindowRefreshCallback(handle_, redraw);
  glfwSetWindowCloseCallback(handle_, redraw);
  glfwSetFramebufferSizeCallback(handle_, redraw);
  glfwSetWindowContentScaleCallback(handle_, redraw);
  glfwSetCursorEnterCallback(handle_, redraw);
  glfwSetCursorPosCallback(handle_, [](GLFWwindow* handle, double x, double y) {
    Window& window = window_of(handle);
    window.pointer_ = {x, y};
    window.needs_frame_ = true;
    window.input_.add(PointerEvent{PointerEvent::Kind::move, window.pointer_, Button::left,
                                   is_held(handle, GLFW_KEY_LEFT_SHIFT),
                                   is_held(handle, GLFW_KEY_LEFT_CONTROL)});
  });
  glfwSetMouseButtonCallback(handle_, [](GLFWwindow* handle, int button, int action, int keys) {
    if (button > GLFW_MOUSE_BUTTON_MIDDLE) return;
    Window& window = window_of(handle);
    const bool is_press = action == GLFW_PRESS;
    const bool is_soon =
        window.since_press_ && window.since_press_->seconds() < 0.35 + window.deaf_seconds_;
    if (is_press) window.since_press_.emplace();
    window.input_.add(
        PointerEvent{is_press ? PointerEvent::Kind::press : PointerEvent::Kind::release,
                     window.pointer_, static_cast<Button>(button), (keys & GLFW_MOD_SHIFT) != 0,
                     (keys & GLFW_MOD_CONTROL) != 0, is_soon});
  });
  glfwSetScrollCallback(handle_, [](GLFWwindow* handle, double x, double y) {
    window_of(handle).input_.add(WheelEvent{
        {x, y}, is_held(handle, GLFW_KEY_LEFT_CONTROL), is_held(handle, GLFW_KEY_LEFT_SHIFT)});
  });
  glfwSetDropCallback(handle_, [](GLFWwindow* handle, int count, const char** paths) {
    std::ranges::copy(std::span(paths, count), std::back_inserter(window_of(handle).dropped_));
  });
  glfwSetKeyCallback(
      handle_, [](GLFWwindow* handle, int key, int /*scancode*/, int action, int keys) {
        // A modifier acts through the keys and clicks that it goes with.
        if (action == GLFW_RELEASE || key < 0 || key >= GLFW_KEY_LEFT_SHIFT) return;
        window_of(handle).input_.add(KeyEvent{name_of_key(code_of_key(key)),
                                              (keys & GLFW_MOD_CONTROL) != 0,
                                              (keys & GLFW_MOD_SHIFT) != 0, action == GLFW_REPEAT});
      });
  glfwSetCharCallback(handle_, [](GLFWwindow* handle, unsigned letter) {
    window_of(handle).input_.add(char32_t{letter});
  });
}

Window::~Window() { glfwTerminate(); }

glm::ivec2 Window::size() const {
  glm::ivec2 size(0);
  glfwGetWindowSize(handle_, &size.x, &size.y);
  return glm::max(size, 1);
}

glm::ivec2 Window::pixels() const {
  glm::ivec2 size(0);
  glfwGetFramebufferSize(handle_, &size.x, &size.y);
  return glm::max(size, 1);
}

double Window::pixels_per_unit() const { return static_cast<double>(pixels().x) / size().x; }

double Window::monitor_scale() const {
  float scale = 1;
  glfwGetWindowContentScale(handle_, &scale, nullptr);
  return scale / pixels_per_unit();
}

bool Window::is_asked_to_close() const {
  const bool is_asked = glfwWindowShouldClose(handle_) != 0;
  glfwSetWindowShouldClose(handle_, GLFW_FALSE);
  return is_asked;
}

bool Window::wait_for_events(double seconds) {
  deaf_seconds_ = since_events_.lap();
  seconds > 0 && !input_.is_busy() ? glfwWaitEventsTimeout(seconds) : glfwPollEvents();
  since_events_.lap();
  return std::exchange(needs_frame_, false) || !dropped_.empty() || input_.is_busy();
}

void Window::set_full_screen(bool full) {
  if (full == windowed_.has_value()) return;
  if (windowed_) {
    glfwSetWindowMonitor(handle_, nullptr, windowed_->x, windowed_->y, windowed_->z, windowed_->w,
                         GLFW_DONT_CARE);
    return windowed_.reset();
  }
  glm::ivec4 place(0, 0, size());
  glfwGetWindowPos(handle_, &place.x, &place.y);
  GLFWmonitor* monitor = monitor_of(place);
  const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
  if (mode == nullptr) return;
  windowed_ = place;
  glfwSetWindowMonitor(handle_, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

void Window::set_title(const std::string& title) const {
  glfwSetWindowTitle(handle_, title.c_str());
}

glm::ivec2 Window::usual_size() const {
  return glm::round((windowed_ ? Vec2(windowed_->z, windowed_->w) : Vec2(size())) /
                    monitor_scale());
}

void Window::show_frame() const { glfwSwapBuffers(handle_); }

std::string Window::clipboard() const {
  const char* text = glfwGetClipboardString(handle_);
  return text != nullptr ? text : "";
}

void Window::set_clipboard(const std::string& text) const {
  glfwSetClipboardString(handle_, text.c_str());
}

void Window::show_text_input(bool is_under_pointer, bool /*is_active*/) {
  if (text_cursor_ == nullptr) text_cursor_ = glfwCreateStandardCursor(GLFW_IBEAM_CURSOR);
  glfwSetCursor(handle_, is_under_pointer ? text_cursor_ : nullptr);
}

bool Window::has_pointer() const { return glfwGetWindowAttrib(handle_, GLFW_HOVERED) != 0; }

}  // namespace wakelab
