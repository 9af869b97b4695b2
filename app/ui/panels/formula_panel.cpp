#include <fmt/format.h>

#include "app/ui/panels.hpp"
#include "engine/setup/shaping.hpp"

namespace wakelab {

void formula_panel(Interface& ui) {
  Scene& scene = ui.workspace.scene;
  Controls& controls = ui.controls;
  if (Formula profile{0, scene.inflow.profile};
      scene.has_side(SideKind::inflow) &&
      controls.formula("Inflow", profile, "xyzt",
                       "Uniform, parabolic, developed to fit the opening, or a factor on the speed "
                       "in y, z and t, such as 1 + "
                       "0.3*sin(2*pi*t).",
                       all_names<ProfileKind>()))
    scene.inflow.profile =
        profile.text.empty() ? fmt::format("{}", profile.constant) : profile.text;

  const char* help = "The flow at the start, in x, y and z. Changing it starts the flow again.";
  VectorFormula velocity = scene.initial.velocity.value_or(VectorFormula{});
  for (int axis = 0; axis < scene.dimension(); ++axis) {
    if (controls.formula(fmt::format("Initial {}", "uvw"[axis]).c_str(), velocity[axis], "xyzt",
                         help))
      scene.initial.velocity =
          std::ranges::all_of(velocity, &Formula::is_zero) ? std::nullopt : std::optional(velocity);
  }
  controls.formula("Initial p", scene.initial.pressure, "xyzt", help);

  for (int index = 0; index < 2 * scene.dimension(); ++index) {
    Side& side = scene.sides[index];
    const std::string label = fmt::format("At the {}", side_names[index]);
    if (side.kind == SideKind::pressure)
      controls.formula(label.c_str(), side.pressure, "t",
                       "Its pressure in pascals, in t, such as 2*sin(t).");
    if (side.kind == SideKind::wall)
      controls.formula(label.c_str(), side.velocity[index < 2 ? 1 : 0], "t",
                       "The speed at which that wall slides, in t, such as 0.1*sin(2*pi*t).");
  }

  Body* body = shown_body(ui);
  if (body == nullptr) return;
  Controls::note("The motion of " + body->name);
  Motion motion = body->motion;
  for (int axis = 0; axis < scene.dimension(); ++axis)
    controls.formula(fmt::format("Shift in {}", "xyz"[axis]).c_str(), motion.offset[axis], "t",
                     "Metres from its place, in t, such as 0.05*sin(2*pi*t).");
  controls.formula("Turn (°)", motion.angle, "t",
                   "Degrees clockwise from its angle, in t, such as 15*sin(2*pi*t).");
  if (motion == body->motion) return;
  recentre(*body);
  body->motion = motion;
}

}  // namespace wakelab
