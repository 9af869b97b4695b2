#include "engine/import/assimp_reader.hpp"

#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

#include "engine/base/space.hpp"

namespace wakelab {
namespace {

/// Serves the mesh's own file and its parts, and nothing else: not even materials.
class Files final : public Assimp::IOSystem {
 public:
  explicit Files(const std::map<std::string, std::string_view>& files) : files_(files) {}

  bool Exists(const char* name) const override { return files_.contains(plain(name)); }
  [[nodiscard]] char getOsSeparator() const override { return '/'; }
  void Close(Assimp::IOStream* stream) override { delete stream; }

  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    const auto file = files_.find(plain(name));
    return file == files_.end()
               ? nullptr
               : new Assimp::MemoryIOStream(reinterpret_cast<const uint8_t*>(file->second.data()),
                                            file->second.size());
  }

  static std::string plain(const std::string& name) {
    return std::filesystem::path(name).lexically_normal().generic_string();
  }

 private:
  const std::map<std::string, std::string_view>& files_;
};

}  // namespace

std::string answer_by_assimp(std::span<const uint8_t> job) {
  const nlohmann::json asked = nlohmann::json::from_cbor(job);
  const std::string name = asked.at("name");
  std::map<std::string, std::string_view> files;
  for (const auto& [path, part] : asked.at("files").items())
    files[path] = part.get_ref<const std::string&>();
  Assimp::Importer importer;
  importer.SetIOHandler(new Files(files));
  const aiScene* scene =
      importer.ReadFile(name, aiProcess_ValidateDataStructure | aiProcess_Triangulate |
                                  aiProcess_PreTransformVertices);
  if (scene == nullptr) return std::string("!") + importer.GetErrorString();
  std::string corners = "=";
  for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
    for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
      for (unsigned k = 0; k < 3 && face.mNumIndices == 3; ++k)
        corners.append(reinterpret_cast<const char*>(&mesh->mVertices[face.mIndices[k]]),
                       sizeof(glm::vec3));
    }
  }
  return corners;
}

}  // namespace wakelab
