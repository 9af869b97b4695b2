#pragma once

#include "app/ui/devices.hpp"
#include "app/ui/window.hpp"
#include "engine/run/checkpoint.hpp"

namespace wakelab {

struct WindowOptions {
  bool paused = false;
  bool presenter = false;
  std::optional<glm::ivec2> size;
  std::optional<double> scale;
  std::string status_file;
};

struct Launch {
  Opened opened;
  Scene scene;  // at the resolution to run
  DeviceOffer devices;
  WindowOptions options;
};

/// Runs the window until it is closed. Throws NoDisplay if there can be none.
void run_application(const Launch& launch);

}  // namespace wakelab
