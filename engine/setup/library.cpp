#include "engine/setup/library.hpp"

#include <fmt/format.h>

#include "engine/base/embedded.hpp"
#include "engine/base/files.hpp"
#include "engine/base/system.hpp"
#include "engine/setup/load.hpp"

namespace wakelab {
namespace {

/// Without the number that gives a lesson its place.
std::string name_in_library(std::string_view path) {
  const std::string stem = std::filesystem::path(path).stem().string();
  return stem.substr(stem.find_first_not_of("0123456789-"));
}

std::vector<std::string> names_under(std::string_view folder) {
  std::vector<std::string> found;
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path.starts_with(folder) && file.path.ends_with(".toml"))
      found.push_back(name_in_library(file.path));
  }
  return found;
}

std::string_view asset(const std::string& name, std::string_view ending) {
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path.starts_with("assets/") && file.path.ends_with(ending) &&
        same_ignoring_case(name_in_library(file.path), name))
      return file.contents;
  }
  return {};
}

}  // namespace

std::vector<std::string> built_in_scenes() {
  std::vector<std::string> scenes = names_under("assets/scenes/");
  std::ranges::stable_partition(scenes,
                                [](const std::string& name) { return name == default_scene; });
  return scenes;
}

std::vector<std::string> built_in_lessons() { return names_under("assets/lessons/"); }

std::vector<std::string> built_in_starts() { return names_under("assets/starts/"); }

std::string_view built_in_scene_text(const std::string& name) {
  if (const std::string_view text = asset(name, ".toml"); !text.empty()) return text;
  const auto nearest = nearest_word(name, names_under("assets/"));
  throw InputError(fmt::format("{}: there is no such file or built-in scene. {}.", name,
                               nearest ? "Try " + *nearest : "`wakelab scenes` lists them"));
}

bool is_built_in(const std::string& name) { return !asset(name, ".toml").empty(); }

std::filesystem::path own_lessons_folder() { return system::data_folder() / "lessons"; }

std::vector<std::string> all_lessons() {
  std::set<std::string> own;
  std::error_code absent;
  for (std::filesystem::directory_iterator entry(own_lessons_folder(), absent);
       entry != std::filesystem::directory_iterator(); entry.increment(absent)) {
    if (extension_of(entry->path()) == ".toml") own.insert(entry->path().string());
  }
  std::vector<std::string> lessons = built_in_lessons();
  lessons.insert(lessons.end(), own.begin(), own.end());
  return lessons;
}

std::string thumbnail_of(const std::string& lesson) {
  for (const char* ending : {".jpg", ".png"}) {
    const auto beside = std::filesystem::path(lesson).replace_extension(ending);
    if (std::error_code absent; beside.is_absolute() && is_regular_file(beside, absent))
      return read_file(beside, 16U << 20U);
  }
  return std::string(asset(lesson, ".jpg"));
}

}  // namespace wakelab
