#include <fmt/core.h>
#include <fmt/format.h>

#include "tests/support/flows.hpp"

namespace wakelab {
namespace {

using testing::HasSubstr;

Workload large(const Device& device, const Scheme& scheme) {
  return {device, scheme, dimension(scheme.lattice) == 2 ? Cell(1001, 999, 1) : Cell(101)};
}

TEST(Variants, the_default_and_the_candidates_fit_a_small_gpu_and_survive_their_text) {
  for (const Scheme& scheme : all_schemes()) {
    for (const Device& device : {model_gpu(48), model_gpu(227), cpu_device(2)}) {
      const Workload work = large(device, scheme);
      const std::vector<Variant> variants =
          suitable_variants(work, work.backend().candidates(work));
      ASSERT_GT(variants.size(), 1) << scheme.label();
      EXPECT_EQ(variants.front(), work.backend().default_variant(work)) << scheme.label();
      for (const Variant& variant : variants) {
        EXPECT_EQ(parse_variant(work, text_of(variant)), variant) << text_of(variant);
        for (const Variant& refined : suitable_variants(work, work.backend().refinements(variant)))
          ASSERT_EQ(parse_variant(work, text_of(refined)), refined) << text_of(refined);
      }
    }
  }
}

TEST(Variants, passes_of_six_steps_make_up_a_control_or_a_free_bodys_interval_without_single_ones) {
  const Variant six{.traversal = Traversal::wavefront, .steps = 6};
  const auto passes = [&](int left) {
    std::vector<int> lengths;
    for (; left > 0; left -= lengths.back()) lengths.push_back(six.steps_in_a_pass(left, left));
    return lengths;
  };
  EXPECT_EQ(passes(32), (std::vector{6, 6, 5, 5, 5, 5}));
  EXPECT_EQ(passes(8), (std::vector{4, 4}));
  EXPECT_EQ(passes(4), std::vector{4});
  EXPECT_EQ(passes(3), (std::vector{1, 1, 1}));
}

TEST(Variants, a_name_as_people_type_it_is_read) {
  const Workload work = large(model_gpu(), {});
  const Variant variant = parse_variant(work, " Wavefront , steps = 8");
  EXPECT_EQ(variant.traversal, Traversal::wavefront);
  EXPECT_EQ(variant.steps, 8);
  EXPECT_GE(variant.patch_cells, 17 * 17);
}

TEST(Variants, one_that_cannot_run_is_refused_with_the_reason) {
  const Workload flat = large(model_gpu(), {});
  const Workload deep = large(model_gpu(), {Lattice::d3q27});
  for (const auto& [work, text, reason] :
       {std::tuple(flat, "fast", "plain, wavefront, march, patches or tiles"),
        {flat, "march", "3D"},
        {flat, "plain,steps=2", "no setting 'steps'"},
        {flat, "wavefront,steps=9", "from 1 to 8"},
        {flat, "wavefront,steps", "from 1 to 8"},
        {flat, "wavefront,block_x=48", "multiple of 32"},
        {flat, "wavefront,patch_cells=80", "81 cells"},
        {deep, "march,block_y=32", "shared memory"},
        {large(cpu_device(1), {}), "wavefront", "needs a GPU"}}) {
    const auto parse = [&, &load = work, &words = text] { parse_variant(load, words); };
    EXPECT_THAT(parse, testing::ThrowsMessage<InputError>(HasSubstr(reason))) << text;
  }
}

class CpuVariants : public testing::TestWithParam<Scheme> {};
INSTANTIATE_TEST_SUITE_P(, CpuVariants, testing::ValuesIn(tested_schemes()), scheme_name);

TEST_P(CpuVariants, several_steps_a_pass_give_the_plain_flow_to_the_bit) {
  const bool flat = dimension(GetParam().lattice) == 2;
  const int steps = flat ? 75 : 11;
  for (const Scene& scene : {busy_scene(GetParam()), endless_scene(GetParam())}) {
    const Workload work = workload_of(scene, cpu_device(2));
    Simulation plain(scene, work.device, parse_variant(work, "plain"));
    plain.advance(steps);
    Simulation tiled(
        scene, work.device,
        parse_variant(work, fmt::format("tiles,steps={},block_x=32,block_y=13", flat ? 8 : 2)));
    tiled.advance(steps);
    EXPECT_EQ(largest_difference(plain, tiled), 0);
    EXPECT_EQ(tiled.monitors().total().last(), plain.monitors().total().last());
    EXPECT_EQ(tiled.monitors().probes()[0].last(), plain.monitors().probes()[0].last());
    EXPECT_NE(plain.monitors().total().last()[cd], 0);
  }
}

TEST(Variants, a_grid_narrower_than_a_pass_is_long_gives_the_plain_flow) {
  const Scene scene = periodic_box({0.3, 0.5, 0}, {"domain.cells=5", "fluid.viscosity=0.01",
                                                   "initial.velocity=['sin(9*y)', 'x']"});
  const Workload work = workload_of(scene, cpu_device(1));
  Simulation plain(scene, work.device, parse_variant(work, "plain"));
  Simulation tiled(scene, work.device, parse_variant(work, "tiles,steps=8"));
  plain.advance(20);
  tiled.advance(20);
  EXPECT_EQ(largest_difference(plain, tiled), 0);
}

}  // namespace
}  // namespace wakelab
