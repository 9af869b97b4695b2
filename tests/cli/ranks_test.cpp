// `run` and `bench` under mpirun, on loopback.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "engine/base/system.hpp"
#include "engine/scene/write.hpp"
#include "tests/support/busy_run.hpp"
#include "tests/support/programs.hpp"

namespace wakelab {
namespace {

using testing::HasSubstr;

size_t messages_in(const std::string& text) {
  size_t count = 0;
  for (size_t at = 0; (at = text.find("wakelab: ", at)) != std::string::npos; ++at) ++count;
  return count;
}

class OnRanks : public testing::Test {
 protected:
  void SetUp() override {
    if (is_under_wine() || !system::program_exists("mpirun")) GTEST_SKIP() << "no Open MPI";
  }

  static Words launcher() {
    return {"env",
            "-u",
            "DISPLAY",
            "mpirun",
            "--allow-run-as-root",
            "--oversubscribe",
            "--bind-to",
            "none",
            "--mca",
            "pml",
            "ob1",
            "--mca",
            "btl",
            "self,tcp",
            "--mca",
            "btl_tcp_if_include",
            "lo",
            "--mca",
            "mpi_yield_when_idle",
            "1"};
  }

  static Words command(int ranks, const Words& words) {
    const std::string backend(test_device().backend->names().key);
    // Two pretend to be on different machines, and so send their ghosts in the midst of a pass.
    const std::string sharing =
        "OMPI_COMM_WORLD_LOCAL_SIZE=" + std::to_string(ranks == 2 ? 1 : ranks);
    return Words{"-n", std::to_string(ranks), "env", sharing, wakelab_program()} + words +
           Words{"--backend", backend, "--threads", "1"};
  }

  [[nodiscard]] Outcome on(int ranks, const Words& words) const {
    return folder.run(launcher() + command(ranks, words));
  }

  /// The summary, without what depends on the machine, and every file in the folder `out`.
  [[nodiscard]] std::map<std::string, std::string> results(int ranks, const Words& words) const {
    std::filesystem::remove_all(folder / "out");
    std::filesystem::create_directory(folder / "out");
    const Outcome outcome = on(ranks, Words{"run", "--json"} + words);
    EXPECT_THAT(outcome.out, HasSubstr("\"ranks\": " + std::to_string(ranks))) << outcome.err;
    nlohmann::json summary = nlohmann::json::parse(outcome.out);
    for (const char* key : {"mlups", "ranks", "devices"}) summary.erase(key);
    std::map<std::string, std::string> all{{"summary", summary.dump(1)},
                                           {"status", std::to_string(outcome.status)}};
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / "out")) {
      if (entry.is_regular_file()) all[entry.path().string()] = folder.read(entry.path().string());
    }
    return all;
  }

  static void expect_alike(const std::map<std::string, std::string>& found,
                           const std::map<std::string, std::string>& right) {
    ASSERT_EQ(found.size(), right.size());
    EXPECT_EQ(found.at("summary"), right.at("summary"));
    for (const auto& [name, bytes] : right) EXPECT_TRUE(found.at(name) == bytes) << name;
  }

  TemporaryFolder folder;
};

/// In 3D, the instruments reach through the depth.
Settings watched(bool deep) {
  return {"body.wall={ shape = 'box', at = [1.6, 0.5], size = [0.06, 0.6] }",
          "view.layers=['smoke']",
          fmt::format(R"(instrument=[
              {{ name = 'line', kind = 'line', from = [0.9, 0.05{0}], to = [1, 0.95{1}] }},
              {{ name = 'volume', kind = 'volume', from = [0.3, 0.2{0}], to = [0.95, 0.8{1}] }},
              {{ name = 'skin', kind = 'surface', body = 'sphere' }}])",
                      deep ? ", 0.1" : "", deep ? ", 2.3" : "")};
}

TEST_F(OnRanks, every_output_is_that_of_one_process) {
  const Scheme flat{.has_heat = true};
  const Scheme deep{Lattice::d3q19, Collision::regularised, Precision::half, true};
  const Settings tall{"domain.cells=14", "domain.size=[1.7, 1, 3]"};
  for (const auto& [scene, ranks] :
       {std::pair(
            with_everything(flat, busy_levels(flat) + watched(false) + Settings{"domain.cells=32"}),
            3),
        {with_everything(deep, tall + watched(true)), 2}}) {
    folder.write("a.toml", scene_text(scene));
    const Words words{"a.toml",      "--time",       "0.27",  "--csv",      "out/a.csv",
                      "--readings",  "out/readings", "--vtk", "out/a.vthb", "--record",
                      "out/frames/", "--frames",     "3",     "--size",     "320x200"};
    const auto right = results(1, words);
    EXPECT_EQ(right.at("status"), "0");
    EXPECT_GE(right.size(), 11);
    expect_alike(results(ranks, words), right);
  }
}

