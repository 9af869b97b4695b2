#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "engine/geometry/naca.hpp"
#include "engine/import/airfoil_text.hpp"
#include "engine/import/figures.hpp"
#include "engine/setup/load.hpp"
#include "engine/setup/solid.hpp"
#include "tests/support/chance.hpp"
#include "tests/support/complaint.hpp"
#include "tests/support/programs.hpp"

namespace wakelab {
namespace {

using testing::HasSubstr;
using Spelling = std::function<std::string(const Vec2&)>;

/// From the nose to the tail. Together the two enclose 0.08.
Path surface(bool is_upper, double scale = 1, const Vec2& shift = {0, 0}) {
  Path points;
  for (int n = 0; n <= 40; ++n) {
    const double x = n / 40.0;
    points.push_back(shift + scale * Vec2(x, (is_upper ? 0.36 : -0.12) * x * (1 - x)));
  }
  return points;
}

std::string plainly(const Vec2& p) { return fmt::format("{:.6f} {:.6f}\n", p.x, p.y); }

std::string rows(const Path& points, const Spelling& spell = plainly) {
  std::string text;
  for (const Vec2& point : points) text += spell(point);
  return text;
}

std::string selig(const Spelling& spell = plainly, double scale = 1, const Vec2& shift = {0, 0}) {
  Path loop = surface(true, scale, shift);
  std::ranges::reverse(loop);
  loop.pop_back();
  return rows(loop, spell) + rows(surface(false, scale, shift), spell);
}

std::string replaced(std::string text, char from, char to) {
  std::ranges::replace(text, from, to);
  return text;
}

std::map<std::string, std::string> spellings() {
  const std::string upper = rows(surface(true));
  const std::string lower = rows(surface(false));
  std::string table = "x upper lower\n";
  for (size_t n = 0; n < 41; ++n)
    table += fmt::format("{} {} {}\n", surface(true)[n].x, surface(true)[n].y, surface(false)[n].y);
  return {
      {"no title", selig()},
      {"titles", "\uFEFFMY FOIL 12\nfrom 1990, 12 % thick\n\n" + selig() + "see the report\n"},
      {"Lednicer", "FOIL\n41. 41.\n\n" + upper + "\n" + lower},
      {"wrong counts", "FOIL\n33 35\n\n" + upper + "\n" + lower},
      {"no counts and no gap", "FOIL\n" + upper + lower},
      {"one count", "FOIL\n81\n" + selig()},
      {"percent", selig(plainly, 100)},
      {"millimetres, moved", selig(plainly, 150, {20, -7})},
      {"comments",
       "# a\n" + selig([](const Vec2& p) { return fmt::format("{} {} ! b\n% c\n", p.x, p.y); })},
      {"tabs and CR", replaced(replaced(selig(), ' ', '\t'), '\n', '\r')},
      {"commas", "x,y\n" + replaced(selig(), ' ', ',')},
      {"decimal commas", replaced(replaced(selig(), ' ', ';'), '.', ',')},
      {"Fortran",
       replaced(selig([](const Vec2& p) { return fmt::format("{:.5E}{:+.5E}\n", p.x, p.y); }), 'E',
                'D')},
      {"a column of z", selig([](const Vec2& p) { return fmt::format("{} {} 0\n", p.x, p.y); })},
      {"remarks",
       "FOIL\n" + selig([](const Vec2& p) { return fmt::format("{} {} as drawn\n", p.x, p.y); })},
      {"a printed table", table}};
}

TEST(Airfoil, every_way_of_writing_it_gives_the_same_body) {
  const TemporaryFolder folder;
  for (const auto& [name, text] : spellings()) {
    SCOPED_TRACE(name);
    folder.write("é foil.dat", text);
    const Scene scene = parse_scene("body = [{ file = 'é foil.dat', chord = 0.5, at = [1, 0.5] }]",
                                    "", {}, {folder.path()});
    const Solid solid(scene.bodies[0], 2);
    EXPECT_NEAR(bulk_of({&solid}, {Vec3(0), scene.domain.size}, 2e-4).volume, 0.08 * 0.25, 1e-4);
    EXPECT_LT(glm::distance(Vec2(solid.bounds().low), {0.875, 0.485}), 1e-4);
    EXPECT_LT(glm::distance(Vec2(solid.bounds().high), {1.375, 0.545}), 1e-4);
  }
}

TEST(Airfoil, loops_apart_are_elements_and_loops_that_overlap_are_alternatives) {
  const AirfoilText flapped =
      parse_airfoil("-2 3 -2 2\n" + selig() + "999. 999.\n" + selig(plainly, 0.3, {1, -0.08}));
  ASSERT_EQ(flapped.sections.size(), 1);
  EXPECT_EQ(flapped.sections[0].size(), 2);
  EXPECT_EQ(parse_airfoil("clean\n" + selig() + "iced\n" + selig(plainly, 1.01)).sections.size(),
            2);
}

TEST(Airfoil, only_a_number_in_brackets_may_be_negative) {
  const std::string rest = "\n0.5 0.1\n0 0\n0.5 0\n1 0\n";
  EXPECT_EQ(parse_airfoil("FLAT\n1 0 (trailing edge)" + rest).points, 5);
  EXPECT_THAT(complaint_of([&] { parse_airfoil("FLAT\n1 (0.001)" + rest); }),
              HasSubstr("may be negative"));
}

TEST(Airfoil, a_body_is_named_after_its_file_with_the_accents) {
  EXPECT_EQ(body_name_for("in/mön aile=1.v2.dat"), "mön_aile_1_v2");
  EXPECT_EQ(body_name_for(std::string(39, 'a') + "éé.dat"), std::string(39, 'a') + "é");
  const TemporaryFolder folder;
  folder.write("крыло.dat", selig());
  EXPECT_EQ(load_scene((folder / "крыло.dat").string(), {"body.крыло.angle=3"}).bodies.at(0).angle,
            3);
}

TEST(Airfoil, a_bad_file_names_the_cause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "no airfoil coordinates"},
      {std::string("0\0.\0", 4), "UTF-8"},
      {selig().substr(0, 54 * 18), "do not come back"},
      {selig() + "100.0 0.0\n", "line 82: the point (100, 0)"},
      {"x,y\nNaN,0\n" + selig(), "line 2: NaN is not a number"},
      {selig([](const Vec2& p) {
         return plainly({p.y, p.x});
       }),
       "Give x first"},
      {selig([](const Vec2& p) {
         return fmt::format("{} {}{}\n", p.x, p.y < 0 ? "(" : "", std::abs(p.y));
       }),
       "may be negative"},
      {rows(Path(max_airfoil_points + 1, Vec2(0))), "too many"}};
  for (const auto& one : cases)
    EXPECT_THAT(complaint_of([&] { parse_airfoil(one.first); }), HasSubstr(one.second));
}

