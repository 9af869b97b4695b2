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
           {"run", "--readings", "."},
           {"run", "--csv", "a.png", "--screenshot", "./a.png", "--overwrite"},
           {"run", "--csv", "ahead.csv", "--vtk", "new.vti"},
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
           {"run", "out/a.h5", "--steps", "4", "--save", "out/a.h5", "--csv", "/dev/null"},
           {"run", "scene.toml", "--steps", "0", "--save", "scene.toml", "--overwrite"}}) {
    const Outcome outcome = folder.wakelab(words);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
  }
  EXPECT_EQ(folder.wakelab({"run", "scene.toml", "--readings", "other.csv/in"}).err,
            "wakelab: cannot make the folder other.csv/in: Not a directory.\n");
}

}  // namespace
}  // namespace wakelab
