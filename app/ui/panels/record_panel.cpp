#include "app/ui/command.hpp"
#include "app/ui/panels.hpp"

namespace wakelab {
namespace {

void size_rows(Interface& ui) {
  Preferences& preferences = ui.preferences;
  const std::array<std::string, 5> labels{"As the scene", "640 x 360", "1280 x 720", "1920 x 1080",
                                          "3840 x 2160"};
  const std::array<gl::Size, 5> sizes{
      {{0, 0}, {640, 360}, {1280, 720}, {1920, 1080}, {3840, 2160}}};
  gl::Size size(preferences.video_width, preferences.video_height);
  const size_t found = std::ranges::find(sizes, size) - sizes.begin();
  if (const int chosen =
          ui.controls.choice("Size", labels, found < labels.size() ? labels[found] : "Other",
                             "The video's size does not depend on the window's.");
      chosen >= 0)
    size = sizes[chosen];
  Controls::start_row("Pixels");
  const float width = (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2;
  Vec2 typed = ui.recording.size();
  for (const int axis : {0, 1}) {
    if (axis == 1) ImGui::SameLine();
    if (ui.controls.number_box(axis == 0 ? "Width" : "Height", typed[axis], width,
                               "From 16 to 8192. MP4 makes an odd size even."))
      size = glm::clamp(glm::round(typed), 16.0, 8192.0);
  }
  preferences.video_width = size.x;
  preferences.video_height = size.y;
}

void overlay_rows(Interface& ui) {
  constexpr std::array<std::pair<const char*, const char*>, all<Overlay>.size()> words{
      {{"Legend", "The colour bar and the key to the lines."},
       {"Time", "The simulated time. A loop leaves it out."},
       {"Re", "The Reynolds number, and the length that it is based on."},
       {"Text", "The caption below."},
       {"Plot", "The drag and lift, or the probe, that the plots show."},
       {"Cursor", "Your pointer, in a recording."},
       {"Levels", "The outlines of the finer and coarser grids."},
       {"Sides", "Walls and inlets, which the window always shows."}}};
  View& view = ui.workspace.scene.view;
  for (size_t n = 0; n < words.size(); ++n) {
    const Overlay overlay = all<Overlay>[n].value;
    if (ui.controls.chip(words[n].first, view.overlays.contains(overlay), words[n].second, n == 0))
      toggle(view.overlays, overlay);
  }
  ui.controls.text("Caption", view.caption, "A line of your own along the bottom of the picture.");
}

void copy_command(Interface& ui) {
  try {
    ui.copied = as_command(ui.workspace, ui.recording, ui.preferences.video_fps);
    ImGui::SetClipboardText(ui.copied.c_str());
    ui.workspace.notice = {"The command is on the clipboard."};
  } catch (const std::runtime_error& error) {
    ui.workspace.notice = {error.what(), true};
  }
}

}  // namespace

void record_panel(Interface& ui) {
  Recording& recording = ui.recording;
  Controls& controls = ui.controls;
  ImGui::BeginDisabled(recording.state() != Recording::State::idle);
  RecordingFormat format = recording.format();
  if (system::has_folders() &&
      controls.choice("Format", format,
                      "MP4 plays in slides and browsers. All but PNG frames need ffmpeg.",
                      [&](RecordingFormat other) { return recording.can_record(other); }))
    ui.preferences.video_format = all<RecordingFormat>[static_cast<size_t>(format)].alias;
  if (!recording.can_record(RecordingFormat::mp4)) Controls::note(why_no_video());
  size_rows(ui);
  if (double fps = ui.preferences.video_fps;
      controls.number("Frame rate", fps, {10, 60, false},
                      "The frames are evenly spaced in simulated time, and none is dropped."))
    ui.preferences.video_fps = static_cast<int>(std::clamp(std::round(fps), 1.0, 240.0));
  if (controls.number(
          "Length (s)", recording.duration, {0, 60, false},
          "Seconds of video. At 0 it records until you stop it, or for a loop ten seconds."))
    recording.duration = std::clamp(recording.duration, 0.0, 3600.0);
  controls.checkbox("Once settled", recording.waits_to_settle,
                    "Hurries through the start-up, and records once the forces repeat.");
  ImGui::SameLine(0, em());
  controls.checkbox("Loop", recording.loops,
                    "Fits whole shedding periods into the length, and fades the rest, so that the "
                    "end runs into the start.");
  controls.text("File", recording.name,
                system::has_folders()
                    ? "A name or a path. Without one, a new file is named after the scene, in the "
                      "current folder."
                    : "The name of the download. Without one, it is named after the scene.");
  ImGui::EndDisabled();
  overlay_rows(ui);
  if (system::has_folders() &&
      controls.button("Copy as command",
                      "Copies the `wakelab run` command that records this picture, on any machine "
                      "and at any size.",
                      -FLT_MIN))
    copy_command(ui);
}

void ask_to_replace(Interface& ui) {
  Recording& recording = ui.recording;
  const int answer = ui.controls.question("Replace?", recording.state() == Recording::State::asking,
                                          recording.path().string() + " exists already.",
                                          {"Keep both", "Replace", "Cancel"});
  if (answer >= 0) answer == 2 ? recording.stop() : recording.answer(answer == 1);
}

}  // namespace wakelab
