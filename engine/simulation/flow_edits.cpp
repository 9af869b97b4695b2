#include "engine/simulation/flow_edits.hpp"

#include <cmath>
#include <deque>
#include <random>

namespace wakelab {
namespace {

using physics::density_at;
using physics::temperature_at;
using physics::velocity_at;

/// Changes the cells of every block that are in a box. `change` takes a cell's place and state.
void change_cells(const Hierarchy& blocks, const Box& box,
                  const std::function<void(const BlockFlow&, const Vec3&, CellState&)>& change) {
  for (const BlockFlow& block : blocks.flows()) {
    for (const CellBox& part : block.solver->portions_to_write(block.grid().cells_near(box, 0))) {
      std::vector<CellState> states = block.solver->read(part);
      part.for_each([&](const Cell& cell) {
        change(block, block.grid().position(cell), states[part.index(cell)]);
      });
      block.solver->write(part, states);
    }
  }
}

/// In the plane of x and the axis `across`.
void add_eddy(const Hierarchy& blocks, const Vec3& centre, const Vec3& reach, int across,
              double swirl) {
  change_cells(blocks, {centre - 2.5 * reach, centre + 2.5 * reach},
               [&](const BlockFlow& /*block*/, const Vec3& at, CellState& state) {
                 // The curl of a Gaussian, which has no divergence and so makes no sound.
                 const Vec3 r = (at - centre) / reach;
                 const double turn = swirl * 2 * std::exp(-glm::dot(r, r));
                 state[velocity_at] -= turn * r[across];
                 state[velocity_at + across] += turn * r.x;
               });
}

}  // namespace

Vec3 take_out(const FlowView& flow, const Hierarchy& blocks, const AmbientPressure& pressure) {
  const Vec3 force = pressure.gradient / flow.units().density / flow.units().acceleration();
  change_cells(blocks, flow.grid().bounds(),
               [&](const BlockFlow& block, const Vec3& at, CellState& state) {
                 state[density_at] -= pressure.at(at) / flow.units().pressure();
                 for (int axis = 0; axis < 3; ++axis)
                   state[velocity_at + axis] -= std::ldexp(force[axis] / 2, -block.level());
               });
  return force;
}

void refill(const BlockFlow& block, const CellBox& box, std::vector<uint8_t> old_marks) {
  const Boundary& boundary = *block.boundary;
  BlockSolver& solver = *block.solver;
  Ranks& ranks = solver.ranks();
  std::vector<uint8_t> marks = boundary.marks(box & solver.own());
  const auto uncovers = [](int before, int now) {
    return before != now && before != physics::fluid_mark && now != physics::solid_mark;
  };
  if (!ranks.any(!std::ranges::equal(old_marks, marks, std::not_fn(uncovers)))) return;
  old_marks = ranks.all_gather(std::move(old_marks));
  marks = ranks.all_gather(std::move(marks));
  const auto is_uncovered = [&](const Cell& cell) {
    return uncovers(old_marks[box.index(cell)], marks[box.index(cell)]);
  };
  std::vector<Cell> uncovered;
  box.for_each([&](const Cell& cell) {
    if (is_uncovered(cell)) uncovered.push_back(cell);
  });
  std::vector<CellState> states = ranks.all_gather(solver.read(box));
  const auto for_neighbours = [&](const Cell& cell, auto visit) {
    (CellBox{cell, cell + 1}.grown(1) & box).for_each(visit);
  };
  std::deque<Cell> front;
  for (const Cell& cell : uncovered) {
    CellState& state = states[box.index(cell)];
    const double kept =
        old_marks[box.index(cell)] == physics::conductor_mark ? state[temperature_at] : 0;
    state = {};
    state[temperature_at] = kept;
    for_neighbours(cell, [&](const Cell& other) {
      if (old_marks[box.index(other)] == physics::fluid_mark && boundary.is_sound(other))
        front.push_back(other);
    });
  }
  for (; !front.empty(); front.pop_front()) {
    const CellState& filled = states[box.index(front.front())];
    for_neighbours(front.front(), [&](const Cell& cell) {
      if (!is_uncovered(cell)) return;
      CellState& state = states[box.index(cell)];
      state[density_at] = filled[density_at];
      if (old_marks[box.index(cell)] == physics::solid_mark)
        state[temperature_at] = filled[temperature_at];
      old_marks[box.index(cell)] = physics::fluid_mark;
      front.push_back(cell);
    });
  }
  for (const CellBox& part : solver.portions_to_write(box))
    solver.write(part, std::span(states).subspan(box.index(part.low), part.count()));
}

void perturb(const FlowView& flow, const Hierarchy& blocks) {
  const Case& spec = flow.spec();
  const Obstacles& obstacles = flow.obstacles();
  constexpr double strength = 0.15;  // about the eddy's top speed, over that of the free stream
  const Vec3 downstream = spec.free_stream_direction();
  if (is_heated_from_below(spec)) {
    // Off the middle, so that it has a part of every mode.
    const Vec3& size = spec.domain.size;
    add_eddy(blocks, size * Vec3(0.43, 0.47, 0.39), Vec3(std::min(size.x, size.y) / 5.5),
             std::abs(spec.fluid.gravity.z) > std::abs(spec.fluid.gravity.y) ? 2 : 1,
             0.02 * flow.reference().speed / flow.units().speed());
  }
  if (downstream == Vec3(0)) return;
  std::mt19937 random(static_cast<unsigned>(flow.step()));
  const auto jitter = [&] { return static_cast<double>(random() % 1024) / 1024 - 0.5; };
  for (const BodyGroup& group : obstacles.groups()) {
    const Box body = group.bounds & flow.grid().bounds();
    const Body& first = obstacles.first_of(group);
    const bool is_lopsided = first.spin != 0 || (first.shape == ShapeKind::airfoil &&
                                                 std::remainder(first.angle, 180) != 0);
    if (body.empty() || is_lopsided || first.hollow) continue;
    const double least = 2 * flow.spacing_around(body);
    // The eddy lies along an upright body that the stream crosses, and otherwise along z.
    const int along = longest_axis(glm::abs(first.axis)) == 1 && downstream.y == 0 ? 1 : 2;
    const int across = 3 - along;
    const double radius = std::clamp(std::min(body.size().x, body.size()[across]) / 2, least,
                                     std::max(least, spec.domain.size[across] / 8));
    const Vec3 centre =
        body.centre() +
        downstream * (glm::dot(body.size(), glm::abs(downstream)) / 2 + radius * (2.5 + jitter()));
    const double swirl =
        std::copysign(strength, jitter()) * spec.inflow.speed / flow.units().speed();
    Vec3 reach(radius);
    reach[along] = std::max(radius, body.size()[along] / 2);
    add_eddy(blocks, centre, reach, across, swirl);
  }
}

void push_fluid(const FlowView& flow, const Hierarchy& blocks, const Stir& stir) {
  const double speed = 1.6 * flow.reference().pacing_speed;
  const double radius = std::max(stir.width, 3 * flow.grid().spacing);
  const double length = glm::distance(stir.from, stir.to);
  const int pushes = static_cast<int>(std::min(std::ceil(length / radius), 64.0));
  const double swirl = 2.0 / (flow.grid().dimension() - 1);
  for (int n = 1; n <= pushes; ++n) {
    const Vec3 way = (stir.to - stir.from) / length;
    const Vec3 centre = glm::mix(stir.from, stir.to, 1.0 * n / pushes);
    const Box box{centre - 3 * radius, centre + 3 * radius};
    const BlockFlow& finest = blocks[flow.block_around({centre, centre})];
    const Cell middle(glm::round(finest.grid().coordinates(centre)));
    if (!finest.grid().cells_near(box, 0).contains(middle)) continue;
    Ranks& ranks = finest.solver->ranks();
    if (ranks.any(finest.solver->own().contains(middle) && finest.boundary->is_solid(middle)))
      continue;
    const CellState there = ranks.all_gather(finest.solver->read({middle, middle + 1}))[0];
    const double* own = &there[velocity_at];
    const double lacking =
        std::min(speed / flow.units().speed(), 0.15) - glm::dot(way, Vec3(own[0], own[1], own[2]));
    const Vec3 push = way * std::max(0.0, lacking) * 0.6 * std::min(1.0, length / pushes / radius);
    change_cells(blocks, box, [&](const BlockFlow& /*block*/, const Vec3& at, CellState& state) {
      // A Gaussian jet and its return flow, which together have no divergence.
      const Vec3 r = (at - centre) / radius;
      const Vec3 gain = std::exp(-glm::dot(r, r)) *
                        (push - swirl * (push * glm::dot(r, r) - r * glm::dot(push, r)));
      for (int axis = 0; axis < 3; ++axis) state[velocity_at + axis] += gain[axis];
    });
  }
}

}  // namespace wakelab
