#include <fstream>

#include "engine/base/files.hpp"
#include "engine/run/checkpoint.hpp"
#include "engine/setup/link.hpp"

namespace wakelab {

bool is_checkpoint(const std::filesystem::path& path) {
  std::string start(4, 0);
  if (std::error_code absent; std::filesystem::is_regular_file(path, absent))
    std::ifstream(path, std::ios::binary).read(start.data(), 4);
  return start == "\x89HDF" || extension_of(path) == ".h5" || extension_of(path) == ".hdf5";
}

Opened::Opened(const std::string& source, const Settings& settings,
               const std::vector<std::string>& imports)
    : name(source.empty() ? default_scene : with_own_lessons(source)) {
  if (is_link(source)) {
    Linked linked = follow_link(source, settings, imports);
    name = std::move(linked.name);
    scene = std::move(linked.scene);
  } else if (is_checkpoint(name)) {
    read_checkpoint(settings, imports);
  } else {
    scene = load_scene(name, settings, imports);
  }
}

}  // namespace wakelab
