#include "app/ui/gui_input.hpp"

#include "app/render/gui.hpp"

namespace wakelab {
namespace {

/// Those that edit text.
constexpr auto gui_keys =
    std::to_array<std::pair<std::string_view, ImGuiKey>>({{"Tab", ImGuiKey_Tab},
                                                          {"Left", ImGuiKey_LeftArrow},
                                                          {"Right", ImGuiKey_RightArrow},
                                                          {"Up", ImGuiKey_UpArrow},
                                                          {"Down", ImGuiKey_DownArrow},
                                                          {"Page Up", ImGuiKey_PageUp},
                                                          {"Page Down", ImGuiKey_PageDown},
                                                          {"Home", ImGuiKey_Home},
                                                          {"End", ImGuiKey_End},
                                                          {"Insert", ImGuiKey_Insert},
                                                          {"Delete", ImGuiKey_Delete},
                                                          {"Backspace", ImGuiKey_Backspace},
                                                          {"Space", ImGuiKey_Space},
                                                          {"Enter", ImGuiKey_Enter},
                                                          {"Esc", ImGuiKey_Escape},
                                                          {"A", ImGuiKey_A},
                                                          {"C", ImGuiKey_C},
                                                          {"V", ImGuiKey_V},
                                                          {"X", ImGuiKey_X},
                                                          {"Y", ImGuiKey_Y},
                                                          {"Z", ImGuiKey_Z}});

}  // namespace

GuiInput::GuiInput(Window& window) : window_(window) {
  ImGuiIO& io = ImGui::GetIO();
  for (size_t n = 0; n < gui_keys.size(); ++n) io.KeyMap[gui_keys[n].second] = static_cast<int>(n);
  io.ClipboardUserData = this;
  io.SetClipboardTextFn = [](void* input, const char* text) {
    static_cast<GuiInput*>(input)->window_.set_clipboard(text);
  };
  io.GetClipboardTextFn = [](void* input) {
    GuiInput& own = *static_cast<GuiInput*>(input);
    return (own.pasted_ = own.window_.clipboard()).c_str();
  };
}

void GuiInput::feed(const Input& input) {
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = im(Vec2(window_.size()));
  io.DisplayFramebufferScale = im(Vec2(window_.pixels()) / Vec2(window_.size()));
  io.DeltaTime = std::max(static_cast<float>(since_frame_.lap()), 1e-4F);
  window_.show_text_input(ImGui::GetMouseCursor() == ImGuiMouseCursor_TextInput, io.WantTextInput);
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
  for (size_t n = 0; n < gui_keys.size(); ++n)
    io.KeysDown[n] = input.key && input.key->name == gui_keys[n].first;
  if (input.key) hold(*input.key);
  for (const char32_t letter : input.text) io.AddInputCharacter(letter);
  if (input.wheel) {
    io.MouseWheelH = static_cast<float>(input.wheel->notches.x);
    io.MouseWheel = static_cast<float>(input.wheel->notches.y);
    hold(*input.wheel);
  }
}

}  // namespace wakelab
