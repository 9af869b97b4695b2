// What is the same on every desktop system.
#include "engine/base/system.hpp"

namespace wakelab::system {
namespace {

std::filesystem::path own_folder(const char* variable, const std::filesystem::path& usual) {
  // The XDG specification has a relative path ignored.
  const std::filesystem::path given = environment(variable).value_or("");
  return given.has_root_directory() ? absolute(given) / "wakelab" : usual;
}

}  // namespace

std::filesystem::path cache_folder() { return own_folder("XDG_CACHE_HOME", usual_folders().cache); }
std::filesystem::path state_folder() { return own_folder("XDG_STATE_HOME", usual_folders().state); }
std::filesystem::path data_folder() { return own_folder("XDG_DATA_HOME", usual_folders().data); }
std::filesystem::path settings_folder() {
  return own_folder("XDG_CONFIG_HOME", usual_folders().settings);
}

bool has_folders() { return true; }
void hand_over(const std::filesystem::path& /*file*/) {}

bool has_threads() { return true; }

}  // namespace wakelab::system
