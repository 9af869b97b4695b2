#include "engine/setup/focus.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "engine/scene/keys.hpp"
#include "engine/scene/write.hpp"
#include "engine/setup/load.hpp"
#include "tests/support/complaint.hpp"

namespace wakelab {
namespace {

TEST(Focus, edits_give_what_they_give_on_the_whole_scene) {
  const std::vector<std::string> forms{
      "body.{0}.at.x=0.{2}",
      "body.{0}.spin={2}",
      "body.{0}.width=0.0{2}",
      "body.{0}={{}}",
      "body.{0}={{shape='box'}}",
      "body.{0}={{shape='stroke',points=[[0,0],[1,0],[1,1],[0,0.{2}]]}}",
      "body.{0}.name={1}",
      "body.{0}.shape=ellipse",
      "body.{0}.points=[[0.{2},0.1]]",
      "body.{0}.erased=[{{points=[[0,0]]}}]",
      "body.{0}.erased.1.width=0.{2}",
      "body.{0}.oscillation.angle={2}",
      "probe.{0}={{at=[0.{2},0.1]}}",
      "probe.{0}.at.y={2}",
      "probe.{0}={{}}",
      "probe.{0}.name={1}",
      "dye.{2}={{points=[[0,0]]}}",
      "dye.1.width=0.{2}",
      "instrument.{0}={{kind='loop'}}",
      "fluid.reynolds={2}",
      "sides.top=wall",
      "view.caption={1}"};
  const std::vector<std::string> names{"a", "b", "a.b", "c", "d", "e",
                                       "f", "g", "h",   "i", "j", "k"};
  std::mt19937 random(1);
  const auto any_of = [&](const auto& list) { return list[random() % list.size()]; };
  Scene scene =
      parse_scene("lesson.text = 'a'\nevent = [{}]\nbody = [{ name = 'a' }, { name = 'a.b' }]", "");
  int made = 0;
  for (int n = 0; n < 1500; ++n) {
    std::map<std::string, Edit> by_key;
    for (size_t count = 1 + random() % 2; count > 0; --count) {
      const Edit edit = parse_edit(
          fmt::format(fmt::runtime(any_of(forms)), any_of(names), any_of(names), 1 + random() % 3));
      by_key.insert({edit.key, edit});
    }
    Edits edits;
    for (const auto& [key, edit] : by_key) edits.push_back(edit);
    Scene whole = scene;
    const bool fails = complaint_of([&] { whole = with_edits(scene, edits); }) != "accepted";
    ASSERT_EQ(complaint_of([&] { edit_in_focus(scene, edits); }) != "accepted", fails)
        << edits[0].key << " " << edits.back().key;
    ASSERT_EQ(scene_text(scene), scene_text(whole)) << edits[0].key << " " << edits.back().key;
    made += fails ? 0 : 1;
  }
  EXPECT_GT(made, 500);
}

}  // namespace
}  // namespace wakelab
