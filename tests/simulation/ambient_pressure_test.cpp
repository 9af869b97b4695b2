#include <numbers>

#include "engine/analysis/statistics.hpp"
#include "engine/instruments/instruments.hpp"
#include "tests/support/flows.hpp"

namespace wakelab {
namespace {

Scene tank_of_water(const Settings& settings) {
  return parse_scene(R"(
      domain = { size = [1, 1], cells = 32 }
      fluid = { viscosity = 0.05, density = 1000, acceleration = [0, -9.81] }
      sides = { left = "wall", right = "wall", bottom = "wall", top = "wall" }
      body = [{ name = "b", shape = "box", size = [0.3, 0.3], at = [0.5, 0.5] }]
      probe = [{ name = "deep", at = [0.1, 0.2] }, { name = "high", at = [0.1, 0.7] }])",
                     "tank", settings);
}

std::vector<double> loads_after(const Scene& scene, double time) {
  Simulation simulation(scene, test_device());
  simulation.advance_towards(time);
  return simulation.monitors().total().last();
}

TEST(AmbientPressure, is_hydrostatic_at_probes_in_fields_and_in_pictures) {
  for (const char* start : {"initial.pressure=0", "initial.pressure=9810*(0.5 - y)"}) {
    wakelab::Run run(tank_of_water({start}), test_device());
    run.advance(64);
    const std::vector<Series>& probes = run.flow().monitors().probes();
    EXPECT_NEAR(probes[0].last()[probe_pressure], 9810 * 0.3, 0.01) << start;
    EXPECT_NEAR(probes[1].last()[probe_pressure], -9810 * 0.2, 0.01) << start;
    EXPECT_NEAR(run.flow().value_at({0.9, 0.1, 0}).pressure, 9810 * 0.4, 0.01) << start;
    EXPECT_NEAR(Drawing(run).samples[32].pressure, 9810 * (0.5 - 1.5 / 32), 0.01) << start;
    EXPECT_LT(run.flow().reduction().peak_speed_squared, 1e-16) << start;
  }
}

TEST(AmbientPressure, buoys_bodies_that_overlap_or_are_sunk_in_the_floor_by_what_they_displace) {
  const std::string second = "body.c={shape='box', size=[0.3, 0.3], at=[0.65, 0.5]}";
  EXPECT_NEAR(loads_after(tank_of_water({second}), 0.1)[fy], 9810 * 0.45 * 0.3, 1);
  EXPECT_NEAR(loads_after(tank_of_water({"body.b.at=[0.5, 0]"}), 0.1)[fy], 9810 * 0.15 * 0.3, 1);
}

TEST(AmbientPressure, acts_at_the_middle_of_what_is_displaced) {
  const std::vector<double> loads =
      loads_after(tank_of_water({"body.b={shape='polygon', points=[[0, 0], [0.3, 0], [0, 0.3]], "
                                 "at=[0.4, 0.4], angle=90}"}),
                  0.1);
  EXPECT_NEAR(loads[mz] / loads[fy], 0.5, 1e-3);
}

TEST(AmbientPressure, an_offset_changes_no_force_even_on_a_body_with_a_dry_face) {
  const Settings box{"fluid={viscosity=0.02}", "sides.top={kind='wall', velocity=[1, 0]}",
                     "body.b.at=[0.5, 0.15]"};
  const std::vector<double> plain = loads_after(tank_of_water(box), 2);
  for (const char* offset :
       {"initial.pressure=5", "initial.pressure=101325", "initial.pressure=101325 + 0*x"})
    EXPECT_THAT(loads_after(tank_of_water(box + Settings{offset}), 2),
                testing::Pointwise(testing::DoubleNear(1e-5), plain));

  Simulation closed(tank_of_water(box + Settings{"initial.pressure=101325"}), test_device());
  closed.advance(64);
  EXPECT_NEAR(closed.monitors().probes()[0].last()[probe_pressure], 101325, 1);
  EXPECT_EQ(loads_after(small_tunnel({"initial.pressure=101325"}), 1),
            loads_after(small_tunnel(), 1));
}

TEST(AmbientPressure, is_balanced_in_a_control_volume) {
  const Scene scene = tank_of_water(
      {"initial.pressure=101325", "instrument=[{kind='volume', from=[0.2, 0.2], to=[0.8, 0.8]}]"});
  Simulation simulation(scene, test_device());
  Instruments instruments;
  instruments.prepare(simulation, scene);
  simulation.advance(Instruments::lead);
  EXPECT_LT(instruments.read(simulation, scene).at(0).terms.at(0).value, 0.01);
}

TEST(AmbientPressure, a_gust_pushes_a_body_as_shaking_it_would_and_by_the_fluid_it_displaces) {
  const Settings channel{
      "domain={size=[3, 2], cells=80}", "sides.top=slip",        "sides.bottom=slip",
      "body.post.at=[1.5, 1]",          "fluid.viscosity=0.002", "reference.speed=1"};
  const auto push = [&](const Settings& settings) {
    Simulation simulation(small_tunnel(channel + settings), test_device());
    simulation.advance_towards(8);
    const Signal force = simulation.monitors().total().signal(fx, 4);
    Signal in_phase = force;
    for (size_t n = 0; n < force.times.size(); ++n)
      in_phase.values[n] *= 2 * std::cos(std::numbers::pi * force.times[n]);
    return statistics_of(in_phase).mean / (0.02 * std::numbers::pi) / (std::numbers::pi * 0.0225);
  };
  EXPECT_NEAR(push({"inflow.profile=0.02*sin(pi*t)"}) -
                  push({"inflow.speed=0", "body.post.motion.offset=['0.02/pi*cos(pi*t)', 0]"}),
              1, 0.1);
}

}  // namespace
}  // namespace wakelab
