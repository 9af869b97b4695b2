#include <gmock/gmock.h>

#include "app/record/encoder.hpp"
#include "engine/solver/device.hpp"
#include "tests/support/flows.hpp"
#include "tests/ui/user.hpp"

namespace wakelab {
namespace {

std::string display_path_of(const Device& device) {
  if (!device.is_gpu) return "host upload";
  return device.limits.shares_with_gl
             ? std::string(device.backend->names().title) + "-OpenGL interop"
             : "copy through the host";
}

using Json = User::Json;

/// The last stroke must cover these points, grown by half the brush, to within a pixel.
void expect_stroke(const User& user, const std::string& name, const Rect& points) {
  const double radius = 0.035 * 0.8 / 2;
  const Json bounds = user.wait_for(
      name, [&](const Json& state) { return state["bodies"].contains(name); })["bodies"][name];
  const std::array wanted{points.low.x - radius, points.low.y - radius, points.high.x + radius,
                          points.high.y + radius};
  for (size_t n = 0; n < wanted.size(); ++n) EXPECT_NEAR(bounds[n], wanted[n], user.pixel());
}

/// The flow must go on from where it was, at full speed.
void expect_carried_over(const User& user, const std::string& list, const std::string& item,
                         const std::string& key) {
  const double time = user.state()["time"];
  user.choose(list, item);
  const Json after = user.wait_for(key, item);
  EXPECT_GT(after["time"], time);
  const Json shown = user.wait_for(
      "a new picture", [&](const Json& state) { return state["shown_time"] > after["time"]; });
  EXPECT_GT(shown["max_speed"], 0.5);
}

TEST(Window, paints_across_the_cut_between_two_devices_and_stays_on_them) {
  User user({"--set", "domain.cells=48", "--size", "1100x700", "--devices", "0,0"});
  user.wait_for("flow", [](const Json& state) { return state["max_speed"] > 0.55; });
  user.drag(1, {{0.9, 0.3}, {1.0, 0.5}});
  expect_stroke(user, "stroke", {{0.9, 0.3}, {1.0, 0.5}});
  user.click("Solver");
  expect_carried_over(user, "Precision", "half", "precision");
  EXPECT_EQ(user.state()["devices"], 2);
  EXPECT_EQ(user.state()["display_path"], display_path_of(test_device()));
  EXPECT_EQ(user.quit().status, 0);
}

TEST(Window, paints_slides_switches_records_and_quits) {
  User user({"--set", "domain.cells=64", "--size", "1100x700"});
  user.wait_for("flow", [](const Json& state) { return state["max_speed"] > 0.55; });
  EXPECT_EQ(user.state()["display_path"], display_path_of(test_device()));

  user.drag(1, {{0.9, 0.36}, {1.2, 0.42}, {1.0, 0.38}});
  expect_stroke(user, "stroke", {{0.9, 0.36}, {1.2, 0.42}});

  user.click("Reynolds", 0.25);
  EXPECT_THAT(user.state()["reynolds"].get<double>(),
              testing::AllOf(testing::Gt(3), testing::Lt(30)));
  user.type("Reynolds value", "80");
  EXPECT_NEAR(user.state()["reynolds"], 80, 1e-6);

  user.click("Solver");
  expect_carried_over(user, "Precision", "half", "precision");
  expect_carried_over(user, "Lattice", "D3Q19", "lattice");
  user.drag(1, {{1.3, 0.6}});
  expect_stroke(user, "stroke2", {{1.3, 0.6}, {1.3, 0.6}});
  expect_carried_over(user, "Lattice", "D2Q9", "lattice");

  user.click("Record");
  user.wait_for("frames", [](const Json& state) { return state["recording"]["frames"] > 5; });
  user.click("Stop");
  const Json recording = user.wait_for(
      "the file", [](const Json& state) { return !state["recording"]["busy"]; })["recording"];
  if (can_encode_video()) {
    EXPECT_EQ(user.folder.probe_video(recording["path"]), "1280,640," + recording["frames"].dump());
  } else {
    EXPECT_EQ(entries_in(recording["path"].get<std::string>()), recording["frames"]);
  }

  user.type("Brush (m) value", "0.2");
  user.drag(3, {{0.85, 0.4}, {1.25, 0.4}});
  user.wait_for("the stroke to go",
                [](const Json& state) { return !state["bodies"].contains("stroke"); });
  const Outcome outcome = user.quit();
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.err, "");
}

TEST(Window, the_brush_lands_under_the_cursor_when_scaled_zoomed_and_panned) {
  User user({"--set", "domain.cells=32", "--size", "1501x903", "--scale", "1.75", "--paused"});
  const double whole = user.pixel();
  user.turn_wheel({1.0, 0.5}, 5);
  EXPECT_NEAR(whole / user.pixel(), std::pow(1.2, 5), 1e-6);
  const double left = user.state()["region"][0];
  user.drag(2, {{1.0, 0.5}, {0.9, 0.5}});
  EXPECT_NEAR(user.state()["region"][0], left + 0.1, 2 * user.pixel());
  user.drag(1, {{1.0, 0.45}, {1.1, 0.55}});
  expect_stroke(user, "stroke", {{1.0, 0.45}, {1.1, 0.55}});
}

TEST(Window, steps_restores_and_survives_a_grid_that_cannot_fit) {
  User user({"--set", "domain.cells=32", "--size", "1024x768", "--paused"});
  user.click("Step");
  user.wait_for("steps", 1);
  user.click("Airfoil");
  user.wait_for("two bodies", [](const Json& state) { return state["bodies"].size() == 2; });
  user.click("Play");
  user.click("Solver");
  user.type("Resolution value", "100000");
  const Json refused = user.wait_for(
      "a notice", [](const Json& state) { return !state["notice"].get<std::string>().empty(); });
  EXPECT_THAT(refused["notice"].get<std::string>(), testing::HasSubstr("The finest that fits"));
  user.wait_for("more steps", [&](const Json& state) { return state["steps"] > refused["steps"]; });
  user.click("Dismiss");
  user.type("Resolution value", "48");
  user.wait_for("grid", {96, 48});
  user.press("space");
  user.click("Restore");
  user.wait_for("grid", {64, 32});
  EXPECT_EQ(user.wait_for("steps", Json(0))["bodies"].size(), 1);
}

TEST(Window, refines_around_what_is_painted_and_opens_and_closes_the_surroundings) {
  User user({"--set", "domain.cells=48", "--size", "1024x768"});
  for (const char* section : {"Flow", "View", "Layers", "Obstacles", "Solver"}) user.click(section);
  user.click("Surroundings");
  user.wait_for("levels", 3);
  user.click("1/2");
  user.wait_for("levels", 2);
  user.click("Show levels");
  EXPECT_TRUE(user.scene().view.overlays.contains(Overlay::levels));
  const Json before = user.state();
  user.drag(1, {{1.1, 0.2}, {1.2, 0.3}});
  const Json after = user.wait_for("more steps", [&](const Json& state) {
    return state["bodies"].size() == 2 && state["steps"] > before["steps"];
  });
  EXPECT_EQ(after["builds"], before["builds"]) << "the levels follow with no new run";
  user.click("Off");
  EXPECT_GT(user.wait_for("levels", 1)["time"], after["time"]);
}

TEST(Window, tunes_and_takes_a_block_shape_from_the_kernel_panel) {
  User user({"--set", "domain.cells=32", "--size", "1024x768"});
  for (const char* section : {"Flow", "View", "Layers", "Obstacles", "Kernel"}) user.click(section);
  user.click("Tune");
  user.wait_for("timings",
                [](const Json& state) { return state["trials"] > 3 && !state["tuning"]; });
  const auto kernel_has = [](const char* part) {
    return [=](const Json& state) {
      return state["kernel"].get<std::string>().find(part) != std::string::npos;
    };
  };
  user.choose("Walk", "plain");
  user.wait_for("the plain kernel", kernel_has("plain"));
  user.choose("block_x", "96");
  const Json changed = user.wait_for("the block", kernel_has("block_x=96"));
  EXPECT_EQ(changed["builds"], 1);
  user.wait_for("more steps", [&](const Json& state) { return state["steps"] > changed["steps"]; });
}

TEST(SlowWindow, carries_the_flow_from_device_to_device) {
  const std::vector<Device> devices = usable_devices(2);
  if (devices.size() == 1) GTEST_SKIP() << "there is only the CPU";
  // The window builds at a low priority, which on a busy machine would take PoCL many minutes.
  const Scene scene = load_scene("cylinder", {"domain.cells=32"});
  for (const Device& device : devices)
    Simulation(scene, device, parse_variant(workload_of(scene, device), "plain")).advance(1);

  User user({"--set", "domain.cells=32", "--threads", "2", "--backend", "cpu"},
            {"WAKELAB_KERNEL=plain"});
  user.wait_for("flow", [](const Json& state) { return state["max_speed"] > 0.55; });
  user.click("Solver");
  for (const Device& device : devices) {
    const double time = user.state()["time"];
    user.choose("Device", device.label);
    EXPECT_GT(user.wait_for("display_path", display_path_of(device))["shown_time"], time);
    const Json there = user.wait_for("steps there", [&](const Json& state) {
      return state["backend"] == device.backend->names().key && state["shown_time"] > time + 0.2;
    });
    EXPECT_GT(there["max_speed"], 0.55);
  }
  const int builds = user.state()["builds"];
  user.choose("Device", "Automatic");
  user.wait_for("builds", builds + 1);
}

TEST(Window, drags_a_body_places_a_probe_and_plots_both) {
  User user({"--set", "domain.cells=64", "--set", "view.pace=4"});
  const Json shedding = user.wait_for("shedding", [](const Json& state) {
    return state.contains("plot") && state["plot"]["strouhal"].is_number();
  });
  EXPECT_NEAR(shedding["plot"]["strouhal"], 0.19, 0.03);
  EXPECT_GT(shedding["plot"]["samples"]["Cl"], 100);
  user.click("Move");
  user.drag(1, {{0.35, 0.4}, {0.6, 0.5}});
  user.wait_for("the body to arrive", [&](const Json& state) {
    return std::abs(state["places"]["cylinder"][0].get<double>() - 0.6) < 0.005;
  });
  user.click("Probe");
  user.drag(1, {{1.0, 0.5}});
  user.wait_for("the probe's plot", [](const Json& state) {
    return state["plot"]["source"] == "probe" && state["plot"]["samples"].value("u", 0) > 10;
  });
}

TEST(Window, pauses_at_a_good_state_when_bgk_diverges_and_one_click_cures_it) {
  User user({"--set", "domain.cells=48", "--set", "view.pace=4", "--set", "solver.collision=bgk",
             "--set", "solver.turbulence=off", "--set", "fluid.reynolds=20"});
  user.wait_for("flow", [](const Json& state) { return state["steps"] > 3000; });
  user.type("Reynolds value", "1e6");
  const Json stopped = user.wait_for("paused", true);
  EXPECT_THAT(stopped["notice"].get<std::string>(), testing::ContainsRegex("last good state.*BGK"));
  EXPECT_GT(stopped["steps"], 0);
  user.click("Use the cumulant collision");
  const Json cured = user.wait_for("the flow to go on", [&](const Json& state) {
    return state["steps"] > stopped["steps"].get<int>() + 6000;
  });
  EXPECT_EQ(cured["collision"], "cumulant");
  EXPECT_EQ(cured["trust"], "poor");
}

}  // namespace
}  // namespace wakelab
