#include "app/ui/input.hpp"

#include <algorithm>

namespace wakelab {

void InputQueue::add(Event event) {
  const auto is_key = [](const Event& other) { return std::holds_alternative<KeyEvent>(other); };
  if (const auto* key = std::get_if<KeyEvent>(&event);
      key != nullptr && key->is_repeat && std::ranges::any_of(events_, is_key))
    return;
  events_.push_back(std::move(event));
}

Input InputQueue::take(bool is_typing) {
  Input input;
  const bool has_settled = frames_since_action_ >= frames_to_settle;
  frames_since_action_ = std::min(frames_since_action_ + 1, frames_to_settle);
  for (; !events_.empty(); events_.pop_front()) {
    const Event& event = events_.front();
    if (const auto* pointer = std::get_if<PointerEvent>(&event)) {
      const bool is_move = pointer->kind == PointerEvent::Kind::move;
      // A control must see where the pointer has come to before the button changes.
      if (is_move ? input.wheel.has_value() : !input.empty() || (was_key_ && !has_settled)) break;
      input.pointer.push_back(*pointer);
      if (is_move) continue;
    } else if (const auto* wheel = std::get_if<WheelEvent>(&event)) {
      if (input.wheel &&
          (input.wheel->control != wheel->control || input.wheel->shift != wheel->shift))
        break;
      input.wheel = {wheel->notches + (input.wheel ? input.wheel->notches : Vec2(0)),
                     wheel->control, wheel->shift};
      continue;
    } else if (const auto* letter = std::get_if<char32_t>(&event)) {
      if (!has_settled) break;
      input.text += *letter;
      continue;
    } else {
      const auto& key = std::get<KeyEvent>(event);
      if (has_settled && is_typing && key.is_for_text()) continue;
      if (!has_settled || !input.text.empty() || input.wheel) break;
      input.key = key;
    }
    frames_since_action_ = 0;
    was_key_ = input.key.has_value();
    events_.pop_front();
    break;
  }
  return input;
}

}  // namespace wakelab
