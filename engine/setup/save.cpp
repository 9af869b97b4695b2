// A scene onto the disk, with the files that it needs.
#include <fmt/format.h>

#include "engine/base/files.hpp"
#include "engine/scene/write.hpp"
#include "engine/setup/load.hpp"
#include "engine/setup/timeline.hpp"

namespace wakelab {
namespace {

namespace fs = std::filesystem;

bool is_on_disk(const ShapeFile& file, const std::filesystem::path& folder) try {
  return std::ranges::all_of(file.bytes, [&](const auto& part) {
    return read_file(folder / part.first, part.second.size()) == part.second;
  });
} catch (const InputError&) {
  return false;
}

/// Returns the copy. If another file has its name, it gets a folder of its own, or else a new name.
fs::path copy_into(const fs::path& home, const ShapeFile& file, bool may_rename) {
  if (is_on_disk(file, home)) return home / file.path.filename();
  std::error_code error;
  std::string prefix;
  if (std::ranges::any_of(file.bytes,
                          [&](const auto& part) { return fs::exists(home / part.first, error); }))
    prefix = fmt::format("{:016x}{}", file.hash, may_rename ? '-' : '/');
  for (const auto& [name, bytes] : is_on_disk(file, home / prefix) ? FileSet{} : file.bytes) {
    fs::create_directories((home / (prefix + name)).parent_path(), error);
    write_file(home / (prefix + name), bytes);
  }
  return home / (prefix + file.path.filename().string());
}

}  // namespace

std::filesystem::path files_folder_of(const std::filesystem::path& scene) {
  return scene.parent_path() / (scene.stem().string() + "-files");
}

std::set<fs::path> save_scene(Scene scene, const fs::path& path, Copies copies) {
  drop_broken_events(scene);
  const fs::path folder = fs::absolute(path).lexically_normal().parent_path();
  std::set<fs::path> named;
  for (Body& body : scene.bodies) {
    if (!body.figure) continue;
    const ShapeFile& file = *body.figure->file;
    fs::path place = body.file;
    // What the scene was made from is saved whatever has become of the file since.
    if (copies == Copies::beside) {
      place = copy_into(folder, file, file.bytes.size() == 1);
    } else if (copies == Copies::in_folder || !is_on_disk(file, file.path.parent_path())) {
      place = copy_into(files_folder_of(folder / path.filename()), file, false);
    }
    for (const auto& [name, bytes] : file.bytes)
      named.insert(name == file.path.filename() ? place : place.parent_path() / name);
    body.file = place.lexically_proximate(folder).generic_string();
  }
  write_file(path, scene_text(scene));
  return named;
}

}  // namespace wakelab
