#pragma once

#include "app/ui/window.hpp"

namespace wakelab {

/// Gives Dear ImGui the window's size, clipboard and cursor, and each frame's input.
class GuiInput {
 public:
  explicit GuiInput(const Window& window);
  GuiInput(const GuiInput&) = delete;
  GuiInput& operator=(const GuiInput&) = delete;
  ~GuiInput();

  /// Call before the frame begins.
  void feed(const Input& input);

 private:
  const Window& window_;
  Vec2 pointer_ = window_.pointer();
  std::array<bool, 3> buttons_{};
};

}  // namespace wakelab
