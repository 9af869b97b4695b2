#include "engine/pictures/near_walls.hpp"

namespace wakelab {
namespace {

glm::dmat4 matrix_of(const BodyFrame& frame) {
  glm::dmat4 matrix(frame.turn);
  matrix[3] = {frame.origin, 1};
  return matrix;
}

/// By a difference over the last step.
glm::dmat4 wall_velocity(const Body& body, const FlowView& flow) {
  if (const std::optional<BodyState> state = flow.free_state(body.name)) {
    const auto velocity_at = [&](const Vec3& arm) { return glm::cross(state->velocity[1], arm); };
    glm::dmat4 matrix(0);
    for (int axis = 0; axis < 3; ++axis) matrix[axis] = {velocity_at(inward_normal(2 * axis)), 0};
    matrix[3] = {state->velocity[0] - velocity_at(state->centre), 0};
    return matrix;
  }
  const double step = std::min(flow.units().seconds, flow.time());
  if (step == 0) return glm::dmat4(0);
  const BodyFrame back =
      prescribed_motion(body, flow.time() - step) * prescribed_motion(body, flow.time()).inverse();
  const glm::dmat4 backwards = matrix_of(back);
  return (glm::inverse(backwards) - backwards) / (2 * step);
}

Box around_bodies(const FlowView& flow, const Frame& frame) {
  Box all;
  for (size_t n = 0; const BodyGroup& group : flow.obstacles().groups()) {
    const BodyForce& now = frame.forces[n++];
    all = all | now.bounds;
    if (group.moves) all = all | Box{now.centre, now.centre}.grown(group.reach);
  }
  for (const Vec3& shift : flow.obstacles().images().shifts_of(all)) {
    if (const Box image = (all + shift) & flow.grid().bounds(); shift != Vec3(0) && !image.empty())
      return flow.grid().bounds();
  }
  return all & flow.grid().bounds();
}

}  // namespace

void plan_near_walls(const FlowView& flow, const Scene& scene, const jobs::SampleGrid* means,
                     Frame& frame) {
  if (!scene.is_orbited() ||
      (scene.view.surface == Coating::plain && !scene.shows(Layer::surface_lines)))
    return;
  const Box bodies = around_bodies(flow, frame);
  if (bodies.empty()) return;
  const Box whole = means != nullptr ? box_of(*means) : flow.finest_grid().bounds();
  const Cell size = means != nullptr ? size_of(*means) : flow.finest_grid().size;
  const double spacing = whole.size().x / size.x;
  const int64_t most = flow.device().is_gpu ? 1 << 23 : 1 << 19;
  Plane box;
  for (;; ++box.stride) {
    const Box room = bodies.grown(4 * box.stride * spacing);
    const CellBox cells = CellBox{Cell((room.low - whole.low) / spacing),
                                  Cell((room.high - whole.low) / spacing) + 1} &
                          CellBox{Cell(0), size};
    box.first = cells.low;
    box.size = (cells.size() - 1) / box.stride + 1;
    if (means != nullptr || static_cast<int64_t>(box.count()) <= most) break;
  }
  box.box.low = whole.low + (Vec3(box.first) + 0.5 - box.stride / 2.0) * spacing;
  box.box.high = box.box.low + Vec3(box.size * box.stride) * spacing;
  frame.place(box);
  frame.near_walls = box;
  for (const BodyGroup& group : flow.obstacles().groups()) {
    if (!group.moves && group.spin == Vec3(0)) continue;
    const glm::dmat4 velocity = wall_velocity(flow.obstacles().first_of(group), flow);
    for (const size_t member : group.members)
      frame.wall_velocities.emplace(flow.obstacles().all()[member].body.name, velocity);
  }
}

}  // namespace wakelab
