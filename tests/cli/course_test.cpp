#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/support/flows.hpp"
#include "tests/support/programs.hpp"

namespace wakelab {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class EachLesson : public testing::TestWithParam<std::string> {};

TEST_P(EachLesson, shows_what_it_claims) {
  const Lesson lesson = load_built_in_scene(GetParam()).lesson;
  EXPECT_THAT(lesson.steps.size(), testing::AnyOf(2, 3));
  EXPECT_FALSE(lesson.claims.empty() || lesson.controls.empty() ||
               thumbnail_of(GetParam()).empty());
  for (const LessonStep& step : lesson.steps)
    EXPECT_FALSE(step.claims.empty() || step.ask.empty() || step.answer.empty());
  const Outcome outcome = TemporaryFolder().wakelab({"rehearse", GetParam(), "--threads", "1"});
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(lesson.text, ContainsRegex("open|channel|duct|box"));

  // The opening's one warning may be that it has yet to settle, unless its text says why not.
  if (lesson.text.find("numbers are rough") != std::string::npos) return;
  std::istringstream opening(outcome.out.substr(0, outcome.out.find("Step 1")));
  for (std::string line; std::getline(opening, line);)
    EXPECT_THAT(line, ContainsRegex("^The opening|^  holds|have not settled"));
}

TEST(Starts, are_empty_tunnels_with_pictures_that_run) {
  for (const std::string& name : built_in_starts()) {
    const Scene scene = load_built_in_scene(name);
    EXPECT_TRUE(std::ranges::all_of(scene.bodies, &Body::hollow) && !thumbnail_of(name).empty())
        << name;
    Simulation flow(scene, test_device());
    flow.advance(32);
    EXPECT_NO_THROW(flow.check_health()) << name;
  }
}

std::vector<std::string> lessons_that_are(bool slow) {
  std::vector<std::string> lessons = built_in_lessons();
  std::erase_if(lessons, [&](const std::string& name) {
    const Scene scene = load_built_in_scene(name);
    // Bodies that move and buoyant flows take long for their cells.
    const bool is_long =
        scene.is_buoyant() ||
        std::ranges::any_of(scene.bodies, [](const Body& body) { return body.free.is_on(); });
    return (is_long || Updates(first_blocks(scene)).all > 100'000) != slow;
  });
  return lessons;
}

std::string as_test_name(const testing::TestParamInfo<std::string>& lesson) {
  std::string name = lesson.param;
  std::ranges::replace(name, '-', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Course, EachLesson, testing::ValuesIn(lessons_that_are(false)),
                         as_test_name);
INSTANTIATE_TEST_SUITE_P(SlowCourse, EachLesson, testing::ValuesIn(lessons_that_are(true)),
                         as_test_name);

TEST(SlowScenes, give_the_published_numbers_as_they_come) {
  const auto summary = nlohmann::json::parse(
      TemporaryFolder().wakelab({"run", "cylinder", "--json", "--threads", "1"}).out);
  EXPECT_EQ(summary["trust"], "good");
  EXPECT_NEAR(summary["total"]["cd"]["mean"].get<double>() / 1.301, 1, 0.02);
  EXPECT_NEAR(summary["total"]["strouhal"].get<double>() / 0.1837, 1, 0.02);
}

TEST(Rehearsal, fails_on_a_false_claim_and_refuses_a_misspelt_key) {
  const TemporaryFolder folder;
  const Outcome wrong =
      folder.wakelab({"rehearse", "couette", "--threads", "1", "--set", "lesson.time=1"});
  EXPECT_EQ(wrong.status, 1);
  EXPECT_THAT(wrong.out, HasSubstr("FAILS  instruments.profile.flow_rate"));
  EXPECT_THAT(
      folder.wakelab({"rehearse", "couette", "--set", "lesson.step.2.set={'fluid.viscocity'=1}"})
          .err,
      ContainsRegex("lesson.step.2.set.*\"viscosity\""));
}

TEST(Run, writes_each_instrument_s_table_and_records_a_timeline_to_its_end) {
  const TemporaryFolder folder;
  const Outcome outcome =
      folder.wakelab({"run", "momentum", "--set", "domain.cells=64", "--threads", "1", "--readings",
                      "out", "--json", "--record", "frames", "--size", "64x32", "--set",
                      "event=[{time=0.2, ramp=0.6, set={'inflow.speed'=0.25}}]"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("Recorded 30 frames"));
  EXPECT_LT(nlohmann::json::parse(outcome.out)["instruments"]["box"]["error"], 0.05);
  EXPECT_THAT(folder.read("out/box.csv"),
              ContainsRegex("^time,error,mass_left,.*x_measured.*\n0\\.[78]"));
  EXPECT_THAT(folder.read("out/wake.csv"),
              testing::StartsWith("y (m),u (m/s),v (m/s),Pressure (Pa),flow_rate"));
}

}  // namespace
}  // namespace wakelab
