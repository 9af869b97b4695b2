#include "app/ui/panels.hpp"
#include "app/ui/theme.hpp"

namespace wakelab {
namespace {

void heading(const char* text) {
  Controls::heading(text);
  ImGui::Spacing();
}

void line(const char* key, const char* does, float key_width) {
  ImGui::TextColored(ImColor(theme::accent()), "%s", key);
  ImGui::SameLine(em(key_width));
  ImGui::TextUnformatted(does);
}

}  // namespace

void help(Interface& ui) {
  if (!Controls::dialog("Help", ui.wants_help, Vec2(0))) return;
  ImGui::BeginGroup();
  heading("Tools");
  for (const ToolEntry& entry : tools()) line(entry.key, entry.name, 5.5F);
  ImGui::Spacing();
  heading("Mouse");
  line("Right drag", "Erase", 5.5F);
  line("Shift+drag", "Pan", 5.5F);
  line("Wheel", "Zoom", 5.5F);
  line("Ctrl+wheel", "Brush size", 5.5F);
  if (!system::has_folders()) line("Two fingers", "Pan and zoom", 5.5F);
  ImGui::EndGroup();
  const size_t half = shortcuts().size() / 2;
  for (const auto& column : {shortcuts().first(half), shortcuts().subspan(half)}) {
    ImGui::SameLine(0, em(2));
    ImGui::BeginGroup();
    heading(column.data() == shortcuts().data() ? "Keys" : "");
    for (const Shortcut& shortcut : column) line(shortcut.key, shortcut.does, 6);
    ImGui::EndGroup();
  }
  ImGui::Spacing();
  if (ui.controls.button("Close", nullptr, em(6), true)) ui.wants_help = false;
  ImGui::SameLine(0, em());
  ImGui::TextDisabled("Rest the pointer or a finger on any control to learn what it does.");
  ImGui::EndPopup();
}

void first_hint(Interface& ui, Page& page) {
  if (ui.wants_help) ui.preferences.has_seen_hint = true;
  if (ui.preferences.has_seen_hint || ui.is_presenting || ui.workspace.scene.lesson.exists())
    return;
  const bool paints = ui.canvas.tool == Tool::paint;
  page.label({page.area.centre().x, page.area.low.y + em(4)}, {0.5, 0},
             std::string(paints ? icon::brush : icon::hand) +
                 (paints ? "  Drag in the flow to paint an obstacle." : "  Drag in the flow.") +
                 " F1 lists the keys.",
             im(page.look.accents[1], 1));
}

}  // namespace wakelab
