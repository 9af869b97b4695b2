#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "engine/run/checkpoint.hpp"
#include "engine/scene/figure.hpp"
#include "engine/sweep/sweep.hpp"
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

TEST(Sweep, writes_a_row_for_each_value_and_goes_on_past_one_that_fails) {
  const Outcome outcome = TemporaryFolder().wakelab(
      {"sweep", "--set", "domain={ size = [1.6, 0.8], cells = 48 }", "--threads", "1", "--vary",
       "fluid.reynolds=20,-1,=A1,150", "--refine"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(
      outcome.out,
      ContainsRegex(
          "^fluid.reynolds,reynolds,reference_length,cd,cd_uncertainty,cl,strouhal,cells,[^\n]*\n"
          "20,20,0.1,2\\.[^\n]*,,48,6,[0-9.]+,true,,,,,[^\n]*6 cells[^\n]*\n"
          "20,20,[^\n]*,72,9,[0-9.]+,true,,,,-?0\\.0[^\n]*\n"
          "-1,,,,,,,,,,false,[^\n]*not positive[^\n]*\n"
          "'=A1,[^\n]*\n"
          "150,150,0.1,1\\.[^\n]*,0\\.1[0-9]+,48,"));
}

TEST(Sweep, keeps_the_fluid_and_warns_of_a_body_outside) {
  const auto point = [](const char* key, const char* value) {
    return *Measurement(Sweep(small_tunnel(), key, {value}), {{}, value}, test_device())
                .run([](double /*time*/) { return true; });
  };
  EXPECT_NEAR(point("inflow.speed", "0.5").reynolds, 10, 1e-9);
  EXPECT_THAT(point("body.post.at.y", "3").warnings,
              testing::Contains(HasSubstr("outside the tunnel")));
}

TEST(Sweep, takes_lists_and_ranges_and_offers_published_curves_only_to_open_flow) {
  EXPECT_THAT(sweep_values("0:0.3:0.1"), testing::ElementsAre("0", "0.1", "0.2", "0.3"));
  EXPECT_THAT(sweep_values(" [1, 2] , bgk,"), testing::ElementsAre("[1, 2]", "bgk"));
  EXPECT_THROW(sweep_values("0:1:1e-9"), InputError);
  EXPECT_THROW(Sweep(small_tunnel(), "fluid.reynold", {"1"}), InputError);
  const auto curves = [](const Scene& scene) {
    return Sweep(scene, "fluid.reynolds", {"100"}).charts({})[1].curves.size();
  };
  EXPECT_EQ(curves(load_scene("drag-lab")), 2);
  EXPECT_EQ(curves(load_scene("drag-lab", {"body.cylinder.spin=1"})), 1);
  EXPECT_EQ(curves(load_scene("cylinder", {"domain.surroundings=0"})), 1);
  const auto lift = [](const Settings& settings) {
    return published_curves(load_scene("lift", settings), "body.wing.angle").curves[1];
  };
  EXPECT_DOUBLE_EQ(interpolated(lift({}).value().signal, -10).value(), -0.414);
  EXPECT_FALSE(lift({"body.wing.naca=2412"}) || lift({"fluid.reynolds=500"}));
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

/// These files stand for what users have saved, and must never be made again.
TEST(Formats, a_scene_and_a_checkpoint_of_format_1_open_whole) {
  const std::filesystem::path kept = std::filesystem::path(__FILE__).parent_path() / "../formats";
  if (!exists(kept)) GTEST_SKIP() << "the source tree is not here";
  const Scene scene = load_scene((kept / "scene-1.toml").string());
  EXPECT_EQ(scene.bodies.size(), 4);
  EXPECT_EQ(scene.bodies[1].erased.at(0).width, 0.04);
  EXPECT_EQ(scene.bodies[2].figure->loops.size(), 1);
  EXPECT_EQ(scene.view.layers, (std::set{Layer::smoke, Layer::dye}));
  EXPECT_EQ(scene.instruments.at(1).kind, InstrumentKind::volume);
  EXPECT_EQ(scene.events.at(0).set, Edits{parse_edit("body.post.spin=2")});
  EXPECT_EQ(scene.lesson.steps.at(0).claims.at("total.cd.mean"), Vec2(1, 9));

  const Opened opened((kept / "checkpoint-1.h5").string());
  wakelab::Run resumed(opened.scene, test_device(), opened.checkpoint.get());
  EXPECT_EQ(resumed.flow().step(), 201);
  EXPECT_EQ(resumed.scene().bodies[2].figure, scene.bodies[2].figure);
  wakelab::Run whole(scene, test_device());
  whole.advance(301);
  resumed.advance(100);
  EXPECT_LT(largest_difference(whole.flow(), resumed.flow()), 1e-3);
}

/// Its cells hold a pressure of 300 Pa and the weight of the water, which are now kept beside them.
TEST(Formats, a_checkpoint_of_format_1_with_gravity_stays_at_rest) {
  const std::filesystem::path kept = std::filesystem::path(__FILE__).parent_path() / "../formats";
  if (!exists(kept)) GTEST_SKIP() << "the source tree is not here";
  // Resampling is not exact beside a wall.
  for (const auto& [grid, share] :
       {std::pair("domain.cells=16", 1e-3), {"domain.cells=24", 0.02}}) {
    const Opened opened((kept / "checkpoint-1-gravity.h5").string(), {grid});
    wakelab::Run resumed(opened.scene, test_device(), opened.checkpoint.get());
    resumed.advance(40);
    EXPECT_NEAR(resumed.flow().value_at({0.15, 0.2, 0}).pressure, 600, 600 * share) << grid;
    EXPECT_NEAR(resumed.flow().monitors().total().last()[fy], 62.5, 62.5 * share) << grid;
  }
}

TEST(Formats, a_checkpoint_of_format_2_opens_with_its_dye_and_its_means) {
  const std::filesystem::path kept = std::filesystem::path(__FILE__).parent_path() / "../formats";
  if (!exists(kept)) GTEST_SKIP() << "the source tree is not here";
  const Opened opened((kept / "checkpoint-2.h5").string());
  wakelab::Run resumed(opened.scene, test_device(), opened.checkpoint.get());
  resumed.watch();
  EXPECT_GT(resumed.plan_frame({}).averaged_for, 0);
  EXPECT_EQ(resumed.state_with_pictures(Keep::borrowed).pictures->arrays.at("dye"),
            opened.checkpoint->pictures->arrays.at("dye"));
  wakelab::Run whole(load_scene((kept / "scene-1.toml").string(), {"event=[]"}), test_device());
  whole.advance(391);
  resumed.advance(100);
  EXPECT_LT(largest_difference(whole.flow(), resumed.flow()), 1e-3);
}

}  // namespace
}  // namespace wakelab
