// Experiments that are built with the mouse alone.
#include <gmock/gmock.h>

#include "engine/setup/obstacles.hpp"
#include "tests/ui/user.hpp"

namespace wakelab {
namespace {

using Json = User::Json;

Box bounds_of_last(const Scene& scene) { return Solid(scene.bodies.back(), 3).bounds(); }

TEST(Window, starts_a_road_draws_a_car_and_compares_it_with_a_spoiler) {
  User user({"--set", "domain.cells=16", "--size", "1280x800"});
  user.click("New");
  user.click("Over a road");
  user.wait_for("the road",
                [](const Json& state) { return state["controls"].contains("Bottom side"); });
  user.click("Polygon");
  for (const Vec2& corner :
       {Vec2(0.3, 0.04), {0.32, 0.1}, {0.5, 0.16}, {0.7, 0.1}, {0.7, 0.04}, {0.3, 0.04}})
    user.drag(1, {corner});
  user.click("Compare");
  user.click("Line");
  user.drag(1, {{0.68, 0.1}, {0.73, 0.19}});
  user.choose("Joined to", "polygon");
  user.wait_for("more downforce and more drag", [](const Json& state) {
    const Json& changes = state["changes"];
    return state["bodies"].size() == 1 && changes.contains("Cl") &&
           changes["Cl"][1] < changes["Cl"][0] && changes["Cd"][1] > changes["Cd"][0];
  });
  EXPECT_NEAR(user.scene().reference.length.value(), 0.12, 0.005);  // the car's own height
}

TEST(Window, bores_an_orifice_in_a_pipe_from_behind) {
  User user({"pipe-3d", "--set", "domain.cells=16", "--size", "1280x800"});
  user.click("Behind");
  EXPECT_EQ(user.state()["plane"]["axis"], 0);
  const double x = user.state()["plane"]["place"];
  user.click("Draw box");
  user.drag_in_space({{x, -0.01, -0.01}, {x, 0.11, 0.11}});
  user.click("Erase");
  user.click("Brush (m)", 0.9);
  user.drag_in_space({{x, 0.051, 0.049}});
  const Scene scene = user.scene();
  ASSERT_EQ(scene.bodies.size(), 2);
  const Solid plate(scene.bodies[1], 3);
  const double radius = scene.bodies[1].erased.at(0).width / 2;
  EXPECT_GT(radius, 0.015);
  EXPECT_LT(radius, 0.04);
  EXPECT_NEAR(plate.distance({x, 0.05, 0.05}), radius, 1e-6);
  user.wait_for("more loss than the bare pipe's", [](const Json& state) {
    if (state["time"] <= 4) return false;
    const Json& duct = state["readings"]["duct"];
    return duct.value("friction_factor", 0.0) > 1.1 * duct.value("friction_laminar", 1.0);
  });
}

TEST(Window, draws_a_bend_as_a_pipe_and_measures_its_loss) {
  User user({"long-channel", "--set", "domain.cells=48", "--size", "1280x800"});
  user.click("Top side");
  user.click("Outlet");
  user.click("Line");
  user.click("Pipe");
  user.type("Brush (m) value", "0.1");
  user.drag(1, {{0.002, 0.08}, {0.6, 0.08}}, true);
  user.drag(1, {{0.6, 0.08}, {0.6, 0.298}}, true);
  EXPECT_NEAR(user.state()["reynolds"], 50, 0.5);  // on the hydraulic diameter, twice the width
  user.click("Duct");
  user.drag(1, {{0.2, 0.08}, {0.6, 0.25}});
  user.wait_for("the whole flow to pass", [](const Json& state) {
    const Json duct = state["readings"].value("duct", Json::object());
    return std::abs(duct.value("flow_rate", 0.0) - 0.01) < 2e-4 &&
           duct.value("loss_coefficient", 0.0) > 5;
  });
}

TEST(Window, lays_out_a_street_in_plan_and_works_on_it_by_its_handles) {
  User user({"ground-3d", "--set", "domain.cells=16", "--paused", "--size", "1280x800"});
  user.click("Top");
  user.click("Draw box");
  user.drag_in_space({{0.2, 0, 0.2}, {0.3, 0, 0.6}});
  user.drag_in_space({{0.45, 0, 0.2}, {0.6, 0, 0.6}});
  const Box drawn = bounds_of_last(user.scene());
  EXPECT_LT(glm::distance(drawn.low, {0.45, 0, 0.2}) + glm::distance(drawn.high, {0.6, 0.14, 0.6}),
            0.02);

  user.click("Move");
  user.click("Angle");
  user.pull("Stretch +y", {0, -50});
  const Box taller = bounds_of_last(user.scene());
  EXPECT_GT(taller.high.y, 0.18);
  EXPECT_NEAR(taller.low.y, 0, 1e-9);
  user.pull("Move along x", {40, 30});
  const Vec3 moved = bounds_of_last(user.scene()).low - taller.low;
  EXPECT_GT(moved.x, 0.02);
  EXPECT_NEAR(std::hypot(moved.y, moved.z), 0, 1e-9);
  user.click("Top");
  user.pull("Turn about y", {60, 0});
  EXPECT_GT(user.scene().bodies[1].angle, 5);
  EXPECT_EQ(user.scene().bodies[1].axis, Vec3(0, 1, 0));
}

TEST(Window, sets_up_the_sides_the_size_and_the_fluid) {
  User user({"long-channel", "--set", "domain.cells=16", "--size", "1280x800"});
  user.click("Left side");
  user.click("Set pressure");
  EXPECT_GT(user.scene().sides[0].pressure.constant, 0);
  user.click("Move");
  user.drag(1, {{0.3, 0.299}});
  user.click("Along x (m/s)", 0.8);
  EXPECT_GT(user.scene().sides[3].velocity[0].constant, 0);
  user.click("Long (m)", 0.5);
  EXPECT_LT(user.scene().domain.size.x, 0.7);
  user.click("Flow");
  user.click("Oil");
  EXPECT_EQ(user.scene().fluid.density, 900);
  user.click("3D");
  user.wait_for("lattice", "D3Q19");
  user.click("Rotor");
  user.wait_for("its power",
                [](const Json& state) { return state["plot"]["samples"].contains("Power"); });
}

}  // namespace
}  // namespace wakelab
