#include "engine/setup/link.hpp"

#include <gmock/gmock.h>

#include <regex>

#include "engine/run/checkpoint.hpp"
#include "engine/scene/write.hpp"
#include "tests/support/chance.hpp"
#include "tests/support/complaint.hpp"
#include "tests/support/programs.hpp"

namespace wakelab {
namespace {

using testing::HasSubstr;

constexpr const char* wedge = "wedge\n1 0\n0.5 0.06\n0.2 0.05\n0 0\n0.2 -0.05\n0.5 -0.06\n1 0\n";

TEST(Link, names_a_lesson_that_is_as_it_came) {
  for (const std::string& name : built_in_lessons())
    EXPECT_EQ(fragment_for(load_scene(name), name), "#" + name);
  const Opened opened("https://example.org/wakelab/?v=1#lift\n", {"fluid.reynolds=77"});
  EXPECT_EQ(opened.name, "lift");
  EXPECT_EQ(opened.scene.fluid.reynolds, 77);
  EXPECT_EQ(Opened("https://example.org/wakelab/").name, default_scene);
}

TEST(Link, carries_any_scene_whole_and_its_text_as_text) {
  std::string title = "<b>ö #&\"%20";
  for (const std::string& name : built_in_lessons()) {
    Scene scene = load_scene(name);
    scene.title = title += "'";
    const std::string fragment = fragment_for(scene, name);
    EXPECT_TRUE(std::regex_match(fragment, std::regex("#scene=[-_A-Za-z0-9]+"))) << fragment;
    EXPECT_EQ(scene_text(Opened(fragment).scene), scene_text(scene)) << name;
  }
}

TEST(Link, carries_the_files_of_its_bodies_and_not_their_paths) {
  std::string fragment;
  {
    const TemporaryFolder folder;
    folder.write("wedge.dat", wedge);
    fragment = fragment_for(load_scene((folder / "wedge.dat").string()), "wedge.dat");
  }
  const Scene scene = follow_link(fragment).scene;
  EXPECT_EQ(scene.bodies.at(0).figure->file->bytes.at("wedge.dat"), wedge);
  EXPECT_THAT(scene.bodies[0].file, testing::Not(HasSubstr("wakelab-test")));
}

TEST(Link, reads_no_file_of_the_machine_that_opens_it) {
  const TemporaryFolder folder;
  folder.write("wedge.dat", wedge);
  Scene scene = load_scene((folder / "wedge.dat").string());
  scene.bodies[0].figure = {};
  EXPECT_THAT(complaint_of([&] { follow_link(fragment_for(scene, "")); }),
              HasSubstr("does not come with the scene"));
}

TEST(Link, has_no_timeline_or_lesson_that_names_a_file) {
  const TemporaryFolder folder;
  folder.write("wedge.dat", wedge);
  const std::string file = "'" + (folder / "wedge.dat").string() + "'";
  for (const std::string& later : {"event=[{time=1, set={'body.new'={file=" + file + "}}}]",
                                   "lesson.step=[{set={body=[{file=" + file + "}]}}]"}) {
    EXPECT_THAT(complaint_of([&] { follow_link("#cylinder", {later}); }),
                HasSubstr("does not come with the scene"));
    EXPECT_THAT(complaint_of([&] { fragment_for(load_scene("cylinder", {later}), ""); }),
                HasSubstr("a link cannot carry"));
  }
}

TEST(Link, is_refused_if_unknown_cut_short_or_too_large) {
  const auto refusal = [](const std::string& link) {
    return complaint_of([&] { follow_link(link); });
  };
  EXPECT_THAT(refusal("#lfit"), HasSubstr("lfit"));
  EXPECT_THAT(refusal("#scene=" + std::string(max_link_length, 'A')), HasSubstr("limit"));
  Scene scene = load_scene("cylinder", {"fluid.reynolds=60"});
  const std::string whole = fragment_for(scene, "cylinder");
  for (size_t length = 7; length < whole.size(); ++length)
    ASSERT_THAT(refusal(whole.substr(0, length)), HasSubstr("cut short")) << length;
  scene.title.resize(9'000'000, 'a');
  EXPECT_THAT(complaint_of([&] { fragment_for(scene, ""); }), HasSubstr("too large for a link"));
}

TEST(Fuzz, a_spoilt_link_is_refused_or_gives_its_scene) {
  const Scene scene = load_scene("cylinder", {"fluid.reynolds=60"});
  const std::string data = fragment_for(scene, "cylinder").substr(7);
  std::mt19937 random(test_seed());
  for (int n = 0; n < 5 * test_actions(); ++n) {
    try {
      EXPECT_EQ(follow_link("#scene=" + spoilt(data, random)).scene.fluid.reynolds, 60);
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), HasSubstr("damaged"));
    }
  }
}

}  // namespace
}  // namespace wakelab
