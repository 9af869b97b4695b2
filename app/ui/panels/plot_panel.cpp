#include "app/ui/panels/plot_panel.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include <ranges>
#include "app/render/report_plot.hpp"
#include "app/ui/theme.hpp"
#include "engine/analysis/statistics.hpp"

namespace wakelab {
namespace {

/// To the right of the group of text that has just ended.
void end_column() { ImGui::SameLine(std::max(em(12), ImGui::GetItemRectSize().x + em(1.5F))); }

/// False unless two flows are compared.
bool show_changes(const Report& report, size_t most) {
  const std::vector<Change> changes = report.changes();
  for (const Change& change : changes | std::views::take(most))
    ImGui::TextUnformatted(text_of(change).c_str());
  return !changes.empty();
}

std::optional<Vec2> pointer_on_item() {
  return ImGui::IsItemHovered() ? std::optional(vec(ImGui::GetMousePos())) : std::nullopt;
}

/// Fills `size` at the cursor.
void plot(const char* name, const Vec2& size, std::span<const Curve> curves, const PlotAxes& axes) {
  const Vec2 corner = vec(ImGui::GetCursorScreenPos());
  ImGui::InvisibleButton(name, im(glm::max(size, 1.0)));
  const std::string values = draw_plot(*ImGui::GetWindowDrawList(), {corner, corner + size}, curves,
                                       axes, panel_inks(), pointer_on_item());
  if (!values.empty()) ImGui::SetTooltip("%s", values.c_str());
}

std::string source_label(const Source& source) {
  return source.kind == Source::Kind::total    ? "All bodies"
         : source.kind == Source::Kind::energy ? "The whole flow"
         : source.kind == Source::Kind::side   ? "Side: " + source.name
         : source.kind == Source::Kind::probe  ? "Probe: " + source.name
                                               : source.name;
}

}  // namespace

PlotInks panel_inks() {
  return {ImGui::GetColorU32(ImGuiCol_TextDisabled),
          ImGui::GetColorU32(ImGuiCol_Separator),
          ImGui::GetColorU32(ImGuiCol_Text),
          {theme::caution(), theme::accent(), theme::good()}};
}

void plot_beside(std::span<const Chart> charts, std::span<const Budget> budgets) {
  end_column();
  const Vec2 corner = vec(ImGui::GetCursorScreenPos());
  const Rect area{corner, corner + glm::max(vec(ImGui::GetContentRegionAvail()), 1.0)};
  ImGui::InvisibleButton("Charts", im(area.size()));
  draw_budgets(*ImGui::GetWindowDrawList(), area, budgets, panel_inks());
  const std::string values =
      draw_charts(*ImGui::GetWindowDrawList(), area, charts, panel_inks(), pointer_on_item());
  if (!values.empty()) ImGui::SetTooltip("%s", values.c_str());
}

void PlotPanel::prepare(const Report& report) {
  curves_ = report.curves();
  spectra_.clear();
  means_.clear();
  std::vector<Statistics> found;
  double largest = 1000 * report.noise;
  double strongest = -1;
  for (const Curve& curve : curves_) {
    const Signal recent = report.averaged_part(curve.signal);
    const Statistics statistics = statistics_of(recent);
    found.push_back(statistics);
    largest = std::max({largest, std::abs(statistics.mean), statistics.rms});
    if (statistics.rms <= strongest) continue;
    strongest = statistics.rms;
    Signal spectrum = spectrum_of(recent);
    const double highest = 2.5 * std::max(0.4, report.strouhal.value_or(0)) / report.passing_time;
    spectra_ = {{"Amplitude of " + curve.label, curve.unit, spectrum.between(0, highest)}};
    spectra_[0].ink = curve.ink < 0 ? static_cast<int>(found.size()) - 1 : curve.ink;
  }
  const int decimals = std::clamp(3 - static_cast<int>(std::floor(std::log10(largest))), 0, 12);
  faintest_ = 0.01 * largest;
  std::ranges::move(report.curves(true), std::back_inserter(curves_));
  for (size_t n = 0; n < found.size() && !curves_[n].signal.times.empty(); ++n) {
    const double shown =
        std::round(found[n].mean * std::pow(10, decimals)) / std::pow(10, decimals) +
        0.0;  // never -0
    const Curve& curve = curves_[n];
    means_.push_back(decimals > 5
                         ? fmt::format("{} {} ± {} {}", curve.label, brief(shown),
                                       brief(rounded(found[n].rms, largest, 4), 2), curve.unit)
                         : fmt::format("{} {:.{}f} ± {:.{}f} {}", curve.label, shown, decimals,
                                       found[n].rms, decimals, curve.unit));
  }
}

void PlotPanel::choose(Workspace& workspace, Controls& controls, const Report& report) {
  std::vector<std::string> items(report.sources.size());
  std::ranges::transform(report.sources, items.begin(), source_label);
  if (const int chosen = controls.choice("##Source", items, source_label(report.source),
                                         "The body, probe or instrument to plot.", em(10));
      chosen >= 0) {
    workspace.scene.view.plot = report.sources[chosen].name;
  }
  const std::vector<PlotGroup> groups = report.source.groups();
  if (groups.size() < 2) return;
  items.resize(groups.size());
  std::ranges::transform(groups, items.begin(), &PlotGroup::label);
  if (const int chosen =
          controls.choice("##Quantity", items, report.group.label, "The quantity to plot.", em(10));
      chosen >= 0) {
    workspace.scene.view.quantity = groups[chosen].key;
  }
}

void PlotPanel::draw(Workspace& workspace, Controls& controls) {
  const std::shared_ptr<const Report> report = workspace.status().report;
  if (!report) return;
  if (const Reading* reading = report->reading()) {
    ImGui::BeginGroup();
    choose(workspace, controls, *report);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, em(0.15F)});
    if (!show_changes(*report, 6)) {
      for (const Term& term :
           reading->shown_terms() | std::views::take(reading->note.empty() ? 6 : 4))
        ImGui::TextUnformatted(text_of(term).c_str());
    }
    ImGui::PushTextWrapPos(em(14));
    ImGui::TextDisabled("%s", reading->note.c_str());
    ImGui::PopTextWrapPos();
    ImGui::PopStyleVar();
    ImGui::EndGroup();
    return plot_beside(reading->charts, reading->budgets);
  }
  if (std::exchange(prepared_, report) != report) prepare(*report);

  ImGui::BeginGroup();
  choose(workspace, controls, *report);
  if (report->source.kind == Source::Kind::energy) {
    if (const std::vector<double>& values = curves_[0].signal.values; !values.empty())
      ImGui::Text("Kinetic energy\n%s J/kg", brief(values.back()).c_str());
    ImGui::EndGroup();
    end_column();
    return plot("Time", vec(ImGui::GetContentRegionAvail()), curves_, time_axes(*report));
  }
  if (!show_changes(*report, 3)) {
    ImGui::BeginGroup();
    for (const std::string& mean : means_) ImGui::TextUnformatted(mean.c_str());
    ImGui::EndGroup();
    controls.mark("Means",
                  "The mean ± the r.m.s. swing about it, over the second half of the time since "
                  "the last change. A sine wave's amplitude is 1.41 times that swing.");
  }
  if (report->source.has_forces()) {
    ImGui::TextUnformatted(report->strouhal ? fmt::format("St {:.3f}", *report->strouhal).c_str()
                                            : "No St");
    ImGui::SameLine();
    ImGui::TextDisabled(report->strouhal ? "on %s m" : "(length %s m)",
                        brief(workspace.reference().length).c_str());
    controls.mark("Reference length",
                  "Every coefficient is based on the largest body's height or chord. A larger body "
                  "changes them all.");
  }
  ImGui::EndGroup();

  end_column();
  const Vec2 room = vec(ImGui::GetContentRegionAvail());
  plot("Time", room * Vec2(0.64, 1), curves_, time_axes(*report));
  controls.mark("Time plot", nullptr);
  ImGui::SameLine();
  plot("Spectrum", vec(ImGui::GetContentRegionAvail()), spectra_,
       {"f", "Hz", true, -infinity, faintest_});
}

}  // namespace wakelab
