#include "app/ui/command.hpp"

#include <fmt/format.h>

#include "engine/base/files.hpp"
#include "engine/base/system.hpp"
#include "engine/setup/link.hpp"

namespace wakelab {

std::string as_command(const Workspace& workspace, const Recording& recording, int fps) {
  const std::string source = workspace.document().source() == linked_scene
                                 ? std::string(default_scene)
                                 : workspace.document().source();
  const Scene base = Opened(source).scene;
  Scene scene = workspace.document().base();
  scene.domain.fits_pace = false;
  if (base.fluid.reynolds &&
      std::abs(workspace.reference().reynolds() / *base.fluid.reynolds - 1) < 1e-12) {
    scene.fluid.reynolds = base.fluid.reynolds;
    scene.fluid.viscosity.reset();
  }
  if (const std::optional<HeatScales>& heat = workspace.reference().heat;
      heat && base.fluid.rayleigh && std::abs(heat->rayleigh / *base.fluid.rayleigh - 1) < 1e-12) {
    scene.fluid.rayleigh = base.fluid.rayleigh;
    scene.fluid.viscosity.reset();
  }
  const auto file_word = [](const std::string& path) {
    if (const auto word = system::shell_word(path.starts_with('-') ? "./" + path : path))
      return *word;
    throw InputError(fmt::format(
        "{}: a shell would take a sign in this name for its own. Use a plainer name.", path));
  };
  std::string words = file_word(source);
  bool is_whole = true;
  for (const Edit& edit : edits_between(base, scene)) {
    const auto word = system::shell_word(edit.key + "=" + text_of(edit));
    is_whole = is_whole && word;
    words += " --set " + word.value_or("");
  }
  // Dye shows only from when it was put in.
  const std::string start = recording.waits_to_settle ? " --record-from settled"
                            : scene.dyes.empty()
                                ? ""
                                : fmt::format(" --record-from {}", scene.dyes.front().time);
  const bool plays_events = !scene.events.empty() && !recording.length();
  const std::string options = fmt::format(
      " --record {} --size {}x{} --fps {}{}{}{}",
      file_word(recording.wanted_path().string() +
                (recording.format() == RecordingFormat::png ? "/" : "")),
      recording.size().x, recording.size().y, fps,
      plays_events ? "" : fmt::format(" --duration {}", recording.length().value_or(10)), start,
      recording.loops ? " --loop" : "");
  if (std::string command = "wakelab run " + words + options;
      is_whole && command.size() <= system::longest_command())
    return command;
  const std::filesystem::path path =
      unused_path(std::filesystem::absolute(file_stem(workspace.document().source()) + ".toml"));
  save_scene(scene, path, Copies::if_needed);
  return "wakelab run " + file_word(path.string()) + options;
}

}  // namespace wakelab
