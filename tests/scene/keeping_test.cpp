// Saving, opening and undoing.
#include <gmock/gmock.h>

#include <random>

#include "engine/live/history.hpp"
#include "engine/live/take.hpp"
#include "engine/scene/check.hpp"
#include "engine/scene/write.hpp"
#include "engine/setup/brush.hpp"
#include "engine/setup/operations.hpp"
#include "engine/setup/shaping.hpp"
#include "engine/setup/solid.hpp"
#include "tests/support/chance.hpp"
#include "tests/support/complaint.hpp"
#include "tests/support/flows.hpp"
#include "tests/support/programs.hpp"

namespace wakelab {
namespace {

/// One edit of the kinds that the window makes. The scene stays valid.
void edit(Scene& scene, std::mt19937& random) {
  const Scene before = scene;
  const auto number = [&] { return std::uniform_real_distribution(0.05, 0.95)(random); };
  const auto point = [&] { return Vec3(number(), number(), number()) * scene.domain.size; };
  const auto any_of = [&](const auto& list) { return list[random() % list.size()]; };
  const std::array<std::string, 5> texts{"=A1", "é \"quoted\" \\ 'twice'", "two\nlines", "a.b",
                                         "\x01# [x]"};
  if (scene.bodies.size() > 12) scene.bodies.clear();
  if (scene.bodies.empty()) return add_body(scene, ShapeKind::box);
  Body& body = scene.bodies[random() % scene.bodies.size()];
  switch (random() % 13) {
    case 0:
      add_body(scene,
               any_of(std::array{ShapeKind::sphere, ShapeKind::ellipse, ShapeKind::airfoil}));
      break;
    case 1:
    case 2: {
      BrushStroke stroke(
          {number() / 4, std::nullopt, random() % 2 == 0, random() % 2 == 0 ? 0 : -number()});
      for (int n = 0; n < 3; ++n) stroke.move_to(scene, point());
      stroke.finish(scene);
      break;
    }
    case 3:
      turn_about(body, {point(), {0, 0, 1}}, 90 * number());
      scale_about(body, point(), 0.5 + number());
      break;
    case 4: duplicate_bodies(scene, {body.name}); break;
    case 5: scene.title = scene.view.caption = body.name = any_of(texts); break;
    case 6: body.motion = {{Formula{number()}, Formula{0, "0.1*sin(t)"}}, Formula{0, "t"}}; break;
    case 7:
      body.jet = point();
      body.oscillation.amplitude = point();
      break;
    case 8: set_lattice(scene, any_of(all<Lattice>).value, 8000); break;
    case 9: scene.probes.push_back({unused_name(any_of(texts), scene.probes), point()}); break;
    case 11:
      scene.instruments.push_back(new_instrument(scene, any_of(all<InstrumentKind>).value));
      break;
    case 10:
      scene.view.layers = {any_of(all<Layer>).value};
      scene.view.range = Vec2(-number(), number());
      scene.rakes = {{"rake", point(), point(), 3}};
      scene.dyes = {{{point(), point()}, number(), any_of(all<Ink>).value, number(), true}};
      break;
    default:
      scene.sides[2] = {SideKind::wall, {Formula{0, "sin(t)"}}};
      scene.inflow = {number(), "1 + y*cos(t)"};
      scene.initial.velocity = {Formula{0, "y"}};
  }
  if (complaint_of([&] { check_scene(scene); }) != "accepted") scene = before;
}

Settings settings_between(const Scene& from, const Scene& to) {
  Settings settings;
  for (const Edit& one : edits_between(from, to)) settings.push_back(one.key + "=" + text_of(one));
  return settings;
}

TEST(SceneFile, any_edited_scene_reads_back_the_same_from_its_text_and_from_settings) {
  std::mt19937 random(test_seed());
  Scene scene = small_tunnel();
  for (int n = 0; n < test_actions(); ++n) {
    const Scene before = scene;
    edit(scene, random);
    ASSERT_EQ(parse_scene(scene_text(scene), ""), scene) << scene_text(scene);
    ASSERT_EQ(with_edits(before, edits_between(before, scene)), scene) << scene_text(scene);
    ASSERT_EQ(parse_scene(scene_text(before), "", settings_between(before, scene)), scene)
        << scene_text(scene);
  }
}

TEST(Undo, and_redo_walk_through_exactly_the_scenes_that_there_were) {
  std::mt19937 random(test_seed());
  Scene scene = small_tunnel();
  History history(scene);
  std::vector<Scene> past;
  std::vector<Scene> future;
  for (int n = 0; n < 2 * test_actions() && past.size() + 1 < History::longest; ++n) {
    const Scene before = scene;
    if (const unsigned choice = random() % 4; choice < 2) {
      auto [from, to] = choice == 0 ? std::tie(past, future) : std::tie(future, past);
      ASSERT_EQ(choice == 0 ? history.can_undo() : history.can_redo(), !from.empty());
      choice == 0 ? history.undo(scene) : history.redo(scene);
      ASSERT_EQ(scene, from.empty() ? before : from.back());
      if (from.empty()) continue;
      from.pop_back();
      to.push_back(before);
    } else if (edit(scene, random); scene != before) {
      history.record(scene);
      past.push_back(before);
      future.clear();
    }
  }
}

TEST(Take, replays_every_edit_by_the_time_that_it_was_made) {
  std::mt19937 random(test_seed());
  Scene scene = edited(small_tunnel(), {parse_edit("view.pace=1")});
  Take take(scene);
  std::vector<Scene> seen;
  for (int n = 1; n <= 40; ++n) {
    take.note(scene, (n - 0.5) / 4);
    Scene next = scene;
    edit(next, random);
    std::tie(next.initial, next.solver) = std::tie(scene.initial, scene.solver);
    if (next.dimension() == 2) scene = next;
    take.note(seen.emplace_back(scene), n / 4.0);
  }
  Scene replay = parse_scene(scene_text(take.finish(scene, 10)), "");
  for (int tick = 0; tick <= 120; ++tick) {
    play(replay, (tick - 1) / 12.0, tick / 12.0);
    if (tick == 0 || tick % 3 != 0) continue;
    // A table of settings has no order, so bodies that came together may have changed places.
    const Scene& live = seen[tick / 3 - 1];
    ASSERT_TRUE(std::ranges::is_permutation(replay.bodies, live.bodies)) << tick;
    ASSERT_EQ(std::tie(replay.inflow, replay.sides, replay.instruments, replay.view.layers),
              std::tie(live.inflow, live.sides, live.instruments, live.view.layers));
  }
}

TEST(SceneFile, saved_with_its_files_it_opens_wherever_it_is_moved) {
  const TemporaryFolder first;
  const TemporaryFolder second;
  for (const char* name : {"a", "b", "out"}) create_directory(first / name);
  first.write("a/é 1.dat", "1 0\n0.5 0.1\n0 0\n0.5 -0.1\n1 0\n");
  first.write("b/é 1.dat", "1 0\n0.5 0.2\n0 0\n0.5 -0.1\n1 0\n");
  const Scene scene = parse_scene(R"(body = [{ file = 'a/é 1.dat' }, { file = 'b\é 1.dat' }])", "",
                                  {}, {first.path()});
  save_scene(scene, first / "out/my scene.toml", Copies::in_folder);
  rename(first / "out", second / "in");
  remove_all(first.path());
  const Scene moved = load_scene((second / "in/my scene.toml").string());
  for (const size_t n : {0, 1}) EXPECT_EQ(moved.bodies.at(n).figure, scene.bodies[n].figure);
  EXPECT_NE(moved.bodies[0].figure, moved.bodies[1].figure);
}

TEST(Fuzz, a_spoilt_scene_or_setting_is_refused_or_reads_back) {
  std::mt19937 random(test_seed());
  Scene scene = small_tunnel();
  for (int n = 0; n < 2 * test_actions(); ++n) {
    const Scene before = scene;
    edit(scene, random);
    Settings settings = settings_between(before, scene);
    for (std::string& setting : settings) setting = n % 2 == 0 ? spoilt(setting, random) : setting;
    const std::string text = n % 2 == 0 ? scene_text(before) : spoilt(scene_text(before), random);
    std::optional<Scene> read;
    complaint_of([&] { read = parse_scene(text, "", settings); });
    if (!read) continue;
    ASSERT_EQ(parse_scene(scene_text(*read), ""), *read)
        << text << testing::PrintToString(settings);
  }
}

TEST(SceneFile, keeps_two_files_of_one_name_apart_when_they_are_saved_beside_it) {
  const TemporaryFolder folder;
  std::vector<std::string> files;
  for (const std::string thickness : {"0.06", "0.09"}) {
    create_directory(folder / thickness);
    folder.write(thickness + "/wing.dat",
                 fmt::format("1 0\n0.5 {0}\n0.2 0.05\n0 0\n0.2 -0.05\n0.5 -{0}\n1 0\n", thickness));
    files.push_back((folder / thickness / "wing.dat").string());
  }
  const Scene scene = load_scene("channel", {}, files);
  const auto named = save_scene(scene, folder / "a.toml", Copies::beside);
  EXPECT_EQ(named.size(), 2);
  for (const std::filesystem::path& file : named) EXPECT_EQ(file.parent_path(), folder.path());
  EXPECT_EQ(save_scene(scene, folder / "a.toml", Copies::beside), named);
  const Scene saved = load_scene((folder / "a.toml").string());
  EXPECT_THAT(saved.bodies.back().figure->file->bytes.begin()->second, testing::HasSubstr("0.09"));
}

}  // namespace
}  // namespace wakelab
