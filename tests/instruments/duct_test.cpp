// Hollow bodies, sides at a set pressure, fitted inflows, and the instrument that measures them.
#include <gmock/gmock.h>

#include <numbers>

#include "engine/instruments/instruments.hpp"
#include "engine/simulation/simulation.hpp"
#include "tests/support/flows.hpp"

namespace wakelab {
namespace {

std::map<std::string, double> duct_terms(const FlowView& flow, const Scene& scene) {
  std::map<std::string, double> terms;
  const Reading reading = Instruments().read(flow, scene).at(0);
  for (const Term& term : reading.terms) terms[term.key] = term.value;
  return terms;
}

std::map<std::string, double> duct_after(const Scene& scene, double time) {
  Simulation flow(scene, test_device());
  flow.advance_towards(time);
  return duct_terms(flow, scene);
}

/// 0.8 m across, in a tunnel whose other sides are left as they come.
Scene round_pipe(const Settings& settings = {}) {
  return parse_scene(R"(domain = { size = [2, 1, 1], cells = 24 }
      fluid.viscosity = 0.08
      body = [{ name = "pipe", at = [1, 0.5, 0.5], diameter = 0.8, axis = [1, 0, 0], hollow = true }]
      instrument = [{ kind = "duct", from = [0.5, 0.5, 0.5], to = [1.5, 0.52, 0.5] }])",
                     "test", settings);
}

/// 0.5 m wide, and just as long as the domain.
Scene hollow_channel(const Settings& settings = {}) {
  return parse_scene(R"(domain = { size = [3, 1], cells = 40 }
      fluid.viscosity = 0.05
      body = [{ name = "channel", shape = "box", at = [1.5, 0.41], size = [3, 0.5], hollow = true }]
      instrument = [{ kind = "duct", from = [1, 0.4], to = [2, 0.4] }])",
                     "test", settings);
}

TEST(CrossSection, has_the_hydraulic_diameter_and_the_friction_of_the_tables) {
  const auto developed = [](const Scene& scene) {
    return DevelopedFlow(CrossSection::of_side(scene, Obstacles(scene), 0));
  };
  const DevelopedFlow round = developed(round_pipe());
  EXPECT_NEAR(round.section().hydraulic_diameter(), 0.8, 1e-3);
  EXPECT_NEAR(round.friction_constant(), 64, 0.2);
  EXPECT_NEAR(round.share_at({0, 0.5, 0.5}), 2, 0.005);
  EXPECT_NEAR(developed(hollow_channel()).friction_constant(), 96, 0.2);
  // Shah and London (1978).
  const DevelopedFlow square = developed(
      round_pipe({"body.pipe={}", "sides={bottom='wall', top='wall', back='wall', front='wall'}"}));
  EXPECT_NEAR(square.section().hydraulic_diameter(), 1, 1e-9);
  EXPECT_NEAR(square.friction_constant(), 56.91, 0.1);
}

TEST(Duct, a_pipe_between_two_pressures_follows_hagen_and_poiseuille) {
  // dp = 32 mu U L / D^2 is 8 for U = 1.
  const Scene scene = round_pipe({"sides.left={pressure=101333}", "sides.right={pressure=101325}"});
  EXPECT_NEAR(reference_in(scene).reynolds(), 10, 0.05);
  auto terms = duct_after(scene, 5);
  EXPECT_NEAR(terms["flow_rate"] / (std::numbers::pi * 0.16), 1, 0.02);
  EXPECT_NEAR(terms["pressure_drop"], 4, 0.04);
  EXPECT_NEAR(terms["friction_factor"] * terms["reynolds"] / 64, 1, 0.02);
  EXPECT_NEAR(terms.at("error"), 0, 0.02);
}

TEST(Duct, fluid_enters_wherever_the_pressure_is_higher_and_follows_an_edit) {
  // dp = 12 mu U L / H^2 is 7.2 for U = 1.
  const Scene scene = hollow_channel({"sides.left={pressure=7.2}"});
  Simulation flow(scene, test_device());
  flow.advance_towards(6);
  EXPECT_NEAR(duct_terms(flow, scene)["flow_rate"], 0.5, 0.005);
  flow.update(hollow_channel({"sides.left={pressure=-3.6}"}));
  flow.advance_towards(16);
  EXPECT_NEAR(duct_terms(flow, scene)["flow_rate"], -0.25, 0.0025);
  EXPECT_NEAR(duct_terms(flow, scene)["friction_factor"], 96 / 10.0, 0.1);
}

TEST(Duct, a_parabolic_inflow_fits_a_passage_and_follows_it) {
  const Scene scene = hollow_channel({"inflow.profile=parabolic"});
  Simulation flow(scene, test_device());
  flow.advance_towards(8);
  EXPECT_EQ(flow.reference().length, 1);
  EXPECT_NEAR(flow.value_at({0.03, 0.41, 0}).velocity.x, 1.5, 0.015);
  EXPECT_NEAR(duct_terms(flow, scene)["friction_factor"], 96 / 20.0, 0.05);
  flow.update(hollow_channel({"inflow.profile=parabolic", "body.channel.at.y=0.6"}));
  flow.advance_towards(20);
  EXPECT_NEAR(flow.value_at({0.03, 0.6, 0}).velocity.x, 1.5, 0.015);
}

TEST(Duct, a_developed_inflow_fits_what_a_step_leaves_of_the_inlet) {
  Simulation flow(hollow_channel({"inflow.profile=developed", "sides={bottom='wall', top='wall'}",
                                  "body.channel={shape='box', at=[0, 0], size=[2, 1]}"}),
                  test_device());
  flow.advance_towards(8);
  EXPECT_NEAR(flow.value_at({0.03, 0.75, 0}).velocity.x, 1.5, 0.015);
}

TEST(Duct, hollow_bodies_that_abut_make_one_passage_round_a_bend) {
  // They meet on a row of the cells' centres.
  const Scene scene = hollow_channel(
      {"sides={right='wall', top='outflow'}", "domain.size=[3, 2]", "domain.cells=80",
       "body.channel={shape='box', at=[1, 0.2625], size=[2, 0.5], hollow=true}",
       "body.leg={shape='box', at=[1.75, 1.5125], size=[0.5, 2], hollow=true}",
       "instrument.duct.from=[0.5, 0.3]", "instrument.duct.to=[1.7, 1.5]",
       "inflow.profile=parabolic"});
  EXPECT_EQ(Obstacles(scene).groups().size(), 1);
  auto terms = duct_after(scene, 12);
  EXPECT_NEAR(terms["flow_rate"], 0.5, 0.005);
  // Both legs carry the same kinetic energy.
  EXPECT_NEAR(terms["loss_coefficient"],
              2 * terms["pressure_drop"] / std::pow(terms["mean_speed"], 2), 0.05);
  EXPECT_FALSE(terms.contains("error"));
}

}  // namespace
}  // namespace wakelab
