#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "engine/base/space.hpp"
#include "engine/setup/load.hpp"
#include "tests/support/flows.hpp"
#include "tests/support/programs.hpp"

namespace wakelab {

/// Starts the real program on a display of its own (or on WAKELAB_TEST_DISPLAY), and works it
/// with real mouse and key events. It sees the window through `--status`.
class User {
 public:
  using Json = nlohmann::json;

  /// Its settings are kept in `folder`, unless the environment says otherwise.
  explicit User(const Words& arguments, const Words& environment = {});

  [[nodiscard]] Json state() const;
  [[nodiscard]] Scene scene() const;

  /// Returns the first state that passes. Throws if none does.
  Json wait_for(const std::string& what, const std::function<bool(const Json&)>& passes) const;
  // NOLINTNEXTLINE(modernize-use-nodiscard): most callers only wait.
  Json wait_for(const std::string& key, const Json& value) const;

  /// At this share of the control's width.
  void click(const std::string& control, double along = 0.5) const;
  void choose(const std::string& list, const std::string& item) const;
  void type(const std::string& control, const std::string& text) const;

  /// Presses, jumps from point to point and releases, as fast as events can be sent. In metres.
  void drag(int button, const std::vector<Vec2>& points, bool with_shift = false) const;
  /// The same with the left button, through places in a 3D view.
  void drag_in_space(const std::vector<Vec3>& points) const;
  /// From the middle of a control, by this many pixels.
  void pull(const std::string& control, const Vec2& by) const;
  void point_at(const Vec2& point) const;
  void resize(const glm::ivec2& size) const;
  void turn_wheel(const Vec2& point, int notches) const;
  void press(const std::string& keys) const;
  /// Any of xdotool's commands. It returns once the window has taken them all.
  void send(const Words& events) const;
  [[nodiscard]] Words move_to_pixel(const Vec2& pixel) const;

  /// Metres in a pixel.
  [[nodiscard]] double pixel() const;

  /// Without saving.
  Outcome quit();
  void kill();
  /// It draws no frame while `events` are sent, as on a very slow machine.
  void send_at_once(const Words& events) const;
  void use_layout(const std::string& layout) const;

  TemporaryFolder folder;

 private:
  [[nodiscard]] Outcome xdotool(const Words& words) const;
  void aim_at(const std::string& control, double along) const;
  void scroll_to(const std::string& control) const;

  [[nodiscard]] Words move_to(const Vec2& point) const;

  std::optional<Process> server_;
  std::string display_;
  std::optional<Process> program_;
  std::string window_;
};

/// From the four numbers of a place in the state.
Rect rect_of(const User::Json& corners);

}  // namespace wakelab
