#include "app/render/report_plot.hpp"
#include "app/ui/panels.hpp"
#include "app/ui/theme.hpp"
#include "app/ui/tools/tool.hpp"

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

template <class Contents>
void place(const char* name, const Rect& area, ImGuiWindowFlags flags, Contents contents) {
  ImGui::SetNextWindowPos(im(area.low));
  ImGui::SetNextWindowSize(im(area.size()));
  // The window is cleared to this colour, which is far cheaper than blending under software OpenGL.
  ImGui::Begin(name, nullptr,
               flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground);
  contents();
  if (flags != still) Controls::scroll_by_drag(!ImGui::IsAnyItemHovered());
  ImGui::End();
}

/// Its buttons shrink, within reason, so that the tools and the three for zooming all fit.
double tool_column_width(double height) {
  const double pitch = (height - em(1.2F)) / static_cast<double>(tools().size() + 3);
  return std::clamp<double>(std::floor(pitch + em(0.4F)), em(2.1F), em(2.6F));
}

/// A bar of large buttons, along the top or the bottom, or down the left.
template <class Contents>
void place_bar(const char* name, Rect& rest, int side, Contents contents) {
  const Rect area = cut(rest, side, side == left ? tool_column_width(rest.size().y) : em(2.6F));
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

bool plots_an_instrument(const Interface& ui) {
  const Scene& scene = ui.workspace.scene;
  return ui.sweeper.is_shown ||
         std::ranges::count(scene.instruments, scene.view.plot, &Instrument::name) > 0;
}

/// True if the sides are to have their labels.
bool place_panels(Interface& ui, Rect& rest) {
  bool shows_sides = false;
  place_tool_bar(ui, rest);
  place("Status bar", cut(rest, bottom, em() + 2 * ImGui::GetStyle().WindowPadding.y), still,
        [&] { status_bar(ui); });
  place("Side panel", cut_panel(rest, em(20.5F)), 0, [&] { shows_sides = side_panel(ui); });
  place_bar("Tools", rest, left, [&] { tool_buttons(ui, false); });
  if (ui.preferences.shows_plots) {
    const double height =
        std::min<double>(em(plots_an_instrument(ui) ? 12.5F : 9.6F), 0.4 * rest.size().y);
    place("Plots", cut(rest, bottom, height), still, [&] {
      ui.sweeper.is_shown ? sweep_plots(ui) : ui.plots.draw(ui.workspace, ui.controls);
    });
  }
  return shows_sides;
}

/// In the rest of the current window.
void presented_plot(Interface& ui) {
  const Vec2 corner = vec(ImGui::GetCursorScreenPos());
  const Rect area{corner, corner + vec(ImGui::GetContentRegionAvail())};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (ui.sweeper.is_shown) {
    draw_charts(list, area, ui.sweeper.sweep()->charts(ui.sweeper.points()), panel_inks());
  } else if (const auto& report = ui.workspace.status().report) {
    draw_report(list, area, *report, panel_inks());
  }
}

/// The flow keeps this share of the screen, whatever is shown beside it.
void place_presentation(Interface& ui, Rect& rest) {
  constexpr double flow_share = 0.705;
  const Scene& scene = ui.workspace.scene;
  const bool has_lesson = scene.lesson.exists();
  const bool has_plot = ui.preferences.shows_plots &&
                        (plots_an_instrument(ui) || ui.workspace.status().is_comparing ||
                         (has_lesson && !scene.view.plot.empty()));
  const auto bar = [&](Rect& from) {
    place_bar("Presenter bar", from, bottom, [&] { presenter_bar(ui); });
  };
  if (!has_lesson && !has_plot) return bar(rest);
  const Vec2 screen = rest.size();
  // As it was opened, so that a zoom does not move the panels.
  const Scene& opened = ui.workspace.document().original();
  const Vec2 shown = opened.view.region ? opened.view.region->size() : Vec2(opened.domain.size);

  if (screen.x > screen.y && shown.x < (scene.is_orbited() ? 4.5 : 1.7) * shown.y) {
    bar(rest);
    const double width = screen.x * (1 - flow_share * screen.y / rest.size().y);
    place("Lesson", cut(rest, right, width), 0, [&] {
      if (has_lesson) {
        lesson_buttons(ui);
        lesson_controls(ui);
        lesson_words(ui, ImGui::GetContentRegionAvail().y - em(has_plot ? 9.5F : 0));
        ImGui::Spacing();
      }
      if (has_plot) presented_plot(ui);
    });
    return;
  }
  // A long flow has the whole width, and all else lies under it.
  Rect strip = cut(rest, bottom, (1 - flow_share) * screen.y);
  const bool is_wide = screen.x > em(60);
  if (!has_lesson || !is_wide) bar(strip);
  if (has_plot)
    place("Plots", has_lesson ? cut(strip, right, 0.35 * screen.x) : strip, still,
          [&] { presented_plot(ui); });
  if (!has_lesson) return;
  if (is_wide) bar(strip);
  place("Lesson controls", cut(strip, right, em(has_plot ? 13 : 18)), 0, [&] {
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ImGui::GetStyle().ItemSpacing.x, em(0.08F)});
    lesson_buttons(ui);
    lesson_controls(ui);
    ImGui::PopStyleVar();
  });
  place("Lesson", strip, 0, [&] { lesson_words(ui, ImGui::GetContentRegionAvail().y); });
}

