#pragma once

#include <string>
#include <vector>

namespace wakelab {

/// What the window remembers from one start to the next. None of it decides a picture.
struct Preferences {
  bool light = false;
  double scale = 1;  // times the monitor's
  bool shows_plots = true;
  bool has_seen_hint = false;
  int width = 1280;
  int height = 720;
  std::string video_format = "mp4";
  int video_width = 0;  // 0 follows the scene's shape
  int video_height = 0;
  int video_fps = 30;
  std::string site;                 // the address of the web page that links lead to
  std::vector<std::string> recent;  // files, the latest first

  bool operator==(const Preferences&) const = default;
};

/// The defaults stand in for whatever is missing or makes no sense.
Preferences load_preferences();

/// Throws RunError.
void save_preferences(const Preferences& preferences);

}  // namespace wakelab
