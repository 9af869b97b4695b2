// The user's keys and clicks, in their order, a frame's worth at a time.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/base/space.hpp"

namespace wakelab {

enum class Button { left, right, middle };

/// Positions are in the window's units, from its top left.
struct PointerEvent {
  enum class Kind { move, press, release } kind;
  Vec2 position;
  Button button = Button::left;
  bool shift = false;
  bool control = false;
  bool is_double = false;  // a press that comes soon after another
};

struct KeyEvent {
  std::string name;  // a character as the keyboard's layout has it, or "F5", "Esc", "Left"
  bool control;
  bool shift;
  bool is_repeat = false;

  /// Whether it only goes with a character, if text is being typed.
  [[nodiscard]] bool is_for_text() const {
    return !control && (name.size() == 1 || name == "Space");
  }
};

struct WheelEvent {
  Vec2 notches;
  bool control;
  bool shift;
};

/// What one frame is to see.
struct Input {
  std::vector<PointerEvent> pointer;
  std::optional<KeyEvent> key;
  std::u32string text;
  std::optional<WheelEvent> wheel;

  [[nodiscard]] bool empty() const { return pointer.empty() && !key && text.empty() && !wheel; }
};

/// Dear ImGui sees one state of the keys and buttons in a frame, and its focus follows a frame or
/// two later. So a click or a key gets a frame of its own, and what is typed after it waits for the
/// focus. Nothing is dropped, however slow the frames are, but a held key's repeats.
class InputQueue {
 public:
  using Event = std::variant<PointerEvent, KeyEvent, char32_t, WheelEvent>;

  void add(Event event);
  /// Call once a frame.
  Input take(bool is_typing);
  /// Whether a frame still has something to see.
  [[nodiscard]] bool is_busy() const {
    return !events_.empty() || frames_since_action_ < frames_to_settle;
  }

 private:
  static constexpr int frames_to_settle = 2;

  std::deque<Event> events_;
  int frames_since_action_ = frames_to_settle;
  bool was_key_ = false;  // the last action
};

}  // namespace wakelab
