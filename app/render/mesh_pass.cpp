#include "app/render/mesh_pass.hpp"

namespace wakelab {

void MeshPass::draw(const Body& body, const Vec3& paint, const Camera& camera) {
  const std::shared_ptr<const Mesh>& mesh = body.figure->mesh;
  const auto [entry, is_new] = models_.try_emplace(mesh);
  Model& model = entry->second;
  if (is_new) {
    // Joining vertices that are a pixel or two apart leaves far fewer triangles to draw.
    const size_t most = gl::is_software() ? 100'000 : 1'500'000;
    const Triangles& all = mesh->surface().triangles;
    const Triangles shown = all.faces.size() > most ? welded(all, 0.25 / std::sqrt(most)) : all;
    std::vector<glm::vec4> corners;
    for (const glm::uvec3& face : shown.faces) {
      for (int k = 0; k < 3; ++k) corners.emplace_back(shown.vertices[face[k]], 1);
    }
    model.count = static_cast<int>(corners.size());
    model.corners.assign(corners);
  }
  model.is_used = true;
  program_.use()
      .set("corners", model.corners.texture())
      .set("to_world", mesh_to_world(body))
      .set("to_clip", camera.to_clip)
      .set("from_clip", glm::inverse(camera.to_clip))
      .set("eye", camera.eye)
      .set("low", camera.domain.low)
      .set("high", camera.domain.high)
      .set("paint", paint);
  glDrawArrays(GL_TRIANGLES, 0, model.count);
}

}  // namespace wakelab
