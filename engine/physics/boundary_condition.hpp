// Streaming at a boundary node: each link replaces one streamed population. A new boundary
// condition is a LinkKind with a branch here.
//
// `Neighbours` reads the node and its neighbours after the last collision:
//     neighbours.streamed()              what would arrive if there were no boundary
//     neighbours.post_collision(j, i)    population i of the neighbour in direction j
//     neighbours.density(j)              the sum of its populations
//     neighbours.moments(j)              and all their moments
// `Accumulators` takes sums: accumulators.add(index, sums).
#pragma once

#include "engine/physics/moving_wall.hpp"
#include "engine/physics/side_conditions.hpp"

namespace wakelab::physics {

/// Fluid that is pumped or squeezed into a gap with no way out is let go at this density.
constexpr double density_limit = 0.3;

/// Without `InBand`, the node must be in no mover's band.
template <class L, bool InBand, class R, class Neighbours, class Accumulators>
Populations<L, R> apply_boundary_conditions(const BoundaryNode& node, const Link* links,
                                            const BoundaryData<R>& data, const SideMeans<R>& means,
                                            const StepInputs<R>& inputs,
                                            const Neighbours& neighbours,
                                            Accumulators& accumulators) {
  Populations<L, R> f = neighbours.streamed();
  const Moments<L::dim, R> moments = neighbours.moments(0);
  SideConditions<L, R> sides{node, data, inputs, moments};
  RunningSums<R, Accumulators> accumulator(accumulators);
  sides.update_means(means, accumulator);

  unsigned hidden = 0;
  typename SideConditions<L, R>::Face face;
  WAKELAB_KEEP_LOOP
  for (int n = 0; n < node.link_count; ++n) {
    const Link link = links[n];
    const int i = link.direction();
    hidden |= 1U << opposite(i);
    const bool meets_body = link.kind() == LinkKind::body;
    Accumulator<R>& sums = accumulator.of(
        meets_body ? first_body_accumulator + data.bodies[link.owner()].group : link.owner());
    if (meets_body) {
      f[i] = bounce_back<L>(wall_point<L>(node, link, data.bodies[link.owner()], data, inputs), i,
                            link.behind(), neighbours, moments[density_at], sums);
    } else {
      const bool copies = link.kind() == LinkKind::slip || link.kind() == LinkKind::open;
      if (link.owner() != face.side) face = sides.face_of(link.owner());
      f[i] = SideConditions<L, R>::unknown_population(
          link, face,
          neighbours.post_collision(copies ? link.source_neighbour() : 0,
                                    copies ? link.source_population() : opposite(i)),
          sums);
    }
  }
  if constexpr (InBand) {
    if (node.movers != 0)
      apply_movers<L>(node, data, inputs, neighbours, hidden, moments[density_at], f, accumulator);
  }
  accumulator.close();

  const Moments<L::dim, R> streamed = compute_moments<L>(f);
  const R added =
      clamp(streamed[density_at], R(-density_limit), R(density_limit)) - streamed[density_at];
  f[0] += added;
  if (added != 0) {
    Accumulator<R> limited{};
    limited[limited_mass_at] = added;
    accumulators.add(0, limited);
  }
  int side = -1;
  R correction = 0;
  WAKELAB_KEEP_LOOP
  for (int n = 0; n < node.link_count && node.outlets != 0; ++n) {
    const Link link = links[n];
    if (link.kind() != LinkKind::open) continue;
    if (link.owner() != side) correction = sides.pressure_correction(side = link.owner(), streamed);
    f[link.direction()] += L::template w<R>(link.direction()) * correction;
  }
  if (node.outlets != 0 && inputs.fluid.tau < R(least_open_tau)) sides.damp_stress(streamed, f);
  return f;
}

}  // namespace wakelab::physics
