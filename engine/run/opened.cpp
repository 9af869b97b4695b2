#include <fstream>

#include "engine/base/files.hpp"
#include "engine/run/checkpoint.hpp"
#include "engine/scene/edit.hpp"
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
  const auto is_of_the_grid = [](const std::string& setting) {
    return parse_edit(setting).key.starts_with("domain");
  };
  is_as_built_in_ = is_built_in(name) && std::ranges::none_of(settings, is_of_the_grid);
}

Scene Opened::for_the_window() const {
  Scene fitted = scene;
  if (is_as_built_in_ && !scene.lesson.is_homework()) {
    fitted.domain.fits_pace = true;
    fitted.domain.stated_cells = scene.domain.cells;
  }
  return fitted;
}

}  // namespace wakelab
