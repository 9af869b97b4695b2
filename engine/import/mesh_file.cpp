#include "engine/import/mesh_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>
#include <sstream>

#include "engine/base/error.hpp"
#include "engine/base/files.hpp"
#include "engine/base/names.hpp"
#include "engine/import/assimp_reader.hpp"
#include "engine/import/mesh_source.hpp"
#include "engine/import/three_mf.hpp"
#include "engine/scene/figure.hpp"

namespace wakelab {
namespace {

void check_count(size_t triangles) {
  if (triangles > max_triangles)
    throw InputError(fmt::format("{} triangles are too many. The limit is {} million.", triangles,
                                 max_triangles / 1'000'000));
}

uint32_t word_at(std::string_view bytes, size_t at) {
  uint32_t word = 0;
  if (bytes.size() >= at + 4) std::memcpy(&word, &bytes[at], 4);
  return word;
}

/// Corners, three to a triangle.
using Corners = std::vector<glm::vec3>;

/// Its header may say anything, even "solid", and bytes may follow its end.
Corners read_binary_stl(std::string_view bytes) {
  // A program that writes to a pipe leaves the count at 0.
  const size_t count = word_at(bytes, 80) > 0 ? word_at(bytes, 80) : (bytes.size() - 84) / 50;
  if (bytes.size() < 84 + 50 * count)
    throw InputError(fmt::format(
        "it is cut short, or not an STL file: it promises {} triangles and has room for {}.", count,
        (bytes.size() - 84) / 50));
  check_count(count);
  Corners corners(3 * count);
  for (size_t n = 0; n < count; ++n)
    std::memcpy(&corners[3 * n], &bytes[96 + 50 * n], 3 * sizeof(glm::vec3));
  return corners;
}

/// Assimp reads what is there of these formats, and says nothing of the rest.
void check_whole(const std::string& ending, std::string_view bytes) {
  const std::string_view tail = bytes.substr(bytes.size() - std::min<size_t>(bytes.size(), 2000));
  const size_t last_word = std::min(tail.size(), tail.rfind("endfacet"));
  if (ending == ".stl" && bytes.find("facet") != std::string_view::npos &&
      tail.find("solid", last_word) == std::string_view::npos)
    throw InputError("it is cut short: the last line of an STL text is endsolid.");

  if (ending != ".ply" || !bytes.starts_with("ply")) return;
  const size_t header = bytes.find("end_header");
  if (header == std::string_view::npos)
    throw InputError("it is cut short: its header does not end.");
  if (bytes.substr(0, header).find("element face") == std::string_view::npos)
    throw InputError("it has no faces, only points or strips. Export it as a mesh of triangles.");
  std::istringstream words{std::string(bytes.substr(0, header))};
  size_t rows = 0;
  size_t least_bytes = 0;
  size_t count = 0;
  for (std::string word, name; words >> word;) {
    if (word == "element" && words >> name >> count) {
      check_count(count / 3);
      rows += count;
    }
    if (word != "property" || !(words >> word)) continue;
    std::string item;
    if (word == "list") words >> word >> item;
    least_bytes += count * (ply_type_size(word) +
                            (name == "face" && !item.empty() ? 3 * ply_type_size(item) : 0));
  }
  const std::string_view body = bytes.substr(header);
  const bool is_text = bytes.substr(0, header).find("format ascii") != std::string_view::npos;
  if (is_text ? static_cast<size_t>(std::ranges::count(body, '\n')) < rows
              : body.size() < least_bytes + 11)
    throw InputError("it is cut short: it holds less than its header promises.");
}

Triangles read_by_assimp(const std::string& ending, std::string_view bytes,
                         const PartReader& read_part) {
  // Some programs write STL's words in capitals, which Assimp does not know.
  const std::string lowered = ending == ".stl" ? lower_case(bytes) : "";
  if (ending == ".stl") bytes = lowered;
  check_whole(ending, bytes);
  const MeshSource source = ending == ".gltf" || ending == ".glb" ? gltf_source(bytes, read_part)
                                                                  : plain_source(ending, bytes);

  nlohmann::json job{{"name", source.name}};
  for (const auto& [path, part] : source.files) job["files"][path] = part;
  const std::string found =
      answer_apart(nlohmann::json::to_cbor(job)).value_or("!its reader gave up");
  if (found[0] != '=')
    throw InputError(
        fmt::format("it is damaged, or not a {} file ({:.200}).", ending, found.substr(1)));
  Corners corners((found.size() - 1) / sizeof(glm::vec3));
  check_count(corners.size() / 3);
  if (!corners.empty()) std::memcpy(corners.data(), &found[1], found.size() - 1);
  return {std::move(corners), {}, source.origin};
}

}  // namespace

Triangles read_mesh(const std::string& name, std::string_view bytes, const PartReader& read_part) {
  const std::string ending = shape_ending_of(name);
  if (bytes.starts_with("\uFEFF")) bytes.remove_prefix(3);
  if (bytes.empty()) throw InputError("it is empty.");
  // The count of triangles ends in a small byte, which text does not have.
  const bool is_binary_stl =
      ending == ".stl" && bytes.size() >= 84 && static_cast<unsigned char>(bytes[83]) < 8;
  Triangles triangles = is_binary_stl      ? Triangles{read_binary_stl(bytes), {}}
                        : ending == ".3mf" ? read_3mf(bytes)
                                           : read_by_assimp(ending, bytes, read_part);
  for (unsigned n = 0; n < triangles.vertices.size(); ++n) {
    if (!(glm::length(triangles.vertices[n]) < 1e18F))
      throw InputError(fmt::format(
          "triangle {} has a corner that is not a finite point. The file is damaged.", n / 3 + 1));
    if (n % 3 == 0) triangles.faces.emplace_back(n, n + 1, n + 2);
  }
  if (triangles.faces.empty())
    throw InputError("it holds no triangles. Points or lines alone make no body.");
  return triangles;
}

}  // namespace wakelab
