#include "app/ui/panels.hpp"
#include "app/ui/theme.hpp"

namespace wakelab {
namespace {

constexpr int left = 0;
constexpr int right = 1;
constexpr int top = 2;
constexpr int bottom = 3;

constexpr ImGuiWindowFlags still =
    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

/// Takes a strip off one side of `rest`, numbered as the sides of a domain are, and rules a line.
Rect cut(Rect& rest, int side, double depth) {
  const int axis = side / 2;
  const bool is_low = side % 2 == 0;
  depth = std::round(std::clamp(depth, 0.0, rest.size()[axis] / 2));
  Rect strip = rest;
  double& edge = (is_low ? rest.low : rest.high)[axis];
  (is_low ? strip.high : strip.low)[axis] = edge += is_low ? depth : -depth;
  Rect rule = strip;
  (is_low ? rule.low : rule.high)[axis] = edge + (is_low ? -1 : 1);
  ImGui::GetBackgroundDrawList()->AddRectFilled(im(rule.low), im(rule.high),
                                                ImGui::GetColorU32(ImGuiCol_Separator));
  return strip;
}

/// At the right, or below on a tablet that is held upright.
Rect cut_panel(Rect& rest, double width) {
  const Vec2 size = rest.size();
  return size.x < size.y ? cut(rest, bottom, 0.34 * size.y) : cut(rest, right, width);
}

/// A finger has no wheel, so a drag that starts beside the controls scrolls them.
void scroll_by_drag() {
  bool& is_held = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("held"));
  if (is_held) ImGui::SetScrollY(ImGui::GetScrollY() - ImGui::GetIO().MouseDelta.y);
  is_held = ImGui::IsMouseClicked(0) ? ImGui::IsWindowHovered() && !ImGui::IsAnyItemHovered()
                                     : is_held && ImGui::IsMouseDown(0);
}

template <class Contents>
void place(const char* name, const Rect& area, ImGuiWindowFlags flags, Contents contents) {
  ImGui::SetNextWindowPos(im(area.low));
  ImGui::SetNextWindowSize(im(area.size()));
  // The window is cleared to this colour, which is far cheaper than blending under software OpenGL.
  ImGui::Begin(name, nullptr,
               flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground);
  contents();
  if (flags != still) scroll_by_drag();
  ImGui::End();
}

/// A bar of large buttons, along the top or the bottom, or down the left.
template <class Contents>
void place_bar(const char* name, Rect& rest, int side, Contents contents) {
  const Rect area = cut(rest, side, em(2.6F));
  const float padding = std::round(em(0.3F));
  const float frame = std::floor((static_cast<float>(area.size()[side / 2]) - em()) / 2 - padding);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {padding, padding});
  place(name, area, side < 2 ? ImGuiWindowFlags_NoScrollbar : still, [&] {
    ImGui::PopStyleVar();
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {em(0.6F), std::max(0.0F, frame)});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {em(0.2F), em(0.2F)});
    contents();
    ImGui::PopStyleVar(2);
  });
}

void place_tool_bar(Interface& ui, Rect& rest) {
  const bool is_short = is_narrow(rest.size().x);
  place_bar("Tool bar", rest, top, [&] {
    scene_buttons(ui, is_short);
    if (!is_short) {
      ImGui::SameLine(0, em());
      flow_buttons(ui);
    }
    window_buttons(ui);
  });
  if (is_short) place_bar("Flow bar", rest, top, [&] { flow_buttons(ui); });
}

}  // namespace

void notice(Interface& ui) {
  const Notice notice = ui.workspace.notice;
  if (ui.controls.icon_button("Dismiss", icon::close, nullptr)) ui.workspace.notice = {};
  ImGui::SameLine();
  if (notice.remedy) {
    if (ui.controls.button(notice.remedy->label.c_str(), nullptr, 0, true))
      ui.workspace.submit(command::Cure{notice.remedy->solver});
    ImGui::SameLine();
  }
  ImGui::AlignTextToFramePadding();
  Controls::note(notice.text, notice.is_problem ? theme::alarm() : theme::good());
}

