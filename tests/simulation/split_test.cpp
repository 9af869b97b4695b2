// A flow that is split over devices, or updated in place, is the same flow.
#include <fmt/format.h>

#include "engine/solver/memory.hpp"
#include "tests/support/busy_run.hpp"

namespace wakelab {
namespace {

/// The same device, named this many times.
Device split(Device device, int parts) {
  device.others.assign(parts - 1, device.alone());
  return device;
}

Device in_place(Device device) {
  device.updates_in_place = true;
  return device;
}

auto seen_in(wakelab::Run& run) {
  run.simulation().check_health();
  const std::vector<physics::Sample> samples = Drawing(run).samples;
  const auto bytes = std::as_bytes(std::span(samples));
  return std::tuple(bits_of(run.flow()), run.flow().reduction().density_sum,
                    run.flow().reduction().speed_squared_sum,
                    std::vector(bytes.begin(), bytes.end()));
}

void expect_the_same_on(const Scene& scene, const std::vector<Device>& devices,
                        const std::function<void(wakelab::Run&)>& use) {
  wakelab::Run whole(scene, devices[0].alone());
  use(whole);
  const auto right = seen_in(whole);
  for (const Device& device : devices) {
    SCOPED_TRACE(fmt::format("{} devices, in place: {}", device.count(), device.updates_in_place));
    wakelab::Run run(scene, device);
    ASSERT_GT(run.flow().partition().parts(), 1);
    use(run);
    const auto found = seen_in(run);
    EXPECT_TRUE(std::get<Bits>(found).blocks == std::get<Bits>(right).blocks);
    EXPECT_TRUE(found == right);
  }
}

void use_to_the_end(wakelab::Run& run) { use_until(run, last_step); }

class Split : public testing::TestWithParam<Scheme> {};
INSTANTIATE_TEST_SUITE_P(
    , Split,
    testing::Values(Scheme{.has_heat = true},
                    Scheme{Lattice::d2q9, Collision::cumulant, Precision::half},
                    Scheme{Lattice::d2q9, Collision::trt, Precision::full},
                    Scheme{Lattice::d3q19, Collision::regularised, Precision::half, true}),
    scheme_name);

TEST_P(Split, gives_the_bits_of_one_device_whatever_happens) {
  const Device one = test_device();
  expect_the_same_on(with_everything(GetParam(), {}), {split(one, 3), in_place(split(one, 2))},
                     use_to_the_end);
}

TEST_P(Split, does_so_on_nested_grids_too) {
  const Device one = test_device();
  expect_the_same_on(
      with_everything(GetParam(), busy_levels(GetParam()) + Settings{"sides.top=slip"}),
      {split(one, 4), in_place(one)}, use_to_the_end);
}

TEST_P(Split, does_so_across_periodic_sides_and_with_more_parts_than_layers) {
  const Device one = test_device();
  expect_the_same_on(endless_scene(GetParam()), {split(one, 2), in_place(one), split(one, 40)},
                     [](wakelab::Run& run) { run.advance(45); });
}

TEST(SplitFlow, takes_any_steps_a_pass_and_a_change_of_them) {
  const Scene scene = busy_scene({Lattice::d3q19, Collision::regularised},
                                 {"sides.back=wall", "sides.front=outflow"});
  const Workload work = workload_of(scene, test_device());
  const auto steps = [&](int count) {
    return parse_variant(
        work, fmt::format("{},steps={}", work.device.is_gpu ? "patches" : "tiles", count));
  };
  Simulation whole(scene, work.device, steps(1));
  whole.advance(70);
  for (const int first : {1, 2}) {
    Simulation parts(scene, split(work.device, 9), steps(first));
    parts.advance(35);
    parts.use(work.backend().build_kernels(parts.workload(), steps(3 - first)));
    parts.advance(35);
    EXPECT_TRUE(bits_of(parts) == bits_of(whole)) << first;
  }
}

TEST(SplitFlow, gives_the_same_bits_with_the_kernels_for_large_grids) {
  const Device device = test_device();
  if (!device.is_gpu) GTEST_SKIP() << "these are a GPU's";
  for (const auto& [scheme, text] :
       {std::pair(Scheme{}, "wavefront,steps=6,block_x=128,resident=3"),
        {{Lattice::d3q19, Collision::regularised}, "march,steps=2,block_x=18,block_y=7"},
        {{Lattice::d3q19, Collision::regularised, Precision::half}, "march"}}) {
    const Scene scene = busy_scene(scheme, {"domain.cells=33"});
    Simulation whole(scene, device, parse_variant(workload_of(scene, device), "plain,cells=1"));
    Simulation parts(scene, split(device, 3), parse_variant(whole.workload(), text));
    for (Simulation* flow : {&whole, &parts}) flow->advance(77);
    EXPECT_TRUE(bits_of(parts) == bits_of(whole)) << text;
  }
}

TEST(SplitFlow, goes_on_from_a_state_of_any_other_split) {
  const Scene scene = with_everything({.has_heat = true}, {});
  wakelab::Run first(scene, split(test_device(), 3));
  use_until(first, 141);
  const RunState state = first.state(Keep::on_device);
  use_to_the_end(first);
  const Bits right = bits_of(first.flow());
  first.restore(state);
  use_to_the_end(first);
  EXPECT_TRUE(bits_of(first.flow()) == right);
  for (const Device& device : {test_device(), in_place(split(test_device(), 2))}) {
    wakelab::Run next(*state.timed.scene, device, &state);
    use_to_the_end(next);
    EXPECT_TRUE(bits_of(next.flow()) == right);
  }
}

TEST(SplitFlow, follows_a_body_with_its_refinement_and_keeps_a_closed_box_at_its_density) {
  const Scene scene =
      small_tunnel({"sides.left=wall", "sides.right=wall", "domain.refine=2", "domain.cells=32",
                    "body.post.diameter=0.15", "probe=[{ at = [0.6, 0.5] }]",
                    "body.post.oscillation={ amplitude = [0.1, 0.3], frequency = 0.5 }"});
  expect_the_same_on(scene, {split(test_device(), 3)}, [](wakelab::Run& run) {
    const Blocks before = run.flow().blocks();
    run.advance(600);
    EXPECT_NE(run.flow().blocks(), before);
  });
}

TEST(Partition, gives_each_device_an_equal_share_of_the_updates) {
  const Blocks blocks = first_blocks(small_tunnel({"domain.cells=400", "domain.refine=2"}));
  const Partition partition(blocks, split(test_device(), 5), false, 1);
  std::vector<double> updates(5);
  for (const Block& block : blocks) {
    for (int part = 0; part < 5; ++part)
      updates[part] += std::ldexp(partition.own(block.grid, part, part + 1).count(), block.level);
  }
  EXPECT_LT(std::ranges::max(updates), 1.05 * std::ranges::min(updates));
}

TEST(Partition, in_place_keeps_little_more_than_one_copy) {
  const Grid grid{{1024, 512, 512}};
  const std::vector<Share> shares =
      Partition({whole_block(grid)}, test_device(), true, 1).shares(grid, 0);
  EXPECT_TRUE(std::ranges::all_of(shares, &Share::in_place));
  EXPECT_LT((shares.size() + 1) * shares[0].room, 1.16 * 512);
}

TEST(Partition, a_grid_that_fits_only_in_place_is_accepted) {
  const Device device = test_device();
  const Scheme scheme{Lattice::d3q19, Collision::regularised};
  const Footprint largest(scheme, largest_that_fits(device, {scheme, Cell(20000)}) * 19 / 20);
  EXPECT_TRUE(fits_in_memory(device, largest));
  EXPECT_FALSE(fits_with_two_copies(device, largest));
}

}  // namespace
}  // namespace wakelab
