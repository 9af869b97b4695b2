#include "app/ui/panels.hpp"

namespace wakelab {

bool side_panel(Interface& ui) {
  Controls& controls = ui.controls;
  const Status& status = ui.workspace.status();
  const Trust trust = status.findings ? overall(*status.findings) : Trust::good;
  // A lesson has the few controls that matter, so the others start folded.
  const Scene& scene = ui.workspace.scene;
  const bool is_free = !scene.lesson.exists();
  // In an empty tunnel, the first things to do are to size it and to fill it.
  const bool is_new = std::ranges::count(built_in_starts(), ui.workspace.document().source()) > 0;
  if (int& seen = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("opening"));
      std::exchange(seen, status.openings) != status.openings && (!is_free || is_new))
    ImGui::SetScrollY(0);
  ImGui::PushID(is_free && !is_new ? 0 : 1 + ui.workspace.status().openings);
  if (!is_free && controls.section("Lesson", icon::lesson)) {
    lesson_words(ui);
    lesson_buttons(ui);
    lesson_controls(ui);
  }
  const bool shows_sides = controls.section("Tunnel", icon::tunnel, is_new);
  if (shows_sides) tunnel_panel(ui);
  if (controls.section("Flow", icon::flow, is_free && !is_new)) flow_panel(ui);
  if (controls.section("Heat", icon::hot, is_free && !is_new && scene.heat)) heat_panel(ui);
  if (controls.section("View", icon::view, is_free && !is_new)) view_panel(ui);
  if (controls.section("Layers", icon::layers, is_free && !is_new)) layer_panel(ui);
  if (controls.section("Obstacles", icon::bodies, is_free)) obstacle_panel(ui);
  if (controls.section("Instruments", icon::instrument, is_free)) instrument_panel(ui);
  if (controls.section("Sweep", icon::sweep, !scene.sweep.key.empty())) sweep_panel(ui);
  if (controls.section("Formulas", icon::formula, false)) formula_panel(ui);
  if (controls.section("Video", icon::video, false)) record_panel(ui);
  if (controls.section("Trust", icon::trust, false,
                       status.findings ? std::string(name_of(trust)) : "", colour_of(trust)))
    trust_panel(ui);
  if (controls.section("Solver", icon::solver, false, grid_of(ui.workspace.scene.domain).label()))
    solver_panel(ui);
  if (controls.section("Kernel", icon::kernel, false)) kernel_panel(ui);
  ImGui::PopID();
  return shows_sides;
}

}  // namespace wakelab
