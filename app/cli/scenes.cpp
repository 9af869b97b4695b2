#include <fmt/format.h>

#include "app/cli/commands.hpp"

namespace wakelab {

int scenes_command(const CommonOptions& common) {
  if (!common.scene.empty()) {
    fmt::print("{}", built_in_scene_text(common.scene));
    return exit_done;
  }
  for (const auto& list : {built_in_scenes(), built_in_lessons(), built_in_starts()}) {
    for (const std::string& name : list)
      fmt::print("{:<17} {}\n", name, load_built_in_scene(name).title);
  }
  return exit_done;
}

}  // namespace wakelab
