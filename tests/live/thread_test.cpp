#include <random>

#include "engine/live/controller_thread.hpp"
#include "tests/live/desk.hpp"
#include "tests/support/chance.hpp"
#include "tests/support/programs.hpp"

namespace wakelab {
namespace {

TEST(Thread, a_rebuild_keeps_the_clock_running) {
  const auto before = std::make_shared<Scene>(small_tunnel({"view.pace=50"}));
  ControllerThread thread(opening(*before), test_device(), false);
  ASSERT_TRUE(eventually([&] { return thread.status().time > 1; }));
  thread.submit(command::Change{
      before, std::make_shared<Scene>(
                  small_tunnel({"view.pace=0.01", "solver.precision=double", "domain.cells=30"}))});
  ASSERT_TRUE(eventually([&] { return thread.status().builds == 2; }));
  EXPECT_GT(thread.status().time, 1);
  EXPECT_EQ(thread.status().scene->domain.cells, 30);
}

TEST(Thread, is_not_needed_where_the_caller_takes_the_turns) {
  const auto before = std::make_shared<Scene>(small_tunnel({"view.pace=50"}));
  ControllerThread alone(opening(*before), test_device(), false, {}, false);
  alone.wait_for(alone.submit(command::Change{
      before, std::make_shared<Scene>(small_tunnel({"view.pace=50", "domain.cells=30"}))}));
  ASSERT_TRUE(eventually([&] { return alone.work() < infinity && alone.status().time > 0.2; }));
  EXPECT_EQ(alone.status().scene->domain.cells, 30);
}

TEST(Thread, says_why_there_can_be_no_first_flow) {
  const ControllerThread thread(opening(small_tunnel({"domain.cells=400000"})), test_device(),
                                false);
  ASSERT_TRUE(eventually([&] { return !thread.status().failure.empty(); }));
  EXPECT_THAT(thread.status().failure, testing::HasSubstr("The finest that fits"));
  EXPECT_EQ(thread.status().device, test_device());
}

command::Any any_command(const Status& status, std::mt19937& random) {
  const auto edits =
      std::to_array({"domain.cells=20", "domain.cells=24", "solver.precision=half",
                     "solver.precision=single", "body.post.at.y=0.4", "body.post.at.y=0.6",
                     "view.layers=smoke,dye", "instrument=[{ kind = 'volume' }]"});
  const SharedScene scene = status.document->now().scene;
  const unsigned choice = random() % 20;
  if (choice < 2 && status.past && !status.past->empty())
    return command::Rewind{status.past->at(random() % status.past->size())};
  if (choice < 9)
    return command::Change{scene, std::make_shared<Scene>(with_edits(
                                      *scene, {parse_edit(edits.at(random() % edits.size()))}))};
  return std::to_array<command::Any>({command::Undo{}, command::EndEdit{}, command::Restart{},
                                      command::Step{}, command::Pause{false},
                                      command::Compare{true}, command::Compare{false},
                                      command::BeginTake{}, command::EndTake{},
                                      command::Push{{{1, 0.2, 0}, {1, 0.6, 0}}}, command::Tune{}})
      .at(choice - 9);
}

/// This is the one that ThreadSanitizer has most to look at.
TEST(Thread, serves_frames_and_its_status_through_any_commands) {
  std::vector<physics::Sample> samples(1 << 17);
  ControllerThread thread(
      opening(small_tunnel({"inflow.profile=1 + 0.1*sin(t)",
                            "event=[{ ramp = 9, set = { 'body.post.spin' = 2 } }]"})),
      test_device(), false);
  std::mt19937 random(test_seed());
  for (int n = 0; n < test_actions(); ++n) {
    thread.request_frame({{}, {samples.data()}, samples.size(), true});
    const int64_t number = thread.submit(any_command(thread.status(), random));
    if (n % 3 == 0) thread.wait_for(number);
    std::optional<FrameReply> reply;
    if (n % 2 == 0) reply = thread.withdraw_frame();
    ASSERT_TRUE(n % 2 == 0 ||
                eventually([&] { return (reply = thread.take_frame()).has_value(); }));
    ASSERT_TRUE(!reply || std::isfinite(samples[0].velocity[0] + reply->frame.value().time));
    std::ignore = thread.status().document->to_save();
    ASSERT_THAT(thread.take_notice().value_or(Notice{}).text,
                testing::Not(testing::HasSubstr("flow")));
  }
  thread.wait_for(thread.submit(command::Pause{true}));
  EXPECT_TRUE(eventually([&] {
    const Status status = thread.status();
    return *status.scene == status.document->scene();
  }));
}

}  // namespace

}  // namespace wakelab
