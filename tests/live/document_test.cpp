// Undo, lessons and takes, with no window.
#include "engine/scene/write.hpp"
#include "tests/live/desk.hpp"

namespace wakelab {
namespace {

TEST(Undo, takes_a_drag_back_as_one_edit_and_the_flow_follows) {
  Desk desk(small_tunnel());
  for (const char* place : {"body.post.at.x=0.7", "body.post.at.x=0.8"})
    desk.send(desk.change({place}));
  desk.send(command::EndEdit{}, command::Undo{});
  EXPECT_EQ(desk.status().scene->bodies[0].at.x, 0.6);
  EXPECT_FALSE(desk.document().history().can_undo());
  EXPECT_FALSE(desk.document().is_modified());
  desk.send(command::Redo{});
  EXPECT_EQ(desk.status().scene->bodies[0].at.x, 0.8);
  EXPECT_TRUE(desk.document().is_modified());
}

TEST(Undo, leaves_what_the_timeline_has_done_and_a_stale_edit_does_too) {
  Desk desk(small_tunnel({"event=[{ time = 0.1, set = { 'body.post.spin' = 2 } }]"}));
  const command::Change stale = desk.change({"body.post.diameter=0.2"});
  desk.play_until(0.3);
  desk.send(stale, command::EndEdit{});
  EXPECT_EQ(desk.scene().bodies[0].spin, 2);
  EXPECT_EQ(desk.document().base().bodies[0].diameter, 0.2);
  desk.send(command::Undo{});
  EXPECT_EQ(desk.scene().bodies[0].spin, 2);
  EXPECT_EQ(desk.scene().bodies[0].diameter, 0.3);
  desk.send(command::Restart{});
  EXPECT_EQ(desk.status().scene->bodies[0].spin, 0);
  EXPECT_EQ(desk.status().step, 0);
}

TEST(Timeline, a_rollback_takes_back_later_events_and_keeps_the_users_edits) {
  Document document("", "",
                    small_tunnel({"event=[{ time = 1, set = { 'body.post.spin' = 2 } }, { time = "
                                  "3, set = { 'inflow.speed' = 2 } }]"}));
  document.play_until(4);
  document.edit(document.scene(), edited(document.scene(), {parse_edit("body.post.spin=5")}));
  document.roll_back(2);
  EXPECT_EQ(document.scene().bodies[0].spin, 5);
  EXPECT_EQ(document.scene().inflow.speed, 1);
}

TEST(Timeline, a_rewind_takes_later_edits_out_of_what_is_saved_too) {
  Desk desk(
      small_tunnel({"view.pace=1", "event=[{ time = 0.1, set = { 'body.post.spin' = 2 } }]"}));
  desk.play_until(0.5);
  const RewindBuffer::State early = desk.status().past->back();
  desk.edit({"body.post.diameter=0.2"});
  desk.send(command::Rewind{early});
  EXPECT_EQ(desk.scene().bodies[0].diameter, 0.3);
  EXPECT_EQ(desk.document().to_save().bodies[0].diameter, 0.3);
  EXPECT_EQ(desk.document().to_save().bodies[0].spin, 0);
}

TEST(Take, ends_as_one_step_of_undo_when_the_domain_changes) {
  Desk desk(small_tunnel({"view.pace=1"}));
  desk.send(command::BeginTake{}, desk.change({"body.post.spin=4"}));
  desk.play_until(0.3);
  desk.send(desk.change({"domain.size=[3, 1]"}));
  EXPECT_FALSE(desk.document().is_taking());
  desk.edit({"inflow.speed=2"});
  desk.send(command::Undo{});
  EXPECT_FALSE(desk.scene().events.empty());
}

TEST(Pages, make_their_steps_and_take_them_back_even_after_a_save) {
  Desk desk(small_tunnel({R"(lesson={ text = "A post.", step = [
      { ask = "Faster?", set = { "inflow.speed" = 2 }, compare = true },
      { ask = "Spinning?", set = { "body.post.spin" = 3 }, restart = true }] })"}));
  desk.step_until(10);
  desk.send(command::TurnPage{1});
  EXPECT_EQ(desk.scene().inflow.speed, 1);
  desk.send(command::TurnPage{1});
  EXPECT_EQ(desk.status().scene->inflow.speed, 2);
  EXPECT_TRUE(desk.status().is_comparing);
  EXPECT_FALSE(desk.status().paused);
  desk.send(command::TurnPage{1}, command::TurnPage{1}, command::TurnPage{1});
  EXPECT_EQ(desk.document().page(), 4);
  EXPECT_EQ(desk.status().step, 0);
  EXPECT_FALSE(desk.document().is_modified());

  desk.edit({"body.bar={ shape = 'box' }", "fluid.density=3"});
  Desk later(parse_scene(scene_text(desk.document().to_save()), ""));
  EXPECT_EQ(scene_text(later.scene()), scene_text(desk.scene()));
  EXPECT_EQ(later.document().page(), 4);
  for (int n = 0; n < 3; ++n) later.send(command::TurnPage{-1});
  EXPECT_EQ(later.scene().bodies[0].spin, 0);
  EXPECT_EQ(later.scene().bodies.size(), 2);
  EXPECT_EQ(std::pair(later.scene().inflow.speed, later.scene().fluid.density),
            std::pair(1.0, 3.0));
}

TEST(Pages, keep_a_drawing_with_the_step_that_cleared_the_tunnel_for_it) {
  Desk desk(small_tunnel({"lesson={ step = [{ set = { body = [], 'fluid.reynolds' = 60 } }] }"}));
  const Scene opening = desk.scene();
  desk.send(command::TurnPage{1}, command::TurnPage{1});
  desk.edit({"body.mine={ shape = 'stroke', points = [[0.5, 0.4], [0.7, 0.5]] }"});
  const Scene drawn = desk.scene();
  desk.send(command::TurnPage{-1});
  EXPECT_EQ(desk.scene().bodies, opening.bodies);
  EXPECT_EQ(desk.scene().fluid, opening.fluid);
  EXPECT_THAT(desk.notice(), testing::HasSubstr("drawing is kept"));
  EXPECT_TRUE(desk.document().is_modified());
  Desk later(parse_scene(scene_text(desk.document().to_save()), ""));
  later.send(command::TurnPage{1});
  EXPECT_EQ(later.scene().bodies, drawn.bodies);
}

TEST(Pages, keep_the_answer_for_a_beat_of_its_own) {
  Desk desk(small_tunnel(
      {"lesson={ step = [{ ask = 'Faster?', answer = 'Yes.', set = { 'inflow.speed' = 2 } }] }"}));
  const auto turn = [&](int by) {
    desk.send(command::TurnPage{by});
    EXPECT_FALSE(desk.document().is_modified());
    return std::pair(desk.scene().lesson.beat(), desk.scene().inflow.speed);
  };
  EXPECT_EQ(turn(1), std::pair(Beat::predict, 1.0));
  EXPECT_EQ(turn(1), std::pair(Beat::watch, 2.0));
  EXPECT_EQ(parse_scene(scene_text(desk.document().to_save()), "").lesson.beat(), Beat::watch);
  EXPECT_EQ(turn(1), std::pair(Beat::explain, 2.0));
  EXPECT_EQ(turn(1), std::pair(Beat::explain, 2.0));
  EXPECT_EQ(turn(-1), std::pair(Beat::watch, 2.0));
  EXPECT_EQ(turn(-1), std::pair(Beat::predict, 1.0));
}

TEST(Pages, go_back_to_the_flow_as_it_was_even_across_a_restart_or_another_grid) {
  for (const std::string step :
       {"set = { 'inflow.speed' = 2 }", "set = { body = [] }, restart = true",
        "set = { 'domain.size' = [3, 1] }"}) {
    Desk desk(small_tunnel({"view.pace=1", "lesson={ step = [{ " + step + " }] }"}));
    desk.play_until(0.3);
    const double time = desk.status().time;
    const std::vector<Vec3> before = desk.velocities();
    desk.send(command::TurnPage{1}, command::TurnPage{1});
    desk.play_until(0.6);
    desk.send(command::TurnPage{-1}, command::Pause{true});
    EXPECT_EQ(desk.status().time, time) << step;
    EXPECT_TRUE(desk.velocities() == before) << step;
  }
}

TEST(Pages, turn_even_if_their_step_no_longer_fits) {
  Desk desk(small_tunnel({"lesson={ step = [{ set = { 'body.post.spin' = 3 } }] }"}));
  desk.edit({"body.post={}"});
  desk.send(command::TurnPage{1}, command::TurnPage{1});
  EXPECT_THAT(desk.notice(), testing::HasSubstr("no longer fits"));
  EXPECT_EQ(desk.document().page(), 2);
}

TEST(Take, becomes_a_timeline_that_a_restart_replays_and_undo_removes) {
  Desk desk(small_tunnel({"view.pace=1"}));
  desk.step_until(10);
  desk.send(command::BeginTake{});
  EXPECT_EQ(desk.status().step, 0);
  desk.play_until(0.5);
  desk.edit({"body.post.spin=4"});
  desk.send(command::Push{{{1, 0.2, 0}, {1, 0.6, 0}}});
  desk.play_until(1);
  desk.send(command::EndTake{}, command::EndEdit{});
  EXPECT_THAT(desk.notice(), testing::HasSubstr("The take has 3 events"));

  desk.send(command::Restart{});
  desk.play_until(0.3);
  EXPECT_EQ(desk.status().scene->bodies[0].spin, 0);
  desk.play_until(0.9);
  EXPECT_EQ(desk.status().scene->bodies[0].spin, 4);
  desk.send(command::Undo{});
  EXPECT_TRUE(desk.scene().events.empty());
}

TEST(Take, forgets_what_a_rewind_takes_back) {
  Desk desk(small_tunnel({"view.pace=1"}));
  desk.send(command::BeginTake{});
  desk.play_until(0.5);
  const RewindBuffer::State early = desk.status().past->back();
  desk.edit({"body.post.spin=4"});
  desk.play_until(1);
  desk.send(command::Rewind{early}, command::EndTake{});
  EXPECT_THAT(desk.notice(), testing::HasSubstr("Nothing was done"));
}

TEST(Take, leaves_out_a_side_that_would_change_the_levels_and_keeps_the_rest) {
  const Settings open{"domain.surroundings=2", "view.pace=1"};
  Take take(small_tunnel(open));
  const Scene whole =
      take.finish(small_tunnel(open + Settings{"sides.top=wall", "inflow.speed=2"}), 1);
  EXPECT_NO_THROW(check_timeline(whole));
  EXPECT_EQ(whole.events.at(0).set, (Edits{{"inflow.speed", {2.0}}}));
}

}  // namespace

}  // namespace wakelab
