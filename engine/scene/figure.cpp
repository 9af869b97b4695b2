#include "engine/scene/figure.hpp"

#include "engine/base/files.hpp"

namespace wakelab {

std::string shape_ending_of(const std::filesystem::path& path) {
  const std::string ending = extension_of(path);
  return ending == ".gz" ? extension_of(path.stem()) : ending == ".svgz" ? ".svg" : ending;
}

ShapeKind shape_for_file(const std::filesystem::path& path) {
  const auto ends_with_one_of =
      [ending = shape_ending_of(path)](std::initializer_list<std::string_view> endings) {
        return std::ranges::count(endings, ending) > 0;
      };
  if (ends_with_one_of({".stl", ".obj", ".ply", ".gltf", ".glb", ".3mf"})) return ShapeKind::mesh;
  return ends_with_one_of({".png", ".jpg", ".jpeg", ".bmp", ".heic", ".svg"}) ? ShapeKind::image
                                                                              : ShapeKind::airfoil;
}

bool FigureHandle::operator==(const FigureHandle& other) const {
  const auto key = [](const Figure& figure) {
    return std::tie(figure.file->hash, figure.shape, figure.options, figure.dimension, figure.lids);
  };
  return get() == other.get() ||
         (get() != nullptr && other.get() != nullptr && key(**this) == key(*other));
}

}  // namespace wakelab
