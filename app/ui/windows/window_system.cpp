#include "app/ui/desktop/window_system.hpp"

void wakelab::choose_window_system() {}
