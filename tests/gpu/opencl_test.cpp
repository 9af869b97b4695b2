// What is particular to OpenCL: small devices, drivers that misbehave, and the command line.
#include <nlohmann/json.hpp>

#include "engine/backends/opencl/backend.hpp"
#include "engine/base/system.hpp"
#include "engine/choice/self_test.hpp"
#include "engine/solver/memory.hpp"
#include "tests/live/desk.hpp"
#include "tests/support/programs.hpp"

namespace wakelab {
namespace {

using testing::HasSubstr;

class Opencl : public testing::Test {
 protected:
  void SetUp() override {
    if (!opencl_device()) GTEST_SKIP() << "there is no OpenCL driver";
    device_ = *opencl_device();
  }

  /// With the least that OpenCL 1.2 promises of a GPU's memory, and work-groups as small as AMD's.
  [[nodiscard]] Device least_device() const {
    Device least = device_;
    least.limits.shared_per_block = 32 * 1024;
    least.limits.shared_per_processor = 4 * least.limits.shared_per_block;
    least.limits.threads_per_block = 256;
    least.limits.largest_buffer = 128U << 20U;
    least.limits.has_double = least.limits.has_wide_atomics = false;
    return least;
  }

  Device device_;
};

using SlowOpencl = Opencl;

TEST_F(Opencl, sums_forces_of_either_sign_without_wide_atomics) {
  const Scene scene = small_tunnel({"body.post.spin=3"});
  Simulation narrow(scene, least_device());
  Simulation cpu(scene, cpu_device(1));
  for (Simulation* one : {&narrow, &cpu}) one->advance(200);
  EXPECT_THAT(narrow.monitors().total().last(),
              testing::Pointwise(testing::DoubleNear(1e-4), cpu.monitors().total().last()));
  EXPECT_GT(std::abs(cpu.monitors().total().last()[cl]), 0.1);
}

TEST_F(Opencl, has_a_kernel_for_every_scheme_that_the_least_device_can_do) {
  for (const Scheme& scheme : all_schemes()) {
    for (const int size : {16, 1000}) {
      const Workload work{
          least_device(), scheme, {size, size, dimension(scheme.lattice) == 3 ? 16 : 1}};
      const auto objection = work.backend().objection(work, work.backend().default_variant(work));
      if (scheme.precision == Precision::full) {
        EXPECT_THAT(objection.value_or(""), HasSubstr("no double precision"));
      } else {
        EXPECT_EQ(objection, std::nullopt) << scheme.label();
      }
    }
  }
}

TEST_F(Opencl, splits_a_grid_that_is_too_large_for_one_buffer_or_else_refuses_it) {
  const Footprint flow(Scheme{}, {4096, 2048, 1});
  Device device = least_device();
  EXPECT_FALSE(fits_with_two_copies(device, flow));
  EXPECT_TRUE(fits_in_memory(device, flow));

  device.limits.largest_buffer = 8U << 20U;
  EXPECT_THAT([&] { check_memory(device, flow); },
              testing::ThrowsMessage<InputError>(HasSubstr("in one piece")));
  const Cell fitting = largest_that_fits(device, flow);
  EXPECT_TRUE(fits_in_memory(device, {Scheme{}, fitting}));
  EXPECT_FALSE(fits_in_memory(device, {Scheme{}, fitting * 5 / 4}));
}

/// Its compiler fails, or does not return until it is let go.
class FaultyDriver final : public opencl::OpenclBackend {
 public:
  [[nodiscard]] std::string compile(const Device& /*device*/, const std::string& /*source*/,
                                    int /*resident_threads*/) const override {
    hangs.wait(true);
    throw RunError("the compiler has crashed.");
  }
  [[nodiscard]] std::chrono::seconds patience() const override { return std::chrono::seconds(2); }

