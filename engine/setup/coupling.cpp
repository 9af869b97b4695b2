#include "engine/setup/coupling.hpp"

#include "engine/setup/rigid_shape.hpp"

namespace wakelab {

int coupling_interval_of(const Case& spec, const Obstacles& obstacles, const Grid& tunnel) {
  const int finest = spec.finest_level();
  const double fluid =
      static_cast<double>(tunnel.cells().count()) * std::pow(tunnel.spacing, spec.dimension());
  const auto is_quiet = [&](int steps) {
    double gain = 0;
    for (const BodyGroup& group : obstacles.groups()) {
      if (!group.rigid) continue;
      const RigidShape& shape = *group.rigid;
      const double mass = shape.volume *
                          obstacles.first_of(group).free.density.value_or(spec.fluid.density) /
                          spec.fluid.density;
      const double added = shape.added_volume();
      const double virtual_mass =
          std::max(steps * shape.area * tunnel.halved(finest).spacing - mass, 0.0) / 2;
      // It would also ring in a corner, however large the tank.
      if (virtual_mass > added / 2) return false;
      gain += steps * (mass / 2 + virtual_mass) * std::pow(added / (mass + added), 2) / fluid;
    }
    return gain < 0.02;
  };
  // A body that answered every step of its level would feed the lattice's undamped mode of two
  // steps. It may be on level 0, unless refinement follows it.
  const int least = spec.domain.refine > 0 ? 1 : 2;
  int interval = std::max((spec.dimension() == 2 ? 8 : 2) >> finest, least);
  while (interval > least && !is_quiet(interval << finest)) interval /= 2;
  return interval;
}

}  // namespace wakelab
