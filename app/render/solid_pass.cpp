#include "app/render/solid_pass.hpp"

namespace wakelab {
namespace {

bool has_own_triangles(const Body& body) {
  return body.shape == ShapeKind::mesh && body.erased.empty() && !body.hollow;
}

/// A mesh has no inside to show where it is cut.
bool needs_distances(const Obstacle& obstacle, const Box& room) {
  const Box& bounds = obstacle.solid->bounds();
  return !has_own_triangles(obstacle.body) || bounds.low.z < room.low.z ||
         bounds.high.z > room.high.z;
}

}  // namespace

void SolidPass::sample(Model& model, double reach) {
  Body body = model.shape;
  // A prism needs only its section: the shader cuts its ends.
  const bool is_prism =
      body.is_extruded() && std::ranges::none_of(body.erased, [](const Erasure& cut) {
        return cut.span || cut.axis != Pose{}.axis;
      });
  if (is_prism) {
    body.span.reset();
    body.size.z = 0;
  }
  const Solid solid(body, 3);
  Box bounds = solid.bounds() & Box{Vec3(-reach), Vec3(reach)};
  if (bounds.empty()) bounds = {Vec3(0), Vec3(reach)};
  if (is_prism) bounds.low.z = bounds.high.z = 0;
  model.distances.sample(solid, bounds, bounds.longest_side() / (is_prism ? 80 : 32));
}

void SolidPass::prepare(const Obstacles& placed, const Box& domain, const Box& room) {
  std::erase_if(models_, [&](const auto& entry) {
    return std::ranges::none_of(
        placed.all(), [&](const Obstacle& obstacle) { return obstacle.body.name == entry.first; });
  });
  meshes_.forget_unused();
  for (const Obstacle& obstacle : placed.all()) {
    const Body& body = obstacle.body;
    if (body.hollow || !needs_distances(obstacle, room)) continue;
    Body shape;
    static_cast<BodyShape&>(shape) = body;
    // One that is endless is sampled as far as the domain reaches along it.
    const Vec3 farthest = glm::max(glm::abs(body.at - domain.low), glm::abs(body.at - domain.high));
    const double reach = glm::length(farthest);
    Model& model = models_[body.name];
    const bool has_new_domain = std::exchange(model.domain, domain) != domain;
    if (std::exchange(model.shape, shape) != shape || has_new_domain) sample(model, reach);
  }

  const Obstacle* wall = placed.passage_wall();
  const std::shared_ptr<const Solid> solid = wall != nullptr ? wall->solid : nullptr;
  if (std::exchange(wall_, solid) == solid || !solid) return;
  const Vec3 size = domain.size();
  passages_.sample(
      *solid, domain,
      std::max(std::cbrt(size.x * size.y * size.z / 4e4), size[longest_axis(size)] / 250));
}

void SolidPass::draw(const Obstacles& placed, const Camera& camera, const Box& room,
                     const Coater& coat) {
  for (const Obstacle& obstacle : placed.all()) {
    if (obstacle.body.hollow) continue;
    const Box& bounds = obstacle.solid->bounds();
    for (const Vec3& shift : placed.images().shifts_of(bounds)) {
      const Box image = bounds + shift;
      if ((image & room).empty()) continue;
      Body body = obstacle.body;
      body.at += shift;
      if (has_own_triangles(body)) meshes_.draw(body, camera, room, coat);
      if (!needs_distances(obstacle, room)) continue;
      const DistanceTexture& distances = models_.at(body.name).distances;
      distances.give(program_.use(), own_frame(body), depth_of(body));
      // A cut end stands a hair proud of a slice through it.
      trace(body, image.grown(distances.spacing()) & room.grown(1e-3 * camera.domain.high.y),
            camera, coat);
    }
  }
}

void SolidPass::draw_passages(const Obstacles& placed, const Camera& camera, const Coater& coat) {
  if (!wall_) return;
  passages_.give(program_.use());
  trace(placed.passage_wall()->body, camera.domain.grown(passages_.spacing() / 2), camera, coat);
}

void SolidPass::trace(const Body& body, const Box& box, const Camera& camera, const Coater& coat) {
  coat(program_, body);
  program_.set("is_only_cut", has_own_triangles(body))
      .set("is_hollow", body.hollow)
      .set("low", box.low)
      .set("high", box.high);
  draw_rays(program_, camera, box);
}

}  // namespace wakelab
