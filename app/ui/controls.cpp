#include "app/ui/controls.hpp"

#include <fmt/format.h>
#include <imgui_stdlib.h>

#include "app/ui/theme.hpp"

namespace wakelab {
namespace {

/// Dear ImGui's own wrapping also breaks a line at a decimal point.
void draw_wrapped(std::string text, double width) {
  for (size_t line = 0, gap = 0, end = 0; end < text.size(); gap = end) {
    end = std::min(text.size(), text.find_first_of(" \n", gap + 1));
    if (text[gap] == '\n' || (gap > line && size_of(text.substr(line, end - line)).x > width)) {
      text[gap] = '\n';
      line = gap + 1;
    }
  }
  // A long path has no space to break at.
  ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + static_cast<float>(width) + 1);
  ImGui::TextUnformatted(text.c_str());
  ImGui::PopTextWrapPos();
}

/// Its start and an ellipsis, if it is wider than that.
std::string shortened(std::string text, double width) {
  if (size_of(text).x <= width) return text;
  while (!text.empty() && size_of(text + "…").x > width) {
    // A letter of UTF-8 ends with any number of bytes that start with the bits 10.
    while (text.size() > 1 && (text.back() & 0xC0) == 0x80) text.pop_back();
    text.pop_back();
  }
  return text + "…";
}

}  // namespace

void Controls::start_row(const char* label) {
  const float left = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(label);
  ImGui::SameLine();
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), left + em(6.8F)));
}

void Controls::scroll_by_drag(bool may_start) {
  bool& is_held = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("held"));
  if (is_held) ImGui::SetScrollY(ImGui::GetScrollY() - ImGui::GetIO().MouseDelta.y);
  is_held =
      ImGui::IsMouseClicked(0)
          ? may_start && ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem)
          : is_held && ImGui::IsMouseDown(0);
}

void Controls::mark(const std::string& name, const char* help, bool is_headed) {
  const ImDrawList& list = *ImGui::GetWindowDrawList();
  if (Rect{vec(list.GetClipRectMin()), vec(list.GetClipRectMax())}.grown(-2).distance(
          last_item().centre()) == 0)
    places_[name] = last_item();
  // A finger cannot hover, so it rests on the control instead.
  const bool is_resting = ImGui::IsMouseDown(0) && is_tap();
  if (help == nullptr || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) ||
      (ImGui::IsAnyItemActive() && !is_resting))
    return;
  if (name != hovered_) hovered_since_ = ImGui::GetTime();
  hovered_ = name;
  is_hovered_ = true;
  if (ImGui::GetTime() - hovered_since_ < 0.5) return;
  ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
  ImGui::BeginTooltip();
  if (is_headed) heading(name);
  draw_wrapped(help, em(20));
  ImGui::EndTooltip();
  ImGui::PopStyleVar();
}

bool Controls::section(const char* label, const char* icon, bool open, const std::string& remark,
                       ImU32 remark_colour) {
  bool& is_open = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID(label), open);
  if (ImGui::GetCursorPosY() > em()) ImGui::Separator();
  const bool pressed =
      ImGui::InvisibleButton(label, {std::max(1.0F, ImGui::GetContentRegionAvail().x), em(1.35F)});
  is_open = is_open != pressed;
  const Rect place = last_item();
  const double y = place.centre().y;
  const ImU32 faint =
      ImGui::GetColorU32(ImGui::IsItemHovered() ? ImGuiCol_Text : ImGuiCol_TextDisabled);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  draw_text(list, {place.low.x, y}, {0, 0.5}, theme::accent(), icon);
  draw_text(list, {place.high.x, y}, {1, 0.5}, faint, is_open ? icon::open : icon::closed);
  draw_text(list, {place.high.x - em(1.5F), y}, {1, 0.5},
            remark_colour != 0 ? remark_colour : faint, remark);
  ImGui::PushFont(Gui::bold_font());
  draw_text(list, {place.low.x + em(1.6F), y}, {0, 0.5}, ImGui::GetColorU32(ImGuiCol_Text), label);
  ImGui::PopFont();
  mark(label, nullptr);
  return is_open;
}

