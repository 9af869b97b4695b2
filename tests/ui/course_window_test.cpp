#include <gmock/gmock.h>

#include "tests/ui/user.hpp"

namespace wakelab {
namespace {

using Json = User::Json;

TEST(Window, steps_through_a_lesson_from_the_gallery_and_opens_it_developed_the_next_time) {
  const TemporaryFolder own;
  create_directories(own / "wakelab/lessons");
  own.write("wakelab/lessons/mine.toml",
            "title = 'My lesson'\ndomain.cells = 16\nlesson.text = 'Mine.'");
  create_directory(own / "mine");  // as its recorded frames would be
  EXPECT_THAT(own.run({"env", "XDG_DATA_HOME=" + own.path().string(), wakelab_program(), "run",
                       "mine", "--steps", "1"})
                  .out,
              testing::HasSubstr("My lesson"));
  User user({"couette", "--size", "1024x768"},
            {"XDG_CACHE_HOME=" + own.path().string(), "XDG_DATA_HOME=" + own.path().string()});
  ASSERT_TRUE(eventually([&] {
    return own.run({"sh", "-c", "ls wakelab/lessons/*.h5"}).status == 0;
  }));
  const Scene first = user.scene();
  const Json grid = user.state()["grid"];
  EXPECT_GE(grid[1], 48);
  for (int beat = 1; beat <= 5; ++beat) user.press("Next");
  EXPECT_EQ(user.state()["beat"], "watch");
  EXPECT_EQ(user.scene().fluid.acceleration.x, -0.06);
  user.wait_for("backflow",
                [](const Json& state) { return state["readings"]["profile"]["u_min"] < -0.01; });
  user.type("Push (m/s²) value", "0.03");
  EXPECT_EQ(user.scene().fluid.acceleration.x, 0.03);
  for (int beat = 1; beat <= 5; ++beat) user.press("Prior");
  EXPECT_EQ(user.scene(), first);
  user.click("Lessons");
  user.click("My lesson");
  user.wait_for("my lesson",
                [&](const Json& /*state*/) { return user.scene().title == "My lesson"; });
  user.press("space");
  user.click("Lessons");
  user.click("Couette flow");
  user.wait_for("the developed flow",
                [&](const Json& state) { return state["grid"] == grid && state["time"] >= 12; });
}

TEST(Window, a_drawing_in_a_lesson_is_unsaved_work_and_is_saved_as_it_is_shown) {
  User user({"drag-lab", "--set", "domain.cells=32", "--size", "1024x768"});
  for (int beat = 1; beat <= 5; ++beat) user.press("Next");
  EXPECT_FALSE(user.state()["modified"]);
  user.press("ctrl+z");
  EXPECT_EQ(user.state()["page"], 3);
  user.press("ctrl+y");
  user.drag(1, {{0.2, 0.2}, {0.3, 0.2}});
  EXPECT_TRUE(user.state()["modified"]);
  user.press("ctrl+s");
  user.press("Return");
  user.wait_for("modified", false);
  const Scene saved = load_scene((user.folder / "drag-lab.toml").string());
  EXPECT_EQ(saved.bodies, user.scene().bodies);
  EXPECT_DOUBLE_EQ(*saved.fluid.viscosity, 0.25 * 0.05 / 200);
  EXPECT_EQ(saved.lesson.page, 4);
}

TEST(Window, tells_a_student_at_once_which_rules_are_met) {
  User user({"drag-lab", "--set", "domain.cells=32", "--size", "1024x768"});
  for (int beat = 1; beat <= 8; ++beat) user.press("Next");
  const auto broken = [&] {
    std::string texts;
    for (const Json rules = user.state()["rules"]; const auto& [text, is_met] : rules.items())
      texts += is_met == true ? "" : text;
    return texts;
  };
  user.drag(1, {{0.2, 0.2}, {0.3, 0.2}});
  EXPECT_THAT(broken(), testing::HasSubstr("must be at least 0.05"));
  user.click("Ellipse");
  user.drag(1, {{0.18, 0.177}, {0.32, 0.223}});  // which the box's edges catch
  EXPECT_EQ(broken(), "");
  user.click("Reynolds", 0.9);
  EXPECT_THAT(broken(), testing::HasSubstr("fluid.reynolds must be 100"));
  user.click("Put it back");
  user.type("Your name", "Ann");
  EXPECT_EQ(broken(), "");
  EXPECT_EQ(user.scene().lesson.student, "Ann");
}

TEST(Window, gives_the_flow_most_of_a_presentation_and_shows_the_verdict) {
  for (const char* lesson : {"venturi", "lid-cavity"}) {
    const User user({lesson, "--presenter", "--set", "domain.cells=32"});
    const Json state = user.wait_for("the verdict", [](const Json& seen) {
      return seen["controls"].contains("Verdict") && seen["controls"].contains("Next");
    });
    const Json& flow = state["canvas"];
    const Vec2 screen(state["size"][0], state["size"][1]);
    EXPECT_GE(flow[2].get<double>() * flow[3].get<double>() / (screen.x * screen.y), 0.7) << lesson;
  }
}

TEST(Window, a_double_click_on_a_lesson_does_not_answer_the_question_that_it_raises) {
  User user({"--set", "domain.cells=32", "--paused", "--size", "1280x768"});
  user.drag(1, {{1, 0.3}, {1.1, 0.4}});
  user.press("ctrl+q");
  const Json button = user.wait_for("the question", [](const Json& state) {
    return state["controls"].contains("Don't save");
  })["controls"]["Don't save"];
  user.press("Escape");
  user.click("Lessons");
  Rect shared;  // by that button and a card
  const Json controls = user.wait_for("the cards", [](const Json& state) {
    return state["controls"].contains("Couette flow");
  })["controls"];
  for (const Json& control : controls) {
    if (const Rect both = rect_of(control) & rect_of(button).grown(-1);
        rect_of(control).size().y > 60 && !both.empty())
      shared = both;
  }
  ASSERT_FALSE(shared.empty());
  user.send(user.move_to_pixel(shared.centre()));
  user.send({"click", "--repeat", "2", "--delay", "120", "1"});
  EXPECT_TRUE(user.state()["controls"].contains("Don't save"));
  EXPECT_TRUE(user.state()["modified"]);
  user.click("Don't save");
  user.wait_for("the lesson", [&](const Json& /*state*/) { return user.scene().lesson.exists(); });
}

TEST(Window, delete_removes_only_what_was_last_held_and_a_bad_number_is_named) {
  User user({"momentum", "--set", "domain.cells=48"});
  const Scene first = user.scene();
  user.drag(1, {Vec2(first.bodies[0].at)});
  user.drag(1, {Vec2(first.instruments[0].from)});
  user.press("Delete");
  EXPECT_EQ(user.scene().bodies, first.bodies);
  EXPECT_EQ(user.scene().instruments, std::vector{first.instruments[1]});
  user.type("Reynolds value", "1,000");
  EXPECT_THAT(user.state()["notice"].get<std::string>(), testing::HasSubstr("1,000"));
}

TEST(Window, measures_compares_rewinds_and_sweeps) {
  User user({"--set", "domain.cells=32", "--set", "fluid.reynolds=20", "--size", "1024x768"});
  user.click("Control volume");
  user.drag(1, {{0.2, 0.2}, {0.6, 0.6}});
  user.wait_for("a budget", [](const Json& state) {
    return state["time"] > 2 && state["readings"].contains("volume") &&
           state["readings"]["volume"].value("error", 1.0) < 0.03;
  });
  user.click("Export CSV");
  user.press("Return");
  EXPECT_TRUE(eventually([&] { return exists(user.folder / "volume.csv"); }));

  user.press("y");
  user.wait_for("comparing", true);
  user.type("Speed (m/s) value", "1");
  const Json both =
      user.wait_for("a faster flow", [](const Json& state) { return state["max_speed"] > 1; });
  EXPECT_LT(both["twin"]["max_speed"], 0.7);
  EXPECT_NEAR(both["twin"]["time"], both["shown_time"], 0.01);

  user.click("Rewind", 0.25);
  const Json earlier = user.wait_for("the past", [&](const Json& state) {
    return state["time"] < both["time"] && !state["comparing"];
  });
  EXPECT_EQ(user.scene().inflow.speed, 0.5);
  user.press("space");
  user.wait_for("it to go on", [&](const Json& state) { return state["time"] > earlier["time"]; });

  user.click("Sweep");
  user.type("Values", "10, 20");
  user.click("Run the sweep");
  user.wait_for("sweep", {{"running", false}, {"points", 2}});
  user.click("Finer");
  user.wait_for("sweep", {{"running", false}, {"points", 3}});
  EXPECT_EQ(std::ranges::count(user.folder.read("wakelab-cylinder-sweep.csv"), '\n'), 4);
}

TEST(Window, keeps_a_take_that_restart_and_run_both_replay) {
  User user({"--set", "domain.cells=24", "--size", "1024x768"});
  user.click("Take");
  user.drag(1, {{1, 0.2}, {1.1, 0.5}});
  user.type("Speed (m/s) value", "0.25");
  const std::vector<Body> painted = user.scene().bodies;
  user.click("Take");
  user.press("ctrl+s");
  user.type("File name", "take");
  ASSERT_TRUE(eventually([&] { return exists(user.folder / "take.toml"); }));
  EXPECT_EQ(load_scene((user.folder / "take.toml").string()).bodies.size(), 1);
  user.press("space");
  user.press("r");
  EXPECT_EQ(user.scene().inflow.speed, 0.5);
  user.press("space");
  user.wait_for("the replay",
                [&](const Json& /*state*/) { return user.scene().inflow.speed == 0.25; });
  EXPECT_EQ(user.scene().bodies, painted);
  EXPECT_FALSE(user.state()["modified"]);
  user.click("Take");
  user.click("Take");
  EXPECT_FALSE(user.state()["modified"]);
  const Json summary = Json::parse(
      user.folder
          .wakelab({"run", "take.toml", "--set", "domain.cells=40", "--threads", "1", "--json"})
          .out);
  EXPECT_EQ(summary["reference"]["speed"], 0.25);
  EXPECT_TRUE(summary["bodies"].contains("stroke"));
}

}  // namespace
}  // namespace wakelab
