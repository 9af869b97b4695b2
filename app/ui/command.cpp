#include "app/ui/command.hpp"

#include <fmt/format.h>

#include "engine/base/files.hpp"
#include "engine/setup/link.hpp"

namespace wakelab {

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("_-+=./,").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? R"('\'')" : std::string{c};
  return quoted + "'";
}

std::string as_command(const Workspace& workspace, const Recording& recording, int fps) {
  constexpr size_t longest = 16'000;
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
  const auto file_word = [](const std::string& path) {
    return shell_word(path.starts_with('-') ? "./" + path : path);
  };
  std::string words = file_word(source);
  for (const Edit& edit : edits_between(base, scene))
    words += " --set " + shell_word(edit.key + "=" + text_of(edit));
  if (words.size() > longest) {
    const std::filesystem::path path =
        unused_path(std::filesystem::absolute(file_stem(workspace.document().source()) + ".toml"));
    save_scene(scene, path, Copies::if_needed);
    words = file_word(path.string());
  }
  // Dye shows only from when it was put in.
  const std::string start = recording.waits_to_settle ? " --record-from settled"
                            : scene.dyes.empty()
                                ? ""
                                : fmt::format(" --record-from {}", scene.dyes.front().time);
  const bool plays_events = !scene.events.empty() && !recording.length();
  return fmt::format(
      "wakelab run {} --record {} --size {}x{} --fps {}{}{}{}", words,
      file_word(recording.wanted_path().string() +
                (recording.format() == RecordingFormat::png ? "/" : "")),
      recording.size().x, recording.size().y, fps,
      plays_events ? "" : fmt::format(" --duration {}", recording.length().value_or(10)), start,
      recording.loops ? " --loop" : "");
}

}  // namespace wakelab
