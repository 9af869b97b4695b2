#include "engine/instruments/link_loads.hpp"

#include "engine/physics/bounce_back.hpp"
#include "engine/solver/convert.hpp"
#include "engine/solver/schemes.hpp"

namespace wakelab {
namespace {

/// As the boundary condition reads them, from the states of a box.
template <class S>
struct StoredNeighbours {
  using L = typename S::Lattice;
  const std::vector<CellState>& states;
  const CellBox& box;
  Cell node;

  [[nodiscard]] const CellState& state(int direction) const {
    const Cell cell = node + Cell(L::c(direction, 0), L::c(direction, 1), L::c(direction, 2));
    return states[box.index(glm::clamp(cell, box.low, box.high - 1))];
  }
  [[nodiscard]] double density(int direction) const {
    return state(direction)[physics::density_at];
  }
  [[nodiscard]] double post_collision(int direction, int i) const {
    return S::reconstruct(
        S::state_of(physics::recast<L::dim, double, 3>(physics::moments_in(state(direction)))))[i];
  }
};

template <class S>
std::vector<LinkLoad> link_loads_of(const FlowView& flow, size_t group) {
  using L = typename S::Lattice;
  const Box& bounds = flow.obstacles().groups()[group].bounds;
  const size_t block = flow.block_around(bounds);
  const Grid& grid = flow.blocks()[block].grid;
  const Units units = flow.units().of_level(flow.blocks()[block].level);
  const CellBox box = grid.cells_near(bounds, 3);
  const std::shared_ptr<const Boundary> kept = flow.boundary_of(block, box);
  const Boundary& boundary = *kept;
  const std::vector<CellState> states =
      box.empty() ? std::vector<CellState>() : flow.states(block, box);
  const physics::Vector<double> period = as_vector(Vec3(boundary.period()));
  std::vector<LinkLoad> loads;
  box.for_each_row([&](const Cell& first) {
    const BoundaryRow row = boundary.nodes(first, box.high.x);
    for (const physics::BoundaryNode& node : row.cells) {
      const StoredNeighbours<S> around{states, box, {node.at[0], node.at[1], node.at[2]}};
      for (const physics::Link& link : std::span(row.links + node.first_link, node.link_count)) {
        if (!link.meets_body()) continue;
        const physics::BodyAxis<double>& body = boundary.bodies()[link.owner()];
        if (static_cast<size_t>(body.group) != group) continue;
        const int i = link.direction();
        const Vec3 way = -Vec3(L::c(i, 0), L::c(i, 1), L::c(i, 2));
        physics::BounceBack<L, double> bounce_back(
            physics::fixed_wall<L::dim>(body, units.seconds, as_vector(Vec3(around.node)), period),
            around.density(0));
        const physics::WallLink<double> cut{link.fraction(), 1.0 * link.facing(), true,
                                            link.behind() != 0, i};
        bounce_back.reflect(around, cut, 0.0);
        const Accumulator& sums = bounce_back.sums();
        loads.push_back({grid.position(around.node) + link.fraction() * grid.spacing * way,
                         Vec3(sums[physics::force_at], sums[physics::force_at + 1],
                              sums[physics::force_at + 2]) *
                             units.force(),
                         2 * L::w(i) * way * units.force() / units.pressure()});
      }
    }
  });
  return loads;
}

}  // namespace

std::vector<LinkLoad> link_loads(const FlowView& flow, size_t group) {
  return with_scheme(flow.spec().scheme(),
                     [&]<class S>(S /*tag*/) { return link_loads_of<S>(flow, group); });
}

}  // namespace wakelab
