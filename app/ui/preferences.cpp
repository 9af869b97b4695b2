#include "app/ui/preferences.hpp"

#include <fstream>

#include "engine/base/files.hpp"
#include "engine/base/system.hpp"
#include "engine/io/json.hpp"

namespace wakelab {
namespace {

std::filesystem::path file() { return system::settings_folder() / "settings.json"; }

template <class Visit>
void list(Preferences& p, Visit visit) {
  visit("light", p.light, false, true);
  visit("scale", p.scale, 0.5, 4.0);
  visit("plots", p.shows_plots, false, true);
  visit("seen_hint", p.has_seen_hint, false, true);
  visit("width", p.width, 480, 16384);
  visit("height", p.height, 320, 16384);
  visit("video_format", p.video_format, "a", "z");
  visit("video_width", p.video_width, 16, 8192);
  visit("video_height", p.video_height, 16, 8192);
  visit("video_fps", p.video_fps, 1, 240);
  visit("site", p.site, "http", "httq");
}

}  // namespace

Preferences load_preferences() {
  Preferences preferences;
  const Json json = Json::parse(std::ifstream(file()), nullptr, false);
  list(preferences, [&](const char* key, auto& value, const Json& low, const Json& high) {
    // Values of different types are ordered by type, so this checks that too.
    if (json.contains(key) && json[key] >= low && json[key] <= high) json[key].get_to(value);
  });
  for (const Json& file : json.contains("recent") ? json["recent"] : Json::array()) {
    if (file.is_string()) preferences.recent.push_back(file);
  }
  return preferences;
}

void save_preferences(const Preferences& preferences) {
  Json json;
  Preferences copy = preferences;
  list(copy,
       [&](const char* key, const auto& value, auto /*low*/, auto /*high*/) { json[key] = value; });
  json["recent"] = preferences.recent;
  std::error_code reported_by_writing;
  std::filesystem::create_directories(file().parent_path(), reported_by_writing);
  write_file(file(), text_of(json));
}

}  // namespace wakelab
