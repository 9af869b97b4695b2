#include "app/ui/desktop/window_system.hpp"

#include <GLFW/glfw3.h>

#include "engine/base/system.hpp"

namespace wakelab {

void choose_window_system() {
  // Since 3.4, GLFW tries Wayland first, whose library complains aloud if it is not running.
  constexpr int platform = 0x50003;
  constexpr int x11 = 0x60004;
  if (!system::environment("WAYLAND_DISPLAY")) glfwInitHint(platform, x11);
}

}  // namespace wakelab