TEST(Airfoil, five_digits_put_the_camber_where_they_say) {
  // NACA 23012: 1.84 % of camber at 15 % of the chord, and 12 % thick at 30 %.
  const Scene scene = parse_scene("body = [{ naca = 23012, chord = 1, at = [0.25, 0.5] }]", "");
  const Solid solid(scene.bodies[0], 2);
  const auto gap = [&](double x, double y) { return *solid.first_entry({x, y, 0}, {x, 1 - y, 0}); };
  EXPECT_NEAR((gap(0.15, 0) - gap(0.15, 1)) / 2, 0.0184, 3e-4);
  EXPECT_NEAR(1 - gap(0.3, 0) - gap(0.3, 1), 0.12, 3e-4);
}

/// WAKELAB_TEST_ACTIONS makes it longer.
TEST(Fuzz, a_spoilt_airfoil_is_refused_or_gives_loops_with_an_area) {
  std::mt19937 random(test_seed());
  const auto samples = spellings();
  for (int n = 0; n < 4 * test_actions(); ++n) {
    const std::string text =
        spoilt(std::next(samples.begin(), n % std::ssize(samples))->second, random);
    complaint_of([&] {
      for (const auto& section : parse_airfoil(text).sections) {
        for (const Path& loop : section)
          ASSERT_TRUE(signed_area(loop) > 0 && std::isfinite(signed_area(loop))) << text;
      }
    });
  }
}

}  // namespace
}  // namespace wakelab
