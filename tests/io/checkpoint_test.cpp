#include "engine/run/checkpoint.hpp"

#include <gmock/gmock.h>

#include <csignal>

#include <nlohmann/json.hpp>

#include "engine/base/files.hpp"
#include "engine/io/hdf5.hpp"
#include "tests/support/complaint.hpp"
#include "tests/support/flows.hpp"
#include "tests/support/programs.hpp"

namespace wakelab {
namespace {

using nlohmann::json;
using testing::HasSubstr;

std::unique_ptr<Run> resumed(const std::filesystem::path& path, const Settings& settings = {},
                             const Device& device = test_device()) {
  const Opened opened(path.string(), settings);
  return std::make_unique<Run>(opened.scene, device, opened.checkpoint.get());
}

class Resuming : public testing::TestWithParam<Scheme> {};

TEST_P(Resuming, from_an_odd_step_is_the_same_as_not_stopping_bit_for_bit) {
  const TemporaryFolder folder;
  const Settings lively{"inflow.profile=1 + 0.3*sin(9*t + 3*y)", "body.box.jet=[0, 0.2]",
                        "body.box2.motion.angle=10*sin(4*t)"};
  wakelab::Run whole(busy_scene(GetParam(), lively), test_device());
  whole.advance(151);
  save_checkpoint(whole, folder / "a.h5");
  const auto second_half = resumed(folder / "a.h5");
  for (wakelab::Run* simulation : {&whole, second_half.get()}) simulation->advance(140);
  EXPECT_EQ(largest_difference(whole.flow(), second_half->flow()), 0);
  EXPECT_EQ(whole.flow().time(), second_half->flow().time());
  EXPECT_EQ(whole.flow().monitors().total().signal(cd).values,
            second_half->flow().monitors().total().signal(cd).values);
}

INSTANTIATE_TEST_SUITE_P(
    Checkpoint, Resuming,
    testing::Values(Scheme{}, Scheme{Lattice::d2q9, Collision::cumulant, Precision::half},
                    Scheme{Lattice::d2q9, Collision::trt, Precision::full},
                    Scheme{Lattice::d3q19, Collision::regularised, Precision::half},
                    Scheme{Lattice::d3q27, Collision::bgk, Precision::single}),
    scheme_name);

/// With a GPU, this goes from there to the CPU and back.
TEST(Checkpoint, opens_on_another_device_and_on_another_grid) {
  const TemporaryFolder folder;
  wakelab::Run first(small_tunnel({"domain.cells=48"}), test_device());
  first.advance(1500);
  save_checkpoint(first, folder / "a.h5");
  const auto second = resumed(folder / "a.h5", {}, cpu_device(2));
  second->advance(33);
  save_checkpoint(*second, folder / "b.h5");
  first.advance(33);
  EXPECT_LT(largest_difference(first.flow(), resumed(folder / "b.h5")->flow()), 1e-4);

  const auto coarse = resumed(folder / "b.h5", {"domain.cells=30", "solver.precision=half"});
  EXPECT_EQ(coarse->flow().time(), first.flow().time());
  for (const Vec3& at : {Vec3(1.2, 0.5, 0), Vec3(0.6, 0.8, 0)})
    EXPECT_LT(
        glm::distance(coarse->flow().value_at(at).velocity, first.flow().value_at(at).velocity),
        0.02);
}

TEST(Checkpoint, is_read_whole_although_another_takes_its_name_meanwhile) {
  const TemporaryFolder folder;
  wakelab::Run first(small_tunnel(), test_device());
  first.advance(40);
  save_checkpoint(first, folder / "a.h5");
  const Opened opened((folder / "a.h5").string());
  wakelab::Run second(small_tunnel(), test_device());
  save_checkpoint(second, folder / "b.h5");
  std::error_code refused;  // as by Windows
  std::filesystem::rename(folder / "b.h5", folder / "a.h5", refused);
  wakelab::Run read(opened.scene, test_device(), opened.checkpoint.get());
  EXPECT_EQ(largest_difference(read.flow(), first.flow()), 0);
}

TEST(Checkpoint, holds_the_files_of_its_scene) {
  const TemporaryFolder folder;
  folder.write("wedge.dat", "1 0\n0.5 0.1\n0 0\n0.5 -0.1\n1 0\n");
  wakelab::Run first(load_scene((folder / "wedge.dat").string(), {"domain.cells=16"}),
                     test_device());
  save_checkpoint(first, folder / "a.h5");
  remove(folder / "wedge.dat");
  EXPECT_TRUE(std::ranges::equal(resumed(folder / "a.h5")->flow().boundary(0).solid(),
                                 first.flow().boundary(0).solid()));
}

TEST(Checkpoint, any_changed_byte_is_found_or_does_not_matter) {
  const TemporaryFolder folder;
  wakelab::Run first(small_tunnel(), cpu_device(1));
  first.advance(99);
  save_checkpoint(first, folder / "a.h5");
  const std::string whole = folder.read("a.h5");
  int found = 0;
  for (size_t at = 3; at < whole.size(); at += whole.size() / 40) {
    std::string bytes = whole;
    bytes[at] ^= 0x10;
    write_file(folder / "b.h5", bytes, false);
    const std::string complaint = complaint_of([&] {
      EXPECT_EQ(
          largest_difference(first.flow(), resumed(folder / "b.h5", {}, cpu_device(1))->flow()), 0);
    });
    EXPECT_THAT(complaint, testing::AnyOf("accepted", HasSubstr("damaged")));
    found += complaint == "accepted" ? 0 : 1;
  }
  EXPECT_GT(found, 15);
  folder.write("b.h5", whole.substr(0, whole.size() - 100));
  EXPECT_THAT(complaint_of([&] { resumed(folder / "b.h5"); }), HasSubstr("cut short"));
}

TEST(Checkpoint, a_newer_format_says_to_upgrade) {
  const TemporaryFolder folder;
  hdf5::File file = hdf5::File::create(folder / "a.h5");
  file.put_numbers("wakelab_format", std::array{checkpoint_format + 1.0});
  file.close();
  EXPECT_THAT(complaint_of([&] { resumed(folder / "a.h5"); }), HasSubstr("Upgrade Wakelab"));
}

TEST(Checkpoint, ctrl_c_finishes_it_and_the_other_outputs) {
  const TemporaryFolder folder;
  Process run(
      {wakelab_program(), "run", "--set", "domain.cells=24", "--threads", "1", "--time", "1e6",
       "--save", "a.h5", "--csv", "a.csv", "--vtk", "a.pvd", "--vtk-every", "1e5", "--json"},
      folder.path());
  ASSERT_TRUE(eventually([&] { return exists(folder / "a.pvd"); }));
  run.signal(SIGINT);
  const Outcome outcome = run.wait();
  EXPECT_EQ(outcome.status, 1);
  const int64_t steps = json::parse(outcome.out)["steps"];
  EXPECT_EQ(std::ranges::count(folder.read("a.csv"), '\n'), steps + 1);
  EXPECT_EQ(resumed(folder / "a.h5")->flow().step(), steps);
  EXPECT_EQ(
      json::parse(folder.wakelab({"run", "a.h5", "--steps", std::to_string(steps + 7), "--json"})
                      .out)["steps"],
      steps + 7);
}

TEST(Checkpoint, holds_the_smoke_the_dye_and_the_means) {
  const TemporaryFolder folder;
  wakelab::Run run(small_tunnel({"view.layers=smoke,dye,particles,timelines", "view.average=true",
                                 "dye=[{points=[[0.1,0.1],[0.1,0.3]]}]"}),
                   test_device());
  run.watch();
  run.advance(401);
  save_checkpoint(run, folder / "a.h5");
  const auto again = resumed(folder / "a.h5");
  again->watch();
  for (wakelab::Run* each : {&run, again.get()}) each->advance(100);
  EXPECT_EQ(again->plan_frame({}).averaged_for, run.plan_frame({}).averaged_for);
  const auto [own, other] = std::pair(Drawing(run).samples, Drawing(*again).samples);
  ASSERT_EQ(own.size(), other.size());
  EXPECT_EQ(std::memcmp(own.data(), other.data(), own.size() * sizeof(own[0])), 0);

  // On another grid, as much dye is in the same place.
  const auto middle_of_dye = [](wakelab::Run& dyed) {
    const PictureState state = *dyed.state_with_pictures(Keep::borrowed).pictures;
    const std::vector<double>& layout = state.numbers.at("dye");
    Vec2 sums(0);
    for (size_t n = 0; n < state.arrays.at("dye").size() / 4; ++n)
      sums += Vec2(layout[3] + layout[6] * std::fmod(n, layout[0]), 1) *
              double{state.arrays.at("dye")[4 * n + 3]};
    return Vec2(sums.x / sums.y, sums.y * layout[6] * layout[6]);
  };
  const auto same = resumed(folder / "a.h5");
  const auto finer = resumed(folder / "a.h5", {"domain.cells=50"});
  for (const auto& each : {same.get(), finer.get()}) each->watch();
  EXPECT_GT(middle_of_dye(*same).x, 0.15);
  for (const int n : {0, 1})
    EXPECT_NEAR(middle_of_dye(*finer)[n] / middle_of_dye(*same)[n], 1, 0.02);
}

TEST(Checkpoint, resumed_at_another_speed_plots_its_energy_as_a_run_that_was_edited_does) {
  const TemporaryFolder folder;
  wakelab::Run run(small_tunnel({"inflow.speed=0.5", "fluid.viscosity=1e-3"}), test_device());
  run.advance(512);
  save_checkpoint(run, folder / "a.h5");
  const double before = run.flow().monitors().energy().signal(0).values.back();
  const auto energy = [&](const Settings& settings) {
    return resumed(folder / "a.h5", settings)->flow().monitors().energy().signal(0).values.back();
  };
  EXPECT_EQ(energy({}), before);
  EXPECT_NEAR(energy({"inflow.speed=2"}), before / 16, 1e-6);
  EXPECT_NEAR(energy({"inflow.speed=2", "domain.cells=20"}), before / 16, 1e-6);
}

}  // namespace
}  // namespace wakelab