/// In a presentation it lies over the flow, which keeps its size.
void place_notice(Interface& ui, Rect& rest, std::vector<Rect>& covers) {
  if (!ui.controls.complaint.empty())
    ui.workspace.notice = {std::exchange(ui.controls.complaint, {}), true};
  const Notice& shown = ui.workspace.notice;
  if (shown.text.empty()) return;
  const double room =
      rest.size().x - em(4) - (shown.remedy ? size_of(shown.remedy->label).x + em(1.5F) : 0);
  const float height =
      ImGui::CalcTextSize(shown.text.c_str(), nullptr, false, static_cast<float>(room)).y;
  Rect left_over = rest;
  const Rect area = cut(ui.is_presenting ? left_over : rest, bottom,
                        height + 2 * ImGui::GetStyle().WindowPadding.y + em(0.4F));
  place("Notice", covers.emplace_back(area), 0, [&] {
    ImGui::GetWindowDrawList()->PushClipRect(im(area.low), im(area.high));
    ImGui::GetWindowDrawList()->AddRectFilled(im(area.low + Vec2(0, 1)), im(area.high),
                                              ImGui::GetColorU32(ImGuiCol_WindowBg));
    ImGui::GetWindowDrawList()->PopClipRect();
    notice(ui);
  });
}

void place_view_buttons(Interface& ui, const Rect& area, std::vector<Rect>& covers) {
  const std::array<std::string, 4> presets{"Side", "Top", "Behind", "Angle"};
  Vec2 corner(area.high.x - em(0.5F), area.low.y + em(0.7F));
  for (int n = 3; n >= 0; --n) {
    const Vec2 size = Controls::floating_size(presets[n]);
    corner.x -= size.x + em(0.2F);
    covers.push_back({corner, corner + size});
    if (ui.controls.floating_button(
            presets[n], presets[n], corner,
            "Looks along z, y or x, or from an angle (1 to 4). You draw on "
            "the plane that faces you. Dragging with the Move tool turns the view."))
      look_from(ui.workspace.scene, n);
  }
}

}  // namespace

void lay_out(Interface& ui, const Vec2& window_size, std::span<const PointerEvent> events) {
  Rect rest{Vec2(0), window_size};
  follow_lesson(ui);
  bool shows_sides = false;
  if (ui.is_presenting) {
    place_presentation(ui, rest);
  } else {
    shows_sides = place_panels(ui, rest);
  }
  std::vector<Rect> covers;
  place_notice(ui, rest, covers);
  const Scene& scene = ui.workspace.scene;
  const std::array<Rect, 2> areas =
      ui.display.twin() ? halves_of(rest, scene) : std::array{Rect{}, rest};
  ui.twin_area = areas[0];
  if (scene.is_orbited()) place_view_buttons(ui, areas[1], covers);
  if (shows_sides && !ui.canvas.is_dragging() &&
      (!scene.is_orbited() ||
       (ui.canvas.tool == Tool::move && ui.canvas.settings.selected_body.empty())))
    side_labels(ui, areas[1], covers);
  if (ui.open_side) covers.push_back(areas[1]);  // the click that closes its menu must not paint
  ui.canvas.handle(areas[1], std::move(covers), events);
  side_menu(ui);
  for (Gallery* gallery : {&ui.gallery, &ui.starts}) {
    if (const auto chosen = gallery->draw(ui.controls)) ui.documents.open(*chosen);
  }
  help(ui);
  ask_to_replace(ui);
  site_dialog(ui);
  ui.documents.work(ui.controls);
}

}  // namespace wakelab
