#pragma once

#include <filesystem>
#include <map>

#include "engine/geometry/mesh.hpp"
#include "engine/scene/scene.hpp"

namespace wakelab {

/// The bytes of a shape's file, and of those that it refers to, by their paths from its folder.
using FileSet = std::map<std::string, std::string>;

/// An image, reduced if it is large. Rows run from the bottom.
struct Bitmap {
  glm::ivec2 size{0};
  glm::ivec2 file_size{0};
  std::vector<float> lightness;  // over white, from 0 to 1
  std::vector<float> paleness;   // the same of its weakest colour, in which any ink shows
  std::vector<float> opacity;
};

/// A shape's file, as it has been read.
struct ShapeFile {
  std::filesystem::path path;
  FileSet bytes;
  uint64_t hash = 0;

  std::vector<std::vector<Path>> sections = {};  // an airfoil's alternatives, in the file's units
  size_t points = 0;
  Bitmap bitmap = {};
  std::shared_ptr<const Mesh> mesh = {};
};

/// What a body makes of its file, for a chord or length of 1 and about its `at`.
struct Figure {
  std::shared_ptr<const ShapeFile> file;
  ShapeKind shape;
  FileOptions options;
  int dimension;

  std::vector<Path> loops = {};           // none for a mesh in 3D
  std::shared_ptr<const Mesh> mesh = {};  // the file's, with only these lids
  Lids lids = Lids::all;
  glm::dmat3 turn{1};  // of a mesh
  Box bounds = {};
};

/// In lower case, and without a last .gz.
std::string shape_ending_of(const std::filesystem::path& path);

/// By its ending. A file that is neither an image nor a mesh is taken for an airfoil's.
ShapeKind shape_for_file(const std::filesystem::path& path);

}  // namespace wakelab
