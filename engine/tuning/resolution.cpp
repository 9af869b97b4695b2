#include "engine/tuning/resolution.hpp"

#include <bit>

#include "engine/solver/memory.hpp"
#include "engine/tuning/tuner.hpp"

namespace wakelab {
namespace {

constexpr int coarsest = 16;
constexpr double share_for_stepping = 0.7;

/// 16, 20, 24, 28, 32, 40, 48 and so on.
int finer(int cells) {
  return cells + static_cast<int>(std::bit_floor(static_cast<unsigned>(cells))) / 4;
}

bool is_within_limits(const Cell& size) {
  return std::max({size.x, size.y, size.z}) <= max_cells_on_an_axis;
}

bool is_thick_enough(const Scene& scene) {
  const Cell size = grid_of(scene.domain).size;
  return std::min(size.x, scene.dimension() == 3 ? size.z : size.x) >= min_cells_on_an_axis;
}

double mlups_needed(const Scene& scene) {
  const Reference reference = reference_of(scene, Obstacles(scene));
  const double steps = pace_of(scene, reference) / usual_time_step(scene, reference);
  return 1e-6 * steps * Updates(first_blocks(scene)).without_ghosts / share_for_stepping;
}

template <class Holds>
int finest(Scene scene, Holds holds) {
  int cells = coarsest;
  for (;;) {
    scene.domain.cells = cells;
    const bool must = !is_thick_enough(scene);
    scene.domain.cells = finer(cells);
    if (!must && !(is_within_limits(finest_grid_of(scene).size) && holds(scene))) return cells;
    cells = scene.domain.cells;
  }
}

}  // namespace

double rate_of(const Workload& work) {
  if (const auto kept = recall_rate(work)) return *kept;
  Simulation scratch(scratch_tunnel(work), work.device);
  const int steps = work.device.is_gpu || work.cells() < 1'000'000 ? control_interval : 8;
  const double mlups = 1e-6 * static_cast<double>(steps * scratch.workload().cells()) /
                       median_seconds(5, [&] { scratch.advance(steps); });
  keep_rate(work, mlups);
  return recall_rate(work).value_or(mlups);
}

int cells_for_rate(Scene scene, double mlups) {
  return finest(std::move(scene), [&](const Scene& trial) { return mlups_needed(trial) <= mlups; });
}

Scene with_resolution(Scene scene, const Device& device) {
  if (!scene.domain.fits_pace) return scene;
  // Each measurement takes a build. A grid is at least half as fast as a smaller one, so sizes
  // that need less than that are not measured.
  double known_rate = 0;
  scene.domain.cells = finest(scene, [&](const Scene& trial) {
    const Workload work = workload_of(trial, device);
    const double needed = mlups_needed(trial);
    // Twice the grid must fit, for the states to roll back to.
    Footprint twice(trial);
    for (Cell& size : twice.blocks) size.y *= 2;
    if (!fits_in_memory(device, twice)) return false;
    if (needed > known_rate / 2) known_rate = rate_of(work);
    return needed <= known_rate;
  });
  return scene;
}

Scene coarsened_to_fit(Scene scene, const Device& device) {
  if (const Footprint flow(scene); !fits_in_memory(device, flow))
    scene.domain.cells = std::max(coarsest, largest_that_fits(device, flow).y / 2);
  return scene;
}

}  // namespace wakelab
