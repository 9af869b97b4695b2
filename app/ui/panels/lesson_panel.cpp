#include <fmt/format.h>

#include "app/ui/panels.hpp"
#include "app/ui/theme.hpp"

namespace wakelab {
namespace {

void slider_for(Interface& ui, const LessonControl& control, double value) try {
  const Vec2& range = control.range;
  const std::string& label = control.label.empty() ? control.key : control.label;
  if (ui.controls.number(
          label.c_str(), value,
          {range.x, range.y, range.x > 0 && range.y >= 10 * range.x, false, ui.is_presenting},
          ("The lesson's own control, for " + control.key + ".").c_str()))
    ui.workspace.scene = edited(ui.workspace.scene, {{control.key, {value}}});
} catch (const InputError& error) {
  ui.workspace.notice = {error.what(), true};
}

void rule_rows(Interface& ui) {
  Scene& scene = ui.workspace.scene;
  for (const Ruling& ruling : ui.lesson.rulings) {
    ImGui::TextColored(ImColor(ruling.is_met ? theme::good() : theme::alarm()), "%s",
                       ruling.is_met ? icon::good : icon::poor);
    ImGui::SameLine(em(2.3F));
    Controls::note(ruling.text + ".", ruling.is_met ? 0 : ImGui::GetColorU32(ImGuiCol_Text));
  }
  if (ui.lesson.has_changed_keys &&
      ui.controls.button("Put it back", "Gives the tunnel the values that the task sets.")) {
    try {
      scene = edited(scene, scene.lesson.rules.held);
    } catch (const InputError& error) {
      ui.workspace.notice = {error.what(), true};
    }
  }
  ui.controls.text("Your name", scene.lesson.student,
                   "It is saved with the scene, for whoever marks it.");
}

bool is_on_task(const Lesson& lesson) {
  return lesson.is_homework() && lesson.page == lesson.last_page();
}

}  // namespace

void follow_lesson(Interface& ui) {
  const Workspace& workspace = ui.workspace;
  const Scene& scene = workspace.scene;
  if (ui.lesson.revision == workspace.revision()) return;
  LessonState& state = ui.lesson = {workspace.revision()};
  for (const LessonControl& control : scene.lesson.controls)
    state.values.push_back(number_at(scene, control.key));
  if (!is_on_task(scene.lesson)) return;
  state.rulings = rule_on_bodies(scene.lesson, scene, workspace.obstacles());
  if (scene.lesson.rules.held.empty()) return;
  state.has_changed_keys =
      !state.rulings.emplace_back(rule_on_keys(scene, scene.lesson.rules.held)).is_met;
}

void lesson_words(Interface& ui, double height) {
  const Scene& scene = ui.workspace.scene;
  const Lesson& lesson = scene.lesson;
  const Beat beat = lesson.beat();
  const std::string& text = beat == Beat::opening   ? lesson.text
                            : beat == Beat::explain ? lesson.step().answer
                                                    : lesson.step().ask;
  ImGui::PushFont(Gui::bold_font());
  Controls::note(
      beat == Beat::opening
          ? scene.title
          : fmt::format("{}: {} of {}",
                        std::array{"", "Predict", "Watch", "Explain"}[static_cast<size_t>(beat)],
                        (lesson.page + 1) / 2, lesson.steps.size()),
      beat == Beat::predict   ? theme::caution()
      : beat == Beat::explain ? theme::good()
                              : theme::accent());
  ImGui::PopFont();
  const float width = ImGui::GetContentRegionAvail().x;
  const auto needed = [&](const std::string& words, float scale) {
    return scale * ImGui::CalcTextSize(words.c_str(), nullptr, false, width / scale).y;
  };
  height -= ImGui::GetTextLineHeightWithSpacing();
  if (beat == Beat::explain && needed(lesson.step().ask + "\n\n" + text, 1) < height)
    Controls::note(lesson.step().ask);
  float scale = 1;
  while (scale > 0.7F && needed(text, scale) > height) scale -= 0.04F;
  ImGui::SetWindowFontScale(scale);
  Controls::note(text, ImGui::GetColorU32(ImGuiCol_Text));
  ImGui::SetWindowFontScale(1);
}

void lesson_buttons(Interface& ui) {
  const Lesson& lesson = ui.workspace.scene.lesson;
  const Beat beat = lesson.beat();
  const bool is_last = lesson.page == lesson.last_page() && beat != Beat::watch;
  const std::array<std::string, 2> labels{"Back", is_last                 ? "More"
                                                  : beat == Beat::predict ? "Try it"
                                                  : beat == Beat::watch   ? "Explain"
                                                                          : "Next"};
  const int pressed = ui.controls.buttons(labels, "Page Up and Page Down do the same.", 1);
  if (pressed == 1 && is_last) ui.gallery.is_open = true;
  if (pressed >= 0) ui.workspace.submit(command::TurnPage{2 * pressed - 1});
}

void lesson_controls(Interface& ui) {
  const std::vector<LessonControl> controls = ui.workspace.scene.lesson.controls;
  const std::vector<std::optional<double>>& values = ui.lesson.values;
  ImGui::PushID("Lesson");
  for (size_t n = 0; n < std::min(controls.size(), values.size()); ++n) {
    if (values[n]) slider_for(ui, controls[n], *values[n]);
    if (!values[n])
      Controls::note("No slider: " + controls[n].key + " is not a number of this scene.");
  }
  ImGui::PopID();
  if (is_on_task(ui.workspace.scene.lesson) && !ui.is_presenting) rule_rows(ui);
}

void draw_ruling(const Interface& ui, Page& page) {
  const Scene& scene = ui.workspace.scene;
  const std::vector<Ruling>& rulings = ui.lesson.rulings;
  if (rulings.empty() || scene.bodies.empty()) return;
  const auto broken = std::ranges::find(rulings, false, &Ruling::is_met);
  const Vec2 at =
      scene.lesson.area ? page.place({scene.lesson.area->low, scene.slice()}) : page.area.low;
  page.label(at + Vec2(0, em(0.5F)), Vec2(0),
             broken == rulings.end() ? "Every rule is met" : broken->text,
             broken == rulings.end() ? im(page.look.accents[2], 1) : theme::alarm());
}

}  // namespace wakelab
