#include "engine/setup/setup.hpp"

#include "engine/scene/check.hpp"

namespace wakelab {

Setup::Setup(const Case& valid, const Obstacles& known)
    : spec((check_scene(Scene(valid)), valid)),
      grid(grid_of(spec.domain)),
      obstacles(spec, known),
      reference(reference_of(spec, obstacles)),
      profile(spec),
      ambient(ambient_pressure_of(spec)),
      driving(driving_acceleration(spec)) {
  for (const Side& side : spec.sides) wall_velocities.emplace_back(side.velocity);
}

}  // namespace wakelab
