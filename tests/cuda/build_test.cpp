#include "engine/backends/cuda/advice.hpp"
#include "tests/support/flows.hpp"
#include "tests/support/programs.hpp"

#ifdef WAKELAB_HAS_CUDA
#include "engine/backends/cuda/build.hpp"
#endif

namespace wakelab {
namespace {

class KernelBuild : public testing::TestWithParam<Scheme> {};
// Each lattice, collision and precision once. The whole table takes minutes, so CI runs it apart.
INSTANTIATE_TEST_SUITE_P(
    , KernelBuild,
    testing::Values(Scheme{Lattice::d2q9, Collision::bgk, Precision::single},
                    Scheme{Lattice::d2q9, Collision::trt, Precision::full},
                    Scheme{Lattice::d3q19, Collision::regularised, Precision::half},
                    Scheme{Lattice::d3q27, Collision::cumulant, Precision::single}),
    scheme_name);
INSTANTIATE_TEST_SUITE_P(Every, KernelBuild, testing::ValuesIn(all_schemes()), scheme_name);

TEST(CudaAdvice, says_first_what_the_age_of_a_card_rules_out) {
  const auto advice = [](unsigned model, int toolkit) {
    return cuda::without_devices("Update the driver.", toolkit, {{0x8086, 0x9A49}, {0x10DE, model}})
        .remarks.back();
  };
  constexpr unsigned gtx_960 = 0x1401;
  constexpr unsigned gtx_1060 = 0x1C03;
  constexpr unsigned rtx_3060 = 0x2503;
  EXPECT_THAT(advice(gtx_960, 12), testing::HasSubstr("no driver or toolkit"));
  for (const int toolkit : {0, 13})
    EXPECT_THAT(advice(gtx_1060, toolkit), testing::HasSubstr("12.8 or 12.9"));
  EXPECT_EQ(advice(gtx_1060, 12), "Update the driver.");
  EXPECT_EQ(advice(rtx_3060, 13), "Update the driver.");
  EXPECT_FALSE(cuda::without_devices("", 13, {{0x8086, 0x9A49}}).leaves_one_idle);
}

#ifdef WAKELAB_HAS_CUDA
using cuda::build_part, cuda::bulk_part, cuda::Compiler, cuda::fields_part, cuda::jobs_part,
    cuda::Part, cuda::patch_part;

TEST_P(KernelBuild, compiles_under_nvrtc) {
  const TemporaryFolder folder;
  const Workload work{
      model_gpu(), GetParam(), {101, 37, dimension(GetParam().lattice) == 3 ? 19 : 1}};
  const auto code_of = [&](const Part& part) {
    return build_part(DiskCache(folder.path()), work.device, part).code;
  };
  EXPECT_THAT(code_of(fields_part(work)), testing::HasSubstr("draw_samples"));
  for (const Traversal traversal : {Traversal::plain, Traversal::wavefront, Traversal::march}) {
    if (const Variant variant = work.backend().usual_variant(work, traversal);
        !work.backend().objection(work, variant)) {
      EXPECT_THAT(code_of(bulk_part(work, variant)), testing::HasSubstr("bulk_pass"));
    }
  }
  EXPECT_THAT(
      code_of(patch_part(work, work.backend().usual_variant(work, Traversal::plain), false)),
      testing::HasSubstr("patch_pass"));
  EXPECT_THAT(
      code_of(patch_part(work, work.backend().usual_variant(work, Traversal::patches), true)),
      testing::HasSubstr("patch_pass"));
}

TEST(JobBuild, the_jobs_compile_under_nvrtc) {
  const TemporaryFolder folder;
  EXPECT_THAT(
      build_part(DiskCache(folder.path()), model_gpu(), jobs_part("engine/pictures/jobs/list.hpp"))
          .code,
      testing::HasSubstr("move_markers"));
}

TEST(KernelCache, is_keyed_by_the_grid_and_the_gpu) {
  const TemporaryFolder folder;
  const auto was_cached = [&](int width, int architecture, const char* name) {
    const Device gpu{nullptr, name, name, true, 0, 1, {architecture}};
    return build_part(DiskCache(folder.path()), gpu, bulk_part({gpu, {}, {width, 8, 1}}, {}))
        .cached;
  };
  EXPECT_FALSE(was_cached(8, 90, "one"));
  EXPECT_TRUE(was_cached(8, 90, "one"));
  EXPECT_FALSE(was_cached(9, 90, "one"));
  EXPECT_FALSE(was_cached(8, 90, "other"));
  EXPECT_FALSE(was_cached(8, 86, "one"));
}

TEST(KernelCache, takes_a_damaged_entry_for_a_miss_and_stays_small) {
  const TemporaryFolder folder;
  const DiskCache cache(folder.path(), 2);
  cache.keep("recipe", "kernel");
  EXPECT_EQ(cache.find("recipe"), "kernel");
  const std::filesystem::path entry = *std::filesystem::directory_iterator(folder.path());
  std::filesystem::resize_file(entry, file_size(entry) - 1);
  EXPECT_EQ(cache.find("recipe"), std::nullopt);
  for (const char* recipe : {"a", "b", "c"}) cache.keep(recipe, "kernel");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 2);
}

TEST(KernelCompiler, builds_for_the_oldest_gpu_that_it_offers) {
  const TemporaryFolder folder;
  Workload work{
      model_gpu(), {Lattice::d3q19, Collision::regularised, Precision::half}, {64, 32, 16}};
  int capability = cuda::oldest_capability;
  while (!Compiler().architecture_for(capability)) ++capability;
  work.device.limits.architecture = capability;
  Compiler().try_out(capability);
  const Variant march = work.backend().usual_variant(work, Traversal::march);
  for (const Part& part : {fields_part(work), bulk_part(work, march), patch_part(work, march, true),
                           jobs_part("engine/pictures/jobs/list.hpp")})
    EXPECT_NE(build_part(DiskCache(folder.path()), work.device, part).code, "");
}

TEST(KernelCompiler, gives_an_older_nvrtc_only_the_options_that_it_knows) {
  using testing::Contains;
  EXPECT_THAT(Compiler::options(86, {12, 0}), testing::Not(Contains("--minimal")));
  EXPECT_THAT(Compiler::options(86, {12, 8}),
              testing::AllOf(Contains("--minimal"), testing::Not(Contains("--no-cache"))));
}

TEST(KernelCompiler, reports_what_is_wrong_with_a_source) {
  EXPECT_THAT(
      [] { return Compiler().compile("engine/backends/cuda/kernels/plain.cu", "nonsense", 90); },
      testing::ThrowsMessage<RunError>(testing::HasSubstr("nonsense")));
}
#else
TEST_P(KernelBuild, compiles_under_nvrtc) { GTEST_SKIP() << "built without the CUDA toolkit"; }
#endif

}  // namespace
}  // namespace wakelab
