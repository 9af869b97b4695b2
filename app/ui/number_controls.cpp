// The sliders, and the boxes that take a number.
#include <fmt/format.h>
#include <imgui_stdlib.h>

#include <cmath>

#include "app/ui/controls.hpp"
#include "app/ui/theme.hpp"

namespace wakelab {
namespace {

/// Hides the parts of the next widgets, for as long as it lives.
class Unpainted {
 public:
  Unpainted(std::initializer_list<ImGuiCol> parts) : count_(static_cast<int>(parts.size())) {
    for (const ImGuiCol part : parts) ImGui::PushStyleColor(part, 0U);
  }
  Unpainted(const Unpainted&) = delete;
  Unpainted& operator=(const Unpainted&) = delete;
  ~Unpainted() { ImGui::PopStyleColor(count_); }

 private:
  int count_;
};

bool slide(float& share) {
  const Unpainted plain{ImGuiCol_FrameBg, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive,
                        ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive};
  const bool changed = ImGui::SliderFloat(
      "##slider", &share, 0, 1, "", ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
  const Rect place = last_item();
  const Vec2 half(0, std::round(0.085 * place.size().y));
  const auto radius = static_cast<float>(0.28 * place.size().y);
  const Vec2 start(place.low.x + 1.3 * radius, std::round(place.centre().y));
  const Vec2 end(place.high.x - 1.3 * radius, start.y);
  const Vec2 knob = glm::mix(start, end, std::clamp<double>(share, 0, 1));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(im(start - half), im(end + half), ImGui::GetColorU32(ImGuiCol_Border), em());
  list.AddRectFilled(im(start - half), im(knob + half), theme::accent(), em());
  list.AddCircleFilled(im(knob),
                       radius * (ImGui::IsItemHovered() || ImGui::IsItemActive() ? 1.2F : 1),
                       theme::accent(), 20);
  return changed;
}

/// Takes a decimal comma too.
std::optional<double> typed_number(std::string text) {
  std::erase(text, ' ');
  const size_t comma = text.find(',');
  if (comma != std::string::npos && text.size() - comma != 4)
    text[comma] = '.';  // 1,000 could be either
  return number_of(text);
}

}  // namespace

bool Controls::number(const char* label, double& value, const Slider& slider, const char* help) {
  ImGui::PushID(label);
  start_row(label);
  const ImGuiID id = ImGui::GetID("##slider");
  double shown = held_ == id ? held_value_ : value;
  const auto to_slider = [&](double x) {
    return slider.logarithmic ? std::log(std::max(x, slider.low)) : x;
  };
  auto share = static_cast<float>((to_slider(shown) - to_slider(slider.low)) /
                                  (to_slider(slider.high) - to_slider(slider.low)));
  const auto typed = [&] {
    return number_box(std::string(label) + " value", shown, -FLT_MIN, help);
  };
  bool was_typed = false;
  if (slider.is_large) {
    ImGui::SetCursorPosX(
        std::max(ImGui::GetCursorPosX(), ImGui::GetWindowContentRegionMax().x - em(4.2F)));
    was_typed = typed();
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - em(0.4F));
  }
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                      {0, slider.is_large ? em(0.45F) : ImGui::GetStyle().FramePadding.y});
  ImGui::SetNextItemWidth(slider.is_large ? -FLT_MIN : -em(4.5F));
  bool changed = slide(share);
  ImGui::PopStyleVar();
  if (changed) {
    const double exact = std::lerp(to_slider(slider.low), to_slider(slider.high), double{share});
    shown = typed_number(fmt::format("{:.{}g}", slider.logarithmic ? std::exp(exact) : exact,
                                     slider.logarithmic ? 3 : 2))
                .value_or(shown);
  }
  if (slider.on_release) {
    changed = held_ == id && !ImGui::IsItemActive();
    if (changed) held_ = 0;
    if (ImGui::IsItemActive()) std::tie(held_, held_value_) = std::pair(id, shown);
  }
  mark(label, help);

  if (!slider.is_large) {
    ImGui::SameLine();
    was_typed = typed();
  }
  changed = changed || was_typed;
  ImGui::PopID();
  if (changed) value = shown;
  return changed;
}

bool Controls::number_box(const std::string& name, double& value, float width, const char* help) {
  ImGui::SetNextItemWidth(width);
  std::string text = brief(value, width > em(5) ? 6 : 3);
  if (width < em(5) && text.size() > 6 && std::abs(value) < 1) {
    text = fmt::format("{:.1e}", value);
    if (text[text.size() - 2] == '0') text.erase(text.size() - 2, 1);
  }
  if (ImGui::InputText(("##" + name).c_str(), &text, ImGuiInputTextFlags_AutoSelectAll))
    typed_ = text;
  const auto number = ImGui::IsItemDeactivatedAfterEdit() ? typed_number(typed_) : std::nullopt;
  if (!number && ImGui::IsItemDeactivatedAfterEdit())
    complaint = fmt::format(
        "\"{:.40}\" is not clearly one number. Write it like 1000, 0.5 or 1e-3.", typed_);
  mark(name, help);
  value = number.value_or(value);
  return number.has_value();
}

bool Controls::vector(const char* label, const std::string& name, Vec3& value, int count,
                      const char* help) {
  start_row(label);
  const float width = (ImGui::GetContentRegionAvail().x + ImGui::GetStyle().ItemSpacing.x) /
                          static_cast<float>(count) -
                      ImGui::GetStyle().ItemSpacing.x;
  bool changed = false;
  for (int axis = 0; axis < count; ++axis) {
    if (axis > 0) ImGui::SameLine();
    changed = number_box(name + " " + "xyz"[axis], value[axis], width, help) || changed;
  }
  return changed;
}

bool Controls::bare_slider(const char* name, float& share, float width, const char* help) {
  ImGui::PushID(name);
  ImGui::SetNextItemWidth(width);
  const bool changed = slide(share);
  mark(name, help, true);
  ImGui::PopID();
  return changed;
}

}  // namespace wakelab
