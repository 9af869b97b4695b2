#include "engine/import/figures.hpp"

#include <fmt/format.h>
#include "engine/base/files.hpp"
#include "engine/import/assembly.hpp"
#include "engine/scene/check.hpp"

namespace wakelab {
namespace {

namespace fs = std::filesystem;

double length_to_fit(const Scene& scene, const Figure& figure) {
  const Vec3 room = scene.domain.size * Vec3(0.3, 0.3, 0.6);
  double length = std::max(room.x, room.z);
  for (int axis = 0; axis < scene.dimension(); ++axis)
    length = std::min(length, room[axis] / std::max(figure.bounds.size()[axis], 1e-9));
  return rounded(length, length, 2);
}

fs::path path_from(std::string name, const fs::path& folder) {
  // A scene that was written on Windows may have its separators.
  if (std::error_code absent; !fs::exists(folder / name, absent))
    std::ranges::replace(name, '\\', '/');
  return fs::absolute(folder / name).lexically_normal();
}

/// A part may touch its model only through one that comes after it.
std::map<std::string, std::string> place_by_frames(Scene& scene) {
  std::map<std::string, std::string> assembled;
  std::vector<Body*> waiting;
  for (Body& body : scene.bodies) {
    if (body.figure && !body.frame.empty()) waiting.push_back(&body);
  }
  while (!waiting.empty()) {
    const Body* first = waiting.front();
    const size_t placed = std::erase_if(waiting, [&](Body* part) {
      // One that names its frame is refused if that is not there, so it waits for those before it.
      const Body* whole = part->frame == "auto" || part == first ? frame_of(scene, *part) : nullptr;
      if (whole == nullptr) return false;
      assemble(*part, *whole);
      part->figure = {figure_of(part->figure->file, *part, scene)};
      part->frame.clear();
      assembled[part->name] =
          assembled.contains(whole->name) ? assembled[whole->name] : whole->name;
      return true;
    });
    if (placed > 0) continue;
    waiting.front()->frame.clear();
    waiting.erase(waiting.begin());
  }
  return assembled;
}

}  // namespace

PackedFiles pack_files(Scene& scene) {
  std::map<const ShapeFile*, std::string> keys;
  PackedFiles packed;
  for (Body& body : scene.bodies) {
    if (!body.figure) continue;
    const ShapeFile& file = *body.figure->file;
    const std::string key = fmt::format("{}/{}", keys.size() + 1, file.path.filename().string());
    body.file = keys.try_emplace(&file, key).first->second;
    packed.try_emplace(body.file, file.bytes);
  }
  return packed;
}

std::map<std::string, std::string> load_figures(Scene& scene, const fs::path& folder,
                                                const PackedFiles& packed) {
  std::map<std::pair<std::string, ShapeKind>, std::shared_ptr<const ShapeFile>> files;
  for (const Body& body : scene.bodies) {
    if (body.figure)
      files[{body.figure->file->path.string(), body.figure->shape}] = body.figure->file;
  }
  for (Body& body : scene.bodies) {
    if (!body.has_file() || body.file.empty()) {
      body.figure = {};
      continue;
    }
    try {
      const auto found = packed.find(body.file);
      if (!files.contains({body.file, body.shape}))
        body.file = path_from(body.file, folder).string();
      auto& file = files[{body.file, body.shape}];
      if (!file)
        file = read_shape_file(body.file, body.shape,
                               found != packed.end() ? &found->second : nullptr);
      const Figure* old = body.figure.get();
      if (old == nullptr || old->file != file || old->options != body.options ||
          old->dimension != scene.dimension() || old->lids != lids_for(*file, body, scene))
        body.figure = {figure_of(file, body, scene)};
    } catch (const InputError& error) {
      throw KeyError("body." + body.name + ".file", error.what());
    }
    body.naca.clear();
    if (body.shape != ShapeKind::airfoil && body.length == 0)
      body.length = length_to_fit(scene, *body.figure);
  }
  return place_by_frames(scene);
}

std::string repairs_to(const Body& body) {
  const size_t lids = body.figure && body.figure->mesh ? body.figure->mesh->surface().lids : 0;
  return lids == 0 ? ""
                   : fmt::format("{} in {} {} closed",
                                 lids == 1 ? "A hole" : fmt::format("{} holes", lids), body.name,
                                 lids == 1 ? "was" : "were");
}

std::string body_name_for(const fs::path& path) {
  const std::string stem =
      plain_name((extension_of(path) == ".gz" ? path.stem() : path).stem().string());
  return stem.find_first_not_of('_') == std::string::npos
             ? std::string(name_of(shape_for_file(path)))
             : stem;
}

Body body_from_file(const Scene& scene, const fs::path& path) {
  Body body = new_body(scene, shape_for_file(path));
  body.name = unused_name(body_name_for(path), scene.bodies);
  body.naca.clear();
  if (body.shape == ShapeKind::mesh) body.options.up = usual_up_axis(path);
  body.file = fs::absolute(path).lexically_normal().string();
  body.figure = {figure_of(read_shape_file(body.file, body.shape, nullptr), body, scene)};
  if (body.shape != ShapeKind::airfoil) body.length = length_to_fit(scene, *body.figure);
  return body;
}

}  // namespace wakelab
