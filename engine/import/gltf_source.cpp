// glTF 2.0, in JSON or in its binary container, as a JSON file with a file for each buffer.
#include <fmt/format.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "engine/base/error.hpp"
#include "engine/import/mesh_source.hpp"

namespace wakelab {
namespace {

using Gltf = nlohmann::json;

template <class T>
T read_at(std::string_view bytes, size_t at) {
  if (at > bytes.size() || bytes.size() - at < sizeof(T)) throw InputError("it is cut short.");
  T value;
  std::memcpy(&value, &bytes[at], sizeof(T));
  return value;
}

/// The JSON and the binary chunk. Not every writer pads the first to a multiple of 4 bytes.
std::pair<std::string_view, std::string_view> chunks_of(std::string_view glb) {
  if (read_at<uint32_t>(glb, 8) > glb.size()) throw InputError("it is cut short.");
  const size_t length = read_at<uint32_t>(glb, 12);
  const size_t binary = glb.find(std::string_view("BIN\0", 4), 20 + length);
  return {glb.substr(std::min<size_t>(20, glb.size()), length),
          binary == std::string_view::npos ? "" : glb.substr(binary + 4)};
}

std::string unescaped(std::string uri) {
  for (size_t at = 0; (at = uri.find('%', at)) != std::string::npos && at + 2 < uri.size(); ++at)
    uri.replace(at, 3, 1,
                static_cast<char>(std::strtol(uri.substr(at + 1, 2).c_str(), nullptr, 16)));
  return uri;
}

/// KHR_mesh_quantization: gives an accessor of whole numbers a buffer of floats.
void dequantise(Gltf& gltf, size_t index, MeshSource& source) {
  constexpr int floats = 5126;
  Gltf accessor = gltf.at("accessors").at(index);
  const int type = accessor.at("componentType");
  if (type == floats) return;
  const Gltf view = gltf.at("bufferViews").at(accessor.at("bufferView").get<size_t>());
  const std::string uri = gltf.at("buffers").at(view.at("buffer").get<size_t>()).at("uri");
  if (!source.files.contains(uri))
    throw InputError("its points are quantised and embedded as text. Export it as one .glb file.");
  const std::string_view bytes = source.files[uri];
  const size_t size = type < 5122 ? 1 : 2;
  const bool is_signed = type % 2 == 0;
  const size_t first =
      view.value("byteOffset", size_t{0}) + accessor.value("byteOffset", size_t{0});
  const size_t stride = std::max(view.value("byteStride", size_t{0}), 3 * size);
  const float unit = accessor.value("normalized", false)
                         ? static_cast<float>((1U << (8 * size - (is_signed ? 1 : 0))) - 1)
                         : 1;
  std::string points;
  for (size_t n = 0; n / 3 < accessor.at("count").get<size_t>(); ++n) {
    const size_t at = first + n / 3 * stride + n % 3 * size;
    const int whole =
        size == 1 ? (is_signed ? int{read_at<int8_t>(bytes, at)} : read_at<uint8_t>(bytes, at))
                  : (is_signed ? int{read_at<int16_t>(bytes, at)} : read_at<uint16_t>(bytes, at));
    const float value = static_cast<float>(whole) / unit;
    points.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  const std::string name = fmt::format("points{}.bin", index);
  gltf["accessors"][index] = {{"bufferView", gltf["bufferViews"].size()},
                              {"componentType", floats},
                              {"count", accessor["count"]},
                              {"type", "VEC3"}};
  gltf["bufferViews"].push_back(
      {{"buffer", gltf["buffers"].size()}, {"byteLength", points.size()}});
  gltf["buffers"].push_back({{"uri", name}, {"byteLength", points.size()}});
  source.files[name] = std::move(points);
}

/// A body has no use for colours, textures or animation, and they may need other files.
void keep_only_shapes(Gltf& gltf, MeshSource& source) {
  for (const char* key :
       {"materials", "textures", "images", "samplers", "animations", "extensionsRequired"})
    gltf.erase(key);
  for (size_t m = 0; gltf.contains("meshes") && m < gltf["meshes"].size(); ++m) {
    for (Gltf& primitive : gltf["meshes"].at(m).at("primitives")) {
      const size_t position = primitive.at("attributes").at("POSITION");
      primitive["attributes"] = {{"POSITION", position}};
      primitive.erase("material");
      primitive.erase("targets");
      if (primitive.contains("extensions") &&
          primitive["extensions"].contains("KHR_draco_mesh_compression")) {
        Gltf& packed = primitive["extensions"]["KHR_draco_mesh_compression"]["attributes"];
        packed = {{"POSITION", packed.at("POSITION")}};
      } else {
        dequantise(gltf, position, source);
      }
    }
  }
}

/// Takes the first root's place from every root, since that may be a place on a map.
Vec3 move_to_origin(Gltf& gltf) {
  std::optional<Vec3> origin;
  if (!gltf.contains("scenes")) return Vec3(0);
  for (const size_t root :
       gltf["scenes"].at(gltf.value("scene", size_t{0})).value("nodes", std::vector<size_t>())) {
    Gltf& node = gltf.at("nodes").at(root);
    const bool has_matrix = node.contains("matrix");
    if (!has_matrix && !node.contains("translation")) node["translation"] = {0, 0, 0};
    Gltf& numbers = node[has_matrix ? "matrix" : "translation"];
    const size_t first = has_matrix ? 12 : 0;
    const Vec3 place(numbers.at(first).get<double>(), numbers.at(first + 1).get<double>(),
                     numbers.at(first + 2).get<double>());
    origin = origin.value_or(place);
    for (const int axis : {0, 1, 2}) numbers[first + axis] = (place - *origin)[axis];
  }
  return origin.value_or(Vec3(0));
}

}  // namespace

MeshSource gltf_source(std::string_view bytes, const PartReader& read_part) try {
  const auto [text, binary] =
      bytes.starts_with("glTF") ? chunks_of(bytes) : std::pair(bytes, std::string_view());
  int depth = 0;
  Gltf gltf = Gltf::parse(
      text,
      [&](int level, Gltf::parse_event_t, Gltf&) { return (depth = std::max(depth, level)) < 64; },
      false);
  if (!gltf.is_object() || depth >= 64)
    throw InputError("it is damaged or cut short: a glTF file is JSON.");
  if (std::ranges::count(gltf.value("extensionsRequired", std::vector<std::string>()),
                         "EXT_meshopt_compression") > 0)
    throw InputError(
        "it is compressed with meshopt, which Wakelab does not read. Export it without "
        "compression.");
  MeshSource source{"mesh.gltf", {}};
  for (size_t n = 0; gltf.contains("buffers") && n < gltf["buffers"].size(); ++n) {
    Gltf& buffer = gltf["buffers"].at(n);
    const std::string uri = buffer.value("uri", "");
    if (uri.starts_with("data:")) continue;
    const std::string name = fmt::format("buffer{}.bin", n);
    source.files[name] = uri.empty() ? binary : read_part(unescaped(uri));
    buffer["uri"] = name;
  }
  keep_only_shapes(gltf, source);
  source.origin = move_to_origin(gltf);
  source.files[source.name] = gltf.dump();
  return source;
} catch (const Gltf::exception&) {
  throw InputError("it is damaged: a part that glTF needs is missing or of the wrong kind.");
}

}  // namespace wakelab
