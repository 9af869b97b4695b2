// A scene onto the disk, with the files that it needs.
#include <fmt/format.h>

#include "engine/base/files.hpp"
#include "engine/scene/write.hpp"
#include "engine/setup/load.hpp"
#include "engine/setup/timeline.hpp"

namespace wakelab {
namespace {

bool is_on_disk(const ShapeFile& file, const std::filesystem::path& folder) try {
  return std::ranges::all_of(file.bytes, [&](const auto& part) {
    return read_file(folder / part.first, part.second.size()) == part.second;
  });
} catch (const InputError&) {
  return false;
}

}  // namespace

std::filesystem::path files_folder_of(const std::filesystem::path& scene) {
  return scene.parent_path() / (scene.stem().string() + "-files");
}

void save_scene(Scene scene, const std::filesystem::path& path, Copies copies) {
  namespace fs = std::filesystem;
  drop_broken_events(scene);
  const fs::path folder = fs::absolute(path).lexically_normal().parent_path();
  for (Body& body : scene.bodies) {
    if (!body.figure) continue;
    const ShapeFile& file = *body.figure->file;
    std::error_code error;
    // What the scene was made from is saved whatever has become of the file since.
    if (copies != Copies::if_needed || !is_on_disk(file, file.path.parent_path())) {
      fs::path home = copies == Copies::beside ? folder : files_folder_of(folder / path.filename());
      if (!is_on_disk(file, home) && std::ranges::any_of(file.bytes, [&](const auto& part) {
            return fs::exists(home / part.first, error);
          }))
        home /= fmt::format("{:016x}", file.hash);
      for (const auto& [name, bytes] : is_on_disk(file, home) ? FileSet{} : file.bytes) {
        fs::create_directories((home / name).parent_path(), error);
        write_file(home / name, bytes);
      }
      body.file = (home / file.path.filename()).string();
    }
    body.file = fs::path(body.file).lexically_proximate(folder).generic_string();
  }
  write_file(path, scene_text(scene));
}

}  // namespace wakelab
