#include "app/ui/panels.hpp"

namespace wakelab {
namespace {

const char* help_for(Field field) {
  switch (field) {
    case Field::speed: return "Speed is the size of the velocity. It is zero on a wall at rest.";
    case Field::velocity_x:
      return "Velocity along the tunnel. Where it is negative, the flow has separated and runs "
             "backwards.";
    case Field::velocity_y:
    case Field::velocity_z:
      return "Velocity across the tunnel shows upwash, downwash and the swing of a wake.";
    case Field::pressure:
      return "Pressure is highest where the stream stops, and lowest in the cores of vortices.";
    case Field::density:
      return "Density only mirrors the pressure, since the solver's fluid is slightly "
             "compressible.";
    case Field::vorticity:
      return "Vorticity is twice the fluid's rate of spin, positive anticlockwise. It is made at "
             "walls.";
    case Field::total_pressure:
      return "Static plus dynamic pressure. Bernoulli keeps it constant, so it falls where "
             "friction has acted.";
    case Field::temperature:
      return "The flow carries heat along, and conduction spreads it. Warm fluid is lighter, and "
             "rises.";
    case Field::schlieren:
      return "The size of the temperature's gradient, which bends light. It is brightest where the "
             "most heat is conducted.";
    case Field::none: break;
  }
  return "No field: a plain ground for smoke, dye and lines.";
}

void range_row(Interface& ui) {
  View& view = ui.workspace.scene.view;
  const char* help = "The values at the two ends of the colours. Typing one locks them.";
  Vec2 range = view.range.value_or(ui.scales.field.range);
  Controls::start_row("Range");
  const float width = (ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight()) / 2 -
                      ImGui::GetStyle().ItemSpacing.x;
  for (const int end : {0, 1}) {
    const double span = range.y - range.x;
    if (ui.controls.number_box(end == 0 ? "Lowest" : "Highest", range[end], width, help)) {
      if (range.x >= range.y) range[1 - end] = range[end] + (end == 0 ? span : -span);
      view.range = range;
    }
    ImGui::SameLine();
  }
  if (ui.controls.icon_button(
          "Lock", view.range ? icon::lock : icon::unlock,
          "Keeps the range as it is, so that two flows can be compared by colour.",
          view.range.has_value()))
    view.range = view.range ? std::nullopt : std::optional(range);
}

void orbit_rows(Interface& ui) {
  Scene& scene = ui.workspace.scene;
  View& view = scene.view;
  const std::array<std::string, 2> modes{"Slice", "3D"};
  ui.controls.segments("Look at", view.mode, modes,
                       "One plane, square on, or the whole flow in perspective.");
  if (scene.is_orbited()) {
    const std::array<std::string, 3> coatings{"Plain", "Pressure", "Shear"};
    ui.controls.segments("Surfaces", view.surface, coatings,
                         "Colours the bodies by the pressure on them, or by the fluid's friction.");
    const std::array<std::string, 3> reveals{"Whole", "Cut", "Glass"};
    ui.controls.segments("Bodies", view.bodies, reveals,
                         "Cuts away what is in front of the slice, or lets the flow show through.");
  }
  if (double slice = scene.slice();
      ui.controls.number("Slice z (m)", slice, {0, scene.domain.size.z, false},
                         "The plane that is shown and painted on."))
    view.slice = std::clamp(slice, 0.0, scene.domain.size.z);
  for (int axis = 0; axis < 2 && scene.shows(Layer::slice); ++axis) {
    std::optional<double>& place = axis == 0 ? view.slice_x : view.slice_y;
    if (place && ui.controls.number(axis == 0 ? "Slice x (m)" : "Slice y (m)", *place,
                                    {0, scene.domain.size[axis], false},
                                    "Its vorticity is the part normal to it."))
      place = std::clamp(*place, 0.0, scene.domain.size[axis]);
  }
}

}  // namespace

void look_from(Scene& scene, int preset) {
  if (scene.dimension() == 2) return;
  const Orbit wanted = std::array{Orbit{0, 0}, Orbit{0, 90}, Orbit{90, 0}, Orbit{}}[preset];
  scene.view.mode = Mode::orbit;
  scene.view.camera.azimuth = wanted.azimuth;
  scene.view.camera.elevation = wanted.elevation;
}

void field_choice(Interface& ui, const char* label, float width) {
  Scene& scene = ui.workspace.scene;
  std::vector<Field> fields;
  std::vector<std::string> labels;
  for (const auto& entry : all<Field>) {
    if (!scene.offers(entry.value)) continue;
    fields.push_back(entry.value);
    labels.emplace_back(label_of(entry.value));
  }
  const int chosen = ui.controls.choice(label, labels, std::string(label_of(scene.view.field)),
                                        help_for(scene.view.field), width);
  if (chosen < 0) return;
  scene.view.field = fields[chosen];
  scene.view.range.reset();
  scene.view.layers.insert(Layer::slice);
}

void view_panel(Interface& ui) {
  Scene& scene = ui.workspace.scene;
  View& view = scene.view;
  Controls& controls = ui.controls;
  field_choice(ui, "Field", -FLT_MIN);
  ImGui::BeginDisabled(view.field == Field::none);
  controls.choice("Colours", view.colormap,
                  "Each map changes evenly in lightness and suits colour blindness. Dusk and paper "
                  "are centred on zero.");
  range_row(ui);
  ImGui::EndDisabled();
  if (controls.chip(
          "Time average", view.average,
          "Shows the mean since the last change, in which a vortex street becomes a smooth wake.",
          true))
    view.average = !view.average;
  ImGui::BeginDisabled(!scene.is_fed());
  if (controls.chip("Fluid's frame", view.frame == ReferenceFrame::fluid,
                    "Takes the free stream away, as if the body moved through still air. "
                    "Streamlines change; vorticity does not.",
                    false))
    view.frame =
        view.frame == ReferenceFrame::fluid ? ReferenceFrame::tunnel : ReferenceFrame::fluid;
  ImGui::EndDisabled();
  if (controls.chip("Light", view.background == Background::light,
                    "A light ground, for a bright room or for print.", false))
    view.background = view.background == Background::light ? Background::dark : Background::light;
  if (scene.dimension() == 3) orbit_rows(ui);
}

}  // namespace wakelab
