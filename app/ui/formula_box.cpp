#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "app/ui/controls.hpp"
#include "app/ui/theme.hpp"

namespace wakelab {

bool Controls::formula(const char* label, Formula& value, std::string_view variables,
                       const char* help, std::span<const std::string> words) {
  if (mistakes_.contains(label) && mistakes_[label].instead_of != value) mistakes_.erase(label);
  start_row(label);
  ImGui::SetNextItemWidth(-FLT_MIN);
  std::string text = mistakes_.contains(label) ? mistakes_[label].text
                     : value.text.empty()      ? fmt::format("{}", value.constant)
                                               : value.text;
  if (ImGui::InputText((std::string("##") + label).c_str(), &text,
                       ImGuiInputTextFlags_AutoSelectAll)) {
    typed_ = text;
    mistakes_.erase(label);
    try {
      if (std::ranges::none_of(
              words, [&](std::string_view word) { return same_ignoring_case(word, text); })) {
        const Evaluator parsed(formula_from(text), variables);
      }
    } catch (const FormulaError& error) {
      mistakes_[label] = {text,
                          fmt::format("At character {}, {}.", error.position + 1, error.cause),
                          error.position, value};
    }
  }
  const bool is_done = ImGui::IsItemDeactivatedAfterEdit();
  mark(label, help);
  if (const auto found = mistakes_.find(label); found != mistakes_.end()) {
    // The text again, around the place, since the box may have scrolled.
    const Mistake& mistake = found->second;
    const size_t first = mistake.position - std::min<size_t>(mistake.position, 24);
    ImGui::TextDisabled("%s", mistake.text.substr(first, mistake.position - first).c_str());
    ImGui::SameLine(0, 0);
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImGui::GetWindowDrawList()->AddRectFilled({at.x, at.y + em()},
                                              {at.x + em(0.6F), at.y + em(1.15F)}, theme::alarm());
    ImGui::TextColored(ImColor(theme::alarm()), "%s",
                       mistake.text.substr(mistake.position, 16).c_str());
    note(mistake.what, theme::alarm());
    return false;
  }
  if (is_done) value = formula_from(typed_);
  return is_done;
}

}  // namespace wakelab
