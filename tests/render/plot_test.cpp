#include "app/render/plot.hpp"

#include "app/render/report_plot.hpp"
#include "engine/instruments/instruments.hpp"
#include "engine/instruments/report.hpp"
#include "tests/support/flows.hpp"

namespace wakelab {
namespace {

TEST(Plot, keeps_the_level_from_before_a_change_in_range_but_not_its_jolt) {
  Curve drag{"Cd", ""};
  for (int n = 0; n < 100; ++n) drag.add(n, n < 40 ? 2 : n < 43 ? 50 : 1);
  const Rect extent = extent_of({&drag, 1}, {"t", "s", false, 60});
  EXPECT_THAT(extent.low.y, testing::AllOf(testing::Gt(0.5), testing::Lt(1)));
  EXPECT_THAT(extent.high.y, testing::AllOf(testing::Gt(2), testing::Lt(2.5)));
}

TEST(Plot, shows_the_quantity_that_the_view_names_or_else_the_first) {
  const auto labels = [](const Settings& view) {
    const Scene scene = small_tunnel(view + Settings{"probe=[{name='tap', at=[1, 0.5]}]"});
    Simulation simulation(scene, test_device());
    simulation.advance_towards(0.1);
    std::vector<std::string> found;
    for (const Curve& curve : report_on(simulation, scene.view).curves())
      found.push_back(curve.label + " " + curve.unit);
    return found;
  };
  EXPECT_THAT(labels({"view.quantity=force"}), testing::ElementsAre("Fx N/m", "Fy N/m"));
  EXPECT_THAT(labels({"view.quantity=pressure"}), testing::ElementsAre("Cd ", "Cl "));
  EXPECT_THAT(labels({"view.quantity=pressure", "view.plot=tap"}), testing::ElementsAre("p Pa"));
}

TEST(Plot, shows_noise_as_zero_and_a_small_flows_own_values_as_they_are) {
  const Scene scene =
      small_tunnel({"inflow.speed=1e-6", "fluid.reynolds=10", "view.quantity=force",
                    "instrument=[{ kind = 'loop', from = [0.3, 0.25], to = [0.9, 0.75] }]"});
  Simulation flow(scene, test_device());
  flow.advance(5000);
  EXPECT_EQ(text_of(Instruments().read(flow, scene)[0].terms[0]), "Circulation 0 m²/s");
  const std::vector<std::string> lines = headlines_of(report_on(flow, scene.view));
  EXPECT_TRUE(lines.at(0).ends_with("e-13 N/m")) << lines[0];
  EXPECT_EQ(lines.at(1), "Fy 0 N/m");
}

TEST(Plot, of_a_flow_without_bodies_is_its_kinetic_energy) {
  Simulation simulation(periodic_box({1, 1, 0}, {"domain.cells=16", "initial.velocity=[0.6, 0]",
                                                 "reference.speed=2"}),
                        test_device());
  simulation.advance_towards(1);
  Case faster = simulation.spec();
  faster.reference.speed = 3;
  simulation.update(faster);
  simulation.advance_towards(2);
  const std::vector<Curve> curves = report_on(simulation, {}).curves();
  ASSERT_EQ(curves.size(), 1);
  EXPECT_EQ(curves[0].signal.times.at(0), 0);
  EXPECT_THAT(curves[0].signal.values,
              testing::AllOf(testing::Not(testing::IsEmpty()),
                             testing::Each(testing::DoubleNear(0.6 * 0.6 / 2, 1e-4))));
}

}  // namespace
}  // namespace wakelab
