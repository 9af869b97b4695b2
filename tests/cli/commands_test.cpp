#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "app/record/encoder.hpp"
#include "tests/support/programs.hpp"

namespace wakelab {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Command : public testing::Test {
 protected:
  [[nodiscard]] Outcome run_small(const Words& arguments) const {
    return folder.wakelab(Words{"run", "cylinder", "--set", "domain.cells=32", "--threads", "1"} +
                          arguments);
  }

  TemporaryFolder folder;
};

TEST_F(Command, the_environment_forces_a_kernel_and_a_bad_one_is_bad_input) {
  const auto bench_with = [&](const std::string& kernel) {
    return Process({"env", "WAKELAB_KERNEL=" + kernel, wakelab_program(), "bench", "--grid",
                    "64x32", "--json"},
                   folder.path())
        .wait();
  };
  const Outcome refused = bench_with("plain,blok_x=96");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err,
              HasSubstr("WAKELAB_KERNEL=plain,blok_x=96: plain has no setting 'blok_x'"));
  EXPECT_THAT(json::parse(bench_with("plain,block_x=96").out)[0]["kernel"].get<std::string>(),
              testing::AllOf(testing::StartsWith("plain,"), HasSubstr("block_x=96")));
}

TEST_F(Command, several_devices_draw_the_picture_of_one) {
  const auto picture = [&](const std::string& option, const std::string& devices) {
    const Outcome outcome = folder.wakelab({"run", "sphere", "--set", "domain.cells=16", "--set",
                                            "view.layers=['smoke', 'vortices', 'slice']", "--steps",
                                            "100", "--screenshot", "a.png", "--size", "240x160",
                                            "--overwrite", "--json", option, devices});
    EXPECT_EQ(json::parse(outcome.out)["devices"], devices.size() / 2 + 1) << outcome.err;
    return folder.read("a.png");
  };
  EXPECT_TRUE(picture("--device", "0") == picture("--devices", "0,0,0"));
}

TEST_F(Command, refuses_devices_that_are_not_there_or_not_a_list) {
  for (const char* list : {"0,77", "0,", "", "0;1", "-1"}) {
    const Outcome outcome = run_small({"--devices", list});
    EXPECT_EQ(outcome.status, 2) << list;
    EXPECT_THAT(outcome.err, HasSubstr("--devices"));
  }
}

TEST_F(Command, saving_on_the_way_leaves_the_results_as_they_are) {
  const auto total = [&](const Words& more) {
    const Outcome outcome = run_small(more + Words{"--steps", "300", "--json", "--save", "a.h5"});
    return json::parse(outcome.out)["total"]["cd"]["last"];
  };
  EXPECT_EQ(total({"--save-every", "0.3"}), total({}));
  EXPECT_EQ(run_small({"--save", "a.toml", "--save-every", "1"}).status, 2);
}

