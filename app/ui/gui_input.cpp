#include "app/ui/gui_input.hpp"

#include <imgui_impl_glfw.h>

#include "app/render/gui.hpp"

namespace wakelab {

GuiInput::GuiInput(const Window& window) : window_(window) {
  ImGui_ImplGlfw_InitForOpenGL(window.handle(), false);
}

GuiInput::~GuiInput() { ImGui_ImplGlfw_Shutdown(); }

void GuiInput::feed(const Input& input) {
  // The back end polls the mouse as it is now, which may be ahead of the queue.
  ImGui_ImplGlfw_NewFrame();
  ImGuiIO& io = ImGui::GetIO();
  const auto hold = [&](const auto& event) {
    io.KeyCtrl = event.control;
    io.KeyShift = event.shift;
  };
  io.KeyCtrl = io.KeyShift = false;
  for (const PointerEvent& event : input.pointer) {
    pointer_ = event.position;
    hold(event);
    if (event.kind == PointerEvent::Kind::move) continue;
    buttons_[static_cast<size_t>(event.button)] = event.kind == PointerEvent::Kind::press;
    io.MouseDoubleClickTime = event.is_double ? FLT_MAX : 0;
  }
  std::ranges::copy(buttons_, std::begin(io.MouseDown));
  const bool is_here =
      window_.has_pointer() || !input.pointer.empty() || std::ranges::count(buttons_, true) > 0;
  io.MousePos = is_here ? im(pointer_) : ImVec2(-FLT_MAX, -FLT_MAX);

  // A key is down for one frame, and the system does the repeating.
  std::ranges::fill(io.KeysDown, false);
  if (input.key) {
    io.KeysDown[input.key->code] = true;
    hold(*input.key);
  }
  for (const char32_t letter : input.text) io.AddInputCharacter(letter);
  if (input.wheel) {
    io.MouseWheelH = static_cast<float>(input.wheel->notches.x);
    io.MouseWheel = static_cast<float>(input.wheel->notches.y);
    hold(*input.wheel);
  }
}

}  // namespace wakelab
