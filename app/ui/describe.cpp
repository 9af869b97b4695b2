#include "app/ui/panels.hpp"
#include "engine/io/json.hpp"
#include "engine/scene/write.hpp"

namespace wakelab {
namespace {

Json corners_of(const Rect& rect) { return {rect.low.x, rect.low.y, rect.high.x, rect.high.y}; }

void add_course(const Interface& ui, Json& json) {
  const Status& status = ui.workspace.status();
  json["page"] = ui.workspace.scene.lesson.page;
  json["beat"] = name_of(ui.workspace.scene.lesson.beat());
  json["rules"] = Json::object();
  for (const Ruling& ruling : ui.lesson.rulings) json["rules"][ruling.text] = ruling.is_met;
  json["changes"] = Json::object();
  for (const Change& change : status.report ? status.report->changes() : std::vector<Change>())
    json["changes"][change.after.label] = {change.before, change.after.value};
  json["comparing"] = !ui.twin_area.empty();
  if (ui.display.twin())
    json["twin"] = {{"time", ui.display.twin()->frame.time},
                    {"max_speed", ui.display.twin()->frame.peak_speed}};
  json["sweep"] = {{"running", ui.sweeper.is_running()}, {"points", ui.sweeper.points().size()}};
  json["readings"] = Json::object();
  for (size_t n = 0; status.report && n < status.report->readings.size(); ++n) {
    const Reading& reading = status.report->readings[n];
    for (const Term& term : reading.all_terms())
      json["readings"][reading.name][term.key] = term.value;
  }
}

void add_view(const Interface& ui, Json& json) {
  const View& view = ui.workspace.scene.view;
  json["view"] = {{"field", name_of(view.field)},
                  {"range", {ui.scales.field.range.x, ui.scales.field.range.y}},
                  {"camera", {view.camera.azimuth, view.camera.elevation, view.camera.zoom}},
                  {"resolution", ui.stage.scale()},
                  {"render_seconds", ui.stage.seconds()},
                  {"readout", ui.readout},
                  {"presenter", ui.is_presenting},
                  {"light", ui.preferences.light}};
}

void add_handles(const Interface& ui, Json& json) {
  const Workspace& workspace = ui.workspace;
  const Rect& canvas = ui.canvas.area();
  json["plane"] = {{"axis", ui.canvas.camera().plane.axis},
                   {"place", ui.canvas.camera().plane.place}};
  if (const auto selection = selection_of(workspace, ui.canvas.settings.selected_body)) {
    const Camera camera = ui.canvas.camera();
    for (const Handle& handle : handles_of(*selection, camera)) {
      const Vec2 at = camera.to_picture(handle.at);
      const Vec2 place(canvas.low.x + at.x, canvas.high.y - at.y);
      json["controls"][handle.name()] = corners_of(Rect{place, place}.grown(4));
    }
  }
}

}  // namespace

std::string describe(const Interface& ui) {
  const Workspace& workspace = ui.workspace;
  const Status& status = workspace.status();
  const Rect& canvas = ui.canvas.area();
  Json json{{"running", status.scene != nullptr},
            {"paused", workspace.paused()},
            {"building", status.building},
            {"builds", status.builds},
            {"time", status.time},
            {"steps", status.step},
            {"shown_time", ui.display.frame().time},
            {"max_speed", ui.display.frame().peak_speed},
            {"frame", ui.frame},
            {"fps", ui.frames_per_second},
            {"mlups", status.mlups},
            {"edit_seconds", status.edit_seconds},
            {"devices", status.device.count()},
            {"backend", status.device.backend->names().key},
            {"display_path", ui.display.samples().path()},
            {"reynolds", workspace.reference().reynolds()},
            {"notice", workspace.notice.text},
            {"recording",
             {{"busy", ui.recording.is_busy()},
              {"frames", ui.recording.frames()},
              {"path", ui.recording.path().string()}}},
            {"size", {ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y}},
            {"canvas", corners_of(canvas)},
            {"region", corners_of(Camera(workspace.scene, canvas.size()).area)},
            {"bodies", Json::object()},
            {"controls", Json::object()}};
  add_view(ui, json);
  json["scene"] = scene_text(workspace.scene);
  json["copied"] = ui.copied;
  json["idle_gpu"] = ui.idle_gpu;
  json["input_waiting"] = ui.has_input_waiting || workspace.is_ahead();
  add_course(ui, json);
  json["modified"] = workspace.document().is_modified();
  json["formula_error"] = ui.controls.formula_error();
  for (const Placement& place : workspace.shown_places)
    json["places"][place.name] = json_of(place.at, 2);
  json["selected"] = ui.canvas.settings.selected_body;
  if (status.scene) {
    const Scheme scheme = status.scene->scheme();
    json["kernel"] = text_of(status.kernels->in_use.variant);
    json["tuning"] = status.kernels->tuning;
    json["trials"] = status.kernels->trials.size();
    json["lattice"] = name_of(scheme.lattice);
    json["collision"] = name_of(scheme.collision);
    json["precision"] = name_of(scheme.precision);
    json["grid"] = json_of(grid_of(status.scene->domain).size, status.scene->dimension());
    json["levels"] = status.levels;
    const Obstacles obstacles(*status.scene, workspace.obstacles());
    for (const BodyGroup& group : obstacles.groups())
      json["bodies"][group.name] =
          corners_of(Rect{Vec2(group.bounds.low), Vec2(group.bounds.high)});
  }
  if (status.findings) json["trust"] = name_of(overall(*status.findings));
  if (status.report)
    json["plot"] = {{"source", status.report->source.name},
                    {"strouhal", json_of(status.report->strouhal)}};
  for (const Curve& curve : ui.plots.curves())
    json["plot"]["samples"][curve.label] = curve.signal.values.size();
  for (const auto& [name, place] : ui.controls.places()) json["controls"][name] = corners_of(place);
  add_handles(ui, json);
  return text_of(json);
}

}  // namespace wakelab
