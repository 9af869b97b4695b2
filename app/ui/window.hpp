#pragma once

#include <glm/vec4.hpp>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/ui/input.hpp"
#include "engine/base/error.hpp"
#include "engine/base/space.hpp"
#include "engine/base/timing.hpp"

struct GLFWcursor;
struct GLFWwindow;

namespace wakelab {

struct NoDisplay : RunError {
  using RunError::RunError;
};

struct WindowSettings {
  std::string title = "Wakelab";
  std::optional<glm::ivec2> size = {};
  glm::ivec2 usual_size{1280, 720};  // if there is no size: before the monitor's scale and limits
  bool visible = true;
};

/// A window, or a page's canvas, whose OpenGL context is current.
class Window {
 public:
  /// Throws NoDisplay.
  explicit Window(const WindowSettings& settings);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  [[nodiscard]] glm::ivec2 size() const;
  [[nodiscard]] glm::ivec2 pixels() const;
  [[nodiscard]] double pixels_per_unit() const;

  /// How much larger than usual the monitor wants things, in the window's units.
  [[nodiscard]] double monitor_scale() const;

  /// True once for each time that the user asks.
  [[nodiscard]] bool is_asked_to_close() const;

  /// Handles events, waiting up to this long for the first. False if the wait ran out.
  bool wait_for_events(double seconds);
  void set_full_screen(bool full);
  void set_title(const std::string& title) const;

  /// In units that follow the monitor's scale, and as it was before any full screen.
  [[nodiscard]] glm::ivec2 usual_size() const;
  void show_frame() const;

  [[nodiscard]] std::string clipboard() const;
  void set_clipboard(const std::string& text) const;
  /// Sets the pointer's shape, and on a tablet brings up the keyboard.
  void show_text_input(bool is_under_pointer, bool is_active);

  /// Every event, since polling once a frame would cut a fast stroke's corners and miss a short
  /// tap.
  InputQueue& input() { return input_; }
  std::vector<std::string> take_dropped() { return std::exchange(dropped_, {}); }
  [[nodiscard]] const Vec2& pointer() const { return pointer_; }
  [[nodiscard]] bool has_pointer() const;

 private:
  bool open(const WindowSettings& settings);
  void listen();

  GLFWwindow* handle_ = nullptr;
  GLFWcursor* text_cursor_ = nullptr;  // GLFW frees it
  InputQueue input_;
  std::vector<std::string> dropped_;
  Vec2 pointer_{0};
  std::optional<Stopwatch> since_press_;
  Stopwatch since_events_;
  bool needs_frame_ = false;
  double deaf_seconds_ = 0;  // before the events that are being handled, by which they may be late

  std::optional<glm::ivec4> windowed_;  // place and size, while it fills the screen
};

}  // namespace wakelab