TEST_F(Command, run_prints_only_the_json_summary) {
  const Outcome outcome = run_small({"--steps", "500", "--json", "--set", "fluid.reynolds=20",
                                     "--set", "probe=[{name='front', at=[0.3, 0.4]}]"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const json summary = json::parse(outcome.out);
  EXPECT_EQ(summary["grid"], json({64, 32}));
  EXPECT_EQ(summary["steps"], 500);
  EXPECT_NEAR(summary["time"], 500 * 0.08 * 0.025 / 0.5, 1e-9);
  EXPECT_EQ(summary["levels"][0]["spacing"], 0.025 / 4);
  EXPECT_EQ(summary["levels"][2], json({{"spacing", 0.025}, {"cells", 64 * 32}}));
  EXPECT_GT(summary["cell_updates"],
            500 * (64 * 32 + 4 * summary["levels"][0]["cells"].get<int>()));
  EXPECT_NEAR(summary["reynolds"], 20, 1e-9);
  EXPECT_NEAR(summary["bodies"]["cylinder"]["volume"], 0.00785, 1e-4);
  EXPECT_GT(summary["bodies"]["cylinder"]["cd"]["mean"], 1);
  EXPECT_TRUE(summary["bodies"]["cylinder"]["strouhal"].is_null());
  EXPECT_GT(summary["probes"]["front"]["pressure"], 0);
  for (const char* key : {"backend", "mlups", "max_speed", "warnings"})
    EXPECT_TRUE(summary.contains(key)) << key;
}

TEST_F(Command, run_warns_if_its_plots_are_of_something_that_is_not_there) {
  const auto warnings = [&](const std::string& name) {
    const Outcome outcome =
        folder.wakelab({"run", "channel", "--steps", "1", "--json", "--set",
                        "view.overlays=['plots']", "--set", "view.plot=" + name});
    return json::parse(outcome.out)["warnings"].dump();
  };
  EXPECT_THAT(warnings("enrgy"), testing::HasSubstr("view.plot: nothing is named"));
  EXPECT_THAT(warnings("energy"), testing::Not(testing::HasSubstr("view.plot")));
}

TEST_F(Command, run_stops_by_itself_once_the_flow_has_settled) {
  const json summary = json::parse(
      folder.wakelab({"run", "channel", "--set", "domain.cells=20", "--threads", "1", "--json"})
          .out);
  EXPECT_TRUE(summary["settled"]);
  EXPECT_NEAR(summary["probes"]["centre"]["velocity"][0], 0.3, 0.003);
}

TEST_F(Command, the_csv_has_every_step_and_ends_with_the_summary_s_last_values) {
  const json summary = json::parse(run_small({"--steps", "300", "--csv", "a.csv", "--json", "--set",
                                              "probe=[{name='=A1', at=[1, 0.4]}]"})
                                       .out);
  const std::string csv = folder.read("a.csv");
  EXPECT_EQ(std::ranges::count(csv, '\n'), 301);
  EXPECT_THAT(csv,
              testing::ContainsRegex("^step,time,cd,cl,.*,cylinder.cd_friction,.*,'=A1.pressure,"
                                     "torque,power,cylinder.torque,cylinder.power\n0,0,"));
  const size_t last_row = csv.rfind("\n299,");
  EXPECT_NEAR(std::stod(csv.substr(csv.find(',', last_row + 5) + 1)),
              summary["total"]["cd"]["last"], 1e-6);
}

TEST_F(Command, a_run_that_diverges_exits_with_1_says_why_and_writes_no_nan) {
  const Outcome outcome = run_small({"--steps", "100000", "--csv", "a.csv", "--json", "--set",
                                     "solver.collision=bgk", "--set", "solver.turbulence=off",
                                     "--set", "fluid.reynolds=1e6", "--set", "probe=[{}]"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::ContainsRegex("diverged.*BGK.*solver.collision=auto"));
  const json summary = json::parse(outcome.out);
  EXPECT_EQ(summary["trust"], "poor");
  EXPECT_EQ(summary["errors"].size(), 1);
  EXPECT_LT(summary["max_speed"].get<double>(), 10);
  EXPECT_THAT(folder.read("a.csv"), testing::Not(testing::ContainsRegex("nan|inf")));
}

TEST_F(Command, the_quick_validation_passes) {
  const Outcome outcome = folder.wakelab({"validate", "--quick", "--json", "--threads", "1"});
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_GE(json::parse(outcome.out).size(), 15);
}

TEST_F(Command, a_printed_scene_runs_as_a_file) {
  EXPECT_THAT(folder.wakelab({"scenes"}).out, testing::StartsWith("cylinder "));
  folder.write("my scène.toml", folder.wakelab({"scenes", "cavity"}).out);
  EXPECT_THAT(folder.wakelab({"run", "my scène.toml", "--steps", "2"}).out,
              HasSubstr("Lid-driven cavity"));
}

TEST_F(Command, bad_input_exits_with_2_and_says_why) {
  folder.write("bad.toml", "[fluid]\nviscosity = -1\n");
  folder.write("empty.toml", "");
  folder.write("good.toml", "domain.cells = 16");
  folder.write("shape.csv", "1,0\n0.5,0.06\n0.2,0.05\n0,0\n0.2,-0.05\n0.5,-0.06\n1,0\n");
  const std::vector<std::pair<Words, std::string>> cases{
      {{"run", "empty.toml"}, "is empty"},
      {{"run", "good.toml", "--csv", "./good.toml"}, "an input (the scene)"},
      {{"sweep", "shape.csv", "--vary", "fluid.reynolds=9", "--csv", "./shape.csv"},
       "an input (the shape of"},
      {{"run", "--save", "good.toml"}, "--overwrite"},
      {{"rn", "cylinder"}, "Try run"},
      {{"run", "cylinder", "--tme", "3"}, "Try --time"},
      {{"run", "--set", "fluid.reynolds", "60"}, "KEY=VALUE"},
      {{"sweep", "--vary", "fluid.reynolds=10:20"}, "FIRST:LAST:STEP"},
      {{"run", "bad.toml"}, "bad.toml:2"},
      {{"bad.toml"}, "bad.toml:2"},
      {{"run", "cylindre"}, "Try cylinder"},
      {{"run", "absent.toml"}, "No such file"},
      {{"run", "--time", "nan"}, "--time nan"},
      {{"run", "--steps", "1.5"}, "whole number"},
      {{"run", "--time", "1", "--steps", "1"}, "excludes"},
      {{"run", "--frames", "3"}, "--record"},
      {{"run", "--record", "a.avi"}, ".mp4"},
      {{"run", "--record", "a/", "--record-from", "soon"}, "settled"},
      {{"run", "--record", "a/", "--loop", "--time", "3"}, "--duration"},
      {{"run", "--set", "view.layers=smok"}, "smoke"},
      {{"run", "--size", "640"}, "1280x720"},
      {{"run", "--backend", "vulkan"}, "auto, cuda, opencl or cpu"},
      {{"run", "--device", "99"}, "--"},
      {{"validate", "cavty"}, "cavity-100"},
      {{"run", "--wind"}, "--help"},
      {{"run", "sphere", "--set", "domain.cells=9000"}, "The finest that fits"},
      {{"sphere", "--set", "domain.cells=9000"}, "The finest that fits"},
      {{"bench", "--lattice", "D3Q19", "--collision", "cumulant"}, "Use regularised"}};
  for (const auto& [arguments, cause] : cases) {
    const Outcome outcome = folder.wakelab(arguments);
    EXPECT_EQ(outcome.status, 2) << cause;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_EQ(outcome.out, "");
  }
}

TEST_F(Command, bench_relates_the_rate_to_the_copy_bandwidth) {
  const json rows = json::parse(
      folder
          .wakelab({"bench", "--grid", "64x48", "--precision", "half", "--threads", "1", "--json"})
          .out);
  ASSERT_EQ(rows.size(), 1);
  EXPECT_EQ(rows[0]["lattice"], "D2Q9");
  EXPECT_EQ(rows[0]["grid"], json({64, 48}));
  EXPECT_NEAR(rows[0]["limit_ratio"],
              rows[0]["mlups"].get<double>() * 36 / 1e3 / rows[0]["copy_gbps"].get<double>(), 1e-9);
}

TEST_F(Command, info_names_the_back_end_and_the_display_path) {
  const Outcome outcome = folder.wakelab({"info", "--backend", "cpu"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, testing::ContainsRegex("Back end +cpu .*display path: host upload"));
}

TEST_F(Command, run_records_numbered_png_frames_and_replaces_nothing_unasked) {
  const Words record{"--record", "frames", "--frames", "3", "--size", "201x101"};
  ASSERT_EQ(run_small(record).status, 0);
  EXPECT_EQ(entries_in(folder / "frames"), 3);
  EXPECT_NE(folder.read("frames/frame_00000.png"), folder.read("frames/frame_00002.png"));
  EXPECT_THAT(run_small(record).err, HasSubstr("--overwrite"));
  ASSERT_EQ(run_small({"--record", "frames", "--frames", "2", "--overwrite"}).status, 0);
  EXPECT_EQ(entries_in(folder / "frames"), 2);
}

TEST_F(Command, run_records_every_frame_of_a_video_under_any_name) {
  if (!can_encode_video()) GTEST_SKIP() << "ffmpeg is not installed";
  for (const std::string name : {"./-y: $(a) b.mp4", "clip.webm", "clip.gif"}) {
    ASSERT_EQ(run_small({"--record", name, "--time", "1", "--duration", "0.5", "--fps", "24",
                         "--size", "320x160"})
                  .status,
              0);
    EXPECT_EQ(folder.probe_video(name), "320,160,12");
  }
}

TEST_F(Command, a_file_that_cannot_be_written_exits_with_1) {
  const Outcome outcome = run_small({"--screenshot", "absent/a.png"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("cannot write absent/a.png"));
}

TEST_F(Command, the_csv_can_go_to_a_named_pipe) {
  ASSERT_EQ(folder.run({"mkfifo", "pipe"}).status, 0);
  Process reader({"cat", "pipe"}, folder.path());
  EXPECT_EQ(folder.wakelab({"run", "--steps", "2", "--csv", "pipe"}).status, 0);
  EXPECT_THAT(reader.wait().out, testing::StartsWith("step,time,"));
}

TEST_F(Command, with_no_display_the_scene_is_recorded_instead) {
  const Outcome outcome =
      folder.wakelab({"--set", "domain.cells=16", "--size", "64x32", "--threads", "1"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err,
              testing::ContainsRegex("no display.*Recorded 300 frames to wakelab-cylinder"));
}

TEST_F(Command, ignores_a_relative_xdg_path) {
  create_directories(folder / ".local/share/wakelab/lessons");
  create_directories(folder / "near/wakelab/lessons");
  folder.write(".local/share/wakelab/lessons/mine.toml", "title = 'At home'\ndomain.cells = 16");
  folder.write("near/wakelab/lessons/mine.toml", "title = 'Near by'\ndomain.cells = 16");
  EXPECT_THAT(folder
                  .run({"env", "HOME=" + folder.path().string(), "XDG_DATA_HOME=near",
                        wakelab_program(), "run", "mine", "--steps", "0", "--backend", "cpu"})
                  .out,
              HasSubstr("At home"));
}

}  // namespace
}  // namespace wakelab
