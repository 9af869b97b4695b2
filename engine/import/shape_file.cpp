#include "engine/import/shape_file.hpp"

#include <fmt/format.h>
#include <xxhash.h>
#include <glm/trigonometric.hpp>

#include <glm/ext/matrix_transform.hpp>

#include "engine/base/files.hpp"
#include "engine/import/airfoil_text.hpp"
#include "engine/import/file_formats.hpp"
#include "engine/import/image.hpp"
#include "engine/import/mesh_file.hpp"
#include "engine/import/svg.hpp"
#include "engine/scene/frame.hpp"

namespace wakelab {
namespace {

namespace fs = std::filesystem;

size_t largest_file(const fs::path& path, ShapeKind shape) {
  return shape == ShapeKind::mesh                                       ? 1536U << 20U
         : shape == ShapeKind::image && shape_ending_of(path) != ".svg" ? 512U << 20U
                                                                        : 16U << 20U;
}

void fit(Figure& figure, const Vec2& origin, double length) {
  for (Path& loop : figure.loops) {
    for (Vec2& point : loop) point = (point - origin) / length;
  }
}

/// Several elements have the chord from the foremost point to the hindmost.
void draw_airfoil(Figure& figure) {
  const auto& sections = figure.file->sections;
  if (figure.options.section > std::ssize(sections))
    throw InputError(fmt::format("it has no section {}. Give 1 to {}.", figure.options.section,
                                 sections.size()));
  figure.loops = sections[figure.options.section - 1];
  Vec3 sum(0);
  for (const Path& element : figure.loops) {
    const auto [nose, tail] = chord_of(element);
    sum += glm::distance(nose, tail) * Vec3(glm::mix(nose, tail, 0.25), 1);
  }
  const Rect all = bounds_of(figure.loops);
  if (figure.loops.size() == 1) return fit(figure, Vec2(sum) / sum.z, sum.z);
  fit(figure, {all.low.x + all.size().x / 4, sum.y / sum.z}, all.size().x);
}

void draw_image(Figure& figure) {
  const Bitmap& bitmap = figure.file->bitmap;
  figure.loops = trace_image(bitmap, figure.options);
  const Rect all = bounds_of(figure.loops);
  fit(figure, all.centre(), all.longest_side());
}

glm::dmat3 turn_of(const FileOptions& options) {
  const std::array<glm::dmat3, 3> upright{glm::dmat3(0, 1, 0, -1, 0, 0, 0, 0, 1), glm::dmat3(1),
                                          glm::dmat3(1, 0, 0, 0, 0, -1, 0, 1, 0)};
  return glm::dmat3(glm::rotate(glm::dmat4(1), glm::radians(options.yaw), Vec3(0, 1, 0))) *
         upright[static_cast<size_t>(options.up)];
}

void draw_mesh(Figure& figure) {
  const std::shared_ptr<const Mesh>& closed = figure.file->mesh;
  figure.mesh = figure.lids == Lids::all ? closed : std::make_shared<Mesh>(*closed, figure.lids);
  const Mesh& mesh = *figure.mesh;
  figure.turn = turn_of(figure.options);

  for (const glm::vec3& vertex : mesh.surface().triangles.vertices)
    figure.bounds.include(figure.turn * Vec3(vertex));
  if (figure.dimension == 3) return;
  // A hair off the middle, where a symmetric mesh has vertices and whole faces.
  figure.loops = section_of(mesh.surface(), figure.turn, 1e-6);
  if (figure.loops.empty())
    throw InputError(
        "the plane through its middle misses it. Choose another up axis or yaw, or make the scene "
        "3D.");
}

}  // namespace

std::shared_ptr<const ShapeFile> read_shape_file(const fs::path& path, ShapeKind shape,
                                                 const FileSet* packed) {
  const auto file =
      std::make_shared<ShapeFile>(ShapeFile{path, packed != nullptr ? *packed : FileSet{}});
  if (const auto refusal = foreign_format(path, ""); refusal && shape != ShapeKind::image)
    throw InputError(fmt::format("{}: {}", path.string(), *refusal));

  const PartReader read = [&](const std::string& name) -> std::string_view {
    if (packed == nullptr && !file->bytes.contains(name))
      file->bytes[name] = read_file(path.parent_path() / name, largest_file(path, shape));
    return file->bytes[name];
  };
  std::string_view bytes = read(path.filename().string());
  try {
    const std::optional<std::string> unpacked = gunzipped(bytes, largest_file(path, shape));
    if (unpacked) bytes = *unpacked;
    if (const auto refusal = foreign_format(path, bytes); refusal && shape != ShapeKind::image)
      throw InputError(*refusal);
    if (shape == ShapeKind::image) {
      file->bitmap = shape_ending_of(path) == ".svg" ? svg::bitmap_of(svg::paints_of(bytes))
                                                     : read_image(bytes);
    } else if (shape == ShapeKind::mesh) {
      if (shape_for_file(path) != shape)
        throw InputError("a mesh's name ends with .stl, .3mf, .obj, .ply, .gltf or .glb.");
      const PartReader read_beside = [&](const std::string& name) {
        if (!stays_inside(name))
          throw InputError(fmt::format(
              "it uses {:.200}, which is not in its own folder. Export it as one .glb file.",
              name));
        return read(name);
      };
      file->mesh = std::make_shared<Mesh>(read_mesh(path.filename().string(), bytes, read_beside));
    } else {
      AirfoilText text = parse_airfoil(bytes);
      file->sections = std::move(text.sections);
      file->points = text.points;
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
  for (const auto& [name, part] : file->bytes)
    file->hash = XXH3_64bits_withSeed(part.data(), part.size(), file->hash);
  return file;
}

Lids lids_for(const ShapeFile& file, const Body& body, const Case& spec) {
  if (!file.mesh || file.mesh->surface().lids == 0 || body.options.holes == Holes::closed ||
      body.hollow)
    return Lids::all;
  if (body.options.holes == Holes::open) return Lids::none;
  // A wing whose ends were left open is a tube too, but one that lies across the stream.
  const glm::dmat3 turn = own_frame(body).turn * turn_of(body.options);
  const auto faces_the_stream = [&](const Vec3& mouth) {
    return std::abs(glm::dot(turn * mouth,
                             spec.is_fed() ? spec.free_stream_direction() : Vec3(1, 0, 0))) > 0.25;
  };
  return std::ranges::any_of(file.mesh->surface().mouths, faces_the_stream) ? Lids::but_on_tubes
                                                                            : Lids::all;
}

std::shared_ptr<const Figure> figure_of(std::shared_ptr<const ShapeFile> file, const Body& body,
                                        const Case& spec) {
  const auto figure =
      std::make_shared<Figure>(Figure{std::move(file), body.shape, body.options, spec.dimension()});
  figure->lids = lids_for(*figure->file, body, spec);
  try {
    (body.shape == ShapeKind::image  ? draw_image
     : body.shape == ShapeKind::mesh ? draw_mesh
                                     : draw_airfoil)(*figure);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", figure->file->path.string(), error.what()));
  }
  if (const Rect flat = bounds_of(figure->loops); !flat.empty())
    figure->bounds = {Vec3(flat.low, 0), Vec3(flat.high, 0)};
  return figure;
}

}  // namespace wakelab
