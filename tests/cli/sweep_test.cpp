#include "engine/sweep/sweep.hpp"

#include "tests/support/flows.hpp"
#include "tests/support/programs.hpp"

namespace wakelab {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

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

}  // namespace
}  // namespace wakelab
