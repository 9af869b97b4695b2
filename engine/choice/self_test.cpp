#include "engine/choice/self_test.hpp"

#include <fmt/format.h>

#include <chrono>

#include "engine/backends/registry.hpp"
#include "engine/base/disk_cache.hpp"
#include "engine/base/embedded.hpp"
#include "engine/base/system.hpp"
#include "engine/setup/load.hpp"
#include "engine/simulation/simulation.hpp"

namespace wakelab {
namespace {

constexpr const char* self_test_scene = R"toml(
    domain = { size = [2, 1], cells = 20 }
    fluid.reynolds = 30
    initial.velocity = ["1", "0.2 * sin(5 * x)"]
    sides.bottom = "wall"
    body = [{ shape = "sphere", at = [0.6, 0.45], diameter = 0.3, spin = 3 }]
    )toml";

constexpr const char* differs = "its flow differs from the CPU's.";

/// `tolerance` is a share of the inflow's speed, and ten times that of the drag.
void compare_with_the_cpu(const Device& device, const std::vector<std::string>& settings,
                          Traversal traversal, double tolerance) try {
  const Scene scene = parse_scene(self_test_scene, "the self-test", settings);
  Simulation tested(scene, device,
                    device.backend->usual_variant(workload_of(scene, device), traversal));
  // Its variant is named, since one that the user forces may be for a GPU.
  const Device cpu = cpu_device(1);
  Simulation trusted(scene, cpu, cpu.backend->default_variant(workload_of(scene, cpu)));
  for (Simulation* one : {&tested, &trusted}) {
    one->advance(control_interval + 1);
    one->check_health();
  }
  const std::vector<PointValue> found = tested.read(tested.grid().cells());
  const std::vector<PointValue> right = trusted.read(trusted.grid().cells());
  const auto agree = [&](const PointValue& a, const PointValue& b) {
    return glm::distance(a.velocity, b.velocity) < tolerance;
  };
  const double drag = tested.monitors().total().last()[cd] / trusted.monitors().total().last()[cd];
  if (!std::ranges::equal(found, right, agree) || !(std::abs(drag - 1) < 10 * tolerance) ||
      tested.reduction().cells != trusted.reduction().cells)
    throw RunError(differs);
} catch (const Diverged&) {
  throw RunError(differs);
}

}  // namespace

std::string self_test_fault(const Device& device, bool tries_again) {
  const DiskCache verdicts(system::cache_folder() / "self-tests");
  const std::string key =
      fmt::format("{}\n{}\n{}\n{}", device.label, device.index, device.driver, kernel_sources());
  const auto today = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
  const std::string key_for_today = fmt::format("{}\n{}", today.time_since_epoch().count(), key);
  if (verdicts.find(key)) return "";
  if (const auto known = verdicts.find(key_for_today); known && !tries_again) return *known;
  const std::optional<std::string> failure =
      system::ChildProcess({system::this_program(), std::string(self_test_flag),
                            std::string(device.backend->names().key), std::to_string(device.index)})
          .finish();
  std::string fault = failure ? failure->substr(failure->rfind('\n') + 1) : "";
  verdicts.keep(failure ? key_for_today : key, failure ? fault : "passed");
  return fault;
}

int run_self_test(const char* backend, const char* index) try {
  system::confine_this_process(600, 150);
  const Device device =
      requested_device({backend_named(backend).value(), {std::stoi(index)}}).value();
  compare_with_the_cpu(device, {}, Traversal::wavefront, 1e-4);
  compare_with_the_cpu(device, {"domain.size=[2, 1, 0.8]", "solver.precision=half"},
                       Traversal::march, 5e-3);

  return 0;
} catch (const std::exception& error) {
  const std::string_view text = error.what();
  fmt::print(stderr, "\n{}\n", text.substr(0, text.find('\n')));
  return 1;
}

}  // namespace wakelab
