// The files in tests/formats stand for what users have saved, and must never be made again.
#include "engine/run/checkpoint.hpp"
#include "engine/scene/figure.hpp"
#include "tests/support/flows.hpp"

namespace wakelab {
namespace {

std::filesystem::path kept_files() {
  return std::filesystem::path(__FILE__).parent_path() / "../formats";
}

TEST(Formats, a_scene_and_a_checkpoint_of_format_1_open_whole) {
  const std::filesystem::path kept = kept_files();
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
  const std::filesystem::path kept = kept_files();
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
  const std::filesystem::path kept = kept_files();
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
