#pragma once

#include "engine/scene/profile.hpp"
#include "engine/setup/ambient_pressure.hpp"
#include "engine/setup/coupling.hpp"
#include "engine/setup/cross_section.hpp"
#include "engine/setup/reference.hpp"
#include "engine/setup/surroundings.hpp"

namespace wakelab {

/// A case with all that follows from it alone. It never changes, so states and threads share it.
struct Setup {
  /// Work done for `known` is kept. Throws InputError if the case is not valid.
  explicit Setup(const Case& valid, const Obstacles& known = {},
                 const InletShapes& known_inlets = {});

  Case spec;
  Grid grid;  // of the domain, before refinement
  Blocks outer;
  Grid tunnel;
  Obstacles obstacles;
  int coupling_interval = coupling_interval_of(spec, obstacles, tunnel);
  Reference reference;
  InflowProfile profile;
  InletShapes inlets;
  AmbientPressure ambient;
  Vec3 driving;                                  // the acceleration that the lattice is given
  std::vector<VectorEvaluator> wall_velocities;  // these two by side
  std::vector<Evaluator> side_pressures;
};

/// Whether the cells of one can hold the flow of the other, bit for bit, once their blocks above
/// level 0 are in the same places.
bool have_same_lattice(const Case& a, const Case& b);

/// Whether it has, or may come to have, more than one block.
inline bool is_nested(const Case& spec) {
  return spec.finest_level() > 0 || outer_blocks(spec).size() > 1;
}

}  // namespace wakelab
