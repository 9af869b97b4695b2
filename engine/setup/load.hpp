// Scenes from files, from the built-in list and from text, and back to files. Reading throws
// InputError.
#pragma once

#include <set>

#include <string>
#include <vector>

#include "engine/import/figures.hpp"
#include "engine/scene/toml.hpp"
#include "engine/setup/library.hpp"

namespace wakelab {

constexpr std::string_view default_scene = "cylinder";

/// Where the files that a scene names are, and those that are to be added to it as bodies.
struct Sources {
  std::filesystem::path folder;
  PackedFiles packed = {};
  std::vector<std::string> imports = {};
  std::span<const Body> loaded = {};  // whose files need not be read again
  bool is_all_packed = false;         // so the text may name no other file
};

/// `source` names the text in messages. Without it they name only the key.
Scene parse_scene(std::string_view text, const std::string& source, const Settings& settings = {},
                  const Sources& sources = {});

/// From the file of that name if there is one, else the built-in scene. A shape's file gives a
/// tunnel with that shape in it.
Scene load_scene(const std::string& name, const Settings& settings = {},
                 const std::vector<std::string>& imports = {});

/// Its timeline and its lesson stay as they are. The files of its bodies, or else of those that are
/// `loaded`, are not read again.
Scene with_edits(Scene scene, const Edits& edits, std::span<const Body> loaded = {});

/// Whether that is a file that holds a scene, and not a shape or anything else.
bool is_scene_file(const std::string& name);

/// The file of the user's lesson of this name, if nothing else has it; otherwise the name.
std::string with_own_lessons(const std::string& name);

Scene load_built_in_scene(const std::string& name, const Settings& settings = {});

/// Where a saved scene's files are copied to: the folder NAME-files, perhaps only if one has
/// changed or gone, or the scene's own folder.
enum class Copies { if_needed, in_folder, beside };

/// Files are named relative to the scene's. Returns those that it names. Throws RunError.
std::set<std::filesystem::path> save_scene(Scene scene, const std::filesystem::path& path,
                                           Copies copies);
std::filesystem::path files_folder_of(const std::filesystem::path& scene);

/// For files that are made from the scene of this name or path: "wakelab-cylinder".
std::string file_stem(const std::string& name);

}  // namespace wakelab
