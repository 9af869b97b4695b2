#include <fmt/core.h>
#include <fmt/format.h>

#include "engine/instruments/trust.hpp"
#include "engine/run/rollback.hpp"
#include "tests/support/flows.hpp"

namespace wakelab {
namespace {

using testing::Contains;
using testing::HasSubstr;

Scene walled(const std::string& bodies, const Settings& settings = {}) {
  return small_tunnel(Settings{"domain.cells=40", "sides.top=wall", "sides.bottom=wall",
                               "reference.length=0.3", "body=" + bodies} +
                      settings);
}

std::vector<std::string> warnings_of(const Simulation& simulation) {
  return warnings_from(assess(simulation, simulation.time() / 2));
}

TEST(Robustness, the_reynolds_slider_may_jump_from_end_to_end) {
  for (const Settings& solver : {Settings{"domain.cells=64"},
                                 {"solver.precision=half"},
                                 {"domain.size=[2, 1, 0.4]", "domain.cells=20"}}) {
    Simulation simulation(small_tunnel(solver), test_device());
    for (const char* reynolds :
         {"fluid.reynolds=1e7", "fluid.reynolds=0.1", "fluid.reynolds=1e7"}) {
      simulation.update(small_tunnel(solver + Settings{reynolds}));
      simulation.advance(6000);
      EXPECT_TRUE(simulation.has_arrived());
      EXPECT_LT(simulation.peak_speed(), 4) << reynolds << " " << solver[0];
    }
  }
}

TEST(Robustness, a_tunnel_painted_shut_stalls_the_fan_and_says_so) {
  for (const char* reynolds : {"fluid.reynolds=1", "fluid.reynolds=1e7"}) {
    Simulation simulation(walled("[]", {reynolds}), test_device());
    simulation.advance(1500);
    simulation.update(walled(
        "[{ shape = 'stroke', width = 0.003, points = [[0.8, -0.1], [1.1, 1.1]] }]", {reynolds}));
    simulation.advance(20'000);
    EXPECT_LT(std::abs(simulation.monitors().inflow_delivered()), 0.05);
    EXPECT_THAT(warnings_of(simulation), Contains(HasSubstr("The inlet delivers")));
    EXPECT_EQ(overall(assess(simulation, 0)), Trust::poor);
  }
}

TEST(Robustness, a_sealed_pocket_comes_to_rest_behind_a_wall_thinner_than_a_cell) {
  Simulation simulation(walled("[]"), test_device());
  simulation.advance(1500);
  simulation.update(
      walled("[{ shape = 'stroke', width = 0.001, points = [[0.6, 0.3], [1.2, 0.41], [0.83, 0.7], "
             "[0.6, 0.3]] }]"));
  simulation.advance(8000);
  const PointValue early = simulation.value_at({0.85, 0.48, 0});
  simulation.advance(4000);
  const PointValue late = simulation.value_at({0.85, 0.48, 0});
  EXPECT_LT(glm::length(late.velocity), 1e-4);
  EXPECT_NEAR(late.pressure, early.pressure, 1e-3);
  EXPECT_GT(simulation.value_at({0.85, 0.85, 0}).velocity.x, 1);
}

TEST(Robustness, the_cells_that_a_periodic_image_leaves_are_filled_with_fluid_at_rest) {
  Scene scene = small_tunnel({"sides.bottom=periodic", "sides.top=periodic",
                              "body.post.at=[0.6, 0]", "body.post.diameter=0.6"});
  Simulation simulation(scene, test_device());
  simulation.advance(500);
  scene.sides[2] = scene.sides[3] = {SideKind::wall};
  simulation.update(scene);
  for (const PointValue& value : simulation.read({{12, 20, 0}, {17, 24, 1}}))
    EXPECT_EQ(value.velocity, -simulation.velocity_lead().uniform * simulation.units().speed());
}

TEST(Robustness, a_spinning_body_may_touch_a_wall) {
  for (const char* shape : {"diameter = 0.3", "shape = 'box', size = [0.3, 0.3]"}) {
    for (const char* reynolds : {"fluid.reynolds=10", "fluid.reynolds=1e4", "fluid.reynolds=1e7"}) {
      Simulation simulation(
          walled(fmt::format("[{{ at = [0.6, 0.149], spin = 20, {} }}]", shape), {reynolds}),
          test_device());
      simulation.advance(8000);
      EXPECT_LT(simulation.reduction().speed_squared_sum / simulation.reduction().cells, 0.02)
          << shape << " " << reynolds;
    }
  }
}

TEST(Robustness, a_wall_or_a_spin_may_become_a_thousand_times_faster_at_once) {
  const Settings closed{"sides.left=wall", "sides.right=wall", "fluid.viscosity=1e-3"};
  Simulation spinner(walled("[{ at = [1, 0.5], diameter = 0.3, spin = 1 }]", closed),
                     test_device());
  Simulation lid(walled("[]", closed + Settings{"sides.top.velocity=[1, 0]"}), test_device());
  spinner.advance(200);
  lid.advance(200);
  spinner.update(walled("[{ at = [1, 0.5], diameter = 0.3, spin = 1000 }]", closed));
  lid.update(walled("[]", closed + Settings{"sides.top.velocity=[1000, 0]"}));
  for (Simulation* simulation : {&spinner, &lid}) {
    simulation->advance(8000);
    EXPECT_LT(simulation->peak_speed(), 2 * simulation->reference().speed);
  }
}

TEST(Robustness, a_closed_box_keeps_its_mean_density_around_a_spinning_body) {
  Simulation simulation(walled("[{ at = [0.53, 0.37], diameter = 0.3, spin = 5 }]",
                               {"sides.left=wall", "sides.right=wall"}),
                        test_device());
  simulation.advance(20'000);
  // Left to itself, the leak through the interpolated wall would have passed the dynamic pressure.
  const double mean = simulation.reduction().density_sum / simulation.reduction().cells *
                      simulation.units().pressure();
  EXPECT_LT(std::abs(mean), 0.02 * simulation.reference().dynamic_pressure());
}

TEST(Divergence, is_explained_rolled_back_and_cured_by_its_remedy) {
  for (const char* precision : {"solver.precision=single", "solver.precision=half"}) {
    const Settings lesson{"solver.collision=bgk", "solver.turbulence=off", precision};
    wakelab::Run run(small_tunnel(lesson), test_device());
    Rollback rollback(run.flow());
    ASSERT_TRUE(rollback.is_on());
    Scene scene = small_tunnel(lesson + Settings{"fluid.reynolds=1e6"});
    try {
      for (int n = 0; n < 500; ++n) {
        if (n == 30) run.update(scene);
        run.advance(100);
        rollback.follow(run);
      }
      FAIL() << "BGK stayed finite";
    } catch (const Diverged& divergence) {
      EXPECT_THAT(divergence.what(),
                  testing::AllOf(HasSubstr("BGK"), HasSubstr("solver.collision=auto")));
      scene.solver = divergence.remedy.solver;
    }
    const int64_t failed_at = run.flow().step();
    run.restore(rollback.take().value());
    EXPECT_THAT(run.flow().step(), testing::AllOf(testing::Gt(0), testing::Lt(failed_at)));
    EXPECT_LT(run.flow().peak_speed(), 3);

    wakelab::Run cured(scene, test_device());
    cured.take_over(run);
    EXPECT_NO_THROW(cured.advance(10'000));
  }
}

TEST(Trust, a_resolved_and_settled_flow_has_no_warning_and_a_coarse_one_names_each_fault) {
  Simulation channel(load_scene("channel", {"domain.cells=24"}), test_device());
  channel.advance_towards(60);
  EXPECT_THAT(warnings_of(channel), testing::IsEmpty());
  Simulation coarse(small_tunnel({"fluid.reynolds=1e5", "solver.lattice_speed=0.15"}),
                    test_device());
  coarse.advance(512);
  for (const char* fault : {"Mach", "7 cells across the body", "boundary layer", "30 % blockage",
                            "not settled", "turbulence model"}) {
    EXPECT_THAT(warnings_of(coarse), Contains(HasSubstr(fault)));
  }
}

TEST(OpenSides, grow_no_ripple_at_a_short_time_step) {
  Simulation simulation(
      small_tunnel({"domain={size=[4, 3, 3], cells=18}", "fluid.viscosity=0.008",
                    "solver.lattice_speed=0.01",
                    "body.post={shape='sphere', diameter=1, at=[1.5, 1.5, 1.5]}"}),
      test_device());
  simulation.advance(8000);
  EXPECT_LT(simulation.peak_speed(), 1.4);
}

}  // namespace
}  // namespace wakelab
