#include <gmock/gmock.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "app/record/encoder.hpp"
#include "tests/support/programs.hpp"

namespace wakelab {
namespace {

using testing::HasSubstr;

class Outputs : public testing::Test {
 protected:
  static constexpr const char* wing = "1,0\n0.5,0.06\n0.2,0.05\n0,0\n0.2,-0.05\n0.5,-0.06\n1,0\n";

  Outputs() {
    for (const char* name : {"wing.csv", "later.csv", "step.csv", "other.csv"})
      folder.write(name, wing);
    folder.write("scene.toml", R"(
      domain.cells = 16
      body = [{ name = "wing", file = "wing.csv" }]
      instrument = [{ name = "wing", kind = "line" }]
      event = [{ time = 1, set = { "body.wing.file" = "later.csv" } }]
      lesson.step = [{ set = { "body.new" = { file = "step.csv" } } }])");
  }

  [[nodiscard]] ptrdiff_t files() const {
    return std::distance(std::filesystem::recursive_directory_iterator(folder.path()), {});
  }

  TemporaryFolder folder;
};

TEST_F(Outputs, never_replace_an_input_or_each_other) {
  std::filesystem::create_symlink("wing.csv", folder / "link.csv");
  std::filesystem::create_symlink("new.vti", folder / "ahead.csv");
  std::filesystem::create_symlink("wing.csv", folder / "page_0.png");
  std::filesystem::create_hard_link(folder / "wing.csv", folder / "hard.csv");
  std::filesystem::create_directory_symlink(".", folder / "here");
  const ptrdiff_t before = files();
  for (Words words : std::vector<Words>{
           {"run", "--csv", "wing.csv"},
           {"run", "--csv", "here/./link.csv"},
           {"run", "--csv", "hard.csv"},
           {"run", "--csv", "later.csv"},
           {"run", "--csv", "step.csv"},
           {"run", "--csv", "other.csv", "--import", "other.csv"},
           {"run", "--csv", "other.csv"},
           {"run", "--readings", "."},
           {"run", "--csv", "a.png", "--screenshot", "./a.png", "--overwrite"},
           {"run", "--csv", is_under_wine() ? "NEW.vti" : "ahead.csv", "--vtk", "new.vti"},
           {"run", "--csv", "a.mp4", "--record", "a.mp4"},
           {"run", "--csv", "out/wing.csv", "--readings", "out"},
           {"run", "--csv", "out", "--readings", "out/deeper"},
           {"run", "--csv", "a_00003.vti", "--vtk", "a.pvd"},
           {"run", "--csv", "a.pvd", "--vtk", "a.vti", "--vtk-every", "1"},
           {"run", "--screenshot", "film/frame_00001.png", "--record", "film/"},
           {"run", "--csv", "a-files/wing.csv", "--save", "a.toml"},
           {"sweep", "--csv", "wing.csv", "--vary", "fluid.reynolds=10"},
           {"sweep", "--csv", "other.csv", "--vary", "body.wing.file=wing.csv,other.csv"},
           {"rehearse", "--pictures", "."},
           {"--status", "scene.toml"}}) {
    if (words[0] == "rehearse" && is_under_wine()) continue;  // it hides that a file is a link
    SCOPED_TRACE(testing::PrintToString(words));
    words.emplace_back("scene.toml");
    const Outcome outcome = folder.wakelab(words);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("would replace"));
    EXPECT_EQ(files(), before);
  }
  EXPECT_EQ(folder.read("wing.csv"), wing);
}

TEST_F(Outputs, may_share_a_folder_or_a_device_and_a_checkpoint_may_follow_itself) {
  for (const Words& words : std::vector<Words>{
           {"run", "scene.toml", "--steps", "2", "--readings", "out", "--csv", "out/all.csv",
            "--save", "out/a.h5", "--record", "out", "--frames", "1"},
           {"run", "out/a.h5", "--steps", "4", "--save", "out/a.h5", "--csv",
            is_under_wine() ? "NUL" : "/dev/null"},
           {"run", "scene.toml", "--steps", "300", "--csv", "out/all.csv"},
           {"run", "scene.toml", "--steps", "2", "--csv", "out/all.csv"},
           {"run", "scene.toml", "--steps", "0", "--save", "scene.toml", "--overwrite"}}) {
    const Outcome outcome = folder.wakelab(words);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
  }
  EXPECT_EQ(folder.wakelab({"run", "scene.toml", "--readings", "other.csv/in"}).err,
            "wakelab: cannot make the folder other.csv/in: Not a directory.\n");
}

/// A run that asks for every kind of file, under a shell that does `first`.
class EveryOutput : public Outputs {
 protected:
  [[nodiscard]] static Words command(const std::string& first, const Words& more) {
    return Words{"sh", "-c", first + "\nexec \"$@\"", "sh", wakelab_program()} +
           Words{"run", "scene.toml", "--json", "--threads", "1"} +
           Words{"--save", "a.h5", "--csv", "a.csv", "--vtk", "a.pvd", "--readings", "tables"} +
           Words{"--screenshot", "a.png", "--record", "film", "--size", "32x16", "--fps", "4"} +
           more;
  }

