#include <cstring>
#include <numeric>

#include "tests/support/flows.hpp"

namespace wakelab {
namespace {

struct Watched : wakelab::Run {
  Watched(const Scene& scene, const Device& device) : Run(scene, device) { watch(); }
};

/// Everywhere u = 1 and v = t / 2.
Scene falling_stream(const Settings& settings) {
  return periodic_box({4, 2, 0}, Settings{"domain.cells=16", "initial.velocity=[1, 0]",
                                          "fluid.acceleration=[0, 0.5]", "reference.speed=1",
                                          "fluid.viscosity=0.05",
                                          "rake=[{from=[0.5, 0.5], to=[0.5, 0.5], count=1}]"} +
                                     settings);
}

TEST(Markers, each_kind_of_line_has_its_own_shape_in_an_unsteady_flow) {
  Watched run(falling_stream({"view.layers=streamlines,streaklines,pathlines"}), test_device());
  run.advance_towards(2.03, INT64_MAX);
  const double t = run.flow().time();
  const Drawing drawing(run);
  // With u = 1 and v = t / 2, what left the nozzle at time b is at (t - b, (t^2 - b^2) / 4).
  const auto expect_on = [&](Layer layer, auto height) {
    std::vector<Vec3> line = drawing.lines(layer)[0];
    std::erase_if(line, [](const Vec3& at) { return at.x < 0.5 || at.x > 1.8; });
    EXPECT_GT(line.size(), 15) << name_of(layer);
    for (const Vec3& at : line) ASSERT_NEAR(at.y - 0.5, height(at.x - 0.5), 2e-3) << name_of(layer);
  };
  expect_on(Layer::pathlines, [](double x) { return x * x / 4; });
  expect_on(Layer::streaklines, [&](double x) { return (t * t - (t - x) * (t - x)) / 4; });
  expect_on(Layer::streamlines, [&](double x) { return x * t / 2; });
}

TEST(Markers, and_dye_do_not_depend_on_when_frames_are_drawn) {
  const Scene scene = small_tunnel({"view.layers=smoke,particles,timelines,dye",
                                    "dye=[{points=[[0.2, 0.3], [0.2, 0.7]], width=0.2}]"});
  Watched often(scene, test_device());
  Watched seldom(scene, test_device());
  for (int n = 0; n < 40; ++n) {
    often.advance(13);
    const Drawing drawing(often);
  }
  seldom.advance(40L * 13);
  const Drawing a(often);
  const Drawing b(seldom);
  ASSERT_EQ(a.samples.size(), b.samples.size());
  EXPECT_EQ(
      std::memcmp(a.samples.data(), b.samples.data(), a.samples.size() * sizeof(physics::Sample)),
      0);
  EXPECT_GT(a.lines(Layer::smoke)[0].size(), 100);
}

TEST(Markers, and_dye_never_cross_a_plate_thinner_than_a_cell) {
  // The plate shuts off the box's lower right corner, which the floor stirs.
  const Scene scene = parse_scene(R"(
      domain = { size = [1, 1], cells = 32 }
      sides = { left = "wall", right = "wall", top = "wall", bottom = { velocity = [1, 0] } }
      body = [{ shape = "stroke", points = [[0.2, -0.1], [1.1, 0.83]], width = 0.001 }]
      rake = [{ from = [0.5, 0.05], to = [0.9, 0.4], count = 9 }]
      dye = [{ points = [[0.6, 0.1], [0.9, 0.1], [0.9, 0.4]], width = 0.2, lasting = true }]
      view.layers = ["streaklines", "pathlines", "streamlines", "timelines", "dye"])",
                                  "corner", {});
  Watched run(scene, test_device());
  run.advance_towards(5);
  const Drawing drawing(run);
  const auto above_plate = [](const Vec2& at) { return at.y - (-0.1 + (at.x - 0.2) * 0.93 / 0.9); };
  for (const Strips& strips : drawing.frame.strips) {
    double nearest = -infinity;
    for (const auto& line : drawing.lines(strips.layer)) {
      for (const Vec3& at : line) nearest = std::max(nearest, above_plate(at));
    }
    EXPECT_THAT(nearest, testing::AllOf(testing::Lt(0), testing::Gt(-0.1)))
        << name_of(strips.layer);
  }
  CellBox{Cell(0), {64, 64, 1}}.for_each([&](const Cell& point) {
    if (const Vec2 at = (Vec2(point) + 0.5) / 64.0; above_plate(at) > 0) {
      ASSERT_EQ(drawing.dye_at(at), 0);
    }
  });
  EXPECT_GT(drawing.dye_at({0.62, 0.24}), 0.5);
}

TEST(Dye, goes_with_the_fluid_from_its_time_on_and_survives_a_new_grid) {
  const Settings blob{"dye=[{points=[[1, 0.6]], width=0.5, time=0.4}]"};
  Watched coarse(falling_stream(blob), test_device());
  coarse.advance_towards(0.3);
  EXPECT_EQ(Drawing(coarse).dye_at({1, 0.6}), 0);
  coarse.advance_towards(1);
  Watched fine(falling_stream(blob + Settings{"domain.cells=24"}), test_device());
  fine.take_over(coarse);
  fine.advance_towards(1.9);
  const Vec2 centre(1 + 1.5, 0.6 + (1.9 * 1.9 - 0.4 * 0.4) / 4);
  const Drawing drawing(fine);
  EXPECT_GT(drawing.dye_at(centre), 0.95);
  for (const Vec2& away : {Vec2(0.5, 0), Vec2(-0.5, 0), Vec2(0, 0.45), Vec2(0, -0.45)})
    EXPECT_LT(drawing.dye_at(centre + away), 0.05);
}

TEST(Means, are_those_of_the_time_since_their_start) {
  Watched run(falling_stream({"domain.cells=64", "view.average=true", "view.average_from=1"}),
              test_device());
  run.advance_towards(2);
  const Drawing drawing(run);
  const Plane& plane = drawing.frame.planes[0];
  const double lag = 32 * run.flow().units().seconds;
  EXPECT_NEAR(drawing.frame.averaged_for.value(), 1, 2 * lag);
  EXPECT_NEAR(drawing.samples[plane.offset].velocity[1], 0.75, lag / 2);
  // The mean of the speed squared is more than the square of the mean velocity, 1.5625.
  EXPECT_NEAR(drawing.samples[plane.offset + plane.count()].velocity[1], 1 + 7.0 / 12, lag);
}

TEST(Stirring, pushes_the_fluid_along_without_a_pressure_wave) {
  Watched run(
      periodic_box({1, 1, 0}, {"domain.cells=64", "reference.speed=1", "fluid.viscosity=1e-3"}),
      test_device());
  run.simulation().stir({{0.4, 0.5, 0}, {0.5, 0.5, 0}, 0.06});
  EXPECT_GT(run.flow().value_at({0.48, 0.5, 0}).velocity.x, 0.8);
  run.advance(20);
  // A sound wave of that speed would have a pressure of density times speed times 11.5 m/s.
  for (const PointValue& value : whole_flow(run.flow())) ASSERT_LT(std::abs(value.pressure), 1.5);
}

TEST(GpuVisuals, finds_vortices_on_every_cell_and_keeps_the_smoke_when_it_starts_to) {
  if (!test_device().is_gpu) GTEST_SKIP() << "there is no GPU";
  // Just over what markers alone are given.
  const bool has_own_jobs = test_device().backend->names().key == "cuda";
  Scene scene =
      small_tunnel({"domain.size=[2, 1, 1]", "body.post.shape=sphere", "view.layers=smoke,volume",
                    has_own_jobs ? "domain.cells=208" : "domain.cells=104"});
  Watched run(scene, test_device());
  run.advance(320);
  const Drawing before(run);
  EXPECT_EQ(before.frame.vorticity.value().size, run.flow().grid().size / 2);
  scene.view.layers.insert(Layer::vortices);
  run.update(scene);
  const Drawing after(run);
  EXPECT_EQ(after.frame.q.value().size, run.flow().grid().size);
  EXPECT_GT(before.lines(Layer::smoke)[0].size(), 3);
  EXPECT_EQ(after.lines(Layer::smoke)[0].size(), before.lines(Layer::smoke)[0].size());
}

TEST(GpuVisuals, draws_the_same_markers_dye_and_volumes_as_the_cpu) {
  if (!test_device().is_gpu) GTEST_SKIP() << "there is no GPU";
  for (const Settings& settings : {Settings{"dye=[{points=[[0.2, 0.3], [0.2, 0.7]], width=0.2}]"},
                                   {"domain.size=[2, 1, 0.7]", "body.post.shape=sphere",
                                    "view.average=true", "view.slice_x=1", "view.surface=shear"}}) {
    const Scene scene =
        small_tunnel(settings + Settings{"view.layers=smoke,streamlines,pathlines,timelines,"
                                         "particles,dye,slice,volume,vortices"});
    Watched gpu(scene, test_device());
    Watched cpu(scene, cpu_device());
    for (wakelab::Run* run : {&gpu, &cpu}) run->advance(333);
    const Drawing a(gpu);
    const Drawing b(cpu);
    for (const Strips& strips : a.frame.strips) {
      const int agreeing = std::transform_reduce(
          &a.samples[strips.offset], &a.samples[strips.offset] + strips.vertices(),
          &b.samples[strips.offset], 0, std::plus(), [](const auto& x, const auto& y) {
            return int{std::abs(x.velocity[0] - y.velocity[0]) +
                           std::abs(x.velocity[1] - y.velocity[1]) <
                       1e-3};
          });
      EXPECT_GT(agreeing, 0.995 * strips.vertices()) << name_of(strips.layer);
    }
    const Plane walls = a.frame.near_walls.value_or(Plane{});
    for (size_t n = walls.offset; n < walls.offset + walls.count(); ++n)
      ASSERT_NEAR(a.samples[n].velocity[0], b.samples[n].velocity[0], 1e-3);
    for (double x = 0.1; a.frame.dye && x < 1.9; x += 0.05)
      EXPECT_NEAR(a.dye_at({x, 0.3}), b.dye_at({x, 0.3}), 0.02);
    for (const auto& volume : {a.frame.speed, a.frame.vorticity, a.frame.q}) {
      const auto voxel = [&](const Drawing& drawing, int n) {
        return reinterpret_cast<const uint16_t*>(&drawing.samples[volume->offset])[n];
      };
      for (int n = 0; volume && n < CellBox{Cell(0), volume->size}.count(); ++n)
        ASSERT_NEAR(voxel(a, n), voxel(b, n), 100);
    }
  }
}

TEST(Pictures, are_thinned_to_what_a_texture_can_hold) {
  wakelab::Run deep(small_tunnel({"domain.size=[20,1,1]", "domain.cells=8", "view.layers=volume"}),
                    test_device());
  deep.watch({.volume = 64});
  EXPECT_THAT(Drawing(deep).frame.vorticity->size.x,
              testing::AllOf(testing::Gt(32), testing::Le(64)));
  wakelab::Run flat(small_tunnel({"view.layers=dye", "dye=[{points=[[0.2,0.5]]}]"}), test_device());
  flat.watch({.flat = 40});
  EXPECT_LE(Drawing(flat).frame.dye->size.x, 40);
}

}  // namespace
}  // namespace wakelab