void side_panel(Interface& ui) {
  Controls& controls = ui.controls;
  const Status& status = ui.workspace.status();
  const Trust trust = status.findings ? overall(*status.findings) : Trust::good;
  // A lesson has the few controls that matter, so the others start folded.
  const Scene& scene = ui.workspace.scene;
  const bool is_free = !scene.lesson.exists();
  ImGui::PushID(is_free ? 0 : 1 + ui.workspace.status().openings);
  if (!is_free && controls.section("Lesson", icon::lesson)) {
    lesson_words(ui);
    lesson_controls(ui);
  }
  if (controls.section("Flow", icon::flow, is_free)) flow_panel(ui);
  if (controls.section("View", icon::view, is_free)) view_panel(ui);
  if (controls.section("Layers", icon::layers, is_free)) layer_panel(ui);
  if (controls.section("Obstacles", icon::bodies, is_free)) obstacle_panel(ui);
  if (controls.section("Instruments", icon::instrument, is_free)) instrument_panel(ui);
  if (controls.section("Sweep", icon::sweep, !scene.sweep.key.empty())) sweep_panel(ui);
  if (controls.section("Formulas", icon::formula, false)) formula_panel(ui);
  if (controls.section("Video", icon::video, false)) record_panel(ui);
  if (controls.section("Trust", icon::trust, false,
                       status.findings ? std::string(name_of(trust)) : "", colour_of(trust)))
    trust_panel(ui);
  if (controls.section("Solver", icon::solver, false, grid_of(ui.workspace.scene.domain).label()))
    solver_panel(ui);
  if (controls.section("Kernel", icon::kernel, false)) kernel_panel(ui);
  ImGui::PopID();
}

void lay_out(Interface& ui, const Vec2& window_size, std::span<const PointerEvent> events) {
  const float padding = 2 * ImGui::GetStyle().WindowPadding.y;
  Rect rest{Vec2(0), window_size};
  const bool has_lesson = ui.workspace.scene.lesson.exists();
  if (ui.is_presenting) {
    place_bar("Presenter bar", rest, bottom, [&] { presenter_bar(ui); });
    if (has_lesson) {
      place("Lesson", cut_panel(rest, em(15.5F)), 0, [&] {
        lesson_words(ui);
        lesson_controls(ui);
      });
    }
  } else {
    place_tool_bar(ui, rest);
    place("Status bar", cut(rest, bottom, em() + padding), still, [&] { status_bar(ui); });
    place("Side panel", cut_panel(rest, em(20.5F)), 0, [&] { side_panel(ui); });
    place_bar("Tools", rest, left, [&] { tool_buttons(ui, false); });
  }
  const Scene& scene = ui.workspace.scene;
  const bool measures =
      ui.sweeper.is_shown ||
      std::ranges::count(scene.instruments, scene.view.plot, &Instrument::name) > 0;
  if (ui.preferences.shows_plots &&
      (!ui.is_presenting || measures || (has_lesson && !scene.view.plot.empty()))) {
    place("Plots",
          cut(rest, bottom, std::min<double>(em(measures ? 12.5F : 9.6F), 0.4 * rest.size().y)),
          still, [&] {
            ui.sweeper.is_shown ? sweep_plots(ui) : ui.plots.draw(ui.workspace, ui.controls);
          });
  }
  if (!ui.controls.complaint.empty())
    ui.workspace.notice = {std::exchange(ui.controls.complaint, {}), true};
  if (const Notice& shown = ui.workspace.notice; !shown.text.empty()) {
    const double room =
        rest.size().x - em(4) - (shown.remedy ? size_of(shown.remedy->label).x + em(1.5F) : 0);
    const float height =
        ImGui::CalcTextSize(shown.text.c_str(), nullptr, false, static_cast<float>(room)).y;
    place("Notice", cut(rest, bottom, height + padding + em(0.4F)), 0, [&] { notice(ui); });
  }
  const std::array<Rect, 2> areas =
      ui.display.twin() ? halves_of(rest, scene) : std::array{Rect{}, rest};
  ui.twin_area = areas[0];
  ui.canvas.handle(areas[1], events);
  if (const auto lesson = ui.gallery.draw(ui.controls)) ui.documents.open(*lesson);
  help(ui);
  ask_to_replace(ui);
  site_dialog(ui);
  ui.documents.work(ui.controls);
}

}  // namespace wakelab
