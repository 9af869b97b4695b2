#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <bit>

#include "app/ui/panels.hpp"

namespace wakelab {
namespace {

std::string shape_of(const Variant& v) {
  if (v.traversal == Traversal::patches)
    return fmt::format("patches of {}, {} steps", v.patch_cells, v.steps);
  return fmt::format("{} {}x{}{}{}", name_of(v.traversal), v.block_x, v.block_y,
                     v.cells > 1 ? fmt::format(", {} cells", v.cells) : "",
                     v.steps > 1 ? fmt::format(", {} steps", v.steps) : "");
}

std::string facts_of(const BuildReport& build) {
  if (build.seconds == 0) return "Built into the program.";
  const std::string time =
      fmt::format("{} in {:.0f} ms.", build.cached ? "Loaded" : "Built", 1e3 * build.seconds);
  // OpenCL does not tell the rest.
  if (build.registers == 0)
    return fmt::format("{:.1f} kB shared. {}", build.shared_bytes / 1024.0, time);
  return fmt::format("{} registers, {} bytes spilled, {:.1f} kB shared, {:.0f} % occupancy. {}",
                     build.registers, build.spilled_bytes, build.shared_bytes / 1024.0,
                     100 * build.occupancy, time);
}

/// Returns the variant that the user has made of it.
Variant edit(Controls& controls, const Workload& work, Variant variant) {
  if (Traversal traversal = variant.traversal;
      controls.choice("Walk", traversal, "How a pass goes through the grid.", [&](Traversal other) {
        return !work.backend().objection(work, work.backend().usual_variant(work, other));
      }))
    return work.backend().usual_variant(work, traversal);
  for (const VariantKey& key : variant_keys()) {
    if (!key.belongs_to(variant.traversal)) continue;
    const int now = variant.*key.member;
    std::vector<std::string> items;
    for (int n = key.low; n <= key.high;
         n = n < 8 ? n + 1 : n + static_cast<int>(std::bit_floor(unsigned(n))) / 2) {
      Variant other = variant;
      other.*key.member = n;
      if (key.member == &Variant::steps) other = work.backend().with_usual_patches(work, other);
      if (!work.backend().objection(work, other)) items.push_back(std::to_string(n));
    }
    const int chosen =
        controls.choice(std::string(key.name).c_str(), items, std::to_string(now), key.help);
    if (chosen < 0) continue;
    variant.*key.member = std::stoi(items[chosen]);
    if (key.member == &Variant::steps) variant = work.backend().with_usual_patches(work, variant);
  }
  return variant;
}

/// Returns the variant that was clicked, or else the one in use.
Variant list_trials(Controls& controls, const KernelStatus& kernels) {
  Variant variant = kernels.in_use.variant;
  for (const auto& [build, mlups] : kernels.trials) {
    const std::string text = text_of(build.variant);
    if (ImGui::Selectable(fmt::format("{:.0f}##{}", mlups, text).c_str(),
                          build.variant == kernels.in_use.variant))
      variant = build.variant;
    controls.mark(
        text, fmt::format("{:.0f} MLUPS in a scratch tunnel.\n{}\n{}", mlups, text, facts_of(build))
                  .c_str());
    ImGui::SameLine(em(4.5F));
    ImGui::TextDisabled("%s", shape_of(build.variant).c_str());
  }
  return variant;
}

void show_source(std::string source) {
  const Vec2 room = vec(ImGui::GetIO().DisplaySize);
  ImGui::SetNextWindowPos(im(room / 2.0), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize(im(glm::min(Vec2(em(50), em(36)), 0.9 * room)));
  if (bool is_open = true;
      !ImGui::BeginPopupModal("Kernel source", &is_open, ImGuiWindowFlags_NoResize))
    return;
  ImGui::InputTextMultiline("##source", &source, {-1, -1}, ImGuiInputTextFlags_ReadOnly);
  ImGui::EndPopup();
}

}  // namespace

void kernel_panel(Interface& ui) {
  const Status& status = ui.workspace.status();
  if (!status.scene) return;
  const KernelStatus& kernels = *status.kernels;
  const BuildReport& in_use = kernels.in_use;
  Variant wanted = edit(ui.controls, workload_of(*status.scene, status.device), in_use.variant);
  Controls::note(kernels.building ? "Building." : facts_of(in_use));

  if (ui.controls.button("Tune", "Times the variants on a scratch grid, and keeps the fastest."))
    ui.workspace.submit(command::Tune{});
  ImGui::SameLine();
  if (ui.controls.button("Copy", "Copies the setting that forces this variant."))
    ImGui::SetClipboardText(("WAKELAB_KERNEL=" + text_of(in_use.variant)).c_str());
  if (!in_use.source.empty()) {
    ImGui::SameLine();
    if (ui.controls.button("Source", "Shows the source that was compiled."))
      ImGui::OpenPopup("Kernel source");
    show_source(in_use.source);
  }
  if (kernels.tuning)
    Controls::note(fmt::format("Tuning: {} to go in this round.", kernels.trials_left));
  if (!kernels.trials.empty()) Controls::note("MLUPS of each variant:");
  if (const Variant clicked = list_trials(ui.controls, kernels); clicked != in_use.variant)
    wanted = clicked;
  if (wanted != in_use.variant) ui.workspace.submit(command::ChooseKernels{wanted});
}

}  // namespace wakelab
