#include "engine/import/three_mf.hpp"

#include <fmt/format.h>
#include <zip.h>

#include <glm/mat4x4.hpp>
#include <map>
#include <memory>
#include <pugixml.hpp>
#include <sstream>

#include "engine/base/error.hpp"

namespace wakelab {
namespace {

constexpr size_t largest_part = 1536U << 20U;
constexpr int deepest_component = 64;

[[noreturn]] void refuse_3mf(std::string_view cause) {
  throw InputError(fmt::format("it is damaged or cut short, or not a 3MF file ({:.200}).", cause));
}

class Package {
 public:
  explicit Package(std::string_view bytes) : archive_(nullptr, zip_discard) {
    zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
    archive_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
    if (archive_) return;
    zip_source_free(source);
    refuse_3mf("it is no zip archive");
  }

  /// The root element of the part at this URI.
  pugi::xml_node part(const std::string& uri) {
    const auto [entry, is_new] = parts_.try_emplace(uri);
    if (is_new) {
      const std::string text = contents_of(uri);
      if (!entry->second.load_buffer(text.data(), text.size())) refuse_3mf(uri + " is not XML");
    }
    return entry->second.document_element();
  }

 private:
  std::string contents_of(const std::string& uri) {
    const std::string name = uri.substr(uri.starts_with('/') ? 1 : 0);
    std::string spaced = name;
    for (size_t at = 0; (at = spaced.find("%20", at)) != std::string::npos;)
      spaced.replace(at, 3, " ");
    zip_int64_t index = zip_name_locate(archive_.get(), name.c_str(), ZIP_FL_NOCASE);
    if (index < 0) index = zip_name_locate(archive_.get(), spaced.c_str(), ZIP_FL_NOCASE);
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
        zip_fopen_index(archive_.get(), index, 0), zip_fclose);
    if (!file) refuse_3mf("it lacks " + uri);
    std::string text;
    std::array<char, 65536> block{};
    for (zip_int64_t count = 0; (count = zip_fread(file.get(), block.data(), block.size())) != 0;) {
      if (count < 0) refuse_3mf(uri + " cannot be unpacked");
      text.append(block.data(), count);
      unpacked_ += count;
      if (unpacked_ > largest_part)
        throw InputError("unpacked, it is larger than the limit of 1536 MB.");
    }
    return text;
  }

  std::unique_ptr<zip_t, void (*)(zip_t*)> archive_;
  std::map<std::string, pugi::xml_document> parts_;
  size_t unpacked_ = 0;
};

class Builder {
 public:
  explicit Builder(std::string_view bytes) : package_(bytes) {
    for (const pugi::xml_node& link : package_.part("_rels/.rels").children("Relationship")) {
      if (!std::string_view(link.attribute("Type").value()).ends_with("/3dmodel")) continue;
      const std::string uri = link.attribute("Target").value();
      for (const pugi::xml_node& item : package_.part(uri).child("build").children("item"))
        add(item, uri, glm::dmat4(1), 0);
    }
  }

  Triangles triangles;

 private:
  /// An item or a component.
  void add(const pugi::xml_node& use, std::string uri, glm::dmat4 to_world, int depth) {
    if (depth > deepest_component) refuse_3mf("an object holds itself");
    count(1);
    glm::dmat4 own(1);
    std::istringstream numbers(use.attribute("transform").value());
    for (int n = 0; n < 12 && !numbers.str().empty(); ++n) numbers >> own[n / 3][n % 3];
    if (numbers.fail()) refuse_3mf("a transform is not 12 numbers");
    to_world *= own;
    for (const pugi::xml_attribute& attribute : use.attributes()) {
      if (std::string_view(attribute.name()).ends_with(":path")) uri = attribute.value();
    }
    const auto [objects, is_new] = objects_.try_emplace(uri);
    if (is_new) {
      for (const pugi::xml_node& one : package_.part(uri).child("resources").children("object"))
        objects->second[one.attribute("id").value()] = one;
    }
    const pugi::xml_node object = objects->second[use.attribute("objectid").value()];
    if (!object) refuse_3mf("it lacks an object that it uses");
    for (const pugi::xml_node& part : object.child("components").children("component"))
      add(part, uri, to_world, depth + 1);
    add_mesh(object.child("mesh"), to_world);
  }

  void add_mesh(const pugi::xml_node& mesh, const glm::dmat4& to_world) {
    std::vector<Vec3> points;
    for (const pugi::xml_node& vertex : mesh.child("vertices").children("vertex"))
      points.emplace_back(to_world * glm::dvec4(vertex.attribute("x").as_double(),
                                                vertex.attribute("y").as_double(),
                                                vertex.attribute("z").as_double(), 1));
    count(points.size() / 3);
    for (const pugi::xml_node& triangle : mesh.child("triangles").children("triangle")) {
      count(1);
      for (const char* corner : {"v1", "v2", "v3"}) {
        const size_t index = triangle.attribute(corner).as_ullong(SIZE_MAX);
        if (index >= points.size()) refuse_3mf("a triangle has a corner that is not there");
        // Floats then keep the shape, however far away it lies.
        if (triangles.vertices.empty()) triangles.origin = points[index];
        triangles.vertices.emplace_back(points[index] - triangles.origin);
      }
    }
  }

  void count(size_t work) {
    work_ += work;
    if (work_ > max_triangles + max_triangles / 4)
      throw InputError(fmt::format("it has too many triangles. The limit is {} million.",
                                   max_triangles / 1'000'000));
  }

  Package package_;
  std::map<std::string, std::map<std::string, pugi::xml_node>> objects_;  // by part and id
  size_t work_ = 0;
};

}  // namespace

Triangles read_3mf(std::string_view bytes) { return Builder(bytes).triangles; }

}  // namespace wakelab
