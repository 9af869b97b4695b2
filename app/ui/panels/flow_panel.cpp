#include "app/ui/panels.hpp"
#include "engine/setup/operations.hpp"

namespace wakelab {

namespace {

void fluid_rows(Interface& ui) {
  // Kinematic viscosity and density at 20 degrees Celsius.
  const std::array<Vec2, 3> fluids{{{1.5e-5, 1.2}, {1e-6, 1000}, {1e-4, 900}}};
  const std::array<std::string, 4> labels{"Air", "Water", "Oil", "Own"};
  FluidProperties& fluid = ui.workspace.scene.fluid;
  const Vec2 now(ui.workspace.reference().viscosity, fluid.density);
  auto chosen = static_cast<int>(std::ranges::find(fluids, now) - fluids.begin());
  if (ui.controls.segments("Fluid", chosen, labels,
                           "Sets the viscosity and the density, and so the Reynolds number. Own "
                           "goes back to the scene's, which the sliders below change.")) {
    const FluidProperties& own = ui.workspace.document().original().fluid;
    const Vec2 wanted =
        chosen < 3 ? fluids[chosen] : Vec2(own.viscosity.value_or(now.x), own.density);
    std::tie(fluid.viscosity, fluid.density) = std::pair(wanted.x, wanted.y);
  }
  ui.controls.number("Density (kg/m³)", fluid.density, {0.1, 20'000},
                     "It scales the pressures and the forces, and leaves the flow as it is.");
}

void gravity_row(Interface& ui) {
  Vec3& gravity = ui.workspace.scene.fluid.gravity;
  if (double size = glm::length(gravity);
      ui.controls.number("Gravity (m/s²)", size, {0, 20, false},
                         "It makes warm fluid rise, and free bodies sink or float."))
    gravity = size * (gravity == Vec3(0) ? Vec3(0, -1, 0) : glm::normalize(gravity)) + 0.0;
}

}  // namespace

void reynolds_slider(Interface& ui) {
  const Reference& reference = ui.workspace.reference();
  double reynolds = reference.reynolds();
  if (ui.controls.number("Reynolds", reynolds, {0.1, 1e7},
                         "Speed times length over viscosity: inertia against friction. Changing it "
                         "changes the viscosity.")) {
    ui.workspace.scene.fluid.viscosity =
        reference.speed * reference.length / std::clamp(reynolds, 1e-4, 1e10);
  }
}

void flow_panel(Interface& ui) {
  Scene& scene = ui.workspace.scene;
  const Reference& reference = ui.workspace.reference();
  reynolds_slider(ui);
  if (auto speed = driving_speed(scene)) {
    const double usual = ui.workspace.opening_speed();
    if (ui.controls.number("Speed (m/s)", *speed, {usual / 10, usual * 10},
                           "The speed of the inflow, or of the moving wall."))
      set_driving_speed(scene, *speed);
  }
  fluid_rows(ui);
  double viscosity = reference.viscosity;
  const double usual = ui.workspace.opening_speed() * reference.length;
  if (ui.controls.number("Viscosity (m²/s)", viscosity, {usual / 1e7, usual / 0.1},
                         "Kinematic viscosity. Air has 1.5e-5, water 1e-6 and glycerol 1e-3.")) {
    scene.fluid.viscosity = viscosity;
  }
  gravity_row(ui);
  double length = reference.length;
  if (ui.controls.number("Length (m)", length, {scene.domain.size.y / 200, scene.domain.size.y},
                         "The length in the Reynolds number and the coefficients. It stays as it "
                         "is when you add a larger body."))
    scene.reference.length = length;
  const ReferenceChoice& own = ui.workspace.document().original().reference;
  if (scene.reference.length != own.length &&
      ui.controls.button("Reset the length",
                         "Goes back to the scene's own length, or else to the largest body's.")) {
    scene.reference.length = own.length;
    if (scene.dimension() == 3) scene.reference.area = own.area;
  }

  double pace = pace_of(scene, reference);
  const double crossing = scene.domain.size.x / ui.workspace.opening_speed();
  ImGui::BeginDisabled(ui.recording.state() == Recording::State::running);
  if (ui.controls.number("Pace", pace, {crossing / 300, crossing * 10},
                         "Simulated seconds in a second of playback, if the machine can keep up."))
    scene.view.pace = pace;
  ImGui::EndDisabled();
}

}  // namespace wakelab