bool Controls::icon_button(const std::string& name, const char* icon, const char* help, bool lit,
                           ImU32 colour) {
  const float side = ImGui::GetFrameHeight();
  const bool pressed = ImGui::InvisibleButton(name.c_str(), {side, side});
  const Rect place = last_item();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (lit || ImGui::IsItemHovered())
    list.AddRectFilled(im(place.low), im(place.high),
                       ImGui::GetColorU32(lit || ImGui::IsItemActive() ? ImGuiCol_ButtonActive
                                                                       : ImGuiCol_ButtonHovered),
                       ImGui::GetStyle().FrameRounding);
  draw_text(list, place.centre(), Vec2(0.5),
            colour != 0 ? colour : ImGui::GetColorU32(ImGuiCol_Text), icon);
  mark(name, help, true);
  return pressed;
}

bool Controls::chip(const std::string& label, bool on, const char* help, bool is_first) {
  const double right = ImGui::GetWindowPos().x + ImGui::GetWindowContentRegionMax().x;
  if (!is_first && last_item().high.x + size_of(label).x + em(1.4F) < right)
    ImGui::SameLine(0, em(0.3F));
  ImGui::PushStyleVar(ImGuiStyleVar_FrameRounding, em());
  const bool pressed = button(label.c_str(), help, 0, on);
  ImGui::PopStyleVar();
  return pressed;
}

bool Controls::button(const char* label, const char* help, float width, bool lit) {
  ImGui::PushStyleColor(ImGuiCol_Button,
                        ImGui::GetColorU32(lit ? ImGuiCol_ButtonActive : ImGuiCol_Button));
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered,
                        ImGui::GetColorU32(lit ? ImGuiCol_ButtonActive : ImGuiCol_ButtonHovered));
  const bool pressed = ImGui::Button(label, {width, 0});
  ImGui::PopStyleColor(2);
  mark(label, help);
  return pressed;
}

bool Controls::floating_button(const std::string& name, const std::string& label,
                               const Vec2& corner, const char* help) {
  const ImVec2 size = im(floating_size(label));
  ImGui::SetNextWindowPos(im(corner));
  ImGui::SetNextWindowSize(size);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::Begin(name.c_str(), nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleVar();
  ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetColorU32(ImGuiCol_Button, 0.9F));
  const bool pressed = ImGui::Button((label + "###button").c_str(), size);
  ImGui::PopStyleColor();
  mark(name, help);
  ImGui::End();
  return pressed;
}

int Controls::buttons(std::span<const std::string> labels, const char* help, int lit) {
  const auto count = static_cast<float>(labels.size());
  const float width =
      (ImGui::GetContentRegionAvail().x - (count - 1) * ImGui::GetStyle().ItemSpacing.x) / count;
  // Their width is given, so padding would only clip a long label.
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
  int pressed = -1;
  for (int n = 0; n < std::ssize(labels); ++n) {
    if (n > 0) ImGui::SameLine();
    if (button(labels[n].c_str(), help, width, n == lit)) pressed = n;
  }
  ImGui::PopStyleVar();
  return pressed;
}

bool Controls::checkbox(const char* label, bool& value, const char* help) {
  const bool changed = ImGui::Checkbox(label, &value);
  mark(label, help);
  return changed;
}

bool Controls::text(const char* label, std::string& value, const char* help) {
  start_row(label);
  ImGui::SetNextItemWidth(-FLT_MIN);
  std::string draft = value;
  if (ImGui::InputText((std::string("##") + label).c_str(), &draft,
                       ImGuiInputTextFlags_AutoSelectAll))
    typed_ = draft;
  const bool changed = ImGui::IsItemDeactivatedAfterEdit();
  if (changed) value = typed_;
  mark(label, help);
  return changed;
}

