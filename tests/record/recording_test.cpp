#include <gmock/gmock.h>

#include <csignal>
#include <numeric>

#include "app/record/loop.hpp"
#include "tests/support/programs.hpp"

namespace wakelab {
namespace {

using testing::HasSubstr;

class Video : public testing::Test {
 protected:
  void SetUp() override {
    if (!can_encode_video()) GTEST_SKIP() << "ffmpeg is not installed";
  }

  static Words command(const Words& before, const Words& after) {
    const Words run{wakelab_program(), "run", "--set",   "domain={size=[1.6,0.8],cells=48}",
                    "--threads",       "1",   "--record"};
    return before + run + after;
  }

  [[nodiscard]] std::string probe(const std::string& name, const std::string& entries) const {
    return folder.run({"ffprobe", "-v", "error", "-show_entries", entries, "-of", "csv=p=0", name})
        .out;
  }

  [[nodiscard]] int frames_in(const std::string& name) const {
    const std::string line = folder.probe_video(name);
    return std::atoi(line.substr(line.rfind(',') + 1).c_str());
  }

  TemporaryFolder folder;
};

TEST_F(Video, a_loop_lasts_exactly_as_asked_and_its_seam_is_like_any_other_frame) {
  const Outcome outcome =
      folder.run(command({}, {"loop.mp4", "--record-from", "settled", "--duration", "10", "--loop",
                              "--size", "160x80", "--set", "view.pace=0.33", "--set",
                              "view.layers=particles", "--set", "view.overlays=time"}));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(folder.probe_video("loop.mp4"), "160,80,300");
  EXPECT_EQ(probe("loop.mp4", "stream=codec_name,pix_fmt:format=duration"),
            "h264,yuv420p\n10.000000\n");
  const std::string file = folder.read("loop.mp4");
  EXPECT_LT(file.find("moov"), file.find("mdat"));
  EXPECT_EQ(file.find("moof"), std::string::npos);

  const std::string pixels = folder
                                 .run({"ffmpeg", "-v", "error", "-i", "loop.mp4", "-f", "rawvideo",
                                       "-pix_fmt", "gray", "-"})
                                 .out;
  const auto change = [&](int from, int to) {
    const auto frame = [&](int n) {
      return reinterpret_cast<const uint8_t*>(pixels.data()) + 160L * 80 * n;
    };
    return std::transform_reduce(frame(from), frame(from + 1), frame(to), 0.0, std::plus(),
                                 [](int a, int b) { return (a - b) * (a - b); });
  };
  EXPECT_LT(change(299, 0), 1.5 * change(100, 101));
  EXPECT_GT(change(100, 140), 3 * change(100, 101));
}

TEST(Loop, spans_whole_periods_near_the_usual_pace) {
  EXPECT_DOUBLE_EQ(Loop(300, 30, {1280, 720}, 0.01, 0.7).interval * 300, 4 * 0.7);
  EXPECT_DOUBLE_EQ(Loop(300, 30, {1280, 720}, 0.01, 50).interval * 300, 50);
  EXPECT_EQ(Loop(300, 30, {1280, 720}, 0.01, {}).interval, 0.01);
}

TEST_F(Video, has_any_size_from_odd_ones_to_4k) {
  for (const auto& [name, size, found] : {std::array{"a.mp4", "321x161", "322,162,2"},
                                          {"a.webm", "321x161", "321,161,2"},
                                          {"a.gif", "321x161", "321,161,2"},
                                          {"b.mp4", "3840x2160", "3840,2160,2"}}) {
    ASSERT_EQ(folder.run(command({}, {name, "--frames", "2", "--size", size})).status, 0);
    EXPECT_EQ(folder.probe_video(name), found);
  }
  EXPECT_EQ(entries_in(folder.path()), 4);
}

TEST_F(Video, still_plays_after_the_disk_has_filled_up) {
  for (const std::string name : {"a.mp4", "a.webm", "a.gif"}) {
    // With the signal ignored, a write past the limit fails as one to a full disk does.
    const Outcome outcome =
        folder.run(command({"env", "--ignore-signal=XFSZ", "MESA_SHADER_CACHE_DISABLE=true",
                            "prlimit", "--fsize=200000"},
                           {name, "--duration", "600", "--size", "320x160", "--set",
                            "view.layers=lic", "--backend", "cpu"}));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr(name), HasSubstr("File too large")));
    EXPECT_GT(frames_in(name), 2) << name;
  }
}

TEST_F(Video, still_plays_after_the_program_is_killed) {
  Process program(command({}, {"a.mp4", "--duration", "600", "--size", "320x160"}), folder.path());
  ASSERT_TRUE(
      eventually([&] { return exists(folder / "a.mp4") && file_size(folder / "a.mp4") > 20'000; }));
  program.signal(SIGKILL);
  EXPECT_EQ(program.wait().status, 128 + SIGKILL);
  EXPECT_GE(frames_in("a.mp4"), 30);
}

TEST_F(Video, a_slow_encoder_loses_no_frame_and_a_dead_or_missing_one_is_reported) {
  const auto record_with = [&](const std::string& script) {
    if (!script.empty()) {
      folder.write("ffmpeg", "#!/bin/sh\nPATH=/usr/bin:/bin\n" + script);
      permissions(folder / "ffmpeg", std::filesystem::perms::owner_all);
    }
    return folder.run(command({"env", "PATH=" + folder.path().string()},
                              {"a.mp4", "--frames", "40", "--size", "640x320", "--overwrite"}));
  };
  EXPECT_THAT(record_with("").err, HasSubstr("PNG frames"));
  const Outcome dead = record_with("echo out of order >&2; exit 3");
  EXPECT_EQ(dead.status, 1);
  EXPECT_THAT(dead.err, HasSubstr("out of order"));
  EXPECT_EQ(record_with(R"(sleep 1; exec ffmpeg "$@")").status, 0);
  EXPECT_EQ(frames_in("a.mp4"), 40);
}

TEST_F(Video, is_an_mp4_with_its_colours_named_even_if_ffmpeg_lacks_libx264) {
  folder.write(
      "ffmpeg",
      "#!/bin/sh\nPATH=/usr/bin:/bin\ncase $* in *264*) exit 1;; esac; exec ffmpeg \"$@\"");
  permissions(folder / "ffmpeg", std::filesystem::perms::owner_all);
  const Outcome outcome = folder.run(command({"env", "PATH=" + folder.path().string()},
                                             {"a.mp4", "--frames", "5", "--size", "160x80"}));
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(probe("a.mp4", "stream=codec_name,color_space"), "mpeg4,bt709\n");
}

TEST_F(Video, on_a_full_disk_says_so) {
  std::filesystem::create_symlink("/dev/full", folder / "a.mp4");
  EXPECT_THAT(folder.run(command({}, {"a.mp4", "--frames", "5"})).err,
              testing::EndsWith("until then: No space left on device.\n"));
}

}  // namespace
}  // namespace wakelab
