// Bodies about other axes than z, and bodies with parts.
#include <gmock/gmock.h>

#include <glm/gtc/matrix_transform.hpp>
#include <numbers>

#include "engine/analysis/statistics.hpp"
#include "engine/simulation/simulation.hpp"
#include "tests/support/complaint.hpp"
#include "tests/support/flows.hpp"

namespace wakelab {
namespace {

Scene cube_with(const std::string& bodies, const Settings& settings = {}) {
  return parse_scene(
      "domain = { size = [1.5, 1, 1], cells = 20 }\nfluid.viscosity = 0.02\n" + bodies, "test",
      settings);
}

std::vector<double> group_loads_after(const Scene& scene, int steps, size_t group = 0) {
  Simulation flow(scene, test_device());
  flow.advance(steps);
  return flow.monitors().bodies().at(group).last();
}

TEST(Axis, extrudes_a_flat_shape_and_keeps_its_x_along_the_stream) {
  const auto size = [](const std::string& keys) {
    return Solid(cube_with("body = [{ shape = 'box', " + keys + " }]").bodies[0], 3)
        .bounds()
        .size();
  };
  EXPECT_LT(glm::distance(size("size = [0.1, 0.2], span = 0.4, axis = [0, 2, 0]"), {0.1, 0.4, 0.2}),
            1e-12);
  EXPECT_LT(glm::distance(size("size = [0.1, 0.2], span = 0.4, axis = [1, 0, 0]"), {0.4, 0.2, 0.1}),
            1e-12);
  // One that has all three sizes is turned only by its angle.
  EXPECT_LT(glm::distance(size("size = [0.1, 0.2, 0.4], axis = [1, 0, 0]"), {0.1, 0.2, 0.4}),
            1e-12);
  EXPECT_LT(
      glm::distance(size("size = [0.1, 0.2, 0.4], axis = [1, 0, 0], angle = 90"), {0.1, 0.4, 0.2}),
      1e-12);
}

TEST(Axis, a_carried_body_has_the_frame_that_the_motion_gives_it) {
  for (int n = 0; n < 60; ++n) {
    const auto way = [&](double seed) {
      return Vec3(std::sin(seed * n + 1), std::cos(2 * seed * n), std::sin(3 * seed * n));
    };
    Body body;
    body.shape = n % 2 == 0 ? ShapeKind::circle : ShapeKind::sphere;
    static_cast<Pose&>(body) = {way(0.7), 17.0 * n, way(1.3)};
    const BodyFrame motion{way(2.1),
                           glm::rotate(glm::dmat4(1), 0.37 * n, n % 3 == 0 ? body.axis : way(2.9))};
    const BodyFrame wanted = motion * own_frame(body);
    static_cast<Pose&>(body) = carried(body, motion);
    EXPECT_LT(glm::distance(own_frame(body).to_world({1, 2, 3}), wanted.to_world({1, 2, 3})), 1e-9)
        << n;
  }
}

TEST(Axis, a_body_that_turns_about_y_feels_what_one_about_z_does) {
  for (const std::string shape : {"diameter = 0.3, span = 0.5",
                                  "shape = 'box', size = [0.4, 0.12], span = 0.5, angle = 20"}) {
    const auto loads = [&](const char* axis) {
      return group_loads_after(cube_with("body = [{ at = [0.6, 0.5, 0.5], spin = 3, axis = " +
                                         std::string(axis) + ", " + shape + " }]"),
                               200);
    };
    const std::vector<double> about_z = loads("[0, 0, 1]");
    const std::vector<double> about_y = loads("[0, 1, 0]");
    const double scale = std::hypot(about_z[fx], about_z[fy]);
    EXPECT_NEAR(about_y[fx], about_z[fx], 2e-3 * scale) << shape;
    EXPECT_NEAR(-about_y[fz], about_z[fy], 2e-3 * scale) << shape;
    EXPECT_NEAR(about_y[shaft_torque], about_z[shaft_torque], 2e-3 * scale) << shape;
    EXPECT_NEAR(about_y[cd], about_z[cd], 2e-3 * std::abs(about_z[cd])) << shape;
  }
}

TEST(Axis, a_slow_sphere_about_any_axis_has_kirchhoff_s_torque_and_its_power) {
  const Scene scene = parse_scene(R"(domain = { size = [1, 1, 1], cells = 40 }
      sides = { left = "wall", right = "wall", bottom = "wall", top = "wall", back = "wall", front = "wall" }
      fluid.viscosity = 0.1
      body = [{ shape = "sphere", at = [0.5, 0.5, 0.5], diameter = 0.3, axis = [1, 2, -2], spin = 2 }])",
                                  "test");
  const std::vector<double> loads = group_loads_after(scene, 900);
  // 8 pi mu a^3 omega. A sphere of the tank's volume around it would add 1.4 %.
  const double torque = -8 * std::numbers::pi * 0.1 * std::pow(0.15, 3) * 2;
  EXPECT_NEAR(loads[shaft_torque] / torque, 1.014, 0.04);
  EXPECT_NEAR(loads[shaft_power], 2 * loads[shaft_torque], 1e-12);
  EXPECT_NEAR(loads[mx] / loads[shaft_torque], -1.0 / 3, 0.005);
}

const char* const rotor = R"(body = [
    { name = "hub", at = [0.6, 0.5, 0.5], diameter = 0.12, span = 0.15, axis = [1, 0, 0], spin = 3 },
    { name = "a", part_of = "hub", shape = "box", size = [0.2, 0.05], span = 0.25, at = [0.6, 0.5, 0.68], angle = 45 },
    { name = "b", part_of = "hub", shape = "box", size = [0.2, 0.05], span = 0.25, at = [0.6, 0.5, 0.32], angle = 45, axis = [0, 0, -1] }])";

