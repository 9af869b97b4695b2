// Links to the scene, for a slide or a course's page.
#include <imgui_stdlib.h>

#include "app/ui/panels.hpp"
#include "engine/setup/link.hpp"

namespace wakelab {
namespace {

bool is_address(const std::string& text) {
  return is_web_address(text) && !text.ends_with("//") && text.size() < max_address_length &&
         text.find_first_of(" \t\n") == std::string::npos;
}

std::string site_of(const Preferences& preferences) {
  return preferences.site.empty() ? system::environment("WAKELAB_SITE").value_or("")
                                  : preferences.site;
}

}  // namespace

void ask_for_site(Interface& ui) { ui.typed_site = site_of(ui.preferences); }

void copy_link(Interface& ui) try {
  const std::string site = site_of(ui.preferences);
  if (!is_address(site)) return ask_for_site(ui);
  ui.workspace.catch_up();
  const Document& document = ui.workspace.document();
  ui.copied = site.substr(0, site.find('#')) + fragment_for(document.to_save(), document.source());
  ImGui::SetClipboardText(ui.copied.c_str());
  ui.workspace.notice = {"The link is on the clipboard."};
} catch (const InputError& error) {
  ui.workspace.notice = {std::string("There is no link: ") + error.what(), true};
}

void open_copied_link(Interface& ui) {
  const std::string text = ImGui::GetClipboardText();
  if (is_link(text)) return ui.documents.open(text);
  ui.workspace.notice = {"There is no link on the clipboard.", true};
}

void site_dialog(Interface& ui) {
  if (!Controls::dialog("Site", ui.typed_site.has_value(), {em(30), 0})) return;
  std::string& site = ui.typed_site.value();
  Controls::note(
      "A link opens the scene in Wakelab's web page. Give the address at which your course has put "
      "that page.",
      ImGui::GetColorU32(ImGuiCol_Text));
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-FLT_MIN);
  const bool entered = ImGui::InputTextWithHint("##site", "https://example.org/wakelab/", &site,
                                                ImGuiInputTextFlags_EnterReturnsTrue);
  ui.controls.mark("Address", nullptr);
  ImGui::BeginDisabled(!is_address(site));
  const bool copies =
      (ui.controls.button("Copy the link", nullptr, em(8), true) || entered) && is_address(site);
  ImGui::EndDisabled();
  ImGui::SameLine();
  const bool cancels = ui.controls.button("Cancel", nullptr, em(6));
  ImGui::EndPopup();
  if (copies) ui.preferences.site = site;
  if (copies || cancels) ui.typed_site.reset();
  if (copies) copy_link(ui);
}

}  // namespace wakelab
