#pragma once

#include "app/ui/recording.hpp"

namespace wakelab {

/// The shell command that records what the window shows, with no window. Throws InputError if the
/// scene's file has gone. A scene that is too large for a command line is written to a new file.
std::string as_command(const Workspace& workspace, const Recording& recording, int fps);

}  // namespace wakelab
