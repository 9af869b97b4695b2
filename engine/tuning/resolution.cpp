#include "engine/tuning/resolution.hpp"

#include <bit>

#include "engine/scene/write.hpp"
#include "engine/setup/pages.hpp"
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

/// Twice the grid must fit, for the states to roll back to.
bool fits_with_room(const Scene& scene, const Device& device) {
  Footprint twice(scene);
  for (Block& block : twice.blocks) block.grid.size.y *= 2;
  return fits_with_two_copies(device, twice);
}

double measured_rate(Simulation& flow) {
  const double updates = Updates(flow.blocks()).without_ghosts;
  const int steps = flow.device().is_gpu || updates < 1e6 ? control_interval : 8;
  // A GPU's batches become graphs only once each has recurred.
  if (flow.device().is_gpu && updates < 1e7) flow.advance(64L * steps);
  return 1e-6 * steps * updates / median_seconds(5, [&] { flow.advance(steps); });
}

/// Of the scene itself, since nested blocks are slower than any one grid of their size.
double own_rate(Scene scene, const Device& device) {
  scene.domain.fits_pace = false;
  const Workload work = workload_of(scene, device);
  const std::string text = case_text(scene);
  if (const auto kept = recall_rate(work, text)) return *kept;
  Simulation flow(scene, work.device);
  const double mlups = measured_rate(flow);
  keep_rate(work, mlups, text);
  return mlups;
}

/// The most cells from those stated on at which every page holds its pace. A GPU is faster on a
/// larger grid, so it is measured again there.
int finer_than_stated(Scene scene, const Device& device) {
  // There must be room to paint. The processor also fills the picture, and may have to draw it.
  const double room = device.is_gpu ? 1.5 : 4;
  const int stated = scene.domain.stated_cells.value();
  std::vector<Scene> pages{scene};
  for (size_t step = 0; step < scene.lesson.steps.size(); ++step)
    pages.push_back(on_page(pages.back(), 2 * static_cast<int>(step + 1)));
  const auto holds = [&](int cells, double mlups) {
    return std::ranges::all_of(pages, [&](Scene page) {
      page.domain.cells = cells;
      return room * mlups_needed(page) <= mlups && fits_with_room(page, device);
    });
  };
  for (int round = 0, best = stated;; ++round) {
    scene.domain.cells = best;
    const double mlups = own_rate(scene, device);
    best = stated;
    for (int quarters = 5; quarters <= 32 && holds(stated * quarters / 8 * 2, mlups);
         quarters += quarters / 4)
      best = stated * quarters / 8 * 2;
    if (best <= scene.domain.cells || round == 2) return best;
  }
}

}  // namespace

double rate_of(const Workload& work) {
  if (const auto kept = recall_rate(work)) return *kept;
  Simulation scratch(scratch_tunnel(work), work.device);
  const double mlups = measured_rate(scratch);
  keep_rate(work, mlups);
  return mlups;
}

int cells_for_rate(Scene scene, double mlups) {
  return finest(std::move(scene), [&](const Scene& trial) { return mlups_needed(trial) <= mlups; });
}

Scene with_resolution(Scene scene, const Device& device) {
  if (!scene.domain.fits_pace) return scene;
  if (scene.domain.stated_cells) {
    scene.domain.cells = finer_than_stated(scene, device);
    return scene;
  }
  // Each measurement takes a build. A grid is at least half as fast as a smaller one, so sizes
  // that need less than that are not measured.
  double known_rate = 0;
  scene.domain.cells = finest(scene, [&](const Scene& trial) {
    const Workload work = workload_of(trial, device);
    const double needed = mlups_needed(trial);
    if (!fits_with_room(trial, device)) return false;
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
