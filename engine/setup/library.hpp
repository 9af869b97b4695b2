// The scenes and lessons that are built in, and the lessons that the user has added.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace wakelab {

/// The default first, then by name.
std::vector<std::string> built_in_scenes();
/// In the order of the course.
std::vector<std::string> built_in_lessons();
/// Empty tunnels, for a new scene to start from.
std::vector<std::string> built_in_starts();

bool is_built_in(const std::string& name);

/// Of a scene or a lesson. Throws InputError.
std::string_view built_in_scene_text(const std::string& name);

std::filesystem::path own_lessons_folder();
/// The built-in ones, then the paths of those in the user's folder of lessons.
std::vector<std::string> all_lessons();
/// The bytes of a JPEG or PNG file; empty if it has none.
std::string thumbnail_of(const std::string& lesson);

}  // namespace wakelab
