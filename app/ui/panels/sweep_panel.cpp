#include <fmt/format.h>

#include "app/ui/panels.hpp"
#include "app/ui/theme.hpp"
#include "engine/base/files.hpp"

namespace wakelab {
namespace {

std::string response_text(const Quantity& chief, const SweepPoint& point) {
  if (!point.responses.contains(chief.key)) return "";
  return fmt::format("{} {} {}{}", chief.label, brief(point.responses.at(chief.key)), chief.unit,
                     point.is_finer  ? " on the finer grid"
                     : point.settled ? ""
                                     : ", not settled");
}

/// Each with values that suit it.
std::vector<std::pair<std::string, std::string>> usual_sweeps(const Scene& scene) {
  std::vector<std::pair<std::string, std::string>> sweeps;
  if (!scene.sweep.key.empty())
    sweeps.emplace_back(scene.sweep.key, fmt::format("{}", fmt::join(scene.sweep.values, ", ")));
  if (scene.sweep.key != "fluid.reynolds")
    sweeps.emplace_back("fluid.reynolds", "20, 40, 60, 100, 150, 200");
  for (size_t n = 0; n < std::min<size_t>(scene.bodies.size(), 4); ++n) {
    const Body& body = scene.bodies[n];
    const std::string key = "body." + body.name + (body.diameter > 0 ? ".spin" : ".angle");
    if (key != scene.sweep.key) sweeps.emplace_back(key, body.diameter > 0 ? "0:20:5" : "0:20:4");
  }
  const int cells = scene.domain.cells;
  sweeps.emplace_back("domain.cells", fmt::format("{}, {}, {}", cells / 2, cells, cells * 3 / 2));
  return sweeps;
}

void begin_sweep(Interface& ui) try {
  Workspace& workspace = ui.workspace;
  Scene scene = workspace.document().base();
  scene.domain.fits_pace = false;
  ui.sweeper.start(scene, workspace.device(),
                   unused_path(std::filesystem::absolute(file_stem(workspace.document().source()) +
                                                         "-sweep.csv")));
  workspace.set_paused(true);
  workspace.notice = {};
  ui.preferences.shows_plots = true;
} catch (const InputError& error) {
  ui.workspace.notice = {error.what(), true};
}

void point_row(Interface& ui, const SweepPoint& point) {
  ImGui::PushID(&point);
  if (point.error.empty() && !point.is_finer) {
    if (ui.controls.button("Finer",
                           "Runs this point again with half as many cells again each way, and "
                           "reports the change in drag."))
      ui.sweeper.refine(point);
    ImGui::SameLine();
  }
  ImGui::AlignTextToFramePadding();
  const std::string result =
      !point.error.empty() ? point.error
      : !ui.sweeper.sweep()->responses().empty()
          ? response_text(ui.sweeper.sweep()->responses().at(0), point)
      : point.cd_change
          ? fmt::format("Cd {:.3f} on the finer grid, {:+.1f} %", point.cd, 100 * *point.cd_change)
          : fmt::format("Cd {:.3f} ± {:.3f}{}", point.cd, point.cd_uncertainty,
                        point.settled ? "" : ", not settled");
  Controls::note(point.value + ": " + result, !point.error.empty() ? theme::alarm()
                                              : point.warnings.empty()
                                                  ? ImGui::GetColorU32(ImGuiCol_Text)
                                                  : theme::caution());
  if (point.error.empty())
    ui.controls.mark(
        "Point " + point.value,
        fmt::format("Re {}, Cl {:.3f}, {}, on {:.0f} cells. {}", brief(point.reynolds), point.cl,
                    point.strouhal ? fmt::format("St {:.3f}", *point.strouhal) : "no shedding",
                    point.cells_per_length, fmt::join(point.warnings, " "))
            .c_str());
  ImGui::PopID();
}

}  // namespace

void sweep_panel(Interface& ui) {
  Sweeper& sweeper = ui.sweeper;
  Controls& controls = ui.controls;
  const auto sweeps = usual_sweeps(ui.workspace.scene);
  if (sweeper.key.empty()) std::tie(sweeper.key, sweeper.values) = sweeps[0];
  std::vector<std::string> keys;
  keys.reserve(sweeps.size());
  for (const auto& sweep : sweeps) keys.push_back(sweep.first);
  ImGui::BeginDisabled(sweeper.is_running());
  if (const int chosen = controls.choice("Vary", keys, sweeper.key, "The usual things to vary.");
      chosen >= 0)
    std::tie(sweeper.key, sweeper.values) = sweeps[chosen];
  controls.text("Key", sweeper.key,
                "Any key of the scene file, such as body.wing.chord or solver.collision.");
  controls.text("Values", sweeper.values, "With commas between them, or FIRST:LAST:STEP.");
  ImGui::EndDisabled();
  if (!sweeper.is_running()) {
    if (controls.button("Run the sweep",
                        "Runs the scene from rest for each value, until it settles. The flow here "
                        "pauses, to leave it the machine.",
                        -FLT_MIN, true))
      begin_sweep(ui);
  } else {
    const std::string progress = fmt::format("{} of {}, t = {} s", sweeper.points().size() + 1,
                                             sweeper.count(), brief(sweeper.time()));
    ImGui::PushStyleColor(ImGuiCol_PlotHistogram, ImGui::GetColorU32(ImGuiCol_ButtonActive));
    ImGui::ProgressBar(
        static_cast<float>(sweeper.points().size()) / static_cast<float>(sweeper.count()),
        {-em(5), 0}, progress.c_str());
    ImGui::PopStyleColor();
    ImGui::SameLine();
    if (controls.button("Stop it", "Stops the sweep, and keeps the points that are done.",
                        -FLT_MIN))
      sweeper.cancel();
  }
  for (const SweepPoint& point : sweeper.points()) point_row(ui, point);
  if (sweeper.sweep() == nullptr) return;
  controls.checkbox("Plot the sweep", sweeper.is_shown, "In place of the running flow's plots.");
  if (system::has_folders()) return Controls::note("The rows are in " + sweeper.path().string());
  if (!sweeper.points().empty() && controls.button("Download the rows", "As a CSV file.", -FLT_MIN))
    report_saved(ui.workspace, sweeper.path());
}

void sweep_plots(Interface& ui) {
  Sweeper& sweeper = ui.sweeper;
  ImGui::BeginGroup();
  if (ui.controls.button("Back to the flow", "Plots the running flow again.", em(10)))
    sweeper.is_shown = false;
  ImGui::Text("%zu of %zu points", sweeper.points().size(), sweeper.count());
  ImGui::PushTextWrapPos(em(11.5F));
  ImGui::TextDisabled("%s", sweeper.sweep()->note().c_str());
  ImGui::PopTextWrapPos();
  ImGui::EndGroup();
  plot_beside(sweeper.sweep()->charts(sweeper.points()), {});
}

}  // namespace wakelab
