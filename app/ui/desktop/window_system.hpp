#pragma once

namespace wakelab {

/// Tells GLFW, before it starts, which of the system's kinds of window to use.
void choose_window_system();

}  // namespace wakelab
