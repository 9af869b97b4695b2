// From the files that bodies name to their figures. All of these throw InputError.
#pragma once

#include "engine/import/shape_file.hpp"

namespace wakelab {

/// Files that stand in for those on the disk, by the paths that bodies give.
using PackedFiles = std::map<std::string, FileSet>;

/// The files of its bodies, which from now on name them by their keys. Those say nothing of this
/// machine.
PackedFiles pack_files(Scene& scene);

/// Gives each body that names a file a figure that suits its options and the scene's dimension,
/// and a length that fits if it has none. A file that a body already has is not read again.
/// Returns the names of those that it has placed by their `frame`, each with that of its model's
/// first part. Throws KeyError.
std::map<std::string, std::string> load_figures(Scene& scene, const std::filesystem::path& folder,
                                                const PackedFiles& packed = {});

/// "2 holes in car were closed", or nothing.
std::string repairs_to(const Body& body);

/// A name is typed in settings and shown in columns, so it keeps only what is plain of the file's.
std::string body_name_for(const std::filesystem::path& path);

/// A body for this file that fits the scene, named after it.
Body body_from_file(const Scene& scene, const std::filesystem::path& path);

}  // namespace wakelab
