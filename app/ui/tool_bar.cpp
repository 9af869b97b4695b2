#include <fmt/format.h>

#include "app/ui/panels.hpp"
#include "app/ui/theme.hpp"

namespace wakelab {
namespace {

void gap() { ImGui::SameLine(0, em(1)); }

/// Moves the cursor so that this many square buttons end the line.
void align_right(float buttons) {
  ImGui::SameLine();
  const float width = buttons * (ImGui::GetFrameHeight() + ImGui::GetStyle().ItemSpacing.x);
  ImGui::SetCursorPosX(
      std::max(ImGui::GetCursorPosX(), ImGui::GetWindowContentRegionMax().x - width));
}

void play_button(Interface& ui) {
  const bool paused = ui.workspace.paused();
  if (ui.controls.icon_button(paused ? "Play" : "Pause", paused ? icon::play : icon::pause,
                              "Stops or resumes the flow (Space).", paused))
    ui.workspace.set_paused(!paused);
}

void restart_button(Interface& ui) {
  if (ui.controls.icon_button(
          "Restart", icon::restart,
          "Starts the flow again from rest, around the bodies that are there now (R)."))
    ui.workspace.submit(command::Restart{});
}

void rewind_slider(Interface& ui, float width) {
  const Status& status = ui.workspace.status();
  const RewindBuffer::States none;
  const RewindBuffer::States& past = status.past ? *status.past : none;
  const auto last = static_cast<float>(past.size()) - 1;
  const auto place = static_cast<float>(
      std::ranges::lower_bound(past, status.time, {}, &RewindBuffer::State::time) - past.begin());
  float share = last > 0 ? place / last : 1;
  const std::string help =
      status.past
          ? fmt::format(
                "Goes back by up to {} s, in at most {} MB of memory. Play goes on from there.",
                brief(past.empty() ? 0 : past.back().time - past.front().time),
                status.past_budget / 1'000'000)
          : fmt::format("Rewind is off: {} MB of memory cannot hold {} states of this grid.",
                        status.past_budget / 1'000'000, RewindBuffer::min_states);
  ImGui::BeginDisabled(last <= 0 || ui.recording.is_busy());
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(icon::rewind);
  ImGui::SameLine(0, 0);
  if (ui.controls.bare_slider("Rewind", share, width, help.c_str()) &&
      std::round(share * last) != place && status.is_current)
    ui.workspace.submit(command::Rewind{past.at(std::lround(share * last))});
  ImGui::EndDisabled();
}

void experiment_buttons(Interface& ui) {
  Workspace& workspace = ui.workspace;
  if (ui.controls.icon_button(
          "Compare", icon::compare,
          "Forks the flow. Change something, and watch before and after side by side (Y).",
          workspace.status().is_comparing))
    toggle_comparison(workspace);
  ImGui::SameLine();
  if (ui.controls.icon_button(
          "Take", icon::take,
          workspace.document().is_taking()
              ? "Ends the take."
              : "Restarts the flow, and keeps all that you do as a timeline in the scene, in place "
                "of any that it has. It can then be replayed at any resolution.",
          workspace.document().is_taking(),
          workspace.document().is_taking() ? theme::alarm() : 0)) {
    if (workspace.document().is_taking()) return workspace.submit(command::EndTake{});
    // A scene with a timeline is not framed by itself.
    if (workspace.scene.dimension() == 3)
      workspace.scene.view.camera = framed_orbit(workspace.scene);
    workspace.submit(command::BeginTake{});
  }
}

void record_button(Interface& ui) {
  using enum Recording::State;
  Recording& recording = ui.recording;
  const bool is_on = recording.state() != idle && recording.state() != asking;
  ImGui::BeginDisabled(recording.state() == saving);
  if (ui.controls.icon_button(
          is_on ? "Stop" : "Record", is_on ? icon::stop : icon::record,
          is_on ? "Ends the recording, and saves it (Ctrl+R)."
                : "Records the flow evenly in simulated time, as the Video section says (Ctrl+R).",
          is_on, theme::alarm()))
    toggle_recording(recording);
  ImGui::EndDisabled();
  if (!is_on) return;
  ImGui::SameLine(0, em(0.5F));
  ImGui::AlignTextToFramePadding();
  ImGui::TextColored(ImColor(theme::alarm()), "%s", recording_progress(ui).c_str());
}

}  // namespace

std::string recording_progress(const Interface& ui) {
  using enum Recording::State;
  const Recording::State state = ui.recording.state();
  if (state == idle || state == asking) return "";
  return state == settling ? "Settling"
         : state == saving
             ? "Saving"
             : fmt::format("{:.1f} s", 1.0 * ui.recording.frames() / ui.preferences.video_fps);
}

void toggle_recording(Recording& recording) {
  if (recording.state() == Recording::State::idle) return recording.start();
  recording.stop();
}

void toggle_comparison(Workspace& workspace) {
  const bool starts = !workspace.status().is_comparing;
  workspace.submit(command::Compare{starts});
  workspace.notice = {starts ? "Now change one thing. Only the flow marked After follows." : ""};
}

void tool_buttons(Interface& ui, bool in_a_row) {
  for (const ToolEntry& entry : tools()) {
    if (in_a_row && !entry.is_for_presenting) continue;
    if (ui.controls.icon_button(entry.name, entry.icon,
                                fmt::format("{} ({})", entry.help, entry.key).c_str(),
                                ui.canvas.tool == entry.tool))
      ui.canvas.tool = entry.tool;
    if (in_a_row) ImGui::SameLine();
  }
  if (in_a_row) return;
  ImGui::Separator();
  if (ui.controls.icon_button("Zoom in", icon::zoom_in,
                              "The wheel, or two fingers, zoom about the pointer (Up)."))
    ui.canvas.zoom_by(2);
  if (ui.controls.icon_button("Zoom out", icon::zoom_out,
                              "The wheel, or two fingers, zoom about the pointer (Down)."))
    ui.canvas.zoom_by(-2);
  if (ui.controls.icon_button("Fit", icon::fit,
                              "Shows the whole tunnel, or in 3D the bodies and their wakes (F)."))
    fit_view(ui.workspace.scene);
}

void scene_buttons(Interface& ui, bool is_alone) {
  Workspace& workspace = ui.workspace;
  Controls& controls = ui.controls;
  file_menu(ui);
  ImGui::SameLine();
  const std::vector<std::string> names = built_in_scenes();
  if (const int chosen = controls.choice(
          "##Scenes", names, workspace.scene.title, "Opens a built-in scene.",
          std::clamp(ImGui::GetContentRegionAvail().x - em(is_alone ? 24.5F : 53.5F), em(6),
                     em(18)));
      chosen >= 0)
    ui.documents.open(names[chosen]);
  ImGui::SameLine();
  if (controls.button("New", "Starts a scene of your own, from an empty tunnel (Ctrl+N)."))
    ui.starts.is_open = true;
  ImGui::SameLine();
  if (controls.button(fmt::format("{} Lessons###Lessons", icon::lesson).c_str(), nullptr))
    ui.gallery.is_open = true;
  controls.mark("Lessons", "The course: flows to predict, try and measure (Ctrl+L).");
  for (const bool undoes : {true, false}) {
    ImGui::SameLine();
    ImGui::BeginDisabled(undoes ? !workspace.document().history().can_undo()
                                : !workspace.document().history().can_redo());
    if (controls.icon_button(
            undoes ? "Undo" : "Redo", undoes ? icon::undo : icon::redo,
            undoes ? "Takes the last edit back (Ctrl+Z)." : "Makes it again (Ctrl+Y)."))
      undoes ? workspace.submit(command::Undo{}) : workspace.submit(command::Redo{});
    ImGui::EndDisabled();
  }
}

void flow_buttons(Interface& ui) {
  Workspace& workspace = ui.workspace;
  Controls& controls = ui.controls;
  play_button(ui);
  ImGui::SameLine();
  if (controls.icon_button("Step", icon::step, "Takes one time step (N)."))
    workspace.submit(command::Step{});
  ImGui::SameLine();
  restart_button(ui);
  ImGui::SameLine();
  if (controls.icon_button("Restore", icon::restore, "Goes back to the scene as it was opened.")) {
    workspace.submit(command::Revert{});
    workspace.catch_up();
    workspace.range() = AutoRange(workspace.reference());
  }
  ImGui::SameLine();
  rewind_slider(ui, em(5.5F));
  gap();
  experiment_buttons(ui);
  ImGui::SameLine();
  if (controls.icon_button("Screenshot", icon::camera,
                           "Saves the picture as a PNG file, at the video's size (F12)."))
    ui.recording.take_screenshot();
  ImGui::SameLine();
  record_button(ui);
}

void window_buttons(Interface& ui) {
  Workspace& workspace = ui.workspace;
  Controls& controls = ui.controls;
  Preferences& preferences = ui.preferences;
  align_right(4);
  if (controls.icon_button("Plots", icon::plots, "Shows or hides the plots of forces and probes.",
                           preferences.shows_plots))
    preferences.shows_plots = !preferences.shows_plots;
  ImGui::SameLine();
  if (controls.icon_button("Present", icon::present,
                           "Fills the screen, with large text and few controls (F5)."))
    ui.is_presenting = true;
  ImGui::SameLine();
  if (controls.icon_button(
          "Theme", preferences.light ? icon::dark : icon::light,
          "Switches the panels, and the picture with them, between dark and light.")) {
    preferences.light = !preferences.light;
    workspace.scene.view.background = preferences.light ? Background::light : Background::dark;
  }
  ImGui::SameLine();
  if (controls.icon_button("Help", icon::help, "Lists the keys (F1).")) ui.wants_help = true;
}

void presenter_bar(Interface& ui) {
  play_button(ui);
  ImGui::SameLine();
  restart_button(ui);
  gap();
  tool_buttons(ui, true);
  gap();
  // What is left, after the verdict and the recording's seconds, goes to the field and a slider.
  float room = ImGui::GetContentRegionAvail().x - em(15.5F);
  if (room > em(7)) {
    field_choice(ui, "##Field", em(7));
    gap();
    room -= em(8);
  }
  if (room > em(15) && !ui.workspace.scene.lesson.exists()) {
    ImGui::BeginChild("Reynolds", {room - em(), 0}, false, ImGuiWindowFlags_NoScrollbar);
    reynolds_slider(ui);
    ImGui::EndChild();
    gap();
  }
  ImGui::AlignTextToFramePadding();
  verdict_on_trust(ui);
  ImGui::SameLine(0, em(0.5F));
  record_button(ui);
  align_right(1);
  if (ui.controls.icon_button("Leave", icon::close, "Goes back to the panels (Esc)."))
    ui.is_presenting = false;
}

}  // namespace wakelab