TEST(Axis, the_spin_of_a_round_body_that_swings_sets_no_frequency) {
  const Scene scene = small_tunnel(
      {"body.post.spin=20", "body.post.oscillation={ amplitude = [0, 0.1], frequency = 0.5 }"});
  EXPECT_NEAR(Simulation(scene, test_device()).reference().frequency, std::numbers::pi, 1e-9);
}

TEST(Parts, blades_on_a_hub_make_one_rotor_whose_thrust_follows_its_spin) {
  const Settings tank{
      "sides={left='periodic', right='periodic', bottom='slip', top='slip', back='slip', "
      "front='slip'}"};
  Simulation flow(cube_with(rotor, tank), test_device());
  flow.advance(400);
  ASSERT_EQ(flow.monitors().bodies().size(), 1);
  const auto mean = [](const FlowView& of, size_t channel) {
    return statistics_of(of.monitors().bodies()[0].signal(channel, 0.7 * of.time())).mean;
  };
  EXPECT_LT(mean(flow, shaft_power), 0);
  EXPECT_NEAR(mean(flow, shaft_power) / mean(flow, shaft_torque), 3, 0.1);
  EXPECT_NEAR(flow.reference().area, std::numbers::pi * std::pow(flow.reference().length, 2) / 4,
              1e-9);
  // Clockwise from the tip of x, z goes towards y. The blade's nose, at low x, is the higher.
  EXPECT_GT(-mean(flow, fx), 10 * std::abs(mean(flow, fy)));
  const Placement blade = flow.placements()[1];
  EXPECT_NEAR(glm::distance(blade.at, Vec3(0.6, 0.5, 0.5)), 0.18, 1e-9);
  EXPECT_LT(glm::distance(blade.axis, (blade.at - Vec3(0.6, 0.5, 0.5)) / 0.18), 1e-9);
}

TEST(Parts, add_their_forces_to_their_whole_s) {
  const Settings spoiler{"body.spoiler={shape='box', at=[1.2, 0.7], size=[0.1, 0.1]}"};
  const Scene joined =
      small_tunnel(spoiler + Settings{"body.spoiler.part_of=" + small_tunnel().bodies[0].name});
  const Scene apart = small_tunnel(spoiler);
  const double sum = group_loads_after(apart, 20, 0)[fx] + group_loads_after(apart, 20, 1)[fx];
  Scene same_scales = joined;
  const Reference reference = reference_in(apart);
  same_scales.reference.length = reference.length;
  EXPECT_NEAR(group_loads_after(same_scales, 20)[fx], sum, 1e-6 * std::abs(sum));
}

TEST(Parts, follow_a_whole_that_is_set_elsewhere) {
  const Scene moved = cube_with(rotor, {"body.hub.at.x=0.8", "body.hub.angle=90"});
  EXPECT_LT(glm::distance(moved.bodies[1].at, {0.8, 0.68, 0.5}), 1e-12);
  EXPECT_LT(glm::distance(moved.bodies[1].axis, {0, 1, 0}), 1e-12);
  EXPECT_NEAR(moved.bodies[1].angle, 45, 1e-9);
}

TEST(Parts, that_cannot_be_are_refused_with_the_reason) {
  using testing::HasSubstr;
  const auto refusal = [](const char* setting) {
    return complaint_of([&] { cube_with(rotor, {setting}); });
  };
  EXPECT_THAT(refusal("body.a.part_of=hab"), HasSubstr("no other body is called \"hab\""));
  EXPECT_THAT(refusal("body.a.part_of=b"), HasSubstr("Name the whole, hub"));
  EXPECT_THAT(refusal("body.a.spin=1"), HasSubstr("Give its motion to hub"));
  EXPECT_THAT(refusal("body.a.span={}"), HasSubstr("so it must end"));
  EXPECT_THAT(refusal("body.hub.axis=[0, 0, 0]"), HasSubstr("no direction"));
}

}  // namespace
}  // namespace wakelab