TEST_F(OnRanks, a_checkpoint_resumes_on_any_number) {
  const Scheme scheme{.has_heat = true};
  folder.write("a.toml", scene_text(with_everything(scheme, busy_levels(scheme))));
  const Words end{"--steps", "260", "--average-from", "0", "--vtk", "out/a.vthb"};
  auto right = results(1, Words{"a.toml"} + end);
  ASSERT_EQ(on(3, {"run", "a.toml", "--steps", "101", "--save", "a.h5"}).status, 0);
  for (const int ranks : {1, 2}) expect_alike(results(ranks, Words{"a.h5"} + end), right);
  expect_alike(results(3, Words{"a.h5", "--devices", "0,0,0,0,0,0", "--in-place"} + end), right);
}

TEST_F(OnRanks, a_flow_that_diverges_gives_its_last_good_state_and_one_message) {
  const Scene scene =
      small_tunnel({"solver.collision=BGK", "solver.turbulence=off", "fluid.reynolds=3000"});
  folder.write("a.toml", scene_text(scene));
  const Words words{"a.toml", "--steps", "20000", "--vtk", "out/a.vti"};
  const auto right = results(1, words);
  EXPECT_EQ(right.at("status"), "1");
  expect_alike(results(2, words), right);
  EXPECT_EQ(messages_in(on(2, Words{"run"} + words).err), 1);
}

TEST_F(OnRanks, bad_input_gets_one_message) {
  for (const Words& words : std::vector<Words>{{"run", "absent.toml"}, {"run", "--fps", "0"}}) {
    const Outcome outcome = on(3, words);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(messages_in(outcome.err), 1) << outcome.err;
  }
}

TEST_F(OnRanks, one_that_fails_alone_ends_them_all_with_its_message) {
  folder.write("a.toml", scene_text(small_tunnel()));
  folder.write("b.toml", scene_text(small_tunnel({"fluid.reynolds=21"})));
  const Outcome outcome = folder.run(launcher() + command(1, {"run", "a.toml"}) + Words{":"} +
                                     command(2, {"run", "b.toml"}));
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(messages_in(outcome.err), 1) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("on rank 1, the scene differs"));
}

TEST_F(OnRanks, one_that_is_killed_ends_them_all_and_leaves_the_last_checkpoint) {
  folder.write("a.toml", scene_text(small_tunnel()));
  const Words words{"run", "a.toml", "--time", "1e9", "--save", "a.h5", "--save-every", "1"};
  Words second = command(1, words);
  second.insert(second.begin() + 2, {"sh", "-c", "echo $$ > second; exec \"$@\"", "sh"});
  Process all(launcher() + command(1, words) + Words{":"} + second, folder.path());
  ASSERT_TRUE(eventually([&] { return std::filesystem::exists(folder / "a.h5"); }));
  kill(std::stoi(folder.read("second")), SIGKILL);
  const Outcome outcome = all.wait();
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("signal 9"));
  const Outcome resumed = on(1, {"run", "a.h5", "--steps", "0", "--json"});
  EXPECT_GT(nlohmann::json::parse(resumed.out)["time"], 0.99) << resumed.err;
}

TEST_F(OnRanks, bench_gives_one_row_and_the_size_of_an_exchange) {
  const Outcome outcome = on(2, {"bench", "--grid", "64x32x32", "--lattice", "D3Q19", "--json"});
  const auto rows = nlohmann::json::parse(outcome.out);
  ASSERT_EQ(rows.size(), 1) << outcome.err;
  EXPECT_EQ(rows[0]["ranks"], 2);
  EXPECT_GE(rows[0]["exchange_bytes"], 2 * 64 * 32 * 9 * 4);
}

TEST_F(OnRanks, no_launcher_means_no_library) {
  const Outcome outcome = folder.run(
      {"env", "LD_DEBUG=files", wakelab_program(), "run", "--steps", "1", "--backend", "cpu"});
  EXPECT_THAT(outcome.err, HasSubstr("libtbb"));
  EXPECT_THAT(outcome.err, testing::Not(HasSubstr("libmpi")));
}

}  // namespace
}  // namespace wakelab
