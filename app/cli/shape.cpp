#include <fmt/format.h>

#include <numeric>
#include <set>
#include "app/cli/commands.hpp"
#include "engine/import/airfoil_text.hpp"
#include "engine/import/image.hpp"
#include "engine/io/json.hpp"

namespace wakelab {
namespace {

/// The greatest height of an element across its chord, as a share of that.
double thickness_of(const Path& element) {
  const auto [nose, tail] = chord_of(element);
  Path turned;
  for (const Vec2& point : element)
    turned.push_back(Vec2(glm::dot(point - nose, tail - nose), cross(tail - nose, point - nose)) /
                     glm::dot(tail - nose, tail - nose));
  const Polyline outline({&turned, 1}, true);
  double thickest = 0;
  for (const Vec2& point : turned) {
    outline.for_segments_in(
        {{point.x, -infinity}, {point.x, infinity}}, [&](const Vec2& a, const Vec2& b) {
          if (a.x != b.x)
            thickest = std::max(
                thickest, std::abs(glm::mix(a.y, b.y, (point.x - a.x) / (b.x - a.x)) - point.y));
        });
  }
  return thickest;
}

Json airfoil_facts(const ShapeFile& file) {
  Json elements = Json::array();
  for (size_t section = 0; section < file.sections.size(); ++section) {
    for (const Path& element : file.sections[section]) {
      const double chord = glm::distance(chord_of(element)[0], chord_of(element)[1]);
      elements.push_back({{"section", section + 1},
                          {"chord", chord},
                          {"thickness", thickness_of(element)},
                          {"gap", glm::distance(element.front(), element.back()) / chord},
                          {"area", signed_area(element) / chord / chord}});
    }
  }
  return {{"points", file.points}, {"elements", elements}};
}

Json image_facts(const Bitmap& bitmap) {
  const auto area = [&](Solidity solid) {
    try {
      double sum = 0;
      for (const Path& loop : trace_image(bitmap, {1, solid, {}})) sum += signed_area(loop);
      return std::round(sum * std::pow(1.0 * bitmap.file_size.x / bitmap.size.x, 2));
    } catch (const InputError&) {
      return 0.0;
    }
  };
  return {{"size", {bitmap.file_size.x, bitmap.file_size.y}},
          {"solid_pixels", area(Solidity::automatic)},
          {"dark_pixels", area(Solidity::dark)},
          {"opaque_pixels", area(Solidity::opaque)}};
}

/// Triangles that share a vertex are one part.
int parts_in(const Triangles& triangles) {
  std::vector<unsigned> leaders(triangles.vertices.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader = [&](unsigned vertex) {
    while (leaders[vertex] != vertex) vertex = leaders[vertex] = leaders[leaders[vertex]];
    return vertex;
  };
  for (const glm::uvec3& face : triangles.faces) {
    const unsigned first = leader(face.x);
    for (const int k : {1, 2}) leaders[leader(face[k])] = first;
  }
  std::set<unsigned> found;
  for (const glm::uvec3& face : triangles.faces) found.insert(leader(face.x));
  return static_cast<int>(found.size());
}

Json mesh_facts(const Mesh& mesh) {
  const Box& box = mesh.file_bounds();
  const double unit = box.longest_side();
  const Repaired& surface = mesh.surface();
  return {{"triangles", mesh.file_faces()},
          {"low", json_of(box.low, 3)},
          {"high", json_of(box.high, 3)},
          {"open_edges", surface.open_edges},
          {"holes", surface.lids},
          {"parts", parts_in(surface.triangles)},
          {"volume", surface.volume * unit * unit * unit},
          {"area", surface.area * unit * unit}};
}

}  // namespace

int shape_command(const CommonOptions& common) {
  Scene scene;
  scene.domain.size.z = 1;
  const Body body = body_from_file(scene, common.scene);
  const ShapeFile& file = *body.figure->file;
  Json facts{{"shape", name_of(body.shape)}};
  facts.update(body.shape == ShapeKind::mesh    ? mesh_facts(*file.mesh)
               : body.shape == ShapeKind::image ? image_facts(file.bitmap)
                                                : airfoil_facts(file));
  if (common.json) fmt::print("{}", text_of(facts));
  for (auto fact = facts.begin(); !common.json && fact != facts.end(); ++fact) {
    for (const Json& value : fact.key() == "elements" ? *fact : Json::array({*fact}))
      fmt::print("{:<15}{}\n", fact.key(), value.dump());
  }
  return exit_done;
}

}  // namespace wakelab
