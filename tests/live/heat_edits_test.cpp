#include "engine/setup/heat_edits.hpp"

#include <gmock/gmock.h>

#include "tests/live/desk.hpp"
#include "tests/support/flows.hpp"

namespace wakelab {
namespace {

TEST(HeatEdits, heat_is_turned_on_and_off_in_a_flow_that_goes_on) {
  Desk desk{small_tunnel({"view.pace=1"})};
  desk.play_until(0.1);
  for (const bool is_on : {true, false}) {
    const SharedScene before = desk.document().now().scene;
    const double time = desk.status().time;
    Scene scene = *before;
    is_on ? add_heat(scene, reference_in(scene)) : remove_heat(scene);
    if (is_on) scene.bodies[0].thermal.temperature = usual_temperature(scene, true);
    desk.send(command::Change{before, std::make_shared<Scene>(scene)});
    EXPECT_EQ(desk.status().scene->heat.has_value(), is_on);
    EXPECT_GE(desk.status().time, time);
    desk.play_until(time + 0.1);
    EXPECT_GE(desk.status().time, time + 0.1);
    EXPECT_FALSE(desk.controller.take_notice().value_or(Notice{}).is_problem);
  }
}

TEST(HeatEdits, a_take_keeps_heat_that_is_turned_on_in_it) {
  Desk desk(small_tunnel({"view.pace=1"}));
  desk.send(command::BeginTake{});
  desk.play_until(0.5);
  desk.edit({"heat.prandtl=2", "body.post.temperature=30"});
  desk.play_until(1);
  desk.send(command::EndTake{}, command::EndEdit{}, command::Restart{});
  desk.play_until(0.3);
  EXPECT_TRUE(desk.status().scene->bodies[0].thermal.is_insulated());
  desk.play_until(0.9);
  EXPECT_EQ(desk.status().scene->bodies[0].thermal.temperature, 30);
  EXPECT_EQ(desk.status().scene->heat.value().prandtl, 2);
}

TEST(HeatEdits, each_slider_keeps_the_other_numbers) {
  for (const char* left :
       {"sides.left=inflow", "sides={left='wall', right='wall', top='wall', bottom='wall'}"}) {
    Scene scene =
        small_tunnel({left, "heat.prandtl=1", "fluid.gravity=[0, -1]", "body.post.temperature=30"});
    const double reynolds = reference_in(scene).reynolds();
    set_rayleigh(scene, reference_in(scene), 3e4);
    EXPECT_NEAR(reference_in(scene).heat.value().rayleigh, 3e4, 1e-6);
    set_prandtl(scene, reference_in(scene), 7);
    const Reference after = reference_in(scene);
    EXPECT_NEAR(after.heat.value().prandtl, 7, 1e-9);
    EXPECT_NEAR(scene.is_fed() ? after.reynolds() / reynolds : after.heat.value().rayleigh / 3e4, 1,
                1e-9);
  }
}

}  // namespace
}  // namespace wakelab
