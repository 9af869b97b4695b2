#include "engine/instruments/force_error.hpp"
#include "engine/instruments/trust.hpp"
#include "tests/support/flows.hpp"

namespace wakelab {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

constexpr const char* lidded =
    "sides={left='wall', right='wall', bottom='wall', top={kind='wall', velocity=[1, 0]}}";

struct Judged {
  Judged(const Settings& settings, double time) {
    Simulation simulation(small_tunnel(settings), test_device());
    simulation.advance_towards(time);
    const std::vector<Finding> findings = assess(simulation, time / 2);
    trust = overall(findings);
    warnings = warnings_from(findings);
  }
  Trust trust;
  std::vector<std::string> warnings;
};

TEST(Trust, judges_each_body_whatever_the_reference_length) {
  for (const char* speck :
       {"body.speck={diameter=0.005, at=[1.5, 0.7]}", "body.speck={diameter=0.04, at=[1.5, 0.7]}",
        "body.speck={shape='stroke', width=0.04, points=[[1.2, 0.7], [1.8, 0.7]], "
        "erased=[{points=[[1.42, 0.7], [1.58, 0.7]], width=0.4}]}"}) {
    const Judged judged({lidded, "domain.cells=64", "reference.length=1", speck}, 0.2);
    EXPECT_EQ(judged.trust, Trust::poor) << speck;
    EXPECT_THAT(judged.warnings, Contains(HasSubstr("cells across speck"))) << speck;
  }
}

TEST(Trust, judges_a_gap_that_carries_flow_and_not_a_dead_corner) {
  const Settings channel{"domain={size=[3, 1], cells=64}", "sides={top='wall', bottom='wall'}",
                         "fluid.viscosity=0.05", "inflow.speed=0.05"};
  EXPECT_THAT(Judged(channel + Settings{"body.post={diameter=0.92, at=[1, 0.5]}"}, 3).warnings,
              Contains(HasSubstr("cells between the body and the")));
  EXPECT_THAT(Judged(channel + Settings{"body.post={shape='box', size=[0.5, 2], at=[1, 0.5], "
                                        "erased=[{points=[[-1, 0], [1, 0]], width=0.06}]}"},
                     3)
                  .warnings,
              Contains(HasSubstr("cells across a gap in the body")));
  EXPECT_EQ(Judged(channel + Settings{"body.post={diameter=0.5, at=[1, 0.25]}"}, 12).trust,
            Trust::good);
}

TEST(Trust, counts_all_that_blocks_a_section) {
  const Settings row{
      "body.post={diameter=0.16, at=[0.6, 0.2]}", "body.b={diameter=0.16, at=[0.62, 0.5]}",
      "body.c={diameter=0.16, at=[0.6, 0.8]}", "body.behind={diameter=0.2, at=[1.5, 0.35]}"};
  for (const char* sides :
       {"sides={top='slip', bottom='slip'}", "sides={top='wall', bottom='wall'}", "sides={}"})
    EXPECT_THAT(Judged(row + Settings{sides}, 0.1).warnings, Contains(HasSubstr("48 % blockage")))
        << sides;
}

TEST(Trust, the_walls_of_a_duct_are_no_blockage) {
  const Judged bend(
      {"domain={size=[1, 1], cells=120}", "sides={right='wall', bottom='wall', top='outflow'}",
       "fluid.viscosity=0.02",
       "body.post={shape='polygon', points=[[-0.1, 0.3], [0.7, 0.3], [0.7, 1.1], [-0.1, 1.1]]}"},
      12);
  EXPECT_THAT(bend.warnings, testing::IsEmpty());
  const Judged venturi({"body.post={shape='polygon', points=[[0.2, 0], [0.8, 0.4], [1.6, 0]]}",
                        "body.roof={shape='polygon', points=[[0.2, 1], [0.8, 0.6], [1.6, 1]]}"},
                       0.5);
  EXPECT_THAT(venturi.warnings, Not(Contains(HasSubstr("blockage"))));
  EXPECT_THAT(venturi.warnings, Contains(HasSubstr("side is")));
}

TEST(Trust, a_body_in_a_pipe_is_not_judged_against_open_flow) {
  const Judged judged({"domain.size=[3, 1, 1]", "fluid.reynolds=10",
                       "body=[{diameter=1, axis=[1, 0, 0], hollow=true}, {shape='sphere', "
                       "diameter=0.4, at=[1.5, 0.5, 0.5]}]"},
                      0.5);
  EXPECT_THAT(judged.warnings, testing::Contains(testing::HasSubstr("those in this channel")));
  EXPECT_THAT(judged.warnings,
              testing::Not(testing::Contains(testing::HasSubstr("tunnel larger"))));
}

TEST(Trust, a_near_inlet_or_outlet_counts_however_wide_the_tunnel) {
  const Settings wide{"domain={size=[8, 8], cells=320}"};
  EXPECT_THAT(Judged(wide + Settings{"body.post.at=[0.9, 4]"}, 2).warnings,
              Contains(HasSubstr("The inlet is 3.0 lengths")));
  EXPECT_THAT(Judged(wide + Settings{"body.post.at=[7.4, 4]"}, 2).warnings,
              Contains(HasSubstr("The outlet is 2.0 lengths")));
}

TEST(Trust, follows_a_body_that_moves) {
  const Settings tank{"sides={left='wall', right='wall', bottom='wall', top='wall'}",
                      "domain.cells=64"};
  const Judged towed(tank + Settings{"body.post.motion.offset=['-t', 0]"}, 2);
  EXPECT_EQ(towed.trust, Trust::poor);
  EXPECT_THAT(towed.warnings, Contains(HasSubstr("post has left the tunnel")));
  // It ends in the middle, and has grazed the floor on the way.
  EXPECT_THAT(Judged(tank + Settings{"body.post.motion.offset=[0, '-0.165*(1 - cos(2*pi*t))']"}, 2)
                  .warnings,
              Contains(HasSubstr("between the body and the bottom side")));
}

TEST(Trust, buoyancy_is_good_in_a_tank_and_rough_where_the_fluid_can_fall_out) {
  const Settings box{"domain.cells=64", "fluid={viscosity=0.05, acceleration=[0, -9.81]}",
                     "body.post={shape='box', size=[0.3, 0.3], at=[1, 0.5]}"};
  EXPECT_EQ(
      Judged(box + Settings{"sides={left='wall', right='wall', bottom='wall', top='wall'}"}, 5)
          .trust,
      Trust::good);
  EXPECT_THAT(Judged(box, 0.1).warnings, Contains(HasSubstr("weight drives it")));
}

TEST(Trust, judges_a_stroke_that_is_still_gliding_away_from_one_that_it_touched) {
  Scene scene = small_tunnel({"body.post={ shape = 'stroke', points = [[0.5, 0.3], [0.5, 0.6]] }",
                              "body.arm={ shape = 'stroke', points = [[0.5, 0.6], [0.8, 0.6]] }"});
  Simulation simulation(scene, test_device());
  simulation.advance(200);
  scene.bodies[1].at.x = 0.6;
  simulation.update(scene);
  simulation.advance(2);
  EXPECT_EQ(
      placed_obstacles(scene, simulation.placements(), simulation.obstacles()).groups().size(), 2);
  EXPECT_NE(overall(assess(simulation, 0)), Trust::good);
}

TEST(Trust, is_never_good_for_a_sheared_contact_or_a_source_with_no_way_out) {
  const auto warnings = [](const Settings& settings) {
    Simulation simulation(small_tunnel(settings), test_device());
    simulation.advance(2000);
    return warnings_from(assess(simulation, simulation.time() / 2));
  };
  for (const auto& [floor, spin] :
       {std::pair("sides.bottom={ velocity = [1, 0] }", "body.post.spin=0"),
        {"sides.bottom=wall", "body.post.spin=5"}})
    EXPECT_THAT(warnings({"domain.cells=96", "fluid.reynolds=5", "sides.top=wall", floor, spin,
                          "body.post.at=[0.6, 0.15]"}),
                testing::Contains(testing::HasSubstr("between the body and the bottom side")));
  EXPECT_THAT(warnings({"sides={ left = 'wall', right = 'wall', bottom = 'wall', top = 'wall' }",
                        "body.post.blowing=0.1"}),
              testing::Contains(testing::HasSubstr("closed tank")));
}

TEST(Trust, does_not_measure_a_drifting_body_against_its_vanishing_mean_force) {
  Simulation simulation(parse_scene(R"(
      domain = { size = [4, 4], cells = 64 }
      fluid.viscosity = 0.2
      initial.velocity = ['y - 2', 0]
      body = [{ at = [2, 2.6], diameter = 1, free = { along = ['x', 'y'], turn = true } }]
      [sides]
      left = 'periodic'
      right = 'periodic'
      bottom = { kind = 'wall', velocity = [-2, 0] }
      top = { kind = 'wall', velocity = [2, 0] })",
                                    "sheared"),
                        test_device());
  simulation.advance_towards(40);
  const ForceError error(simulation, 20, places_since(simulation, 20), false);
  EXPECT_LT(error.total, 0.1);
}

// Reruns with a finer grid and a shorter step put this force 3.1 % off.
TEST(Trust, counts_the_stokes_layer_in_the_size_of_a_body_that_makes_sound) {
  Simulation simulation(parse_scene(R"(
      solver.lattice_speed = 0.1
      domain = { size = [8, 8], cells = 384 }
      sides = { left = 'wall', right = 'wall', bottom = 'wall', top = 'wall' }
      fluid.viscosity = 0.08368
      [[body]]
      at = [3.9729, 4.034]
      diameter = 0.9352
      motion.offset = [0, '0.00737 * (1 - cos(2*pi*t))'])",
                                    "shaken"),
                        test_device());
  simulation.advance_towards(3);
  const ForceError error(simulation, 1, places_since(simulation, 1), true);
  EXPECT_GT(error.total - error.terms.back().share, 0.031);
}

}  // namespace
}  // namespace wakelab
