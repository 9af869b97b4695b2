#include <fmt/format.h>

#include "tests/live/desk.hpp"

namespace wakelab {
namespace {

using testing::HasSubstr;

TEST(Controller, takes_commands_in_order) {
  Desk desk(small_tunnel());
  wakelab::Run run(desk.scene(), test_device());
  const command::Change faster = desk.change({"inflow.speed=2"});
  const Stir stir{{1, 0.2, 0}, {1, 0.6, 0}};
  desk.send(command::Step{}, faster, command::Step{}, command::Push{stir}, command::Step{},
            command::Change{faster.after, faster.before}, command::Step{});
  run.advance(1);
  run.update(*faster.after);
  run.advance(1);
  run.simulation().stir(stir);
  run.advance(1);
  run.update(*faster.before);
  run.advance(1);
  EXPECT_EQ(desk.status().step, 4);
  EXPECT_TRUE(desk.velocities() == Desk::velocities_of(run.flow()));
}

TEST(Controller, judges_a_scene_that_is_opened_at_once) {
  Desk desk(small_tunnel());
  desk.tick(1);
  const auto before = desk.status().findings;
  ASSERT_NE(before, nullptr);
  desk.send(opening(small_tunnel({"body.post.diameter=0.05"})));
  ASSERT_NE(desk.status().findings, nullptr);
  EXPECT_NE(desk.status().findings, before);
}

TEST(Controller, plays_a_timeline_to_the_bits_of_a_run_at_any_frame_rate) {
  const Scene scene = small_tunnel(
      {"view.pace=1", "fluid.viscosity=0.015", "instrument=[{ kind = 'volume' }]", R"(event=[
      { time = 0.2, ramp = 1, set = { "body.post.at" = [0.8, 0.4], "fluid.viscosity" = 0.004 } },
      { time = 0.7, stir = { from = [1, 0.2], to = [1, 0.6] } }])"});
  for (const double frame : {0.013, 0.09}) {
    Desk desk(scene);
    desk.play_until(1.5, frame);
    wakelab::Run run(scene, test_device());
    run.advance(desk.status().step);
    EXPECT_TRUE(desk.velocities() == Desk::velocities_of(run.flow())) << frame;
    EXPECT_EQ(desk.scene().bodies[0].at, Vec3(0.8, 0.4, 0));
    EXPECT_EQ(desk.document().base().bodies[0].at, scene.bodies[0].at);
  }
}

TEST(Controller, reads_a_control_volume_without_moving_a_paused_flow) {
  Desk desk(small_tunnel({"instrument=[{ name = 'box', kind = 'volume' }]"}));
  EXPECT_EQ(desk.status().step, 0);
  for (int step = 1; step <= 3; ++step) {
    desk.send(command::Step{});
    desk.edit({fmt::format("instrument.box.to.x={}", 1 + 0.1 * step)});
    desk.tick(10);
    EXPECT_EQ(desk.status().step, step);
    EXPECT_EQ(desk.status().report->readings.at(0).budgets.size(), 3);
  }
}

TEST(Controller, takes_back_an_edit_that_the_flow_refuses_and_keeps_the_next) {
  Desk desk(small_tunnel());
  desk.step_until(50);
  const command::Change bad =
      desk.change({"body.late={ at = [1.2, 0.5], motion = { angle = 'sqrt(0.01 - t)' } }"});
  desk.send(bad, command::EndEdit{},
            command::Change{bad.after, std::make_shared<Scene>(
                                           edited(*bad.after, {parse_edit("inflow.speed=2")}))});
  EXPECT_THAT(desk.notice(), HasSubstr("no finite value"));
  EXPECT_EQ(desk.scene().bodies.size(), 1);
  EXPECT_EQ(desk.status().scene->inflow.speed, 2);
}

TEST(Controller, keeps_the_flow_when_a_new_start_has_no_value_in_some_cell) {
  Desk desk(small_tunnel());
  desk.step_until(50);
  const std::vector<Vec3> before = desk.velocities();
  desk.edit({"initial.pressure=abs(x - 0.27) < 0.01 ? log(0) : 0"});
  EXPECT_THAT(desk.notice(), HasSubstr("no finite value"));
  EXPECT_TRUE(desk.scene().initial.pressure.is_zero());
  EXPECT_TRUE(desk.velocities() == before);
}

TEST(Controller, goes_on_painting_while_a_new_grid_is_built_and_carries_the_flow_to_it) {
  Desk desk(small_tunnel());
  desk.holds_jobs = true;
  desk.edit({"domain.cells=30"});
  desk.edit({"body.bar={ shape = 'box', at = [1.5, 0.5] }"});
  desk.step_until(40);
  EXPECT_TRUE(desk.status().building);
  EXPECT_EQ(desk.status().scene->bodies.size(), 2);
  while (desk.status().building) desk.run_job();
  EXPECT_EQ(*desk.status().scene, desk.scene());
  EXPECT_EQ(desk.status().scene->domain.cells, 30);
  EXPECT_EQ(desk.status().step, 40);
}

TEST(Controller, ignores_the_failure_of_a_build_that_a_newer_edit_has_overtaken) {
  Desk desk(small_tunnel());
  desk.holds_jobs = true;
  desk.edit({"domain.cells=400000"});
  desk.edit({"domain.cells=30"});
  while (desk.status().building || desk.status().scene->domain.cells != 30) {
    desk.tick();
    desk.run_job();
    ASSERT_EQ(desk.notice(), "");
  }
}

TEST(Controller, takes_back_only_the_grid_when_that_cannot_be_built) {
  Desk desk(small_tunnel());
  desk.holds_jobs = true;
  desk.edit({"domain.cells=400000"});
  desk.edit({"inflow.speed=2"});
  while (desk.status().building) desk.run_job();
  EXPECT_THAT(desk.notice(), HasSubstr("The finest that fits"));
  EXPECT_EQ(desk.scene().domain.cells, 24);
  EXPECT_EQ(desk.scene().inflow.speed, 2);
}

TEST(Controller, changes_kernels_and_keeps_its_edits_when_some_do_not_suit) {
  Desk desk(small_tunnel());
  const Variant plain = parse_variant(workload_of(desk.scene(), test_device()), "plain,block_x=64");
  desk.send(command::ChooseKernels{plain});
  EXPECT_EQ(desk.status().kernels->in_use.variant, plain);
  desk.send(desk.change({"inflow.speed=2"}),
            command::ChooseKernels{{.traversal = Traversal::march}});
  EXPECT_THAT(desk.notice(), HasSubstr("march"));
  EXPECT_EQ(desk.scene().inflow.speed, 2);
}

TEST(Controller, drops_kernels_that_are_still_being_built_for_the_old_grid) {
  Desk desk(small_tunnel());
  const Variant plain = parse_variant(workload_of(desk.scene(), test_device()), "plain,block_x=96");
  desk.holds_jobs = true;
  desk.send(command::ChooseKernels{plain});
  const auto late = std::exchange(desk.jobs, {});
  desk.holds_jobs = false;
  desk.edit({"domain.cells=30"});
  for (const auto& job : late) job();
  desk.step_until(5);
  EXPECT_EQ(desk.notice(), "");
  EXPECT_NE(desk.status().kernels->in_use.variant, plain);
}

TEST(Controller, rolls_a_diverged_flow_back_with_its_bodies_and_cures_it) {
  Desk desk(small_tunnel({"solver.collision=bgk", "solver.turbulence=off", "view.pace=5",
                          "body.post.oscillation={ amplitude = [0, 0.2], frequency = 0.2 }"}));
  wakelab::Run run(desk.scene(), test_device());
  desk.play_until(8);
  desk.edit({"fluid.reynolds=1e6"});
  desk.play_until(1000);
  const Notice notice = desk.controller.take_notice().value();
  EXPECT_THAT(notice.text, HasSubstr("Back at the last good state"));
  ASSERT_GT(desk.status().time, 0);
  run.advance_towards(desk.status().time);
  desk.send(command::Perform{[&](wakelab::Run& back) {
    EXPECT_NEAR(back.flow().placements()[0].at.y, run.flow().placements()[0].at.y, 1e-3);
  }});

  const double time = desk.status().time;
  desk.send(command::Cure{notice.remedy.value().solver});
  desk.play_until(time + 20);
  EXPECT_GE(desk.status().time, time + 20);
}

TEST(Controller, restarts_a_scene_whose_first_motion_has_no_value_by_now) {
  Desk desk(small_tunnel({"body.post.motion.angle=sqrt(0.5 - t)",
                          "event=[{ set = { 'view.caption' = 'Go' } }, { time = 0.2, set = { "
                          "'body.post.motion.angle' = 0 } }]"}));
  desk.play_until(1);
  desk.send(command::Restart{});
  EXPECT_EQ(desk.notice(), "");
  EXPECT_EQ(desk.status().step, 0);
  EXPECT_EQ(desk.scene().view.caption, "Go");
}

TEST(Compare, gives_the_means_before_and_after_over_the_same_time) {
  Desk desk(small_tunnel({"view.pace=1", "fluid.reynolds=10"}));
  desk.play_until(3);
  desk.send(command::Compare{true});
  desk.edit({"body.post.spin=10"});
  desk.play_until(6);
  desk.tick(100);
  const std::vector<Change> changes = desk.status().report->changes();
  ASSERT_EQ(changes.size(), 2);
  EXPECT_EQ(changes[1].after.label, "Cl");
  EXPECT_EQ(changes[1].before, 0);
  EXPECT_GT(changes[1].after.value, 1);
  Simulation alone(small_tunnel({"fluid.reynolds=10"}), test_device());
  alone.advance_towards(6);
  EXPECT_NEAR(changes[0].before / alone.monitors().total().last()[cd], 1, 0.01);
}

TEST(Compare, leaves_out_a_lessons_step_that_is_made_while_the_flow_is_being_built) {
  Desk desk(
      small_tunnel({"lesson={ step = [{ set = { 'body.post.spin' = 3 }, compare = true }] }"}));
  desk.holds_jobs = true;
  desk.send(desk.change({"domain.cells=20"}), command::Restart{}, command::TurnPage{1},
            command::TurnPage{1});
  while (desk.status().building) desk.run_job();
  EXPECT_EQ(desk.controller.draw({}).value().twin.value().scene->bodies[0].spin, 0);
  EXPECT_EQ(desk.status().scene->bodies[0].spin, 3);
}

TEST(Rewind, goes_back_and_forth_with_the_scene_and_then_on_to_the_same_bits) {
  Desk desk(small_tunnel({"view.pace=0.1"}));
  desk.play_until(0.1);
  desk.send(command::Pause{false}, desk.change({"body.post.at=[1.2, 0.5]"}));
  desk.play_until(0.5);
  const int64_t end = desk.status().step;
  const std::vector<Vec3> right = desk.velocities();
  const RewindBuffer::States past = *desk.status().past;
  const auto in_drag =
      std::ranges::find_if(past, [](const auto& kept) { return kept.time > 0.15; });
  ASSERT_NE(in_drag, past.end());

  desk.send(command::Rewind{past.front()});
  EXPECT_EQ(desk.scene().bodies[0].at.x, 0.6);
  desk.send(command::Rewind{*in_drag});
  EXPECT_EQ(desk.status().time, in_drag->time);
  desk.step_until(end);
  EXPECT_TRUE(desk.velocities() == right);
}

TEST(Rewind, reaches_back_to_another_grid) {
  Desk desk(small_tunnel());
  desk.play_until(0.3);
  const RewindBuffer::State early = desk.status().past->front();
  desk.edit({"domain.cells=30"});
  desk.send(command::Rewind{early});
  EXPECT_EQ(desk.status().scene->domain.cells, 24);
  EXPECT_EQ(desk.status().time, early.time);
}

/// The largest difference in x between the velocities that the two halves of a frame show.
float difference_shown(Desk& desk) {
  std::vector<physics::Sample> samples(2UL * 48 * 24);
  const FrameReply reply =
      desk.controller.draw({{}, {samples.data()}, samples.size(), true}).value();
  EXPECT_EQ(reply.twin.value().frame.time, reply.frame.value().time);
  float largest = 0;
  for (size_t n = 0; n < samples.size() / 2; ++n)
    largest = std::max(
        largest, std::abs(samples[n].velocity[0] - samples[n + samples.size() / 2].velocity[0]));
  return largest;
}

TEST(Compare, is_exact_even_in_a_drag_until_an_edit_is_made) {
  Desk desk(small_tunnel());
  desk.step_until(200);
  desk.send(command::Pause{false}, desk.change({"body.post.at=[1.2, 0.5]"}));
  desk.step_until(240);
  desk.send(command::Compare{true});
  desk.step_until(300);
  EXPECT_EQ(difference_shown(desk), 0);
  desk.edit({"body.post.spin=5"});
  desk.step_until(400);
  EXPECT_GT(difference_shown(desk), 0.1);
  desk.send(command::Compare{false});
  EXPECT_FALSE(desk.status().is_comparing);
}

TEST(Controller, spaces_frames_on_the_beat_evenly_however_slowly_they_are_taken) {
  Desk desk(small_tunnel({"view.pace=1000"}));
  std::vector<physics::Sample> samples(48UL * 24);
  desk.send(command::Beat{0.1}, command::Pause{false});
  for (int beat = 0; beat < 12; ++beat) {
    desk.tick(1 + beat);
    const FrameReply reply = desk.controller.draw({{}, {samples.data()}, samples.size()}).value();
    EXPECT_TRUE(reply.on_beat);
    EXPECT_NEAR(reply.frame.value().time, 0.1 * beat, 0.05 / 24 / 2);
  }
}

}  // namespace

}  // namespace wakelab