  /// Returns the summary.
  [[nodiscard]] nlohmann::json expect_all_but(const std::string& lost,
                                              const Outcome& outcome) const {
    for (const std::string name :
         {"a.h5", "a.csv", "a.pvd", "tables/wing.csv", "a.png", "film/frame_00000.png"})
      EXPECT_TRUE(name.starts_with(lost) || std::filesystem::exists(folder / name))
          << name << outcome.err;
    auto summary = nlohmann::json::parse(outcome.out);
    const Outcome resumed = folder.wakelab({"run", "a.h5", "--steps", "0", "--json"});
    EXPECT_EQ(nlohmann::json::parse(resumed.out)["steps"], summary["steps"]);
    return summary;
  }
};

TEST_F(EveryOutput, is_finished_when_another_fails_in_mid_run) {
  // The reader of the pipe leaves after the first row, and the series finds a folder in its way.
  const Outcome outcome = folder.run(command(
      "mkfifo a.csv; mkdir a_00002.vti; head -n 2 a.csv >/dev/null &", {"--steps", "3000"}));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("cannot write a.csv: Broken pipe"),
                                          HasSubstr("cannot write a_00002.vti")));
  const nlohmann::json summary = expect_all_but("a.csv", outcome);
  EXPECT_EQ(summary["steps"], 3000);
  EXPECT_EQ(summary["errors"].size(), 2);
}

TEST_F(EveryOutput, is_finished_when_the_scene_fails_in_mid_run) {
  const Outcome outcome = folder.run(
      command("", {"--time", "9", "--set", "sides.top={kind='wall',velocity=['sqrt(2-t)',0]}"}));
  EXPECT_EQ(outcome.status, 2);
  const nlohmann::json summary = expect_all_but("none", outcome);
  EXPECT_NEAR(summary["time"], 2, 0.5);
  EXPECT_EQ(summary["trust"], "poor");
}

TEST_F(EveryOutput, is_finished_when_the_terminal_closes_or_signals_come_twice) {
  Process process(command("exec 2>/dev/full", {"--time", "1e5"}), folder.path());
  ASSERT_TRUE(eventually([&] { return std::filesystem::exists(folder / "film/frame_00001.png"); }));
  for (const int number : {SIGHUP, SIGTERM, SIGHUP, SIGTERM, SIGUSR1}) process.signal(number);
  const Outcome outcome = process.wait();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(expect_all_but("none", outcome)["warnings"].dump(), HasSubstr("interrupted"));
}

TEST_F(Outputs, a_sweep_prints_the_rows_that_its_file_will_not_take) {
  const Outcome outcome =
      folder.wakelab({"sweep", "scene.toml", "--vary", "fluid.reynolds=2,4", "--csv", "/dev/full"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("No space left"));
  EXPECT_EQ(std::ranges::count(outcome.out, '\n'), 3);
}

}  // namespace
}  // namespace wakelab
