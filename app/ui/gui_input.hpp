#pragma once

#include "app/ui/window.hpp"

namespace wakelab {

/// Gives Dear ImGui the window's size, clipboard and cursor, and each frame's input.
class GuiInput {
 public:
  explicit GuiInput(Window& window);
  GuiInput(const GuiInput&) = delete;
  GuiInput& operator=(const GuiInput&) = delete;
  ~GuiInput() = default;

  /// Call before the frame begins.
  void feed(const Input& input);

 private:
  Window& window_;
  std::string pasted_;
  Stopwatch since_frame_;
  Vec2 pointer_ = window_.pointer();
  std::array<bool, 3> buttons_{};
};

}  // namespace wakelab
