#include <fmt/format.h>

#include "app/ui/panels.hpp"
#include "app/ui/theme.hpp"

namespace wakelab {

ImU32 colour_of(Trust level) {
  return level == Trust::good    ? theme::good()
         : level == Trust::rough ? theme::caution()
                                 : theme::alarm();
}

void trust_panel(Interface& ui) {
  const auto& findings = ui.workspace.status().findings;
  if (!findings) return;
  Controls::note(std::string(verdict(overall(*findings))), colour_of(overall(*findings)));
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ImGui::GetStyle().ItemSpacing.x, em(0.15F)});
  for (const Finding& finding : *findings) {
    // The mark differs in shape too, for those who cannot tell the colours apart.
    ImGui::TextColored(ImColor(colour_of(finding.level)), "%s",
                       finding.level == Trust::good    ? icon::good
                       : finding.level == Trust::rough ? icon::rough
                                                       : icon::poor);
    ImGui::SameLine(em(2.3F));
    Controls::note(finding.fact,
                   finding.level == Trust::good ? 0 : ImGui::GetColorU32(ImGuiCol_Text));
    if (!finding.advice.empty()) ui.controls.mark(finding.fact, finding.advice.c_str());
  }
  ImGui::PopStyleVar();
  const Reference& reference = ui.workspace.reference();
  Controls::note(
      fmt::format("The coefficients are on a length of {} m, and on:", brief(reference.length)));
  ReferenceChoice& chosen = ui.workspace.scene.reference;
  const double usual = ui.workspace.opening_speed();
  if (double speed = reference.speed; ui.controls.number(
          "A speed (m/s)", speed, {usual / 10, usual * 10},
          "The speed in the Reynolds number and the coefficients. It also sets the time step."))
    chosen.speed = speed;
  const Vec3& size = ui.workspace.scene.domain.size;
  if (double area = reference.area;
      size.z > 0 &&
      ui.controls.number("An area (m²)", area, {size.y * size.z / 1000, size.y * size.z},
                         "The area in the coefficients. At first it is the body's frontal area."))
    chosen.area = area;
}

}  // namespace wakelab
