#include <fmt/core.h>

#include "app/cli/bench_picture.hpp"
#include "app/cli/ranks.hpp"
#include "app/cli/tune.hpp"
#include "engine/base/system.hpp"
#include "engine/io/json.hpp"
#include "engine/run/rate.hpp"
#include "engine/setup/operations.hpp"
#include "engine/tuning/resolution.hpp"

namespace wakelab {
namespace {

/// Periodic on every side, and full of sound waves, so that the arithmetic is not all on zeros.
Scene empty_box(const Cell& grid, const Settings& settings) {
  const bool flat = grid.z == 1;
  return parse_scene(fmt::format(R"toml(
      domain = {{ size = [{}, {}{}], cells = {} }}
      fluid.viscosity = 0.2
      initial.pressure = "0.5 * sin(0.11 * x + 0.07 * y + 0.05 * z)"
      [sides]
      left = "periodic"
      right = "periodic"
      bottom = "periodic"
      top = "periodic"
      {})toml",
                                 grid.x, grid.y, flat ? "" : fmt::format(", {}", grid.z), grid.y,
                                 flat ? "" : "back = 'periodic'\nfront = 'periodic'"),
                     "the empty box", settings);
}

/// A choice given by a flag is one more setting, so that it is checked like any other.
Settings with_choices(Settings settings, const BenchOptions& options) {
  if (options.lattice)
    settings.push_back(fmt::format("solver.lattice={}", name_of(*options.lattice)));
  if (options.collision)
    settings.push_back(fmt::format("solver.collision={}", name_of(*options.collision)));
  if (options.precision)
    settings.push_back(fmt::format("solver.precision={}", name_of(*options.precision)));
  return settings;
}

std::vector<Scene> scenes_to_time(const CommonOptions& common, const BenchOptions& options) {
  if (!common.scene.empty()) {
    Settings settings = with_choices(common.settings, options);
    if (const auto& grid = options.grid) {
      const Vec3 size = Vec3(*grid) * Opened(common.scene, common.settings).scene.domain.size.y /
                        static_cast<double>(grid->y);
      settings.push_back(fmt::format("domain.size=[{}, {}{}]", size.x, size.y,
                                     grid->z > 1 ? fmt::format(", {}", size.z) : ""));
      settings.push_back(fmt::format("domain.cells={}", grid->y));
    }
    return {Opened(common.scene, settings, common.imports).scene};
  }
  std::vector<Scene> scenes;
  for (const auto& entry : all<Lattice>) {
    BenchOptions row = options;
    row.lattice = entry.value;
    const bool flat = dimension(entry.value) == 2;
    const bool suits = (!options.grid || flat == (options.grid->z == 1)) &&
                       works_on(options.collision.value_or(Collision::automatic), entry.value);
    if (options.lattice ? options.lattice != entry.value : !suits) continue;
    const Cell grid = options.grid.value_or(flat ? Cell(4096, 4096, 1) : Cell(256));
    scenes.push_back(empty_box(grid, with_choices(common.settings, row)));
  }
  return scenes;
}

/// Only a difference of two of these has a meaning.
double memory_in_use(const Device& device) {
  if (!device.is_gpu) return static_cast<double>(system::resident_memory());
  std::map<int, uint64_t> unused{{device.index, free_memory(device)}};
  for (const Device& other : device.others) unused[other.index] = free_memory(other);
  double bytes = 0;
  for (const auto& [index, own] : unused) bytes -= static_cast<double>(own);
  return bytes;
}

Json kernel_json(const BuildReport& build) {
  return {{"kernel", text_of(build.variant)},     {"build_seconds", build.seconds},
          {"build_cached", build.cached},         {"registers", build.registers},
          {"spilled_bytes", build.spilled_bytes}, {"shared_bytes", build.shared_bytes},
          {"occupancy", build.occupancy}};
}

void add_picture_times(Run& run, const BenchOptions& options, Json& row) {
  run.watch();
  run.advance_towards(options.time);
  const auto [fill, draw, redraw] = time_picture(run, options.picture.value());
  row.update({{"fill_ms", 1e3 * fill}, {"draw_ms", 1e3 * draw}, {"redraw_ms", 1e3 * redraw}});
  fmt::print(
      stderr,
      "The picture takes {:.1f} ms to fill and {:.1f} ms to draw, or {:.1f} ms to draw again.\n",
      1e3 * fill, 1e3 * draw, 1e3 * redraw);
}

void print_trials(const Trials& trials) {
  for (const auto& [build, mlups] : trials) {
    fmt::print(stderr, "{:>9.0f}  {}", mlups, text_of(build.variant));
    if (build.registers > 0) {
      fmt::print(stderr, "  ({} registers, {} bytes spilled, {:.0f} % occupancy, {:.0f} ms)",
                 build.registers, build.spilled_bytes, 100 * build.occupancy, 1e3 * build.seconds);
    }
    fmt::print(stderr, "\n");
  }
}

void add_exchange(Run& run, Json& row) {
  const auto [bytes, seconds] = run.simulation().time_exchange();
  row.update({{"exchange_bytes", bytes}, {"exchange_ms", 1e3 * seconds}});
  fmt::print(stderr,
             "In an exchange the first device sends {:.4g} MB, which by itself takes {:.3g} ms.\n",
             1e-6 * static_cast<double>(bytes), 1e3 * seconds);
}

int lead_bench(const CommonOptions& common, const BenchOptions& options) {
  const std::vector<Scene> scenes = scenes_to_time(common, options);
  const Device device =
      scenes.empty() ? choose_device(common.device) : choose_device(common.device, scenes[0]);
  const double copy_rate = device.backend->copy_bandwidth(device);
  if (!common.json) {
    fmt::print("{}; copy {:.1f} GB/s\n{:<37}{:<19}{:>9}{:>9}{:>8}  kernel\n", device.description(),
               copy_rate / 1e9, "scheme", "grid", "MLUPS", "x limit", "B/cell");
  }
  Json rows = Json::array();
  for (size_t number = 0; number < scenes.size(); ++number) {
    const Scene scene = with_resolution(scenes[number], device);
    if (options.tune) print_trials(tune(scene, device));
    tune_for(scene, device);
    const double used_before = memory_in_use(device);
    const Stopwatch watch;
    const std::unique_ptr<Run> started = start_run(scene, number, device);
    Run& run = *started;
    const double start_seconds = watch.seconds();
    const Scheme scheme = scene.scheme();
    const double mlups = measure_mlups(run);
    const double bytes_per_cell = (memory_in_use(device) - used_before) * device.ranks().count() /
                                  static_cast<double>(run.flow().cell_count());
    // The one-step limit: the rate at which every population could be read and written once.
    const double ratio =
        mlups * 1e6 * 2 * direction_count(scheme.lattice) * scheme.bytes_per_value() / copy_rate;
    const BuildReport build = run.flow().build_report();
    rows.push_back({{"backend", device.backend->names().key},
                    {"device", device.name},
                    {"lattice", name_of(scheme.lattice)},
                    {"collision", name_of(scheme.collision)},
                    {"precision", name_of(scheme.precision)},
                    {"grid", json_of(run.flow().grid().size, scene.dimension())},
                    {"mlups", mlups},
                    {"copy_gbps", copy_rate / 1e9},
                    {"limit_ratio", ratio},
                    {"bytes_per_cell", bytes_per_cell},
                    {"ranks", device.ranks().count()},
                    {"devices", device.count()},
                    {"in_place", run.flow().partition().parts() > device.count()},
                    {"start_seconds", start_seconds}});
    if (device.count() > 1) add_exchange(run, rows.back());
    rows.back().update(kernel_json(build));
    if (options.picture) add_picture_times(run, options, rows.back());
    if (common.json) continue;
    fmt::print("{:<37}{:<19}{:>9.0f}{:>9.2f}{:>8.1f}  {}{}\n", scheme.label(),
               run.flow().grid().label(), mlups, ratio, bytes_per_cell, text_of(build.variant),
               device.is_gpu ? fmt::format(", {} in {:.0f} ms", build.cached ? "loaded" : "built",
                                           1e3 * build.seconds)
                             : "");
    std::fflush(stdout);
  }
  if (common.json) fmt::print("{}", text_of(rows));
  return exit_done;
}

}  // namespace

int bench_command(const CommonOptions& common, const BenchOptions& options) {
  return on_every_rank(
      common, [&](const CommonOptions& own) { return lead_bench(own, options); },
      [&](size_t number) { return std::pair(scenes_to_time(common, options)[number], nullptr); });
}

}  // namespace wakelab
