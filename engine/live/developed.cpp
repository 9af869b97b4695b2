#include "engine/live/developed.hpp"

#include <fmt/format.h>

#include "engine/base/system.hpp"
#include "engine/scene/write.hpp"
#include "engine/setup/operations.hpp"
#include "engine/solver/memory.hpp"

namespace wakelab {
namespace {

bool can_resume(const Scene& scene) {
  constexpr int64_t max_cells = 4'000'000;
  return has_checkpoints() && scene.lesson.resumes && scene.lesson.time > 0 &&
         scene.events.empty() && Footprint(scene).cells() <= max_cells;
}

/// Named after all that decides the flow.
std::filesystem::path developed_path(Scene scene) {
  pin_derived_values(scene, reference_of(scene, Obstacles(scene)));
  scene.domain.fits_pace = false;
  return system::cache_folder() / "lessons" /
         fmt::format("{:016x}.h5", std::hash<std::string>()(case_text(scene)));
}

}  // namespace

std::shared_ptr<const RunState> developed_flow(const Scene& scene) try {
  if (!can_resume(scene)) return nullptr;
  auto state = Opened(developed_path(scene).string()).checkpoint;
  const Blocks blocks = blocks_of(*state->flow.setup, state->flow.control.regions);
  for (size_t b = 0; b < blocks.size(); ++b) {
    for (const CellBox& rows : in_portions(blocks[b].grid.cells()))
      std::ignore = state->flow.blocks[b].lattice.cells->rows(rows);
  }
  // Dye is for the lesson's reader to see from its first moment.
  return std::make_shared<RunState>(RunState{state->timed, state->flow});
} catch (const InputError&) {
  return nullptr;
}

void keep_developed_flow(const Scene& lesson, Run& run) try {
  const std::filesystem::path path = developed_path(lesson);
  if (!can_resume(lesson) || run.flow().monitors().unchanged_since() > 0 ||
      developed_path(run.scene()) != path || developed_flow(lesson))
    return;
  std::filesystem::create_directories(path.parent_path());
  save_checkpoint(run, path);
} catch (const std::runtime_error&) {
  return;
}

}  // namespace wakelab
