#include "engine/backends/cuda/advice.hpp"
#include "engine/backends/cuda/backend.hpp"
#include "engine/backends/cuda/compiler.hpp"
#include "engine/kernels/kernels.hpp"
#include "tests/support/flows.hpp"
#include "tests/support/programs.hpp"

namespace wakelab {
namespace {

using cuda::Compiler, cuda::jobs_part;
using gpu::levels_part, gpu::build_part, gpu::bulk_part, gpu::fields_part, gpu::Part,
    gpu::patch_part;

TEST(CudaAdvice, names_the_compiler_that_a_card_of_its_age_needs) {
  using testing::HasSubstr;
  EXPECT_THAT(cuda::advice_on_compiler(52, 13), HasSubstr("only OpenCL"));
  EXPECT_THAT(cuda::advice_on_compiler(61, 13), HasSubstr("toolkit 12"));
  EXPECT_THAT(cuda::advice_on_compiler(86, 13), HasSubstr("toolkit 13"));
  EXPECT_FALSE(cuda::without_devices("", {{0x8086, 0x9A49}}).leaves_one_idle);
  EXPECT_TRUE(cuda::without_devices("", {{0x8086, 0x9A49}, {0x10DE, 0x2503}}).leaves_one_idle);
}

/// A model of a GPU, which needs NVRTC but no driver.
class Nvrtc : public testing::Test {
 protected:
  void SetUp() override {
    if (compilers_.empty()) GTEST_SKIP() << "NVRTC is not installed";
    device_.limits.compiler = compilers_[0].release().first;
  }

  [[nodiscard]] gpu::Binary build(const Part& part) const {
    return build_part(DiskCache(folder_.path()), device_, part);
  }

  std::vector<Compiler> compilers_ = Compiler::installed(20);
  Device device_ = model_gpu();
  TemporaryFolder folder_;
};

class KernelBuild : public Nvrtc, public testing::WithParamInterface<Scheme> {};
// Each lattice and precision once. The whole table takes minutes, so CI runs it apart.
INSTANTIATE_TEST_SUITE_P(
    , KernelBuild,
    testing::Values(Scheme{Lattice::d2q9, Collision::trt, Precision::full},
                    Scheme{Lattice::d3q19, Collision::regularised, Precision::half},
                    Scheme{Lattice::d3q27, Collision::cumulant, Precision::single}),
    scheme_name);
INSTANTIATE_TEST_SUITE_P(Every, KernelBuild, testing::ValuesIn(tested_schemes()), scheme_name);

TEST_P(KernelBuild, compiles_under_nvrtc) {
  const Workload work{device_, GetParam(), {101, 37, dimension(GetParam().lattice) == 3 ? 19 : 1}};
  EXPECT_THAT(build(fields_part(work)).code, testing::HasSubstr("draw_samples"));
  EXPECT_THAT(build(levels_part({work.device, work.scheme, work.size, true})).code,
              testing::HasSubstr("interpolate_cells"));
  EXPECT_THAT(build(gpu::free_bodies_part(work)).code, testing::HasSubstr("move_free_bodies"));
  const Variant usual = work.backend().default_variant(work);
  for (const Traversal traversal : {Traversal::plain, Traversal::wavefront, Traversal::march}) {
    if (const Variant variant = work.backend().usual_variant(work, traversal);
        !work.backend().objection(work, variant)) {
      EXPECT_THAT(build(bulk_part(work, variant)).code, testing::HasSubstr("bulk_pass"));
    }
  }
  // The rules for movers take the longest, and are the same for every collision.
  const bool with_movers = GetParam().collision == Collision::regularised;
  EXPECT_THAT(build(patch_part(work, usual, with_movers)).code, testing::HasSubstr("patch_pass"));
}

TEST(KernelShape, allows_for_all_the_shared_memory_that_is_traced) {
  for (const Scheme& scheme :
       {Scheme{}, Scheme{Lattice::d3q19, Collision::regularised, Precision::full},
        Scheme{.has_heat = true},
        Scheme{Lattice::d3q19, Collision::regularised, Precision::half, true}}) {
    Workload work{model_gpu(227), scheme, {64, 32, dimension(scheme.lattice) == 3 ? 16 : 1}};
    work.device.limits.lanes = 0;
    const Variant variant =
        work.backend().usual_variant(work, work.flat() ? Traversal::wavefront : Traversal::march);
    const auto expect_room = [](const trace::Kernel& kernel, int allowed) {
      EXPECT_THAT(allowed - kernel.shared_bytes(),
                  testing::AllOf(testing::Ge(0), testing::Lt(200)));
    };
    expect_room(kernels::bulk_kernel(work, variant), kernels::bulk_shared_bytes(work, variant));
    for (const bool moves : {false, true})
      expect_room(kernels::patch_kernel(work, variant, moves),
                  kernels::patch_shared_bytes(scheme, variant, moves));
    expect_room(kernels::field_kernels(work)[4], kernels::reduce_shared_bytes(scheme));
  }
}

TEST_F(Nvrtc, keeps_kernels_by_the_grid_and_the_gpu) {
  const auto was_cached = [&](int width, int architecture, const char* label) {
    device_.label = label;
    device_.limits.architecture = architecture;
    return build(bulk_part({device_, {.collision = Collision::bgk}, {width, 8, 1}}, {})).cached;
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
  EXPECT_EQ(entries_in(folder.path()), 2);
}

TEST_F(Nvrtc, builds_for_the_oldest_gpu_that_it_offers) {
  int& capability = device_.limits.architecture = cuda::oldest_capability;
  while (!compilers_[0].architecture_for(capability)) ++capability;
  const Workload work{device_, {.precision = Precision::half}, {64, 32, 1}};
  const Variant wavefront = work.backend().usual_variant(work, Traversal::wavefront);
  for (const Part& part :
       {fields_part(work), bulk_part(work, wavefront), patch_part(work, wavefront, true)})
    EXPECT_NE(build(part).code, "");
  EXPECT_THAT(build(jobs_part("engine/pictures/jobs/list.hpp")).code,
              testing::HasSubstr("move_markers"));
}

TEST(KernelCompiler, gives_an_older_nvrtc_only_the_options_that_it_knows) {
  using testing::Contains;
  EXPECT_THAT(Compiler::options(86, {12, 0}), testing::Not(Contains("--minimal")));
  EXPECT_THAT(Compiler::options(86, {12, 8}),
              testing::AllOf(Contains("--minimal"), testing::Not(Contains("--no-cache"))));
}

TEST_F(Nvrtc, reports_what_is_wrong_with_a_source) {
  EXPECT_THAT([&] { return compilers_[0].compile("nonsense", 90); },
              testing::ThrowsMessage<RunError>(testing::HasSubstr("nonsense")));
}

}  // namespace
}  // namespace wakelab
