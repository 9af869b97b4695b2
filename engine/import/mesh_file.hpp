#pragma once

#include <functional>
#include <string>

#include "engine/geometry/triangles.hpp"

namespace wakelab {

constexpr size_t max_triangles = 20'000'000;

/// Gives the bytes of a file that the mesh refers to, which last until the mesh has been read.
/// Throws InputError.
using PartReader = std::function<std::string_view(const std::string& name)>;

/// Of STL, 3MF, OBJ, PLY or glTF. Throws InputError.
Triangles read_mesh(const std::string& name, std::string_view bytes, const PartReader& read_part);

/// Assimp runs in another process of this program. Started with this flag alone, `main` must only
/// call this, and return its result.
constexpr std::string_view mesh_reader_flag = "--mesh-reader";
int run_mesh_reader();

}  // namespace wakelab
