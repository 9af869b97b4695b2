#include <gmock/gmock.h>

#include "engine/base/system.hpp"
#include "tests/ui/user.hpp"

namespace wakelab {
namespace {

TEST(Window, loses_no_key_or_click_that_comes_within_one_frame) {
  User user({"--set", "domain.cells=32", "--paused"});
  const auto click_on = [&](const char* control) {
    const User::Json place = user.state()["controls"][control];
    return user.move_to_pixel(Vec2(place[0], place[1]) + 8.0) + Words{"click", "1"};
  };
  user.send_at_once(
      click_on("Reynolds value") + Words{"key", "4", "0", "Return", "key", "5", "0", "Return"} +
      click_on("Pace value") +
      Words{"key", "1", "1", "1", "BackSpace", "BackSpace", "2", "Return", "n", "n", "n"} +
      Words{"key", "ctrl+s", "a", "b", "Return"});
  EXPECT_NEAR(user.state()["reynolds"], 40, 1e-9);
  EXPECT_EQ(user.scene().view.pace, 12);
  user.wait_for("steps", 3);
  EXPECT_TRUE(eventually([&] { return exists(user.folder / "ab.toml"); }));
}

TEST(Window, takes_letters_by_their_meaning_on_a_latin_layout_and_by_their_place_on_another) {
  if (system::environment("WAKELAB_TEST_DISPLAY"))
    GTEST_SKIP() << "it would change that display's layout";
  User user({"--set", "domain.cells=32", "--paused"});
  // These are X's key codes for the places of N, Q and the left Ctrl.
  for (int steps = 0; const char* layout : {"ru", "gr"}) {
    user.use_layout(layout);
    user.press("57");
    user.wait_for("steps", ++steps);
  }
  user.use_layout("fr");
  user.click("Reynolds value");
  user.send(
      {"key", "End", "keydown", "37", "key", "24", "keyup", "37", "key", "shift+16", "Return"});
  EXPECT_NEAR(user.state()["reynolds"], 7, 1e-9);
}

}  // namespace
}  // namespace wakelab