int Controls::choice(const char* label, std::span<const std::string> items,
                     const std::string& current, const char* help, float width) {
  const bool is_row = label[0] != '#';
  const std::string name = is_row ? label : label + 2;
  if (is_row) start_row(label);
  ImGui::SetNextItemWidth(width);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const Vec2 arrow = vec(ImGui::GetCursorScreenPos()) +
                     Vec2(ImGui::CalcItemWidth() - em(0.25F), ImGui::GetFrameHeight() / 2);
  const std::string shown = shortened(current.substr(0, 200), ImGui::CalcItemWidth() - em(1.6F));
  int chosen = -1;
  const bool is_open =
      ImGui::BeginCombo(("##" + name).c_str(), shown.c_str(),
                        ImGuiComboFlags_HeightLarge | ImGuiComboFlags_NoArrowButton);
  draw_text(list, arrow, {1, 0.5}, ImGui::GetColorU32(ImGuiCol_TextDisabled), icon::open);
  if (!is_open) {
    mark(name, help);
    return chosen;
  }
  close_on_escape();
  for (int n = 0; n < std::ssize(items); ++n) {
    // A body's name is the user's text, in which ## must not hide the rest.
    const ImVec2 start = ImGui::GetCursorPos();
    if (ImGui::Selectable(fmt::format("##{}", n).c_str(), items[n] == current)) chosen = n;
    mark(name + "/" + items[n], nullptr);
    ImGui::SetCursorPos(start);
    ImGui::TextUnformatted(items[n].c_str());
  }
  ImGui::EndCombo();
  return chosen;
}

bool Controls::item(const std::string& label, const std::string& remark, bool is_lit) {
  // In the user's text, ## must not hide the rest.
  ImGui::PushID(static_cast<int>(ImGui::GetCursorPosY()));
  const bool pressed = ImGui::Selectable("##item", is_lit, ImGuiSelectableFlags_AllowDoubleClick);
  ImGui::PopID();
  mark(label, nullptr);
  const Rect place = last_item();
  const Vec2 margin(ImGui::GetStyle().ItemSpacing.x / 2, 0);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  draw_text(list, Vec2(place.low.x, place.centre().y) + margin, {0, 0.5},
            ImGui::GetColorU32(ImGuiCol_Text), label);
  draw_text(list, Vec2(place.high.x, place.centre().y) - margin, {1, 0.5},
            ImGui::GetColorU32(ImGuiCol_TextDisabled), remark);
  return pressed;
}

bool Controls::dialog(const char* name, bool is_wanted, const Vec2& size) {
  if (is_wanted && !ImGui::IsPopupOpen(name)) ImGui::OpenPopup(name);
  const Vec2 room = vec(ImGui::GetIO().DisplaySize);
  ImGui::SetNextWindowPos(im(room / 2.0), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize(im(glm::min(size, 0.95 * room)));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(1.2F), em(1)});
  const bool is_open = ImGui::BeginPopupModal(
      name, nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoTitleBar);
  ImGui::PopStyleVar();
  if (!is_open || is_wanted) return is_open;
  ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return false;
}

int Controls::question(const char* name, bool is_wanted, const std::string& text,
                       const std::vector<std::string>& answers) {
  if (!dialog(name, is_wanted, {em(26), 0})) return -1;
  note(text, ImGui::GetColorU32(ImGuiCol_Text));
  const int answer = buttons(answers, nullptr, 0);
  ImGui::EndPopup();
  return answer;
}

void Controls::heading(const std::string& text) {
  ImGui::PushFont(Gui::bold_font());
  ImGui::TextUnformatted(text.c_str());
  ImGui::PopFont();
}

void Controls::note(const std::string& text, ImU32 colour) {
  ImGui::PushStyleColor(ImGuiCol_Text,
                        colour != 0 ? colour : ImGui::GetColorU32(ImGuiCol_TextDisabled));
  draw_wrapped(text, ImGui::GetContentRegionAvail().x);
  ImGui::PopStyleColor();
}

}  // namespace wakelab
