// The rows that let a body go, and hang it on springs.

#include <numbers>

#include "app/ui/panels.hpp"

namespace wakelab {
namespace {

/// What the sliders are scaled by. The springs that are first offered swing about as fast as a
/// bluff body sheds vortices.
struct Swing {
  double mass;
  double inertia;
  double rate;  // in radians a second
};

void way_chips(Interface& ui, Freedom& free) {
  const int dimension = ui.workspace.scene.dimension();
  for (int n = 0; n < dimension; ++n) {
    const auto axis = static_cast<Axis>(n);
    if (ui.controls.chip(std::string("Free in ") + "xyz"[n], free.along.contains(axis),
                         "The flow and gravity move it this way. Pull it with the Move tool.",
                         n == 0))
      toggle(free.along, axis);
  }
  if (ui.controls.chip("Free to turn", free.turn, "The flow turns it about its axis.", false)) {
    free.turn = !free.turn;
    free.about.clear();
  }
  if (dimension == 3 && ui.controls.chip("Tumbles", !free.about.empty(),
                                         "The flow turns it about any axis.", false)) {
    free.about = free.about.empty() ? std::set{Axis::x, Axis::y, Axis::z} : std::set<Axis>{};
    free.turn = false;
  }
}

/// A chip, and while it is lit the sliders of a spring and its damper.
void spring_rows(Controls& controls, const std::string& name, const char* unit, double& stiffness,
                 double& damping, double mass, double rate) {
  const double usual = mass * rate * rate;
  if (controls.chip(name, stiffness > 0, "Pulls the body back towards its place.", true))
    std::tie(stiffness, damping) = std::pair(stiffness > 0 ? 0 : rounded(usual, usual, 3), 0);
  if (stiffness == 0) return;
  const double natural = std::sqrt(stiffness / mass) / (2 * std::numbers::pi);
  ImGui::SameLine();
  ImGui::TextDisabled("%s Hz in a vacuum", brief(natural).c_str());
  ImGui::PushID(name.c_str());
  controls.number((std::string("Stiffness (") + unit + ")").c_str(), stiffness,
                  {usual / 30, usual * 30},
                  "Near the frequency of shedding, the wake locks on and the swing grows.");
  const double critical = 2 * std::sqrt(std::max(stiffness, 0.0) * mass);
  if (double ratio = critical > 0 ? damping / critical : 0; controls.number(
          "Damping ratio", ratio, {0, 1, false}, "At 1 it would no longer overshoot in a vacuum."))
    damping = ratio * critical;
  ImGui::PopID();
}

void turning_rows(Interface& ui, Freedom& free, const Swing& swing) {
  spring_rows(ui.controls, "Torsion spring", "N m", free.torsion_stiffness, free.torsion_damping,
              swing.inertia, swing.rate);
  ui.controls.vector("Hinge (m)", "Hinge", free.hinge, ui.workspace.scene.dimension(),
                     "From its place, along its own axes. A vane's is ahead of its middle.");
  const Reference& reference = ui.workspace.reference();
  ui.controls.number(
      "Load (N m)", free.load,
      {0, 0.3 * reference.dynamic_pressure() * reference.area * reference.length, false},
      "A torque that resists its turning, as a generator's does.");
}

}  // namespace

void freedom_rows(Interface& ui, Body& body) {
  Scene& scene = ui.workspace.scene;
  Freedom& free = body.free;
  const bool was_free = free.is_on();
  way_chips(ui, free);
  if (!free.is_on()) return void(free = was_free ? Freedom{} : free);
  if (!was_free) {
    free.density = free.density.value_or(5 * scene.fluid.density);
    scene.view.plot = body.name;
    scene.view.quantity = free.along.empty() ? Plotted::angle : Plotted::position;
  }
  double ratio = free.density.value_or(scene.fluid.density) / scene.fluid.density;
  if (ui.controls.number("Density ratio", ratio, {0.1, 10'000},
                         "Its density over the fluid's. Under 1 it floats, if there is gravity."))
    free.density = ratio * scene.fluid.density;
  const std::vector<BodyGroup>& groups = ui.workspace.obstacles().groups();
  const auto group = std::ranges::find(groups, body.name, &BodyGroup::name);
  if (group == groups.end() || !group->rigid || ratio <= 0) return;
  const RigidShape& shape = *group->rigid;
  const double mass = ratio * scene.fluid.density * shape.volume;
  const Swing swing{mass, mass * (shape.spread[0][0] + shape.spread[1][1]),
                    0.4 * std::numbers::pi / ui.workspace.reference().passing_time()};
  for (const Axis axis : free.along) {
    const int n = static_cast<int>(axis);
    spring_rows(ui.controls, std::string("Spring in ") + "xyz"[n], "N/m", free.stiffness[n],
                free.damping[n], swing.mass, swing.rate);
  }
  if (free.turns()) turning_rows(ui, free, swing);
}

}  // namespace wakelab
