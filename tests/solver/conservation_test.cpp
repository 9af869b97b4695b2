#include <random>
#include <regex>

#include "engine/solver/convert.hpp"
#include "tests/support/flows.hpp"

namespace wakelab {
namespace {

using Totals = std::array<double, 4>;  // mass, then momentum

DeviceGroup group_for(const Workload& work) {
  const Backend& backend = work.backend();
  return {work.device, Partition({whole_block({work.size})}, work.device, false, 1),
          backend.build_kernels(work, backend.default_variant(work))};
}

/// A solver by itself, with none of a Simulation's controls.
struct Stirred {
  Stirred(const Scheme& scheme, const Settings& sides)
      : scene(periodic_box({3.7, 1.2, dimension(scheme.lattice) == 3 ? 0.7 : 0},
                           settings_for(scheme) + sides + Settings{"domain.cells=12"})),
        box(grid_of(scene.domain).cells()),
        boundary(scene, {}),
        group(group_for({test_device(), scheme, box.high})),
        solver(std::make_unique<BlockSolver>(group, Grid{box.high})) {
    solver->set_boundary(boundary);
    std::mt19937 random(1);
    std::vector<CellState> states(box.count());
    for (CellState& state : states) {
      for (int k = 0; k <= scene.dimension(); ++k)
        state[k] = std::uniform_real_distribution(-0.01, 0.03)(random);
    }
    solver->write(box, states);
  }

  Readings advance(unsigned count) const {  // NOLINT(modernize-use-nodiscard)
    std::vector<StepInputs> steps(count);
    for (unsigned n = 0; n < count; ++n)
      steps[n] = {.fluid = {0.6, 1 - 1 / 0.6, 0, {}},
                  .sides = {},
                  .free_stream_gain = {},
                  .time_step_ratio = 1,
                  .seconds = 1,
                  .step = n};
    Readings readings;
    solver->begin(steps);
    solver->step(static_cast<int>(count));
    solver->end(readings);
    return readings;
  }

  [[nodiscard]] Totals means() const {
    Totals sums{};
    for (const CellState& state : solver->read(box)) {
      for (int k = 0; k < 4; ++k) sums[k] += state[k] / static_cast<double>(box.count());
    }
    return sums;
  }

  /// Rounding errors add up like a random walk; in half precision, four standard deviations of it.
  [[nodiscard]] double tolerance(unsigned steps) const {
    const Scheme scheme = scene.scheme();
    if (scheme.precision != Precision::half)
      return scheme.precision == Precision::single ? 1e-7 : 1e-15;
    const physics::Quantisation quantisation = quantisation_for(scheme, {});
    double variance = 0;
    for (int k = 0; k < scheme.values_per_cell(); ++k)
      variance += quantisation.unit[k] * quantisation.unit[k] / 6;
    return 4 * std::sqrt(variance * steps / static_cast<double>(box.count()));
  }

  Scene scene;
  CellBox box;
  Boundary boundary;
  DeviceGroup group;
  std::unique_ptr<BlockSolver> solver;
};

class Conservation : public testing::TestWithParam<Scheme> {};
INSTANTIATE_TEST_SUITE_P(, Conservation, testing::ValuesIn(all_schemes()), scheme_name);

TEST_P(Conservation, a_periodic_box_keeps_mass_and_momentum_and_walls_keep_mass) {
  constexpr unsigned steps = 200;
  const Stirred open(GetParam(), {});
  const Totals before = open.means();
  open.advance(steps);
  for (int k = 0; k < 4; ++k) EXPECT_NEAR(open.means()[k], before[k], open.tolerance(steps)) << k;

  const Stirred walled(
      GetParam(), {"sides.left=wall", "sides.right=wall", "sides.bottom=slip", "sides.top=wall"});
  walled.advance(steps);
  EXPECT_NEAR(walled.means()[0], before[0], walled.tolerance(steps));
  EXPECT_LT(std::abs(walled.means()[1]), 0.9 * before[1]);
}

TEST(Solver, counts_the_mass_that_the_density_limiter_lets_go) {
  const Stirred box({.precision = Precision::full}, {"sides.left=wall", "sides.right=wall"});
  std::vector<CellState> states = box.solver->read(box.box);
  for (CellState& state : states) state[physics::density_at] += 0.35;
  box.solver->write(box.box, states);
  const double before = box.means()[0];
  double counted = 0;
  for (const Accumulator& sums : box.advance(20).accumulators)
    counted += sums[physics::limited_mass_at];
  EXPECT_LT(counted, -1);
  EXPECT_NEAR((box.means()[0] - before) * static_cast<double>(box.box.count()), counted, 1e-7);
}

TEST(Solver, sums_over_the_largest_side_do_not_wrap) {
  for (const Cell& grid : {Cell(64, 32, 1), Cell(8, 6000, 6000), Cell(4, 1 << 20, 1 << 20)}) {
    const unsigned long long area = 1ULL * grid.y * grid.z;
    RawAccumulator raw{};
    raw[physics::area_at] =
        area * physics::to_fixed_point(1.0, physics::accumulator_scale(grid.x, grid.y, grid.z));
    std::vector<Accumulator> sums;
    read_accumulators({&raw, 1}, grid, sums);
    EXPECT_EQ(sums[0][physics::area_at], area);
  }
}

TEST(Solver, refuses_kernels_that_were_built_for_another_grid) {
  const Workload other{test_device(), {}, {16, 16, 1}};
  const auto kernels = other.backend().build_kernels(other, other.backend().default_variant(other));
  EXPECT_THROW(Stirred({}, {}).solver->solver_of(0)->use(kernels), std::logic_error);
}

TEST(Solver, refuses_parameters_that_are_not_finite) {
  const Stirred box({}, {});
  StepInputs step{.fluid = {0.6, 1 - 1 / 0.6, 0, {NAN, 0, 0}},
                  .sides = {},
                  .free_stream_gain = {},
                  .time_step_ratio = 1,
                  .seconds = 1,
                  .step = 0};
  EXPECT_THROW(box.solver->begin({&step, 1}), RunError);
  step.fluid = {0.4, 1 - 1 / 0.4, 0, {}};
  EXPECT_THROW(box.solver->begin({&step, 1}), RunError);
}

TEST(Solver, refuses_a_grid_that_cannot_fit_and_names_one_that_would) {
  EXPECT_THAT(
      [] {
        return Simulation(periodic_box(Vec3(1), {"domain.cells=20000"}), test_device()).step();
      },
      testing::ThrowsMessage<InputError>(testing::ResultOf(
          [](const std::string& text) {  // GoogleTest's own patterns have no ranges on Windows
            return std::regex_search(text,
                                     std::regex("finest that fits is domain.cells = [0-9]{2,4} "));
          },
          true)));
}

}  // namespace
}  // namespace wakelab
