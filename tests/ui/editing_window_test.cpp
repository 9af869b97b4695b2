#include <gmock/gmock.h>

#include "engine/run/checkpoint.hpp"
#include "tests/ui/user.hpp"

namespace wakelab {
namespace {

using testing::HasSubstr;
using Json = User::Json;

const Words small{"--set", "domain.cells=24", "--size", "1024x768"};

void wait_for_notice(const User& user, const std::string& part) {
  user.wait_for(part, [&](const Json& state) {
    return state["notice"].get<std::string>().find(part) != std::string::npos;
  });
}

TEST(Window, pulls_a_free_body_aside_and_its_spring_takes_it_back) {
  User user({"--set", "domain={size=[1.6, 0.8], cells=32}", "--set",
             "body=[{name='bob', at=[0.5, 0.4], diameter=0.2}]", "--set",
             "body.bob.free={along=['y'], density=5, stiffness=[0, 4]}", "--set",
             "view.quantity=position", "--size", "1024x768"});
  const Scene before = user.scene();
  const auto wait_for_height = [&](double y) {
    user.wait_for("its height", [&](const Json& state) {
      return state.contains("places") &&
             std::abs(state["places"]["bob"][1].get<double>() - y) < 0.01;
    });
  };
  user.press("v");
  user.point_at({0.5, 0.4});
  user.send({"mousedown", "1"});
  user.point_at({0.6, 0.6});
  wait_for_height(0.6);
  user.send({"mouseup", "1"});
  wait_for_height(0.4);
  EXPECT_EQ(user.scene(), before);
}

TEST(Window, draws_turns_scales_copies_and_deletes_shapes_and_undoes_each_edit) {
  User user(small);
  const double pixel = user.pixel();
  std::vector<Scene> scenes{user.scene()};
  const auto newest = [&] { return scenes.emplace_back(user.scene()).bodies.back(); };
  user.press("x");
  user.drag(1, {{0.7, 0.3}, {0.9, 0.4}}, true);
  EXPECT_LT(glm::distance(newest().size, {0.2, 0.2, 0}), 3 * pixel);
  user.press("v");
  user.drag(1, {{0.9 + 9 * pixel, 0.5 + 9 * pixel}, {0.95 + 14 * pixel, 0.55 + 14 * pixel}});
  EXPECT_NEAR(newest().size.x, 0.3, 0.01);
  user.drag(1, {{0.8, 0.55 + 33 * pixel}, {1, 0.61}}, true);
  EXPECT_EQ(newest().angle, 45);
  user.press("ctrl+d");
  EXPECT_EQ(newest().name, "box2");
  user.press("Delete");
  EXPECT_EQ(newest().name, "box");
  user.press("g");
  for (const Vec2& corner : {Vec2(1.2, 0.1), Vec2(1.4, 0.1), Vec2(1.3, 0.3), Vec2(1.2, 0.1)})
    user.drag(1, {corner});
  EXPECT_EQ(newest().points.size(), 3);
  user.press("j");
  user.drag(1, {{0.2, 0.1}, {0.21, 0.3}}, true);
  EXPECT_NEAR(newest().jet.y, 1, 0.05);
  for (scenes.pop_back(); !scenes.empty(); scenes.pop_back()) {
    user.press("ctrl+z");
    EXPECT_EQ(user.scene(), scenes.back());
  }
  user.press("ctrl+y");
  EXPECT_EQ(user.scene().bodies.size(), 2);
}

TEST(Window, imports_saves_and_opens_and_a_bad_file_or_formula_leaves_the_flow_running) {
  User user(small);
  user.folder.write("wedge.dat", "1 0\n0.5 0.1\n0 0\n0.5 -0.1\n1 0\n");
  user.folder.write("bad.png", "not a picture");
  user.press("ctrl+i");
  user.type("File name", "bad.png");
  wait_for_notice(user, "bad.png: this is not a PNG");
  user.press("ctrl+i");
  user.click("wedge.dat");
  user.click("Open");
  user.wait_for("selected", "wedge");
  user.click("Formulas");
  user.type("Inflow", "1 + sinn(t)");
  EXPECT_THAT(user.state()["formula_error"].get<std::string>(), HasSubstr("character 5"));
  user.type("Inflow", "1 + 0.2*sin(t)");
  const Scene scene = user.scene();
  EXPECT_EQ(scene.inflow.profile, "1 + 0.2*sin(t)");
  EXPECT_EQ(user.state()["builds"], 1);

  user.press("ctrl+s");
  user.type("File name", "my scene");
  wait_for_notice(user, "Saved");
  EXPECT_FALSE(user.state()["modified"]);
  EXPECT_EQ(load_scene((user.folder / "my scene.toml").string()), scene);
  user.press("space");
  user.click("Files");
  user.click("Save a checkpoint…");
  user.type("File name", "state");
  wait_for_notice(user, "state.h5");
  const int steps = user.state()["steps"];
  user.press("b");
  user.drag(1, {{1.2, 0.2}, {1.3, 0.2}});
  user.press("r");
  user.click("Files");
  user.click("state.h5");
  user.click("Don't save");
  EXPECT_EQ(user.wait_for("steps", steps)["bodies"].size(), 2);
}

TEST(Window, saves_over_the_checkpoint_that_it_started_from) {
  const TemporaryFolder folder;
  const std::string path = (folder / "flow.h5").string();
  ASSERT_EQ(
      folder.wakelab({"run", "--set", "domain.cells=24", "--steps", "7", "--save", path}).status,
      0);
  User user({path, "--size", "1024x768"});
  user.wait_for("some steps", [](const Json& state) { return state["steps"] > 7; });
  user.press("space");
  user.click("Files");
  user.click("Save a checkpoint…");
  user.type("File name", path);
  user.click("Replace");
  wait_for_notice(user, "Saved");
  EXPECT_EQ(Opened(path).checkpoint->flow.control.clock.step, user.state()["steps"]);
}

TEST(Window, asks_once_for_the_site_and_copies_a_link_that_it_opens_again) {
  User user(small, {"WAKELAB_SITE="});
  user.drag(1, {{1, 0.2}, {1.2, 0.5}});
  const Scene painted = user.scene();
  user.press("ctrl+c");
  user.type("Address", "https://example.org/course/");
  wait_for_notice(user, "clipboard");
  user.press("ctrl+c");
  EXPECT_FALSE(user.state()["controls"].contains("Address"));
  EXPECT_THAT(user.state()["copied"], testing::StartsWith("https://example.org/course/#scene="));
  user.press("ctrl+z");
  user.wait_for("the undo", [](const Json& state) { return state["bodies"].size() == 1; });
  user.press("ctrl+v");
  user.wait_for("the link", [](const Json& state) { return state["bodies"].size() == 2; });
  EXPECT_EQ(user.scene().bodies, painted.bodies);
}

TEST(Window, offers_unsaved_work_back_after_a_kill_and_only_once) {
  const TemporaryFolder state;
  const Words environment{"XDG_STATE_HOME=" + state.path().string()};
  User first(small, environment);
  first.drag(1, {{1, 0.2}, {1.2, 0.5}});
  const Scene painted = first.scene();
  ASSERT_TRUE(eventually([&] {
    return state.run({"grep", "-r", "--include=*.toml", "stroke"}).status == 0;
  }));
  first.kill();
  User second({"cavity", "--set", "domain.cells=16"}, environment);
  second.click("Bring it back");
  second.wait_for("modified", true);
  EXPECT_EQ(second.scene(), painted);
  EXPECT_EQ(second.quit().status, 0);
  EXPECT_EQ(state.run({"grep", "-r", "stroke"}).status, 1);
}

TEST(Window, offers_a_take_back_that_was_still_running_at_the_kill) {
  const TemporaryFolder state;
  const Words environment{"XDG_STATE_HOME=" + state.path().string()};
  User first(small, environment);
  first.click("Take");
  first.drag(1, {{1, 0.2}, {1.2, 0.5}});
  ASSERT_TRUE(eventually([&] {
    return state.run({"grep", "-r", "--include=*.toml", "body.stroke"}).status == 0;
  }));
  first.kill();
  User second({"cavity", "--set", "domain.cells=16"}, environment);
  second.click("Bring it back");
  second.wait_for("modified", true);
  EXPECT_FALSE(second.scene().events.empty());
}

TEST(Window, keeps_its_reynolds_number_when_a_larger_body_is_painted) {
  User user({"--set", "domain.cells=32", "--set", "fluid.reynolds=100", "--paused"});
  user.drag(1, {{1, 0.2}, {1, 0.4}, {1, 0.6}});
  EXPECT_EQ(user.scene().bodies.size(), 2);
  EXPECT_NEAR(user.state()["reynolds"], 100, 1e-9);
  user.click("Reset the length");
  EXPECT_GT(user.state()["reynolds"], 400);
  user.press("ctrl+z");
  user.press("ctrl+z");
  EXPECT_FALSE(user.state()["modified"]);
}

}  // namespace
}  // namespace wakelab
