#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "engine/analysis/quantities.hpp"
#include "engine/analysis/statistics.hpp"
#include "engine/instruments/trust.hpp"
#include "engine/scene/toml.hpp"
#include "engine/scene/write.hpp"
#include "engine/setup/timeline.hpp"
#include "tests/support/complaint.hpp"
#include "tests/support/flows.hpp"

namespace wakelab {
namespace {

using std::numbers::pi;

Scene warm_box(const Settings& settings) {
  return parse_scene(R"(domain = { size = [1, 1], cells = 32 }
                        heat = { conductivity = 1, expansion = 1, temperature = 0 }
                        sides = { left = "wall", right = "wall", bottom = "wall", top = "wall" })",
                     "box", settings);
}

double mean_temperature(Simulation& flow) {
  flow.check_health();
  return flow.units().celsius(flow.reduction().temperature_sum / flow.reduction().cells);
}

double mean_heat(const Series& series, double start) {
  return statistics_of(series.signal(heat_flow, start)).mean;
}

TEST(Heat, a_wave_is_carried_and_diffuses_as_in_theory) {
  Simulation flow(periodic_box({1, 1, 0}, {"domain.cells=48", "fluid.viscosity=0.01",
                                           "heat.diffusivity=0.002", "initial.velocity=[1, 0.5]",
                                           "initial.temperature=20 + sin(2*pi*(x + y))"}),
                  test_device());
  flow.advance_towards(1.1);
  for (const double x : {0.1, 0.35, 0.6, 0.8}) {
    EXPECT_NEAR(flow.value_at({x, 0.5, 0}).temperature - 20,
                std::exp(-0.002 * 8 * pi * pi * flow.time()) *
                    std::sin(2 * pi * (x + 0.5 - 1.5 * flow.time())),
                0.02);
  }
}

TEST(Heat, stays_within_the_scenes_temperatures_at_any_prandtl_and_rayleigh_number) {
  for (const char* fluid : {"heat.prandtl=0.01", "heat.prandtl=100"}) {
    for (const char* precision : {"solver.precision=single", "solver.precision=half"}) {
      Simulation flow(warm_box({fluid, precision, "fluid.gravity=[0, -1]", "fluid.rayleigh=1e10",
                                "sides.left.temperature=1", "sides.bottom.temperature=-2",
                                "body.hot={at=[0.5, 0.3], diameter=0.2, temperature=1}"}),
                      test_device());
      for (int n = 0; n < 40; ++n) {
        flow.advance(301);
        flow.check_health();
        ASSERT_GE(flow.units().celsius(flow.reduction().coldest), -2.001) << fluid;
        ASSERT_LE(flow.units().celsius(flow.reduction().hottest), 1.001) << fluid;
      }
      EXPECT_GT(flow.peak_speed(), 0.01 * flow.reference().speed) << fluid;
    }
  }
}

TEST(Heat, a_flux_through_a_curved_wall_warms_a_closed_box_at_its_rate) {
  for (const char* motion :
       {"body.rod.angle=0", "body.rod.oscillation={amplitude=[0.1, 0], frequency=0.5}"}) {
    Simulation flow(warm_box({"domain.cells=48", "fluid.viscosity=0.02", "heat.diffusivity=0.02",
                              "body.rod={at=[0.5, 0.5], diameter=0.4, heat_flux=3}", motion}),
                    test_device());
    flow.advance_towards(8);
    const double watts = 3 * pi * 0.4;
    EXPECT_NEAR(mean_heat(flow.monitors().heat().bodies()[0], 4) / watts, 1, 0.01) << motion;
    EXPECT_NEAR(mean_temperature(flow) / (watts * 0.02 * flow.time() / (1 - 0.04 * pi)), 1, 0.02)
        << motion;
  }
}

TEST(Heat, what_a_hot_body_gives_the_cold_sides_take_on_any_levels) {
  for (const char* levels :
       {"domain.refine=0", "domain.refine=1", "refinement=[{from=[0, 0], to=[0.55, 0.6]}]"}) {
    Simulation flow(warm_box({levels, "fluid.gravity=[0, -1]", "fluid.viscosity=0.01",
                              "sides.left.temperature=0", "sides.right.temperature=0",
                              "body.hot={at=[0.5, 0.4], diameter=0.2, temperature=1}",
                              "body.fin={shape='box', at=[0.5, 0.55], size=[0.14, 0.3]}",
                              "body.fin.conductivity=20", "body.fin.part_of=hot"}),
                    test_device());
    flow.advance_towards(80);
    const HeatMonitors& heat = flow.monitors().heat();
    EXPECT_NEAR(-(mean_heat(heat.sides()[0], 78) + mean_heat(heat.sides()[1], 78)) /
                    mean_heat(heat.bodies()[0], 78),
                1, 0.01)
        << levels;
    EXPECT_EQ(heat.sides()[2].last()[heat_flow], 0);
  }
}

TEST(Heat, a_body_that_is_towed_gives_the_heat_of_one_in_a_stream) {
  for (const char* surface : {"body.rod.temperature=21", "body.rod.heat_flux=0.1"}) {
    const auto nusselt_of = [&](const Settings& settings) {
      Simulation flow(
          periodic_box({2, 1, 0}, Settings{"domain.cells=96", "fluid.viscosity=0.02",
                                           "heat.prandtl=1", "reference.speed=1",
                                           "body.rod={at=[1, 0.5], diameter=0.3}", surface} +
                                      settings),
          test_device());
      flow.advance_towards(1.5);
      return statistics_of(flow.monitors().heat().bodies()[0].signal(nusselt, 1)).mean;
    };
    EXPECT_NEAR(
        nusselt_of({"body.rod.motion.offset=['-t', 0]"}) / nusselt_of({"initial.velocity=[1, 0]"}),
        1, promised_error)
        << surface;
  }
}

TEST(Heat, a_stable_layer_stays_at_rest) {
  Simulation flow(warm_box({"fluid.gravity=[0, -1]", "fluid.rayleigh=1e4", "initial.temperature=y",
                            "sides.bottom.temperature=0", "sides.top.temperature=1"}),
                  test_device());
  flow.advance_towards(60);
  for (const PointValue& value : whole_flow(flow)) ASSERT_LT(glm::length(value.velocity), 2e-5);
}

TEST(Heat, the_fluid_keeps_its_temperature_when_the_scenes_change) {
  Scene scene =
      warm_box({"fluid.viscosity=0.01", "initial.temperature=30 + x", "solver.precision=half"});
  Simulation flow(scene, test_device());
  flow.advance(50);
  for (const char* edit : {"heat.temperature=28", "heat.temperature=-100", "heat.temperature=30"}) {
    flow.update(scene = edited(scene, {parse_edit(edit)}));
    flow.advance(150);
    EXPECT_NEAR(mean_temperature(flow), 30.5, 0.01) << edit;
  }
  scene.domain.cells = 45;
  Simulation finer(scene, test_device());
  finer.continue_from(flow.state(Keep::borrowed));
  EXPECT_NEAR(finer.value_at({0.3, 0.5, 0}).temperature, flow.value_at({0.3, 0.5, 0}).temperature,
              0.01);
}

TEST(Heat, a_hot_wall_that_is_erased_leaves_its_heat_in_the_fluid) {
  Scene scene =
      warm_box({"fluid.viscosity=0.02", "body.hot={at=[0.5, 0.5], diameter=0.3, temperature=50}"});
  Simulation flow(scene, test_device());
  flow.advance(200);
  scene.bodies.clear();
  flow.update(scene);
  const double mean = mean_temperature(flow);
  EXPECT_GT(flow.value_at({0.5, 0.5, 0}).temperature, 40);
  flow.advance(1000);
  EXPECT_NEAR(mean_temperature(flow) / mean, 1, 1e-4);
}

TEST(Heat, each_piece_of_a_passage_has_its_own_surface) {
  Simulation flow(parse_scene(R"(domain = { size = [3, 1], cells = 16 }
      fluid.viscosity = 0.05
      heat.prandtl = 5
      body = [{ shape = "box", at = [0.75, 0.5], size = [1.5, 0.8], hollow = true },
              { shape = "box", at = [2.25, 0.5], size = [1.5, 0.8], hollow = true, temperature = 30 }])",
                              "duct", {}),
                  test_device());
  flow.advance_towards(5);
  EXPECT_LT(flow.value_at({0.8, 0.15, 0}).temperature, 20.01);
  EXPECT_GT(flow.value_at({2.5, 0.15, 0}).temperature, 27);
}

TEST(Heat, keys_that_cannot_work_together_are_named) {
  using testing::HasSubstr;
  const auto fault = [](const Settings& settings) {
    return complaint_of([&] { small_tunnel(settings); });
  };
  EXPECT_THAT(fault({"body.post.temperature=30"}), HasSubstr("[heat]"));
  EXPECT_THAT(fault({"heat={prandtl=1, diffusivity=1}"}), HasSubstr("Keep one"));
  EXPECT_THAT(fault({"heat.prandtl=1", "sides.top={temperature=1, heat_flux=2}"}),
              HasSubstr("Keep one"));
  EXPECT_THAT(fault({"heat.prandtl=1", "fluid.rayleigh=1e4"}), HasSubstr("gravity"));
  EXPECT_THAT(fault({"heat.temperature=-300"}), HasSubstr("too small"));
  const Scene swapped =
      small_tunnel({"heat.prandtl=1", "body.post.temperature=30", "body.post.heat_flux=2"});
  EXPECT_EQ(swapped.bodies[0].thermal, ThermalSurface{.heat_flux = 2});
  EXPECT_TRUE(parse_scene(scene_text(parse_scene("[heat]", "bare", {})), "saved", {}).heat);
}

}  // namespace
}  // namespace wakelab
