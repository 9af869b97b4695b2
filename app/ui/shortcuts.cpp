#include "app/ui/panels.hpp"

namespace wakelab {
namespace {

void next_field(Scene& scene) {
  do {
    scene.view.field =
        all<Field>[(static_cast<size_t>(scene.view.field) + 1) % all<Field>.size()].value;
  } while (!scene.offers(scene.view.field));
  scene.view.range.reset();
}

void resize_brush(Interface& ui, double factor) {
  ToolSettings& settings = ui.canvas.settings;
  settings.set_brush_width(ui.workspace.scene, factor * settings.brush_width(ui.workspace.scene));
}

void back_out(Interface& ui) {
  if (ui.recording.state() == Recording::State::asking) return ui.recording.stop();
  if (std::exchange(ui.wants_help, false) || std::exchange(ui.gallery.is_open, false) ||
      std::exchange(ui.starts.is_open, false) || std::exchange(ui.open_side, {}) ||
      std::exchange(ui.typed_site, {}) || ui.documents.cancel() ||
      ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup) ||
      !std::exchange(ui.canvas.settings.corners, {}).empty())
    return;
  ui.canvas.settings.select_body("");
  ui.is_presenting = false;
}

void resize_interface(Interface& ui, double step) {
  ui.preferences.scale = std::clamp(ui.preferences.scale + step, 0.75, 2.5);
}

}  // namespace

std::span<const Shortcut> shortcuts() {
  static constexpr auto list = std::to_array<Shortcut>({
      {"Space", "Pause or play",
       [](Interface& ui) { ui.workspace.set_paused(!ui.workspace.paused()); }},
      {"N", "Take one step", [](Interface& ui) { ui.workspace.submit(command::Step{}); }},
      {"R", "Restart the flow", [](Interface& ui) { ui.workspace.submit(command::Restart{}); }},
      {"Y", "Compare", [](Interface& ui) { toggle_comparison(ui.workspace); }},
      {"Ctrl+L", "Lessons", [](Interface& ui) { ui.gallery.is_open = true; }},
      {"Page Down", "On in the lesson",
       [](Interface& ui) { ui.workspace.submit(command::TurnPage{1}); }},
      {"Page Up", "Back in the lesson",
       [](Interface& ui) { ui.workspace.submit(command::TurnPage{-1}); }},
      {"C", "Next field", [](Interface& ui) { next_field(ui.workspace.scene); }},
      {"M", "Smoke", [](Interface& ui) { toggle(ui.workspace.scene.view.layers, Layer::smoke); }},
      {"L", "Streamlines",
       [](Interface& ui) { toggle(ui.workspace.scene.view.layers, Layer::streamlines); }},
      {"F", "Fit the view", [](Interface& ui) { fit_view(ui.workspace.scene); }},
      {"Up", "Zoom in", [](Interface& ui) { ui.canvas.zoom_by(1); }},
      {"Down", "Zoom out", [](Interface& ui) { ui.canvas.zoom_by(-1); }},
      {"Left", "Smaller brush", [](Interface& ui) { resize_brush(ui, 0.8); }},
      {"Right", "Larger brush", [](Interface& ui) { resize_brush(ui, 1.25); }},
      {"1", "3D, from the side", [](Interface& ui) { look_from(ui.workspace.scene, 0); }},
      {"2", "3D, from above", [](Interface& ui) { look_from(ui.workspace.scene, 1); }},
      {"3", "3D, from behind", [](Interface& ui) { look_from(ui.workspace.scene, 2); }},
      {"4", "3D, at an angle", [](Interface& ui) { look_from(ui.workspace.scene, 3); }},
      {"Delete", "Delete the selection",
       [](Interface& ui) { delete_selection(ui.workspace, ui.canvas.settings); }},
      {"Enter", "Close the polygon",
       [](Interface& ui) { close_polygon(ui.workspace, ui.canvas.settings); }},
      {"Ctrl+D", "Duplicate",
       [](Interface& ui) { duplicate_selection(ui.workspace, ui.canvas.settings); }},
      {"Ctrl+Z", "Undo", [](Interface& ui) { ui.workspace.submit(command::Undo{}); }},
      {"Ctrl+Y", "Redo", [](Interface& ui) { ui.workspace.submit(command::Redo{}); }},
      {"Ctrl+N", "New scene", [](Interface& ui) { ui.starts.is_open = true; }},
      {"Ctrl+O", "Open", [](Interface& ui) { ui.documents.ask_to_open(); }},
      {"Ctrl+I", "Import a shape", [](Interface& ui) { ui.documents.ask_to_import(); }},
      {"Ctrl+S", "Save", [](Interface& ui) { ui.documents.save(); }},
      {"Ctrl+Shift+S", "Save as",
       [](Interface& ui) { ui.documents.ask_to_save(Copies::if_needed); }},
      {"Ctrl+C", "Copy link", copy_link},
      {"Ctrl+V", "Open a copied link", open_copied_link},
      {"Ctrl+R", "Record or stop", [](Interface& ui) { toggle_recording(ui.recording); }},
      {"F12", "Screenshot", [](Interface& ui) { ui.recording.take_screenshot(); }},
      {"F5", "Presenter mode", [](Interface& ui) { ui.is_presenting = !ui.is_presenting; }},
      {"Esc", "Cancel or leave", back_out},
      {"Ctrl+Up", "Larger interface", [](Interface& ui) { resize_interface(ui, 0.125); }},
      {"Ctrl+Down", "Smaller interface", [](Interface& ui) { resize_interface(ui, -0.125); }},
      {"F1", "This help", [](Interface& ui) { ui.wants_help = !ui.wants_help; }},
      {"Ctrl+Q", "Quit", [](Interface& ui) { ui.documents.quit(); }},
  });
  return std::span(list).first(list.size() -
                               (system::has_folders() ? 0 : 1));  // a page has no Quit
}

void handle_shortcut(Interface& ui, const KeyEvent& key) {
  std::string name =
      std::string(key.control ? (key.shift ? "Ctrl+Shift+" : "Ctrl+") : "") + key.name;
  if (name == "Backspace") name = "Delete";
  if (name == "Ctrl+Shift+Z") name = "Ctrl+Y";
  const bool is_asking = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  const bool is_busy = is_asking || ImGui::GetIO().WantTextInput ||
                       (ui.canvas.is_dragging() && (key.control || name == "Delete"));
  if (is_busy && name != "Ctrl+Q" && !(is_asking && name == "Esc") &&
      !(ui.wants_help && name == "F1"))
    return;
  for (const ToolEntry& entry : tools()) {
    if (name == entry.key) ui.canvas.tool = entry.tool;
  }
  for (const Shortcut& shortcut : shortcuts()) {
    if (name == shortcut.key) shortcut.action(ui);
  }
}

}  // namespace wakelab
