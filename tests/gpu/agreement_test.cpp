#include "engine/base/system.hpp"
#include "tests/support/flows.hpp"

namespace wakelab {
namespace {

class Gpu : public testing::TestWithParam<Scheme> {
 protected:
  void SetUp() override {
    if (!device_) GTEST_SKIP() << "there is no GPU, and no OpenCL driver";
  }

  /// PoCL takes minutes over the kernels of one scheme.
  [[nodiscard]] bool is_left_out(std::initializer_list<Scheme> on_pocl) const {
    return is_brief() && std::ranges::count(on_pocl, GetParam()) == 0;
  }
  [[nodiscard]] bool is_brief() const {
    return device_->is_the_processor && !system::environment("WAKELAB_TEST_ALL_KERNELS");
  }

  std::optional<Device> device_ = kernel_device();
};

INSTANTIATE_TEST_SUITE_P(Every, Gpu, testing::ValuesIn(tested_schemes()), scheme_name);

void expect_agreement(Scene scene, const Device& device, bool is_brief) {
  const Scheme scheme = scene.scheme();
  // In half precision, one rounding that falls the other way soon makes the two dithers
  // independent.
  const double tolerance = std::array{0.02, 1e-4, 1e-9}[static_cast<int>(scheme.precision)];
  const bool moves = !is_brief || scheme.stores_moments();
  const int steps = is_brief && dimension(scheme.lattice) == 3 ? 70 : 300;
  if (!moves) scene.bodies.pop_back();
  wakelab::Run on_gpu(scene, device);
  wakelab::Run on_cpu(scene, cpu_device(2));
  const FlowView& gpu = on_gpu.flow();
  const FlowView& cpu = on_cpu.flow();
  if (moves) scene.bodies[1].angle = 50;
  scene.inflow.speed = 1.3;
  for (wakelab::Run* run : {&on_gpu, &on_cpu}) {
    run->advance(steps);
    run->update(scene);
    run->advance(steps + 1);
    run->simulation().check_health();
  }
  EXPECT_LT(largest_difference(gpu, cpu), tolerance);
  EXPECT_EQ(gpu.reduction().cells, cpu.reduction().cells);
  EXPECT_NEAR(gpu.reduction().speed_squared_sum / cpu.reduction().speed_squared_sum, 1, tolerance);
  EXPECT_NEAR(gpu.monitors().probes()[0].last()[probe_pressure],
              cpu.monitors().probes()[0].last()[probe_pressure], 10 * tolerance);
  for (size_t channel = 0; channel < body_quantities.size(); ++channel) {
    EXPECT_NEAR(gpu.monitors().total().last()[channel], cpu.monitors().total().last()[channel],
                10 * tolerance + 1e-6)
        << body_quantities[channel].key;
  }

  for (size_t n = 0; n < gpu.monitors().heat().bodies().size(); ++n)
    EXPECT_NEAR(gpu.monitors().heat().bodies()[n].last()[heat_flow],
                cpu.monitors().heat().bodies()[n].last()[heat_flow], 10 * tolerance + 1e-6);
  const std::vector<physics::Sample> from_gpu = Drawing(on_gpu).samples;
  const std::vector<physics::Sample> from_cpu = Drawing(on_cpu).samples;
  ASSERT_GT(from_gpu.size(), 300);
  for (size_t n = 0; n < from_gpu.size(); ++n) {
    ASSERT_NEAR(from_gpu[n].velocity[0], from_cpu[n].velocity[0], tolerance + 1e-6);
    ASSERT_NEAR(from_gpu[n].pressure, from_cpu[n].pressure, 10 * tolerance + 1e-6);
  }
}

TEST_P(Gpu, agrees_with_the_cpu) {
  if (is_left_out({Scheme{},
                   {Lattice::d2q9, Collision::trt, Precision::full},
                   {Lattice::d3q19, Collision::regularised, Precision::half}}))
    GTEST_SKIP() << "PoCL takes only a few schemes";
  expect_agreement(busy_scene(GetParam()), *device_, is_brief());
}

TEST_P(Gpu, agrees_with_the_cpu_on_nested_grids) {
  if (is_left_out({{Lattice::d2q9, Collision::trt, Precision::full}}))
    GTEST_SKIP() << "PoCL takes only one scheme";
  Scene scene = busy_scene(GetParam(), busy_levels(GetParam()));
  // A free body that roams uncovers thousands of the finest cells, and a float's rounding moves one
  // of those events by a step. Two runs on one back end then differ too. So springs keep it near.
  for (Body& body : scene.bodies) {
    if (GetParam().precision != Precision::full && !body.free.along.empty())
      body.free.stiffness = {100, 100, 0};
  }
  // Even so, the dither decides on which side of the ball one cell ends. The box stays free.
  if (GetParam().precision == Precision::half && GetParam().has_heat) scene.bodies.back().free = {};
  expect_agreement(scene, *device_, is_brief());
}

TEST_P(Gpu, agrees_with_the_cpu_on_a_rotor_in_a_duct_between_pressures) {
  if (is_left_out({Scheme{}})) GTEST_SKIP() << "PoCL takes only one scheme";
  const bool is_flat = dimension(GetParam().lattice) == 2;
  Scene scene =
      busy_scene(GetParam(), {"sides.left={ kind = 'pressure', pressure = 3 }", "sides.top=wall",
                              "sides.right={ kind = 'pressure', pressure = '0.5 * sin(3 * t)' }",
                              "reference.speed=1", "fluid.density=1"});
  Body duct;
  duct.name = "duct";
  duct.shape = ShapeKind::ellipse;
  duct.at = {0.9, 0.55, is_flat ? 0 : 0.275};
  duct.size = {4, 0.86, 0};
  duct.hollow = true;
  scene.bodies.insert(scene.bodies.begin() + 2, duct);
  scene.bodies[3].spin = 2;
  // The free ball's usual place is inside the duct's wall. Contact would push it out along normals
  // that are differences of distances, and those magnify each rounding ten thousand times.
  if (GetParam().has_heat) scene.bodies.back().at.y = 0.72;
  if (!is_flat) scene.bodies[0].axis = scene.bodies[3].axis = {1, 0.3, 0.2};
  expect_agreement(scene, *device_, is_brief());
}

/// The default, each traversal's usual shape, and some with blocks that fit the grid badly.
std::vector<Variant> variants_to_check(const Workload& work) {
  if (system::environment("WAKELAB_TEST_ALL_KERNELS"))
    return suitable_variants(work, work.backend().candidates(work));
  std::vector<Variant> variants;
  for (const char* text :
       {work.scheme.stores_moments() || work.scheme.has_heat ? "plain,block_x=16,block_y=2"
                                                             : "plain,cells=4,block_x=16,block_y=2",
        "wavefront", "wavefront,steps=3,cells=4,layers=7", "wavefront,steps=8,cells=1",
        "wavefront,steps=6,block_x=128,resident=1", "march", "march,steps=2,block_x=10,block_y=7",
        "march,steps=2,cells=1,block_x=9,block_y=8,layers=6",
        "march,cells=4,block_x=8,block_y=4,layers=5", "march,cells=1,block_x=16,block_y=6",
        "patches", "patches,steps=2"}) {
    const Traversal traversal = traversal_in(text);
    const bool is_for_others =
        (traversal == Traversal::wavefront && !work.flat()) ||
        (traversal == Traversal::march && (work.flat() || !work.scheme.stores_moments()));
    if (is_for_others) continue;
    const Variant shaped = with_keys_in(text, work.backend().usual_variant(work, traversal));
    variants.push_back(work.backend().with_usual_patches(work, shaped));
  }
  return suitable_variants(work, variants);
}

TEST_P(Gpu, has_variants_to_check) {
  EXPECT_GE(variants_to_check(workload_of(busy_scene(GetParam()), model_gpu(227))).size(), 3);
}

TEST_P(Gpu, every_variant_gives_the_plain_kernels_flow) {
  if (is_left_out({Scheme{}})) GTEST_SKIP() << "PoCL takes only one scheme";
  std::vector scenes{endless_scene(GetParam())};
  if (!is_brief()) scenes.push_back(busy_scene(GetParam()));
  // Rows of whole runs take a faster way.
  if (!is_brief() && GetParam().precision == Precision::half && GetParam().stores_moments())
    scenes.push_back(busy_scene(GetParam(), {"domain.cells=33"}));
  // The traversals are the same for both collisions of each kind.
  if (!is_brief() &&
      (GetParam().collision == Collision::regularised || GetParam().collision == Collision::bgk))
    scenes.push_back(busy_scene(GetParam(), busy_levels(GetParam())));
  for (const Scene& scene : scenes) {
    const Workload work = workload_of(scene, *device_);
    Simulation plain(scene, work.device, parse_variant(work, "plain,cells=1"));
    plain.advance(203);
    for (const Variant& variant : variants_to_check(work)) {
      // The passes of three and of eight steps have all that this has.
      if (is_brief() && variant.steps == 6) continue;
      SCOPED_TRACE(text_of(variant));
      Simulation other(scene, work.device, variant);
      other.advance(203);
      EXPECT_EQ(largest_difference(plain, other), 0);
      EXPECT_EQ(other.monitors().total().last()[cd], plain.monitors().total().last()[cd]);
      EXPECT_EQ(other.monitors().probes()[0].last()[probe_pressure],
                plain.monitors().probes()[0].last()[probe_pressure]);

      Simulation in_odd_batches(scene, work.device, variant);
      while (in_odd_batches.step() < 203) in_odd_batches.advance(7);
      EXPECT_EQ(largest_difference(other, in_odd_batches), 0);
    }
  }
}

}  // namespace
}  // namespace wakelab
