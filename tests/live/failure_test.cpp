// A device that fails under a live flow.
#include "app/render/display_buffer.hpp"
#include "app/render/headless.hpp"
#include "engine/backends/registry.hpp"
#include "tests/live/desk.hpp"

namespace wakelab {
namespace {

/// Whether it goes on from the last kept state, with the edits made since.
void expect_to_outlive(const std::function<void(Run&)>& failure) {
  const Device spare = cpu_device(test_device().threads + 1);
  Desk desk(small_tunnel({"view.pace=1", "view.layers=smoke"}), true, {.fallback = spare});
  desk.play_until(1);
  desk.edit({"body.post.spin=3"});
  desk.send(command::Compare{true});
  const RewindBuffer::State kept = desk.status().past->back();
  desk.send(command::Perform{failure});
  desk.tick();
  EXPECT_THAT(desk.notice(), testing::HasSubstr("on the CPU"));
  EXPECT_EQ(desk.status().device, spare);
  EXPECT_EQ(desk.status().time, kept.time);
  EXPECT_EQ(desk.status().scene->bodies[0].spin, 3);
  desk.play_until(1.5);
  EXPECT_GE(desk.status().time, 1.5);
}

TEST(Failure, of_a_device_moves_the_flow_to_the_fallback) {
  expect_to_outlive([](wakelab::Run& /*run*/) { throw RunError("it has gone."); });
}

/// A write to memory that is not there spoils CUDA for the whole process, as a driver's reset does.
[[noreturn]] void outlive_a_sticky_error() {
  const HeadlessContext context(test_device());
  DisplayBuffer buffer;
  buffer.map(test_device(), 1000);
  expect_to_outlive([](wakelab::Run& run) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is meant to be bad
    auto* nowhere = reinterpret_cast<physics::Sample*>(uintptr_t{4096});
    std::ignore = run.flow().sample(Cell(0), 1, {8, 8, 1}, {nowhere, run.flow().device().memory()});
    run.simulation().check_health();
  });
  buffer.map(test_device(), 1000);
  buffer.map(cpu_device(), 1000).samples()[999] = {};
  buffer.unmap();
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
  std::_Exit(testing::Test::HasFailure() ? 1 : 0);
}

TEST(GpuFailure, that_is_sticky_leaves_the_flow_and_its_picture_to_the_cpu) {
  if (test_device().backend != backend_named("cuda")) GTEST_SKIP() << "there is no CUDA device";
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(outlive_a_sticky_error(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace wakelab
