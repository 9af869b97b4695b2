#include <gmock/gmock.h>

#include "engine/live/document.hpp"
#include "engine/scene/write.hpp"
#include "engine/setup/pages.hpp"
#include "engine/setup/rules.hpp"
#include "tests/support/flows.hpp"
#include "tests/support/programs.hpp"

namespace wakelab {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

/// As the window would save the drag lab, from its last page.
Scene homework(const Settings& settings) {
  const Scene opened = Document("", "", load_scene("drag-lab", {"domain.cells=32"})).scene();
  Scene scene = edited(on_page(opened, opened.lesson.last_page()), parse_edits(settings));
  return parse_scene(scene_text(scene), "");
}

std::string broken_rules(const std::string& bodies,
                         const Rules& rules = homework({}).lesson.rules) {
  Scene scene = homework({"body=[" + bodies + "]"});
  scene.lesson.rules = rules;
  std::string broken;
  for (const Ruling& ruling : rule_on_bodies(scene.lesson, scene, Obstacles(scene)))
    broken += ruling.is_met ? "" : ruling.text;
  return broken;
}

const std::string slender = "{ shape = 'ellipse', at = [0.25, 0.2], size = [0.15, 0.05] }";
const std::string flat_line =
    "{ shape = 'stroke', points = [[0.2, 0.2], [0.3, 0.2]], width = 0.002 }";

TEST(Rules, count_the_height_that_is_blocked_and_not_the_box_around_it) {
  EXPECT_THAT(broken_rules(slender), IsEmpty());
  EXPECT_THAT(broken_rules(flat_line), HasSubstr("height is 0.002 m"));
  EXPECT_THAT(broken_rules("{ at = [0.2, 0.18], diameter = 0.01 }, "
                           "{ at = [0.2, 0.22], diameter = 0.01 }"),
              HasSubstr("height is 0.02 m"));
  EXPECT_THAT(broken_rules("{ shape = 'box', at = [0.25, 0.2], size = [0.1, 0.05], erased = "
                           "[{ points = [[-0.1, 0], [0.1, 0]], width = 0.03 }] }"),
              HasSubstr("height is 0.02 m"));
}

TEST(Rules, refuse_thrust_a_body_outside_the_area_and_too_small_an_area) {
  for (const std::string trick : {"jet = [1, 0]", "spin = 3", "blowing = -0.1"})
    EXPECT_THAT(broken_rules("{ at = [0.2, 0.2], diameter = 0.05, " + trick + " }"),
                HasSubstr("moves, blows"));
  EXPECT_THAT(broken_rules("{ at = [0.4, 0.2], diameter = 0.05 }"), HasSubstr("drawing area"));
  Rules area;
  area.least_volume = 0.005;
  EXPECT_THAT(broken_rules(slender, area), IsEmpty());  // which has 0.00589
  EXPECT_THAT(broken_rules("{ at = [0.2, 0.2], diameter = 0.05 }", area),
              HasSubstr("area is 0.00196"));
}

TEST(Rules, know_a_changed_key_after_a_save_and_how_to_put_it_back) {
  const Scene honest = homework({"view.field=speed"});
  EXPECT_TRUE(rule_on_keys(honest, honest.lesson.rules.held).is_met);
  const Scene changed =
      Document("", "", homework({"fluid.reynolds=150", "sides.top=wall"})).scene();
  const Edits& held = changed.lesson.rules.held;
  EXPECT_THAT(rule_on_keys(changed, held).text,
              testing::AllOf(HasSubstr("fluid.reynolds must be 100"), HasSubstr("sides.top")));
  EXPECT_TRUE(rule_on_keys(edited(changed, held), held).is_met);
}

TEST(Mark, runs_each_entry_in_the_masters_tunnel_and_gives_the_others_their_reasons) {
  const TemporaryFolder folder;
  create_directories(folder / "in/Zoë Roe");
  const std::string round = "body=[{ at = [0.2, 0.2], diameter = 0.05 }]";
  Scene named = homework({round});
  named.lesson.student = "=HYPERLINK(\"x\"), Ann";
  Scene lawless = homework({"body=[" + flat_line + "]"});
  lawless.lesson.rules = {};
  Scene put_aside = on_page(homework({round}), 0);
  folder.write("in/a.toml", scene_text(named));
  folder.write("in/b.toml", "[[body]\nshape = ");
  folder.write("in/c.toml", scene_text(lawless));
  folder.write("in/d.toml", scene_text(homework({round, "fluid.reynolds=1000"})));
  folder.write("in/e.toml", scene_text(homework({})));
  folder.write("in/Zoë Roe/drag-lab.toml", scene_text(put_aside));
  folder.write("in/sweep.csv", "fluid.reynolds,cd\n");
  folder.write("in/._a.toml", "x");

  const Outcome outcome = folder.wakelab(
      {"mark", "drag-lab", "in", "gone.toml", "--set", "domain.cells=32", "--threads", "1"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("sweep.csv is not a scene"));
  std::vector<std::string> rows;
  std::istringstream lines(outcome.out);
  for (std::string line; std::getline(lines, line);) rows.push_back(line);
  ASSERT_EQ(rows.size(), 8) << outcome.out;
  EXPECT_THAT(rows[0], StartsWith("file,student,valid,reason,cd,"));
  const std::string head = "drag-lab.toml,Zoë Roe,true,,";
  ASSERT_THAT(rows[1], HasSubstr(head));
  const std::string cd = rows[1].substr(rows[1].find(head) + head.size(), 7);
  EXPECT_NEAR(std::stod(cd), 1.317, 0.05);  // the cylinder at the last page's Re 100
  EXPECT_THAT(rows[2], HasSubstr("\"'=HYPERLINK(\"\"x\"\"), Ann\",true,," + cd));
  EXPECT_THAT(rows[3], testing::AllOf(HasSubstr(",b,false,"), HasSubstr("b.toml:1")));
  EXPECT_THAT(rows[4], testing::AllOf(HasSubstr(",c,false,"), HasSubstr("height")));
  EXPECT_THAT(rows[5], testing::AllOf(HasSubstr(",d,false,"), HasSubstr("must be 100.," + cd)));
  EXPECT_THAT(rows[6], HasSubstr("false,It has no body."));
  EXPECT_THAT(rows[7], HasSubstr("gone,false,There is no such file."));
}

TEST(Mark, saves_a_picture_of_each_entry_and_writes_over_none_of_them) {
  const TemporaryFolder folder;
  folder.write("ann.toml", scene_text(homework({"body=[" + slender + "]"})));
  const Words mark{"mark", "drag-lab", "ann.toml", "--set", "domain.cells=16", "--threads", "1"};
  EXPECT_EQ(folder.wakelab(mark + Words{"--csv", "ann.toml"}).status, 2);
  const Outcome outcome =
      folder.wakelab(mark + Words{"--csv", "marks.csv", "--pictures", "out", "--size", "64x32"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(folder.read("marks.csv"), HasSubstr("ann.toml,ann,true"));
  EXPECT_THAT(folder.read("out/ann.png"), StartsWith("\x89PNG"));
}

}  // namespace
}  // namespace wakelab
