// Input at and past the stated limits.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <random>

#include "engine/scene/keys.hpp"
#include "engine/scene/write.hpp"
#include "engine/setup/focus.hpp"
#include "engine/setup/load.hpp"
#include "tests/support/complaint.hpp"

namespace wakelab {
namespace {

std::string repeated(std::string_view text, size_t count) {
  std::string all;
  for (size_t n = 0; n < count; ++n) all += text;
  return all;
}

TEST(Nesting, past_the_limit_is_refused_however_it_is_written) {
  const std::string key = repeated("a.", 50'000) + "a";
  const std::string part = repeated("a.", 30) + "a";
  for (const std::string& text :
       {key + " = 1", "[" + key + "]", "[[" + key + "]]", "x = { " + key + " = 1 }",
        repeated("'a' . \"b\".", 25'000) + "a = 1", "title = '''a''''\n" + key + " = 1",
        "title = \"\\\\\"\n" + key + " = 1", "x = " + repeated("[", 50'000),
        "x = " + repeated("{ a = ", 50'000), fmt::format("[{0}]\n{0} = {{ {0} = 1 }}", part),
        "[[event]]\nset = { '" + key + "' = 1 }"})
    EXPECT_THAT(complaint_of([&] { parse_scene(text, "a.toml"); }),
                testing::ContainsRegex("a.toml.*nested more than 64 deep"))
        << text.substr(0, 30);
  for (const std::string& setting :
       {key + "=1", "view={" + key + "=1}", "view=" + repeated("[", 50'000)})
    EXPECT_THAT(complaint_of([&] { parse_scene("", "a.toml", {setting}); }),
                testing::HasSubstr("nested more than 64 deep"));
}

TEST(Nesting, is_not_seen_in_text_or_comments) {
  const std::string noise = repeated(".[{", 100);
  for (const char* form : {"title = '{0}' # {0}", R"(title = "\"{0}")", "title = '''\n'{0}'''",
                           "title = \"\"\"\n\"\"{0}\"\"\"\""})
    EXPECT_THAT(parse_scene(fmt::format(fmt::runtime(form), noise), "").title,
                testing::HasSubstr(noise));
  EXPECT_EQ(parse_scene("", "", {"title=" + noise}).title, noise);
}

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
