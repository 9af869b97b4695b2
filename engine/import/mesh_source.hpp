// A mesh's file, made fit for Assimp, which has only floats and is stricter than other readers.
#pragma once

#include <map>

#include "engine/import/mesh_file.hpp"

namespace wakelab {

struct MeshSource {
  std::string name;  // of the main file among `files`
  std::map<std::string, std::string> files;
  Vec3 origin{0};  // that has been subtracted from every point
};

/// In bytes.
size_t ply_type_size(std::string_view type);

/// Of OBJ, PLY or the text of STL. One that lies far from the origin, as a map's does, is
/// moved there while its numbers still have all their digits.
MeshSource plain_source(const std::string& ending, std::string_view bytes);

/// Of glTF or GLB. Quantised points become floats. Throws InputError.
MeshSource gltf_source(std::string_view bytes, const PartReader& read_part);

}  // namespace wakelab
