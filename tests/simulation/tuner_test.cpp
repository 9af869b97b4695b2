#include "engine/tuning/tuner.hpp"
#include "engine/run/checkpoint.hpp"
#include "engine/scene/write.hpp"
#include "engine/tuning/resolution.hpp"
#include "tests/live/desk.hpp"

namespace wakelab {
namespace {

/// A device of a name of its own, whose records no other test reads.
Device renamed(Device device) {
  device.name += testing::UnitTest::GetInstance()->current_test_info()->name();
  return device;
}

TEST(Tuner, times_every_candidate_and_the_fastest_is_chosen_for_its_size_class) {
  const Workload work{renamed(test_device()), {}, {96, 48, 1}};
  Tuner tuner(work, on_threads());
  tuner.finish();
  const Trials& trials = tuner.trials();
  for (const Variant& variant : suitable_variants(work, work.backend().candidates(work)))
    EXPECT_EQ(std::ranges::count(trials, variant, [](const Trial& t) { return t.build.variant; }),
              1);
  EXPECT_TRUE(std::ranges::is_sorted(std::span(trials).subspan(1), std::greater(), &Trial::mlups));
  EXPECT_GE(1.03 * trials[0].mlups, trials[1].mlups);
  EXPECT_GT(trials.back().mlups, 0);

  EXPECT_EQ(chosen_variant(Case(), {work.device, {}, {90, 50, 1}}), trials.front().build.variant);
  EXPECT_EQ(recall_trials(work).back().mlups, trials.back().mlups);
  EXPECT_TRUE(recall_trials({work.device, {}, {300, 200, 1}}).empty());
  EXPECT_TRUE(recall_trials({work.device, {.collision = Collision::bgk}, work.size}).empty());
}

TEST(Tuner, a_huge_grid_is_timed_on_a_small_one_with_rows_as_long) {
  EXPECT_EQ(size_to_time({model_gpu(), {Lattice::d3q27}, Cell(1024)}), Cell(1024, 128, 128));
  EXPECT_EQ(size_to_time({model_gpu(), {}, {100, 50, 1}}), Cell(100, 50, 1));
}

TEST(Auto, takes_the_device_that_is_fastest_for_the_grid) {
  const std::vector devices{renamed(cpu_device(3)), renamed(cpu_device(1))};
  for (const auto& [cells, first_rate] : {std::pair(24, 10.0), {400, 1000.0}}) {
    const Scene scene = small_tunnel({"domain.cells=" + std::to_string(cells)});
    keep_rate(workload_of(scene, devices[0]), first_rate);
    keep_rate(workload_of(scene, devices[1]), 100);
    EXPECT_EQ(fastest_for(scene, devices), devices[first_rate > 100 ? 0 : 1]);
  }
}

TEST(Auto, chooses_again_for_a_new_grid_until_a_device_is_picked) {
  const auto by_size = [](const Scene& scene) { return cpu_device(scene.domain.cells / 12); };
  Desk desk(small_tunnel(), true, {.choose_device = by_size, .chooses_at_first = true});
  desk.step_until(10);
  EXPECT_EQ(desk.status().device, cpu_device(2));
  desk.edit({"domain.cells=36"});
  EXPECT_EQ(desk.status().device, cpu_device(3));
  desk.send(command::UseDevice{cpu_device(1)});
  desk.edit({"domain.cells=24"});
  EXPECT_EQ(desk.status().device, cpu_device(1));
  desk.send(command::UseDevice{});
  EXPECT_EQ(desk.status().device, cpu_device(2));
  EXPECT_GT(desk.status().time, 0);
}

TEST(Resolution, is_the_finest_whose_steps_fit_in_the_time) {
  // At 128 cells there are 32768, and a step is 0.05 / 128 s: 83.9 million updates a second.
  const Scene scene = small_tunnel({"view.pace=1", "fluid.reynolds=200"});
  EXPECT_EQ(cells_for_rate(scene, 84 / 0.7), 128);
  EXPECT_EQ(cells_for_rate(scene, 83 / 0.7), 112);
  EXPECT_EQ(cells_for_rate(scene, 8 * 84 / 0.7), 256);
  EXPECT_EQ(cells_for_rate(scene, 0), 16);
}

TEST(Resolution, in_the_window_suits_the_machine_and_is_saved_as_stated) {
  const auto fitted = [](const char* name, const Settings& settings) {
    return with_resolution(Opened(name, settings).for_the_window(), test_device());
  };
  const int stated = load_built_in_scene("cavity").domain.cells;
  EXPECT_EQ(fitted("cavity", {"view.pace=1e9"}).domain.cells, stated);
  const Scene slow = fitted("cavity", {"view.pace=1e-9"});
  EXPECT_GT(slow.domain.cells, 4 * stated);
  EXPECT_EQ(with_edits(slow, {parse_edit("fluid.reynolds=5")}).domain, slow.domain);
  EXPECT_EQ(parse_scene(scene_text(slow), "saved").domain.cells, stated);
  EXPECT_EQ(with_edits(slow, {parse_edit("domain.cells=20")}).domain,
            load_built_in_scene("cavity", {"domain.cells=20"}).domain);
  EXPECT_EQ(fitted("cavity", {"view.pace=1e-9", "domain.cells=40"}).domain.cells, 40);
  EXPECT_EQ(fitted("drag-lab", {"view.pace=1e-9"}).domain, load_built_in_scene("drag-lab").domain);
}

TEST(Resolution, auto_follows_the_kept_rates) {
  const Device device = renamed(cpu_device(1));
  const Scene scene = small_tunnel({"view.pace=1", "domain.cells=Auto"});
  for (int cells = 16; cells <= 256; cells *= 2)
    keep_rate({device, {}, {2 * cells, cells, 1}}, 84 / 0.7);
  EXPECT_EQ(with_resolution(scene, device).domain.cells, 128);
  EXPECT_EQ(with_resolution(small_tunnel(), device).domain.cells, 24);
}

TEST(Tuner, gives_free_bodies_the_fastest_variant_whose_passes_fit_their_interval) {
  const Trials trials{{{{.steps = 6}}, 100}, {{{.steps = 4}}, 90}, {{{.steps = 2}}, 60}};
  EXPECT_EQ(best_for(small_tunnel(), trials).steps, 6);
  EXPECT_EQ(best_for(small_tunnel({"body.post.free.along=['y']"}), trials).steps, 4);
}

TEST(Tuner, keeps_its_leader_until_another_is_clearly_faster) {
  Trials trials;
  const auto rates_after = [&](std::initializer_list<double> more) {
    for (const double mlups : more) rank({{}, mlups}, trials);
    std::vector<double> rates(trials.size());
    std::ranges::transform(trials, rates.begin(), &Trial::mlups);
    return rates;
  };
  EXPECT_THAT(rates_after({100, 90, 102}), testing::ElementsAre(100, 102, 90));
  EXPECT_THAT(rates_after({104}), testing::ElementsAre(104, 102, 100, 90));
}

}  // namespace
}  // namespace wakelab
