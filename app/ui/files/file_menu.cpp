#include "app/ui/panels.hpp"
#include "engine/io/csv.hpp"
#include "engine/io/vtk.hpp"

namespace wakelab {
namespace {

std::string plotted_csv(const Report& report) {
  if (report.reading() != nullptr) return csv_of(*report.reading());
  std::vector<std::pair<std::string, Signal>> columns;
  for (size_t n = 0; n < report.signals.size(); ++n) {
    const Quantity quantity = report.source.quantities()[n];
    if (quantity.dimension <= report.dimension)
      columns.emplace_back(report.source.name + "." + std::string(quantity.key), report.signals[n]);
  }
  return csv_of("time", columns);
}

}  // namespace

void export_plot(Interface& ui) {
  const std::shared_ptr<const Report> report = ui.workspace.status().report;
  if (!report) {
    ui.workspace.notice = {"There is nothing to export until the flow has started.", true};
    return;
  }
  ui.documents.ask_to_write("Export what is plotted", plain_name(report->source.name) + ".csv",
                            plotted_csv(*report));
}

void file_menu(Interface& ui) {
  Controls& controls = ui.controls;
  Documents& documents = ui.documents;
  if (controls.icon_button(
          "Files", icon::files,
          "Open, import, save and export. A file can also be dropped on the window."))
    ImGui::OpenPopup("Files");
  ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + em(0.3F)});
  ImGui::SetNextWindowSize({em(21), 0});
  if (!ImGui::BeginPopup("Files")) return;
  Controls::close_on_escape();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {em(0.5F), em(0.5F)});
  if (controls.item("New scene…", "Ctrl+N")) ui.starts.is_open = true;
  if (controls.item("Open…", "Ctrl+O")) documents.ask_to_open();
  if (controls.item("Import a shape…", "Ctrl+I")) documents.ask_to_import();
  ImGui::Separator();
  if (controls.item("Save the scene", "Ctrl+S")) documents.save();
  if (controls.item("Save as…", "Ctrl+Shift+S")) documents.ask_to_save(Copies::if_needed);
  if (system::has_folders() && controls.item("Save with its files…"))
    documents.ask_to_save(Copies::in_folder);
  if (has_checkpoints() && controls.item("Save a checkpoint…"))
    documents.ask_to_export("Save the scene and its flow, to go on from", ".h5", save_checkpoint);
  ImGui::Separator();
  if (controls.item("Copy link", "Ctrl+C")) copy_link(ui);
  if (system::has_folders()) {
    if (controls.item("Copy link to another site…")) ask_for_site(ui);
    if (controls.item("Open a copied link", "Ctrl+V")) open_copied_link(ui);
  }
  ImGui::Separator();
  if (controls.item("Export the field…", "VTK"))
    documents.ask_to_export(
        "Export the field for ParaView",
        ui.workspace.status().levels > 1 ? std::string(vtk_levels_ending) : ".vti",
        [](Run& run, const auto& path) { write_vtk(run.flow(), path); });
  if (controls.item("Export the plot…", "CSV")) export_plot(ui);
  if (!ui.preferences.recent.empty()) ImGui::Separator();
  for (const std::string& path : std::vector(ui.preferences.recent)) {
    const std::filesystem::path file(path);
    if (controls.item(file.filename().string(),
                      file.filename().string().size() < 20
                          ? file.parent_path().filename().string().substr(0, 16)
                          : ""))
      documents.open(path);
  }
  ImGui::PopStyleVar();
  ImGui::EndPopup();
}

}  // namespace wakelab
