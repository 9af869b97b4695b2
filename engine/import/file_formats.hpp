// What stands between a file's bytes and its reader.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace wakelab {

/// If the file is of a format for shapes that Wakelab does not read, by its ending or its first
/// bytes: a sentence that names it, and says what to export instead.
std::optional<std::string> foreign_format(const std::filesystem::path& path,
                                          std::string_view bytes);

std::string gzipped(std::string_view bytes);

/// What a gzip file holds, up to `limit` bytes. Nothing for any other file. Throws InputError.
std::optional<std::string> gunzipped(std::string_view bytes, size_t limit);

}  // namespace wakelab
