#include <fmt/format.h>

#include "app/ui/panels.hpp"
#include "app/ui/theme.hpp"

namespace wakelab {

void verdict_on_trust(Interface& ui) {
  const Status& status = ui.workspace.status();
  if (!status.findings) return;
  std::string reasons(verdict(overall(*status.findings)));
  for (const std::string& warning : warnings_from(*status.findings)) reasons += "\n\n" + warning;
  ImGui::TextColored(ImColor(colour_of(overall(*status.findings))), "Trust: %s",
                     name_of(overall(*status.findings)).data());
  ui.controls.mark("Verdict", reasons.c_str());
}

void status_bar(Interface& ui) {
  const Status& status = ui.workspace.status();
  if (!status.scene) return ImGui::TextDisabled("Starting");
  const auto item = [&](const char* name, const std::string& text, const std::string& help) {
    ImGui::TextDisabled("%s", text.c_str());
    ui.controls.mark(name, help.c_str());
    ImGui::SameLine(0, em(1.4F));
  };
  const DisplayBuffer& samples = ui.display.samples();
  item("Back end", status.device.description(),
       system::has_folders() ? "Where the flow is computed. `wakelab info` says why."
                             : "The flow is computed on this device's processor.");
  if (!ui.idle_gpu.empty()) {
    ImGui::TextColored(ImColor(theme::caution()), "NVIDIA card unused");
    ui.controls.mark("Unused GPU", ui.idle_gpu.c_str());
    ImGui::SameLine(0, em(1.4F));
  }

  if (!is_narrow(ImGui::GetWindowWidth())) {
    if (system::has_folders())
      item("Display path", samples.path(),
           "How the flow gets to the screen. " + samples.interop_failure());
    item("Scheme",
         fmt::format("{}{}, {}", grid_of(status.scene->domain).label(),
                     status.levels > 1 ? fmt::format(" in {} levels", status.levels) : "",
                     status.scene->scheme().label()),
         "The cells, lattice, collision and precision.");
  }
  item("Frame rate", fmt::format("{:.0f} fps", ui.frames_per_second), "Frames drawn in a second.");
  if (!ui.workspace.paused()) {
    item("Rate", fmt::format("{:.0f} MLUPS", status.mlups),
         "Million cell updates a second, while stepping.");
    item("Real time", fmt::format("{} x real time", brief(status.pace, 2)),
         "Simulated seconds in a second. If that is below the pace, fewer cells would help.");
  } else {
    item("Paused", "Paused", "The space bar, or Play in the tool bar, goes on.");
  }
  if (status.findings) {
    verdict_on_trust(ui);
    ImGui::SameLine(0, em(1.4F));
  }
  if (status.building || status.kernels->tuning)
    ImGui::TextUnformatted(status.building ? "Rebuilding" : "Tuning");
}

}  // namespace wakelab