  std::atomic<bool> hangs = false;
};

TEST_F(Opencl, leaves_the_flow_running_if_a_build_fails_or_hangs) {
  static FaultyDriver driver;  // a build that hangs outlives the test
  Device faulty = device_;
  faulty.backend = &driver;
  faulty.driver = "faulty";
  faulty.is_the_processor = false;
  Desk desk(small_tunnel({"view.pace=1"}));
  for (const auto& [hangs, cause] : {std::pair(false, "crashed"), {true, "seems to hang"}}) {
    driver.hangs = hangs;
    desk.holds_jobs = true;
    desk.send(command::UseDevice{faulty});
    const double time = desk.status().time;
    desk.play_until(time + 0.2);
    while (!desk.jobs.empty()) desk.run_job();
    EXPECT_THAT(desk.notice(), testing::AllOf(HasSubstr("runs on"), HasSubstr(cause)));
    desk.play_until(time + 0.4);
    EXPECT_GE(desk.status().time, time + 0.4);
    EXPECT_EQ(desk.status().device, test_device());
  }
  EXPECT_TRUE(gpu::is_building());
}

TEST_F(SlowOpencl, is_passed_over_where_its_results_are_wrong) {
  if (!device_.is_the_processor) GTEST_SKIP() << "only PoCL can be made to miscalculate";
  const TemporaryFolder folder;
  const std::string flags = system::environment("POCL_EXTRA_BUILD_FLAGS").value_or("");
  const std::string cache = system::environment("XDG_CACHE_HOME").value_or("");
  Device as_gpu = device_;
  as_gpu.is_the_processor = false;
  EXPECT_EQ(contenders_among({device_, cpu_device()}).devices.size(), 1);

  system::set_environment("XDG_CACHE_HOME", folder.path().string());
  system::set_environment("POCL_EXTRA_BUILD_FLAGS", flags + " -D_cl_fmin=_cl_fmax");
  system::set_environment("WAKELAB_KERNEL", "wavefront");  // which is no fault of the device
  const Contenders wrong = contenders_among({as_gpu, cpu_device()});
  system::set_environment("WAKELAB_KERNEL", "");
  system::set_environment("POCL_EXTRA_BUILD_FLAGS", flags);
  system::set_environment("XDG_CACHE_HOME", cache);
  EXPECT_EQ(wrong.devices, std::vector{cpu_device()});
  EXPECT_THAT(wrong.idle_gpu, HasSubstr("differs from the CPU"));
}

TEST_F(SlowOpencl, is_listed_and_resumes_a_checkpoint_to_the_bit) {
  const TemporaryFolder folder;
  EXPECT_THAT(folder.wakelab({"info"}).out,
              testing::AllOf(HasSubstr(device_.name), HasSubstr(device_.driver)));
  const auto drag_after = [&](const Words& more) {
    const Words start{"env", "WAKELAB_KERNEL=patches", wakelab_program(), "run"};
    const auto summary = nlohmann::json::parse(
        folder.run(start + Words{"--backend", "opencl", "--json"} + more).out);
    EXPECT_EQ(summary["backend"], "opencl");
    return summary["total"]["cd"]["last"].get<double>();
  };
  drag_after({"cylinder", "--set", "domain.cells=32", "--steps", "45", "--save", "half.h5"});
  EXPECT_EQ(drag_after({"half.h5", "--steps", "100"}),
            drag_after({"cylinder", "--set", "domain.cells=32", "--steps", "100"}));
}

TEST(NoOpencl, is_explained_and_leaves_the_cpu) {
  const TemporaryFolder folder;
  const Words start{"env",
                    "-u",
                    "OCL_ICD_FILENAMES",
                    "OCL_ICD_VENDORS=" + folder.path().string(),
                    wakelab_program(),
                    "run",
                    "cylinder",
                    "--steps",
                    "1"};
  EXPECT_EQ(folder.run(start).status, 0);
  EXPECT_THAT(folder.run(start + Words{"--backend", "opencl"}).err,
              HasSubstr("OpenCL cannot be used. No "));
}

}  // namespace
}  // namespace wakelab
