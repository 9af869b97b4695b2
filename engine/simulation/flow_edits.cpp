#include "engine/simulation/flow_edits.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <cmath>
#include <deque>
#include <random>

#include "engine/physics/boundary_condition.hpp"
#include "engine/physics/moment_schemes.hpp"
#include "engine/solver/convert.hpp"

namespace wakelab {
namespace {

using physics::density_at;
using physics::velocity_at;

/// Trilinear, over fluid cells only.
CellState interpolate(const CellBox& box, const std::vector<CellState>& states, const Vec3& at) {
  const Cell base(glm::floor(at));
  CellState sum{};
  double total = 0;
  (CellBox{base, base + 2} & box).for_each([&](const Cell& cell) {
    const Vec3 nearness = 1.0 - glm::abs(at - Vec3(cell));
    const double weight = nearness.x * nearness.y * nearness.z;
    if (std::isnan(states[box.index(cell)][density_at])) return;
    total += weight;
    for (int k = 0; k < physics::moment_count(3); ++k)
      sum[k] += weight * states[box.index(cell)][k];
  });
  for (double& value : sum.items) value = total > 0 ? value / total : 0;
  return sum;
}

/// A collision with no limiter may be on its way to diverging, which must not be handed on.
CellState within_limits(CellState state) {
  for (int k = 0; k < physics::moment_count(3); ++k) {
    const double limit = k == density_at             ? physics::density_limit
                         : k < physics::stress_at(3) ? physics::speed_limit
                                                     : physics::stress_limit;
    state[k] = std::clamp(state[k], -limit, limit);
  }
  return state;
}

/// Of whole rows. A solid cell's density is NaN.
std::vector<CellState> read_rows(const FlowState& state, const CellBox& box) {
  const auto [values, solid] = state.lattice.cells->rows(box);
  std::vector<CellState> states = decode(state.setup->spec.scheme(), state.lattice.ranges, values);
  for (size_t n = 0; n < states.size(); ++n) {
    if (solid[n] != 0) states[n][density_at] = std::nan("");
  }
  return states;
}

}  // namespace

std::vector<CellState> initial_flow(const Setup& setup, const Boundary& boundary,
                                    const Units& units, const CellBox& box) {
  const Case& spec = setup.spec;
  // After a collision, stress = -(2/3) (tau - 1) * rate of strain.
  const double stiffness = -2.0 / 3 * (3 * setup.reference.viscosity / units.viscosity() - 0.5);
  const int dimension = setup.grid.dimension();
  const Vec3 lead = setup.driving / units.acceleration() / 2.0;
  const AmbientPressure idle = InitialPressure(spec).idle;
  std::vector<CellState> states(box.count());
  tbb::parallel_for(
      tbb::blocked_range<int64_t>(0, box.count(), 4096),
      [&](const tbb::blocked_range<int64_t>& range) {
        const VectorEvaluator formula(spec.initial.velocity.value_or(VectorFormula{}));
        const Evaluator pressure(spec.initial.pressure);
        const auto velocity = [&](const Vec3& cell) {
          return formula(setup.grid.position(cell)) / units.speed();
        };
        for (int64_t n = range.begin(); n < range.end(); ++n) {
          const int64_t row = n / box.size().x;
          const Cell cell =
              box.low + Cell(n % box.size().x, row % box.size().y, row / box.size().y);
          if (boundary.is_solid(cell)) continue;
          std::array<Vec3, 3> slope{Vec3(0), Vec3(0), Vec3(0)};
          for (int axis = 0; axis < dimension && spec.initial.velocity; ++axis) {
            const Vec3 step = 0.25 * inward_normal(2 * axis);
            slope[axis] =
                stiffness * 2.0 * (velocity(Vec3(cell) + step) - velocity(Vec3(cell) - step));
          }
          const Vec3 u = velocity(cell) + (spec.initial.velocity ? lead : Vec3(0));
          const double mean = (slope[0].x + slope[1].y + slope[2].z) / dimension;
          const Vec3 at = setup.grid.position(cell);
          states[n] = {(pressure(at) - idle.at(at)) / units.pressure(),
                       u.x,
                       u.y,
                       u.z,
                       slope[0].x - mean,
                       (slope[0].y + slope[1].x) / 2,
                       slope[1].y - mean,
                       (slope[0].z + slope[2].x) / 2,
                       (slope[1].z + slope[2].y) / 2};
        }
      });
  return states;
}

void resample(const FlowState& from, const FlowView& to, Solver& solver, double slice) {
  const Grid& grid = from.setup->grid;
  const Units& units = from.control.clock.units;
  const auto place_of = [&](const Cell& cell) {
    Vec3 at = to.grid().position(cell);
    if (to.grid().dimension() == 2) at.z = slice;
    return glm::clamp(grid.coordinates(at), Vec3(0), Vec3(grid.size - 1));
  };
  const double speed = units.speed() / to.units().speed();
  const double strain = to.units().seconds / units.seconds;
  std::vector<CellBox> waiting = in_portions(to.grid().cells());
  while (!waiting.empty()) {
    const CellBox box = waiting.back();
    waiting.pop_back();
    CellBox source =
        CellBox{Cell(place_of(box.low)), Cell(place_of(box.high - 1)) + 2} & grid.cells();
    source.low.x = 0;
    source.high.x = grid.size.x;
    if (const int axis = box.size().z > 1 ? 2 : 1;
        source.count() > (1 << 21) && box.size()[axis] > 1) {
      waiting.insert(waiting.end(), 2, box);  // a much finer source would not fit at once
      waiting.rbegin()[0].low[axis] = waiting.rbegin()[1].high[axis] =
          (box.low[axis] + box.high[axis]) / 2;
      continue;
    }
    const std::vector<CellState> old_states = read_rows(from, source);
    std::vector<CellState> states(box.count());
    tbb::parallel_for(box.low.y, box.high.y, [&](int y) {
      CellBox{{box.low.x, y, box.low.z}, {box.high.x, y + 1, box.high.z}}.for_each(
          [&](const Cell& cell) {
            CellState& state = states[box.index(cell)] =
                interpolate(source, old_states, place_of(cell));
            state[density_at] *= speed * speed;
            for (int k = velocity_at; k < physics::moment_count(3); ++k)
              state[k] *= k < physics::stress_at(3) ? speed : strain;
            state = within_limits(state);
          });
    });
    solver.write(box, states);
  }
}

Vec3 take_out(const FlowView& flow, Solver& solver, const AmbientPressure& pressure) {
  const Vec3 force = pressure.gradient / flow.units().density / flow.units().acceleration();
  for (const CellBox& box : in_portions(flow.grid().cells())) {
    std::vector<CellState> states = solver.read(box);
    box.for_each([&](const Cell& cell) {
      states[box.index(cell)][density_at] -=
          pressure.at(flow.grid().position(cell)) / flow.units().pressure();
      for (int axis = 0; axis < 3; ++axis)
        states[box.index(cell)][physics::velocity_at + axis] -= force[axis] / 2;
    });
    solver.write(box, states);
  }
  return force;
}

void refill(const FlowView& flow, Solver& solver, const CellBox& box,
            std::vector<uint8_t> was_solid) {
  std::vector<Cell> uncovered;
  box.for_each([&](const Cell& cell) {
    if (was_solid[box.index(cell)] != 0 && !flow.boundary().is_solid(cell))
      uncovered.push_back(cell);
  });
  if (uncovered.empty()) return;

  std::vector<CellState> states = solver.read(box);
  const auto for_neighbours = [&](const Cell& cell, auto visit) {
    (CellBox{cell, cell + 1}.grown(1) & box).for_each(visit);
  };
  std::deque<Cell> front;
  for (const Cell& cell : uncovered) {
    states[box.index(cell)] = {};
    for_neighbours(cell, [&](const Cell& other) {
      if (was_solid[box.index(other)] == 0) front.push_back(other);
    });
  }
  for (; !front.empty(); front.pop_front()) {
    const Cell filled = front.front();
    for_neighbours(filled, [&](const Cell& cell) {
      if (was_solid[box.index(cell)] == 0 || flow.boundary().is_solid(cell)) return;
      states[box.index(cell)][density_at] = states[box.index(filled)][density_at];
      was_solid[box.index(cell)] = 0;
      front.push_back(cell);
    });
  }
  solver.write(box, states);
}

void perturb(const FlowView& flow, Solver& solver) {
  const Case& spec = flow.spec();
  const Obstacles& obstacles = flow.obstacles();
  constexpr double strength = 0.15;  // about the eddy's top speed, over that of the free stream
  const Vec3 downstream = spec.free_stream_direction();
  if (downstream == Vec3(0)) return;
  std::mt19937 random(static_cast<unsigned>(flow.step()));
  const auto jitter = [&] { return static_cast<double>(random() % 1024) / 1024 - 0.5; };
  for (const BodyGroup& group : obstacles.groups()) {
    const Box body = group.bounds & flow.grid().bounds();
    const Body& first = obstacles.first_of(group);
    const bool is_lopsided = first.spin != 0 || (first.shape == ShapeKind::airfoil &&
                                                 std::remainder(first.angle, 180) != 0);
    if (body.empty() || is_lopsided) continue;
    const double radius =
        std::clamp(std::min(body.size().x, body.size().y) / 2, 2 * flow.grid().spacing,
                   std::max(2 * flow.grid().spacing, spec.domain.size.y / 8));
    const Vec3 centre =
        body.centre() +
        downstream * (glm::dot(body.size(), glm::abs(downstream)) / 2 + radius * (2.5 + jitter()));
    const double swirl =
        std::copysign(strength, jitter()) * spec.inflow.speed / flow.units().speed();
    const Vec3 reach(radius, radius, std::max(radius, body.size().z / 2));
    for (const CellBox& box :
         in_portions(flow.grid().cells_near({centre - 2.5 * reach, centre + 2.5 * reach}, 0))) {
      std::vector<CellState> states = solver.read(box);
      box.for_each([&](const Cell& cell) {
        // The curl of a Gaussian, which has no divergence and so makes no sound.
        const Vec3 r = (flow.grid().position(cell) - centre) / reach;
        const double turn = swirl * 2 * std::exp(-glm::dot(r, r));
        states[box.index(cell)][velocity_at] -= turn * r.y;
        states[box.index(cell)][velocity_at + 1] += turn * r.x;
      });
      solver.write(box, states);
    }
  }
}

void push_fluid(const FlowView& flow, Solver& solver, const Stir& stir) {
  const double speed = 1.6 * flow.reference().pacing_speed;
  const double radius = std::max(stir.width, 3 * flow.grid().spacing);
  const double length = glm::distance(stir.from, stir.to);
  const int pushes = static_cast<int>(std::min(std::ceil(length / radius), 64.0));
  const double swirl = 2.0 / (flow.grid().dimension() - 1);
  for (int n = 1; n <= pushes; ++n) {
    const Vec3 way = (stir.to - stir.from) / length;
    const Vec3 centre = glm::mix(stir.from, stir.to, 1.0 * n / pushes);
    const CellBox box = flow.grid().cells_near({centre - 3 * radius, centre + 3 * radius}, 0);
    const Cell middle(glm::round(flow.grid().coordinates(centre)));
    if (!box.contains(middle) || flow.boundary().is_solid(middle)) continue;
    std::vector<CellState> states = solver.read(box);
    const double* own = &states[box.index(middle)][velocity_at];
    const double lacking =
        std::min(speed / flow.units().speed(), 0.15) - glm::dot(way, Vec3(own[0], own[1], own[2]));
    const Vec3 push = way * std::max(0.0, lacking) * 0.6 * std::min(1.0, length / pushes / radius);
    box.for_each([&](const Cell& cell) {
      // A Gaussian jet and its return flow, which together have no divergence.
      const Vec3 r = (flow.grid().position(cell) - centre) / radius;
      const Vec3 gain = std::exp(-glm::dot(r, r)) *
                        (push - swirl * (push * glm::dot(r, r) - r * glm::dot(push, r)));
      for (int axis = 0; axis < 3; ++axis)
        states[box.index(cell)][velocity_at + axis] += gain[axis];
    });
    solver.write(box, states);
  }
}

}  // namespace wakelab
