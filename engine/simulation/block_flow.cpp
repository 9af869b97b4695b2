#include "engine/simulation/block_flow.hpp"

namespace wakelab {

std::unique_ptr<Boundary> boundary_for(const Setup& setup, const Control& control,
                                       const Block& block, const Slab& held) {
  auto boundary = std::make_unique<Boundary>(setup.spec, block, held, setup.obstacles,
                                             control.movers.bands(setup, block.level),
                                             control.inflow.shape_time, setup.inlets);
  control.jets.apply(setup.obstacles, *boundary);
  return boundary;
}

}  // namespace wakelab
