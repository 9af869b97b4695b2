#include "engine/import/assembly.hpp"

#include <fmt/format.h>

#include <glm/ext/matrix_transform.hpp>
#include <glm/trigonometric.hpp>

#include "engine/scene/check.hpp"
#include "engine/scene/figure.hpp"

namespace wakelab {
namespace {

double file_length(const Mesh& mesh) { return mesh.file_bounds().longest_side(); }

/// Of the points on the faces of one, the share that are inside the other.
double share_inside(const Mesh& one, const Mesh& other) {
  const Triangles& triangles = one.surface().triangles;
  Vec2 areas(0, 1e-300);
  for (size_t n = 0; n < triangles.faces.size(); n += triangles.faces.size() / 500 + 1) {
    const auto [a, b, c] = triangles.corners(n);
    const Vec3 in_file = one.file_bounds().centre() + (a + b + c) / 3.0 * file_length(one);
    const bool is_inside =
        other.distance((in_file - other.file_bounds().centre()) / file_length(other)) < 1e-4;
    areas += glm::length(glm::cross(b - a, c - a)) * Vec2(is_inside ? 1 : 0, 1);
  }
  return areas.x / areas.y;
}

bool seem_one_model(const ShapeFile& a, const ShapeFile& b) {
  const Box& first = a.mesh->file_bounds();
  const Box& second = b.mesh->file_bounds();
  const auto [smaller, larger] = std::minmax({file_length(*a.mesh), file_length(*b.mesh)});
  return a.hash != b.hash && a.path.parent_path() == b.path.parent_path() &&
         shape_ending_of(a.path) == shape_ending_of(b.path) && larger < 100 * smaller &&
         !(first.grown(larger / 10) & second).empty() &&
         // Models that have nothing to do with each other share their middle, or their lowest
         // corner.
         glm::distance(first.centre(), second.centre()) > larger / 100 &&
         glm::distance(first.low, second.low) > larger / 100;
}

bool lie_in_each_other(const Mesh& a, const Mesh& b) {
  return share_inside(a, b) > 0.35 || share_inside(b, a) > 0.35;
}

}  // namespace

Axis usual_up_axis(const std::filesystem::path& path) {
  const std::string ending = shape_ending_of(path);
  return ending == ".stl" || ending == ".3mf" ? Axis::z : Axis::y;
}

const Body* frame_of(const Scene& scene, const Body& part) {
  const Body* whole = nullptr;
  for (const Body& other : scene.bodies) {
    if (other.name == part.name || other.shape != ShapeKind::mesh || !other.figure ||
        !other.frame.empty())
      continue;
    if (other.name == part.frame) return &other;
    if (part.frame != "auto") continue;
    if (lie_in_each_other(*other.figure->file->mesh, *part.figure->file->mesh)) return nullptr;
    if (whole == nullptr && seem_one_model(*other.figure->file, *part.figure->file)) whole = &other;
  }
  if (part.frame == "auto") return whole;

  throw KeyError(
      "body." + part.name + ".frame",
      fmt::format(R"(no mesh before it has the name "{:.60}". Give one, or "auto".)", part.frame));
}

void assemble(Body& part, const Body& whole) {
  const Mesh& own = *part.figure->file->mesh;
  const Mesh& other = *whole.figure->file->mesh;
  const double scale = whole.length / file_length(other);
  const glm::dmat3 tilt(glm::rotate(glm::dmat4(1), -glm::radians(whole.angle), Vec3(0, 0, 1)));
  part.at = whole.at + tilt * whole.figure->turn *
                           (own.file_bounds().centre() - other.file_bounds().centre()) * scale;
  if (whole.figure->dimension == 2) part.at.z = 0;
  part.length = scale * file_length(own);
  part.angle = whole.angle;
  part.options.up = whole.options.up;
  part.options.yaw = whole.options.yaw;
}

}  // namespace wakelab
