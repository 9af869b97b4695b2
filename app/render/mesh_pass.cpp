#include "app/render/mesh_pass.hpp"

namespace wakelab {

namespace {

/// Each corner's place, and the mean normal of the faces there that meet its own at under 35
/// degrees. So a curved surface is lit smoothly, and an edge stays sharp.
std::vector<glm::vec4> corners_of(const Triangles& triangles) {
  std::vector<glm::vec3> areas;
  std::vector<std::vector<uint32_t>> faces_at(triangles.vertices.size());
  for (const glm::uvec3& face : triangles.faces) {
    for (int k = 0; k < 3; ++k) {
      if (faces_at[face[k]].size() < 32) faces_at[face[k]].push_back(areas.size());
    }
    const auto at = [&](int k) { return glm::vec3(triangles.vertices[face[k]]); };
    areas.push_back(glm::cross(at(1) - at(0), at(2) - at(0)) + 1e-15F);
  }
  std::vector<glm::vec4> corners;
  for (size_t n = 0; n < 3 * areas.size(); ++n) {
    const uint32_t vertex = triangles.faces[n / 3][static_cast<int>(n % 3)];
    const glm::vec3 own = glm::normalize(areas[n / 3]);
    glm::vec3 sum = 1e-3F * own;
    for (const uint32_t other : faces_at[vertex]) {
      if (const glm::vec3 normal = glm::normalize(areas[other]); glm::dot(own, normal) > 0.82F)
        sum += normal;
    }
    const glm::ivec3 bytes(glm::clamp(128.0F + 128.0F * glm::normalize(sum), 0.0F, 255.0F));
    corners.emplace_back(triangles.vertices[vertex], bytes.x + 256 * (bytes.y + 256 * bytes.z));
  }
  return corners;
}

}  // namespace

void MeshPass::draw(const Body& body, const Camera& camera, const Box& room, const Coater& coat) {
  const std::shared_ptr<const Mesh>& mesh = body.figure->mesh;
  const auto [entry, is_new] = models_.try_emplace(mesh);
  Model& model = entry->second;
  if (is_new) {
    // Joining vertices that are a pixel or two apart leaves far fewer triangles to draw.
    const size_t most = gl::is_software() ? 100'000 : 1'500'000;
    const Triangles& all = mesh->surface().triangles;
    const std::vector<glm::vec4> corners =
        all.faces.size() > most ? corners_of(welded(all, 0.25 / std::sqrt(most))) : corners_of(all);
    model.count = static_cast<int>(corners.size());
    model.corners.assign(corners);
  }
  model.is_used = true;
  coat(program_.use(), body);
  give_eye(program_, camera);
  program_.set("corners", model.corners.texture())
      .set("to_world", mesh_to_world(body))
      .set("low", room.low)
      .set("high", room.high);
  glDrawArrays(GL_TRIANGLES, 0, model.count);
}

}  // namespace wakelab
