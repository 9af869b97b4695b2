#include <gmock/gmock.h>

#include <thread>

#include "app/record/encoder.hpp"
#include "app/render/camera.hpp"
#include "engine/setup/load.hpp"
#include "tests/ui/user.hpp"

namespace wakelab {
namespace {

using Json = User::Json;

TEST(Window, drags_a_rake_dyes_stirs_and_reads_values_with_one_button) {
  User user({"--set", "domain.cells=48", "--size", "1024x768", "--paused"});
  user.click("Smoke");
  user.click("Move");
  user.drag(1, {{0.064, 0.4}, {0.2, 0.5}});
  const Rake rake = user.scene().rakes.at(0);
  EXPECT_LT(glm::distance(Vec2(rake.from + rake.to) / 2.0, {0.2, 0.5}), 3 * user.pixel());
  user.click("Dye");
  user.drag(1, {{0.8, 0.2}, {0.8, 0.6}});
  EXPECT_EQ(user.scene().dyes.at(0).points.size(), 2);

  user.choose("Field", "Velocity in y");
  user.click("Stir");
  user.drag(1, {{1.2, 0.3}, {1.2, 0.5}});
  user.point_at({1.2, 0.46});
  user.wait_for("an upward flow", [](const Json& state) {
    return std::atof(state["view"]["readout"].get<std::string>().c_str()) > 0.3;
  });
  user.click("Lock");
  EXPECT_TRUE(user.scene().view.range);
  user.click("Erase");
  user.drag(1, {rake.from});
  EXPECT_TRUE(user.scene().rakes.empty());
}

TEST(Window, turns_and_zooms_a_3d_view) {
  User user({"sphere", "--set", "domain.cells=16", "--size", "1024x768"});
  user.drag(1, {{0.5, 0.34}, {0.4, 0.34}});
  EXPECT_GT(user.state()["view"]["camera"][0], Orbit{}.azimuth + 10);
  user.click("Top");
  user.click("Zoom in");
  const Orbit framed = framed_orbit(load_scene("sphere"));
  EXPECT_EQ(user.scene().view.camera,
            (Orbit{0, 90, framed.zoom * std::pow(1.2, 2), framed.target}));
  user.click("Vortices");
  user.click("Slice");
  EXPECT_FALSE(user.scene().is_orbited());
  EXPECT_EQ(user.quit().status, 0);
}

TEST(Window, remembers_its_settings_presents_and_rests_when_paused) {
  const TemporaryFolder settings;
  const Words environment{"XDG_CONFIG_HOME=" + settings.path().string()};
  {
    User user({"--set", "domain.cells=16", "--paused"}, environment);
    user.click("Theme");
    user.press("F1");
    user.click("Close");
    const double width = user.state()["canvas"][2];
    user.press("F5");
    user.wait_for("the full screen", [&](const Json& state) {
      return state["canvas"][0] == 0 && state["canvas"][2] > width;
    });
    EXPECT_EQ(user.quit().status, 0);
  }
  const User user({"--set", "domain.cells=16", "--paused"}, environment);
  EXPECT_TRUE(user.state()["view"]["light"]);
  EXPECT_TRUE(eventually([&] {
    const Json frame = user.state()["frame"];
    std::this_thread::sleep_for(std::chrono::seconds(1));
    return user.state()["frame"] == frame;
  }));
}

TEST(Window, records_a_settled_loop_while_resized_asks_before_replacing_and_copies_the_command) {
  if (!can_encode_video()) GTEST_SKIP() << "ffmpeg is not installed";
  User user({"--set", "domain.cells=32", "--size", "1100x900"});
  user.folder.write("my clip.webm", "precious");
  for (const char* control :
       {"Streaklines", "Flow", "View", "Layers", "Obstacles", "Video", "Once settled", "Loop"})
    user.click(control);
  user.choose("Format", "WebM video");
  for (const auto& [box, text] : {std::pair("Width", "333"),
                                  {"Height", "171"},
                                  {"Length (s) value", "3"},
                                  {"File", "my clip"},
                                  {"Caption", "It's $HOME"}})
    user.type(box, text);
  user.click("Record");
  user.click("Keep both");
  user.wait_for("frames", [](const Json& state) { return state["recording"]["frames"] > 3; });
  user.resize({1001, 853});
  user.wait_for("the file", [](const Json& state) { return !state["recording"]["busy"]; });
  EXPECT_EQ(user.folder.probe_video("my clip-2.webm"), "333,171,90");
  EXPECT_EQ(user.folder.read("my clip.webm"), "precious");
  user.press("F12");
  EXPECT_TRUE(eventually([&] { return exists(user.folder / "my clip.png"); }));

  user.click("Copy as command");
  const std::string command = user.state()["copied"];
  if (!is_under_wine()) {  // whose shells cannot quote this caption, so the scene goes by file
    EXPECT_THAT(command, testing::HasSubstr("--set domain.cells=32"));
    EXPECT_THAT(
        user.folder.run({"sh", "-c", R"(wakelab() { printf '%s\n' "$@"; }; )" + command}).out,
        testing::HasSubstr("view.caption=\"It's $HOME\"\n"));
  }
  const Outcome outcome = user.folder.run(
      {"sh", "-c", R"(wakelab() { "$0" "$@" --overwrite --save ran.toml; }; )" + command,
       wakelab_program()});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(user.folder.probe_video("my clip.webm"), "333,171,90");
  const Scene ran = load_scene((user.folder / "ran.toml").string());
  EXPECT_EQ(ran.view.caption, "It's $HOME");
  EXPECT_EQ(ran.domain.cells, 32);
}

}  // namespace
}  // namespace wakelab
