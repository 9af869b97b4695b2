#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "engine/analysis/quantities.hpp"
#include "engine/analysis/statistics.hpp"
#include "engine/scene/frame.hpp"
#include "engine/scene/toml.hpp"
#include "engine/setup/timeline.hpp"
#include "tests/support/complaint.hpp"
#include "tests/support/flows.hpp"

namespace wakelab {
namespace {

constexpr double tank_cell = 1.0 / 48;

/// A disc 12 cells across, free in the plane.
Scene disc_in_a_tank(const Settings& settings) {
  return parse_scene(R"(domain = { size = [1, 1.5], cells = 72 }
      fluid = { viscosity = 0.004, gravity = [0, -1] }
      sides = { left = "wall", right = "wall", bottom = "wall", top = "wall" }
      body = [{ name = "disc", at = [0.5, 0.75], diameter = 0.25, free = { along = ["x", "y"], turn = true, density = 2 } }])",
                     "tank", settings);
}

Signal path_of(const FlowView& flow, MotionChannel channel, double start = 0, size_t body = 0) {
  return flow.monitors().motions().at(body).signal(channel, start);
}

double last_of(const FlowView& flow, MotionChannel channel, size_t body = 0) {
  return flow.monitors().motions().at(body).last()[channel];
}

void expect_at_rest(const FlowView& flow, double share, size_t body = 0) {
  for (const MotionChannel channel : {motion_vx, motion_vy}) {
    const Statistics found = statistics_of(path_of(flow, channel, 0.9 * flow.time(), body));
    EXPECT_LT(std::max(-found.min, found.max), share * flow.reference().speed);
  }
}

class AnyDensity : public testing::TestWithParam<double> {};
INSTANTIATE_TEST_SUITE_P(FreeBody, AnyDensity, testing::Values(0.1, 0.8, 1.2, 10, 10'000));

TEST_P(AnyDensity, a_disc_goes_smoothly_to_the_floor_or_the_lid_and_rests_there) {
  Simulation flow(disc_in_a_tank({fmt::format("body.disc.free.density={}", GetParam())}),
                  test_device());
  flow.advance(7000);
  const double sign = GetParam() > 1 ? -1 : 1;
  const Statistics height = statistics_of(path_of(flow, motion_y));
  EXPECT_LT(std::max(0.75 - height.min, height.max - 0.75), 0.625);
  EXPECT_NEAR(last_of(flow, motion_y), 0.75 + sign * 0.625, 0.6 * tank_cell);
  expect_at_rest(flow, 0.02);
  // While it gathers speed, it never turns back.
  for (const double speed : path_of(flow, motion_vy).between(0, flow.time() / 20).values)
    ASSERT_GT(sign * speed, -1e-9);
}

TEST_P(AnyDensity, a_thin_card_comes_to_lie_flat) {
  Simulation flow(disc_in_a_tank({fmt::format(
                      "body.disc={{shape='box', at=[0.5, 0.75], size=[0.35, 0.02], angle=25, "
                      "free={{along=['x', 'y'], turn=true, density={}}}}}",
                      GetParam())}),
                  test_device());
  flow.advance(14'000);
  EXPECT_NEAR(std::abs(last_of(flow, motion_y) - 0.75), 0.75 - 0.01 - 0.75 * tank_cell,
              0.75 * tank_cell);
  EXPECT_NEAR(std::remainder(last_of(flow, motion_angle), 180), 0, 4);
}

TEST(FreeBody, a_light_flat_one_rises_to_the_lid_without_ringing) {
  for (const char* size : {"[0.7, 0.02]", "[0.5, 0.004]", "[0.35, 0.1]"}) {
    for (const char* viscosity : {"fluid.viscosity=0.004", "fluid.viscosity=0.0005"}) {
      Simulation flow(
          disc_in_a_tank({fmt::format("body.disc={{shape='box', at=[0.5, 1], size={}, angle=25, "
                                      "free={{along=['x', 'y'], turn=true, density=0.1}}}}",
                                      size),
                          viscosity}),
          test_device());
      flow.advance(6000);
      double highest = 0;
      for (const double height : path_of(flow, motion_y).values) {
        highest = std::max(highest, height);
        ASSERT_GT(height, highest - tank_cell / 4) << size << viscosity;
      }
      EXPECT_GT(highest, 1.35) << size << viscosity;
      const Statistics speed = statistics_of(path_of(flow, motion_vy));
      EXPECT_GT(speed.min, -speed.max / 4) << size << viscosity;
    }
  }
}

TEST(FreeBody, a_heavy_one_falls_as_in_a_vacuum_by_either_kind_of_weight) {
  for (const char* weight : {"fluid.density=1", "fluid={viscosity=0.004, acceleration=[0, -1]}"}) {
    Simulation flow(disc_in_a_tank({"body.disc.free.density=1e4", weight}), test_device());
    flow.advance_towards(0.9);
    EXPECT_NEAR(last_of(flow, motion_y), 0.75 - flow.time() * flow.time() / 2, 0.01) << weight;
    EXPECT_NEAR(last_of(flow, motion_vy), -flow.time(), 0.01) << weight;
  }
}

TEST(FreeBody, one_as_dense_as_the_fluid_stays_or_goes_with_it) {
  Simulation still(disc_in_a_tank({"body.disc.free.density=1", "fluid.acceleration=[0, -5]"}),
                   test_device());
  still.advance(500);
  EXPECT_NEAR(last_of(still, motion_y), 0.75, 1e-9);
  Simulation carried(small_tunnel({"domain.cells=48", "body.post.free={along=['x', 'y']}"}),
                     test_device());
  carried.advance(700);
  EXPECT_NEAR(last_of(carried, motion_vx), carried.value_at({1.7, 0.1, 0}).velocity.x, 0.01);
  EXPECT_GT(last_of(carried, motion_vx), 0.9);
}

TEST(FreeBody, a_spring_and_a_damper_ring_as_in_theory) {
  const double mass = 1e4 * std::numbers::pi / 64;
  Simulation flow(
      disc_in_a_tank({"fluid.gravity=[0, 0]",
                      fmt::format("body.disc.free={{along=['y'], density=1e4, offset=[0, 0.1], "
                                  "stiffness=[0, {}], damping=[0, {}]}}",
                                  4 * mass, 0.1 * mass)}),
      test_device());
  const double rate = std::sqrt(4 - 0.05 * 0.05);
  for (const double time : {3.0, 10.0, 14.0}) {
    flow.advance_towards(time);
    const double t = flow.time();
    EXPECT_NEAR(last_of(flow, motion_y) - 0.75,
                0.1 * std::exp(-0.05 * t) * (std::cos(rate * t) + 0.05 / rate * std::sin(rate * t)),
                1e-3);
  }
  EXPECT_EQ(last_of(flow, motion_x), 0.5);
}

TEST(FreeBody, a_hinged_bar_swings_as_a_compound_pendulum) {
  Simulation flow(disc_in_a_tank({"body.disc={shape='box', at=[0.5, 0.75], size=[0.05, 0.5], "
                                  "free={turn=true, density=1e4, hinge=[0, 0.25], angle=10}}"}),
                  test_device());
  const double period = 2 * std::numbers::pi * std::sqrt((0.25 / 3 + 0.0025 / 12) / 0.25) * 1.0019;
  flow.advance_towards(3.25 * period);
  EXPECT_NEAR(last_of(flow, motion_angle), 0, 0.5);
  EXPECT_NEAR(statistics_of(path_of(flow, motion_angle, 2.5 * period)).max, 9.9, 0.2);
  const BodyFrame frame = axial_frame(flow.placements()[0]);
  EXPECT_LT(glm::distance(frame.to_world({0, 0.25, 0}), Vec3(0.5, 1, 0)), 1e-9);
}

TEST(FreeBody, a_load_slows_a_wheel_evenly_and_then_holds_it) {
  const double inertia = 1e4 * std::numbers::pi / 64 / 128;
  Simulation flow(
      disc_in_a_tank({"body.disc.spin=4",
                      fmt::format("body.disc.free={{turn=true, density=1e4, load={}}}", inertia)}),
      test_device());
  flow.advance_towards(2);
  EXPECT_NEAR(last_of(flow, motion_spin), 2, 0.02);
  flow.advance_towards(6);
  EXPECT_NEAR(last_of(flow, motion_spin), 0, 1e-3);
  EXPECT_NEAR(last_of(flow, motion_angle), glm::degrees(8.0), 5);
}

TEST(FreeBody, a_heavy_one_rests_on_a_light_one_on_a_thin_shelf) {
  Simulation flow(
      disc_in_a_tank({"body.disc={shape='box', at=[0.5, 0.6], size=[0.3, 0.1], free={along=['y'], "
                      "density=1.5}}",
                      "body.lead={at=[0.5, 1.2], diameter=0.2, free={along=['y'], density=1e4}}",
                      "body.shelf={shape='stroke', points=[[0.4, 0.5], [0.6, 0.5]], width=0.002}"}),
      test_device());
  flow.advance(4000);
  EXPECT_GT(statistics_of(path_of(flow, motion_y)).min, 0.551);
  EXPECT_NEAR(last_of(flow, motion_y), 0.551, 0.6 * tank_cell);
  EXPECT_NEAR(last_of(flow, motion_y, 1) - last_of(flow, motion_y), 0.15 + 0.3 * tank_cell,
              0.3 * tank_cell);
}

TEST(FreeBody, a_needle_does_not_slip_between_its_points) {
  Simulation flow(
      disc_in_a_tank(
          {"body.disc={shape='box', at=[0.5, 0.9], size=[0.4, 0.1], free={along=['y'], "
           "density=50}}",
           "body.needle={shape='stroke', points=[[0.513, 0], [0.513, 0.5]], width=0.001}"}),
      test_device());
  flow.advance(3000);
  EXPECT_NEAR(last_of(flow, motion_y), 0.55 + 0.3 * tank_cell, 0.3 * tank_cell);
}

TEST(SlowFreeBody, seventy_settle_into_a_heap_with_none_inside_another) {
  Scene scene = disc_in_a_tank({"domain.cells=120", "body.disc.diameter=0.09"});
  for (int n = 1; n < 70; ++n) {
    Body& body = scene.bodies.emplace_back(scene.bodies[0]);
    body.name = fmt::format("disc{}", n);
    body.free.density = 2 + n % 3;
  }
  for (int n = 0; Body & body : scene.bodies) {
    const auto [row, column] = std::div(n++, 8);
    body.at = {0.07 + 0.115 * column + 0.04 * (row % 2), 0.15 + 0.11 * row, 0};
  }
  Simulation flow(scene, test_device());
  for (int look = 0; look < 75; ++look) {
    flow.advance(150);
    const std::vector<Placement> places = flow.placements();
    for (size_t a = 0; a < places.size(); ++a) {
      ASSERT_GT(std::min({places[a].at.x, places[a].at.y, 1 - places[a].at.x}), 0.045);
      for (size_t b = 0; b < a; ++b) ASSERT_GT(glm::distance(places[a].at, places[b].at), 0.09);
    }
  }
  // It starts at 0.58, and would be about 0.33 in a loose packing.
  double height = 0;
  for (const Placement& place : flow.placements()) height += place.at.y / 70;
  EXPECT_LT(height, 0.4);
}

TEST(FreeBody, is_pulled_aside_let_go_and_fixed_again_without_a_jump) {
  Scene scene = disc_in_a_tank(
      {"body.disc.free={along=['y'], density=3, stiffness=[0, 2]}", "fluid.gravity=[0, 0]"});
  Simulation flow(scene, test_device());
  const auto after = [&](const char* edit, int steps) {
    const Vec3 before = flow.placements()[0].at;
    flow.update(scene = edited(scene, {parse_edit(edit)}));
    EXPECT_LT(glm::distance(flow.placements()[0].at, before), 1e-9) << edit;
    flow.advance(steps);
    return flow.placements()[0].at;
  };
  flow.advance(45);
  after("body.disc.free.held=true", 3);
  EXPECT_NEAR(after("body.disc.free.offset=[0, 0.2]", 2001).y, 0.95, 0.002);
  const double released = flow.time();
  after("body.disc.free.held=false", 900);
  EXPECT_LT(statistics_of(path_of(flow, motion_y, released)).min, 0.7);
  EXPECT_LT(glm::distance(after("body.disc.free={}", 2000), Vec3(0.5, 0.75, 0)), 1e-9);
}

TEST(FreeBody, is_put_back_by_a_change_of_its_place) {
  Scene scene = disc_in_a_tank({});
  Simulation flow(scene, test_device());
  flow.advance(2500);
  const double edited_at = flow.time();
  scene.bodies[0].at = {0.4, 1.1, 0};
  flow.update(scene);
  flow.advance(5000);
  EXPECT_NEAR(statistics_of(path_of(flow, motion_y, edited_at)).max, 1.1, 0.01);
  EXPECT_LT(last_of(flow, motion_y), 0.3);
}

TEST(FreeBody, falls_alike_across_the_edge_of_a_level_and_across_a_periodic_side) {
  const auto speed = [](const Settings& settings) {
    Simulation flow(
        disc_in_a_tank(Settings{"fluid.viscosity=0.02", "body.disc.at.y=1.1"} + settings),
        test_device());
    flow.advance_towards(3);
    return last_of(flow, motion_vy);
  };
  EXPECT_NEAR(speed({"refinement=[{from=[0.2, 0.3], to=[0.8, 0.9]}]"}) / speed({}), 1, 0.03);
  const Settings endless{"sides.left=periodic", "sides.right=periodic"};
  EXPECT_NEAR(speed(endless + Settings{"body.disc.at.x=0"}) / speed(endless), 1, 1e-3);
}

TEST(FreeBody, one_outside_the_refined_boxes_does_not_feed_the_mode_of_two_steps) {
  const Scheme scheme{Lattice::d3q19, Collision::regularised, Precision::single, true};
  Simulation flow(
      busy_scene(scheme, busy_levels(scheme) + Settings{"body.ball.free.stiffness=[100, 100]"}),
      test_device());
  flow.advance(150);
  // It turns more slowly than if it rolled on the moving floor, at 0.5 / 0.12 radians a second.
  const Statistics spin = statistics_of(path_of(flow, motion_spin, 0, 1));
  EXPECT_LT(std::max(-spin.min, spin.max), 4);
  EXPECT_GT(spin.max - spin.min, 0.1);
}

TEST(FreeBody, a_brick_that_tumbles_in_3d_lands_on_a_face) {
  Simulation flow(parse_scene(R"(domain = { size = [1, 1, 1], cells = 28 }
      fluid = { viscosity = 0.01, gravity = [0, -1, 0] }
      sides = { left = "wall", right = "wall", bottom = "wall", top = "wall", back = "wall", front = "wall" }
      [[body]]
      shape = "box"
      at = [0.5, 0.5, 0.5]
      size = [0.4, 0.15, 0.3]
      axis = [1, 0.2, 1]
      angle = 35
      free = { along = ["x", "y", "z"], about = ["x", "y", "z"], density = 5 })",
                              "brick", {}),
                  test_device());
  flow.advance(2200);
  Body landed = flow.spec().bodies[0];
  static_cast<Pose&>(landed) = flow.placements()[0];
  EXPECT_GT(own_frame(landed).turn[1].y, 0.998);
  EXPECT_NEAR(landed.at.y, 0.075 + 0.4 / 28, 0.4 / 28);
}

TEST(FreeBody, keys_that_cannot_work_are_named) {
  using testing::HasSubstr;
  const auto fault = [](const Settings& settings) {
    return complaint_of([&] { small_tunnel(settings); });
  };
  EXPECT_THAT(fault({"body.post.free.along=['z']"}), HasSubstr("no z"));
  EXPECT_THAT(fault({"body.post.free={turn=true, stiffness=[-1, 0]}"}), HasSubstr("too small"));
  EXPECT_THAT(fault({"body.post.free.turn=true", "body.post.hollow=true"}),
              HasSubstr("stays in its place"));
  EXPECT_THAT(fault({"domain.size=[2, 1, 1]", "body.post.free.about=['x']"}), HasSubstr("span"));
}

}  // namespace
}  // namespace wakelab
