#pragma once

#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "app/render/gui.hpp"
#include "app/render/icons.hpp"
#include "engine/base/names.hpp"
#include "engine/scene/formula.hpp"

namespace wakelab {

inline Rect last_item() { return {vec(ImGui::GetItemRectMin()), vec(ImGui::GetItemRectMax())}; }

/// The widgets that the panels are made of. Each has a label and a tooltip, and notes where it
/// was drawn, so that a script can find it.
class Controls {
 public:
  struct Slider {
    double low;
    double high;
    bool logarithmic = true;
    bool on_release = false;  // for a change that is too costly to make while dragging
    bool is_large = false;    // on a line of its own, below its label and its box
  };

  void begin_frame() {
    places_.clear();
    if (!std::exchange(is_hovered_, false)) hovered_.clear();
  }

  /// A heading that folds, with a word on the right about what is inside. True if it is open.
  bool section(const char* label, const char* icon, bool open = true,
               const std::string& remark = {}, ImU32 remark_colour = 0);

  /// A square button with no text. `name` is for scripts, and heads its tooltip.
  bool icon_button(const std::string& name, const char* icon, const char* help, bool lit = false,
                   ImU32 colour = 0);

  /// A pill that is lit while `on`. Pills fill a row, and then start the next.
  bool chip(const std::string& label, bool on, const char* help, bool is_first);

  /// One lit button for each value of an enumeration.
  template <class E>
  bool segments(const char* label, E& value, std::span<const std::string> labels,
                const char* help) {
    start_row(label);
    const int pressed = buttons(labels, help, static_cast<int>(value));
    if (pressed >= 0) value = static_cast<E>(pressed);
    return pressed >= 0;
  }

  /// `width` 0 fits the label.
  bool button(const char* label, const char* help, float width = 0, bool lit = false);

  /// A button that lies over the picture. `name` is for scripts.
  bool floating_button(const std::string& name, const std::string& label, const Vec2& corner,
                       const char* help);
  static Vec2 floating_size(const std::string& label) {
    return glm::ceil(size_of(label) + Vec2(em(1.2F), em(0.5F)));
  }
  /// A row of buttons that fills the panel. Returns the one that was pressed, or -1.
  int buttons(std::span<const std::string> labels, const char* help, int lit = -1);

  /// A slider beside a box for typing, which also takes values beyond the slider's ends.
  bool number(const char* label, double& value, const Slider& slider, const char* help);

  bool checkbox(const char* label, bool& value, const char* help);
  bool text(const char* label, std::string& value, const char* help);

  /// A formula in these variables, which changes on Enter. While what is typed is wrong, it says
  /// where and why, and the formula stays as it was. `words` are allowed besides.
  bool formula(const char* label, Formula& value, std::string_view variables, const char* help,
               std::span<const std::string> words = {});

  /// A line of a menu or a list, which may hold the user's text.
  bool item(const std::string& label, const std::string& remark = {}, bool is_lit = false);

  /// Begins a window in the middle that blocks the others for as long as `is_wanted`. If this is
  /// true, end it with ImGui::EndPopup.
  static bool dialog(const char* name, bool is_wanted, const Vec2& size);

  /// A dialog of a text and a row of answers, of which the first is lit. Returns the one that was
  /// pressed, or -1.
  int question(const char* name, bool is_wanted, const std::string& text,
               const std::vector<std::string>& answers);

  /// Of the formula that was last wrong, if it still is.
  [[nodiscard]] std::string formula_error() const {
    return mistakes_.empty() ? "" : mistakes_.begin()->second.what;
  }

  /// A drop-down list. Returns the item that was chosen, or -1. A label that starts with ## is not
  /// shown.
  int choice(const char* label, std::span<const std::string> items, const std::string& current,
             const char* help, float width = -FLT_MIN);

  /// Of the values for which `allowed` is true.
  template <class E, std::predicate<E> Allowed>
  bool choice(const char* label, E& value, const char* help, Allowed allowed) {
    std::vector<std::string> items;
    for (const auto& entry : all<E>) {
      if (allowed(entry.value)) items.emplace_back(entry.name);
    }
    const int chosen = choice(label, items, std::string(name_of(value)), help);
    if (chosen >= 0) value = from_name<E>(items[chosen]).value_or(value);
    return chosen >= 0;
  }

  template <class E>
  bool choice(const char* label, E& value, const char* help) {
    return choice(label, value, help, [](E) { return true; });
  }

  /// Boxes for the first `count` parts of a vector, named `name` x and so on.
  bool vector(const char* label, const std::string& name, Vec3& value, int count, const char* help);
  /// A slider with no label and no box, from 0 to 1.
  bool bare_slider(const char* name, float& share, float width, const char* help);
  /// A box for a number alone.
  bool number_box(const std::string& name, double& value, float width, const char* help);

  /// For a menu or a list that is open.
  static void close_on_escape() {
    if (ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape))) ImGui::CloseCurrentPopup();
  }
  /// A finger has no wheel, so a drag scrolls the window, if it starts while `may_start`.
  static void scroll_by_drag(bool may_start);
  /// Whether the pointer has stayed where it was last pressed.
  static bool is_tap() { return ImGui::GetIO().MouseDragMaxDistanceSqr[0] < em() * em(); }

  static void start_row(const char* label);
  static void heading(const std::string& text);

  /// Small print, wrapped to the panel.
  static void note(const std::string& text, ImU32 colour = 0);

  /// Notes the place of the last item, and gives it a tooltip.
  void mark(const std::string& name, const char* help, bool is_headed = false);

  [[nodiscard]] const std::map<std::string, Rect>& places() const { return places_; }

  std::string complaint;  // about what was last typed, until it has been shown

 private:
  struct Mistake {
    std::string text;
    std::string what;
    size_t position;
    Formula instead_of;
  };

  std::map<std::string, Rect> places_;
  std::map<std::string, Mistake> mistakes_;  // by label
  ImGuiID held_ = 0;                         // the slider whose change waits for the release
  double held_value_ = 0;
  std::string typed_;  // into the box that is active
  std::string hovered_;
  bool is_hovered_ = false;
  double hovered_since_ = 0;
};

}  // namespace wakelab
