#include "engine/run/settle.hpp"
#include "tests/support/flows.hpp"

namespace wakelab {
namespace {

double time_to_settle(const Scene& scene) {
  wakelab::Run run(scene, test_device());
  EXPECT_TRUE(run_until_settled(run, 0, [&](double time) { return run.advance_towards(time); }));
  return run.flow().time();
}

TEST(Settling, half_precision_takes_little_longer_than_single) {
  const Settings cylinders{
      "domain={size=[1, 1], cells=48}", "fluid.viscosity=0.02",
      "sides={left='wall', right='wall', bottom='wall', top='wall'}",
      "body.post={diameter=0.4, at=[0.5, 0.5], spin=1}",
      "body.ring={diameter=1, at=[0.5, 0.5], erased=[{points=[[0, 0]], width=0.8}]}"};
  EXPECT_LE(time_to_settle(small_tunnel(cylinders + Settings{"solver.precision=half"})),
            1.5 * time_to_settle(small_tunnel(cylinders)));
}

TEST(Settling, a_slight_swing_settles_in_a_few_periods) {
  EXPECT_LT(time_to_settle(small_tunnel(
                {"sides={left='wall', right='wall', bottom='wall', top='wall'}",
                 "fluid.viscosity=0.002", "body.post.oscillation.amplitude=[1e-4, 0]"})),
            25);
}

TEST(Settling, means_start_after_the_last_change_to_the_flow_if_that_leaves_any_time) {
  const auto start = [](const std::string& events) {
    wakelab::Run run(small_tunnel({"event=[" + events + "]"}), test_device());
    run.advance_towards(8);
    return usual_average_from(run);
  };
  EXPECT_NEAR(start("{time=2, set={'inflow.speed'=2}}, {time=7.9, caption='The end'}"), 5, 0.1);
  EXPECT_NEAR(start("{time=2, ramp=5.9, set={'inflow.speed'=2}}"), 4, 0.01);
  EXPECT_NEAR(start("{time=4, stir={from=[1, 0.2], to=[1, 0.8]}}"), 6, 0.01);
}

}  // namespace
}  // namespace wakelab
