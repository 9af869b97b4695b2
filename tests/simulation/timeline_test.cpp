#include <gmock/gmock.h>

#include "engine/run/checkpoint.hpp"
#include "engine/scene/write.hpp"
#include "tests/support/flows.hpp"
#include "tests/support/programs.hpp"

namespace wakelab {
namespace {

Scene timed_tunnel() {
  return small_tunnel({R"(event=[
      { time = 1, ramp = 2, set = { "body.post.spin" = 4, fluid.reynolds = 80 }, caption = "Now it spins" },
      { time = 2, ramp = 2, set = { "inflow.speed" = 1.5, "view.field" = "speed" } },
      { time = 0.5, stir = { from = [1, 0.2], to = [1, 0.6] } },
      { time = 3.5, set = { "body.post" = {}, "body.bar" = { shape = "box" } } }])"});
}

TEST(Timeline, ramps_overlap_and_pass_through_the_same_values_however_time_is_cut_up) {
  for (const int parts : {1, 7}) {
    Scene scene = timed_tunnel();
    play(scene, before_the_start, 0);
    size_t stirs = 0;
    for (int n = 0; n < parts; ++n)
      stirs += play(scene, 2.5 * n / parts, 2.5 * (n + 1) / parts).size();
    EXPECT_EQ(stirs, 1);
    EXPECT_NEAR(scene.bodies.at(0).spin, 3, 1e-12);
    EXPECT_NEAR(scene.inflow.speed, 1.125, 1e-12);
    EXPECT_EQ(scene.view.caption, "Now it spins");
    EXPECT_EQ(scene.view.field, Field::speed);
  }
}

TEST(Timeline, the_reynolds_number_ramps_by_equal_factors_and_a_new_speed_keeps_the_fluid) {
  Scene scene = timed_tunnel();
  play(scene, before_the_start, 2);
  EXPECT_NEAR(*number_at(scene, "fluid.reynolds"), 40, 1e-9);
  EXPECT_NEAR(*number_at(edited(scene, {parse_edit("inflow.speed=2")}), "fluid.reynolds"), 80,
              1e-9);
}

TEST(Timeline, a_stream_that_stops_keeps_its_reference_speed) {
  Scene scene =
      small_tunnel({"inflow.speed=3", "event=[{ ramp = 1, set = { 'inflow.speed' = 0.0 } }]"});
  play(scene, before_the_start, 0.5);
  play(scene, 0.5, 2);
  EXPECT_NEAR(*number_at(scene, "fluid.reynolds"), 20, 1e-9);
}

TEST(Timeline, a_run_plays_it_and_resumes_in_the_middle_of_a_ramp_bit_for_bit) {
  const TemporaryFolder folder;
  wakelab::Run whole(timed_tunnel(), test_device());
  whole.advance_towards(2.3);
  save_checkpoint(whole, folder / "a.h5");
  const Opened opened((folder / "a.h5").string());
  wakelab::Run rest(opened.scene, test_device(), opened.checkpoint.get());
  for (wakelab::Run* run : {&whole, &rest}) run->advance_towards(4.5);
  EXPECT_EQ(whole.scene().bodies.at(0).name, "bar");
  EXPECT_NEAR(whole.flow().value_at({0, 0.1, 0}).velocity.x, 1.5, 0.02);
  EXPECT_EQ(largest_difference(whole.flow(), rest.flow()), 0);
}

TEST(Timeline, a_scene_whose_events_have_lost_their_body_still_saves_and_opens) {
  const TemporaryFolder folder;
  Scene scene = timed_tunnel();
  scene.bodies[0].name = "renamed";
  save_scene(scene, folder / "a.toml", Copies::if_needed);
  EXPECT_EQ(load_scene((folder / "a.toml").string()).events.at(0).set,
            Edits{parse_edit("fluid.reynolds=80")});
}

}  // namespace
}  // namespace wakelab
