// Streaming at a boundary node: each link replaces one streamed population. The rules never branch
// on a cell's values, so `T` may be a SIMD pack of the cells of a row, or a traced value.
//
// A back end gives them a `Node`, whose `Uniform` is the type of what is the same for every cell.
// It reads the node, 0, and its neighbours j after the last collision:
//     post_collision(j, i), populations(j), density(j)
//     position(), period(), inputs(), is_fluid(), has_movers()
//     has_link(i), has_links()    where population i, or any, comes by a fixed link
//     add(accumulator, k, value)
//     push(mover, k, value)       adds to what a free body gets in its interval
//     repeat(count, body)         a loop that is not to be unrolled
//     for_each_direction(visit)   such a loop of visit(j), for all but the direction at rest
//     Table                       a T for each direction: at(j), set(j, value)
//     for_each_side(visit)        visit(side), which has:
//         index, touches, is(rule), mean(), keep_mean(value), add(k, value)
//         for_each_link(visit)    visit(i, is_cut, source, velocity_share), as in Link
//     for_each_body(visit)        visit(body), which has an `axis` and:
//         for_each_link(visit)    visit(WallLink)
//     for_each_mover(visit)       visit(mover), which has an `index`, and is as MovingWall needs it
//     has_heat(), and if so:
//         carried(j), body(obstacle), add_heat(accumulator, k, value), keep_heat(state)
//         for_each_heat_link(to_body, to_side)    to_body(HeatLink, body),
//                                                 to_side(HeatLink, side, is_closed)
#pragma once

#include "engine/physics/moving_wall.hpp"
#include "engine/physics/side_conditions.hpp"

namespace wakelab::physics {

/// Fluid that is pumped or squeezed into a gap with no way out is let go at this density.
constexpr double density_limit = 0.3;

/// `f` is what would arrive if there were no boundary.
template <class L, class T, class Node>
void apply_boundary_conditions(const Node& node, Populations<L, T>& f) {
  SideConditions<L, T, Node> sides(node);
  node.for_each_side([&](const auto& side) { sides.apply(side, f); });
  node.for_each_body([&](const auto& body) {
    BounceBack<L, T> bounce_back(
        fixed_wall<L::dim>(body.axis, node.inputs().seconds, node.position(), node.period()),
        node.density(0));
    body.for_each_link([&](const WallLink<T>& link) {
      f[link.direction] = bounce_back.reflect(node, link, f[link.direction]);
    });
    bounce_back.count(node, body.axis.group);
  });
  Mask<T> is_at_boundary = node.has_links();
  const auto step_heat = [&](const auto& meet_movers) {
    if (!node.has_heat()) return;
    ThermalWalls<L, T, Node> heat(node);
    meet_movers(heat);
    node.keep_heat(heat.result());
  };
  if (node.has_movers()) {
    MovingWalls<L, T, Node> movers(node);
    is_at_boundary = is_at_boundary | movers.apply(f);
    step_heat([&](auto& heat) { movers.pass_on(heat); });
  } else {
    step_heat([](auto& /*heat*/) {});
  }

  const T density = compute_moments<L>(f)[density_at];
  sides.finish_outlets(f);
  const Mask<T> is_limited = is_at_boundary & (T(density_limit) < abs(density));
  when(is_limited, [&] {
    const T added =
        select(is_limited, clamp(density, T(-density_limit), T(density_limit)) - density, T(0.0));
    f[0] = f[0] + added;
    node.add(0, limited_mass_at, added);
  });
}

}  // namespace wakelab::physics
