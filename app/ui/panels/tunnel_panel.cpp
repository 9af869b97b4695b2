#include "app/ui/panels.hpp"
#include "engine/setup/operations.hpp"

namespace wakelab {

void change_lattice(Workspace& workspace, Lattice lattice) {
  Scene& scene = workspace.scene;
  const std::vector<Body> before = scene.bodies;
  // A 3D grid as fine as the 2D one would hardly move.
  set_lattice(
      scene, lattice,
      workspace.device().is_gpu ? 8'000'000 : int64_t{150'000} * workspace.device().threads);
  if (std::ranges::all_of(before, [&](const Body& body) {
        return std::ranges::count(scene.bodies, body.name, &Body::name) > 0;
      }))
    return;
  workspace.catch_up();
  workspace.notice = {
      "The bodies that have no section in the slice are gone. Undo brings them back."};
}

void tunnel_panel(Interface& ui) {
  Scene& scene = ui.workspace.scene;
  Controls& controls = ui.controls;
  const std::array<std::string, 2> spaces{"2D", "3D"};
  if (int space = scene.dimension() - 2;
      controls.segments(
          "Space", space, spaces,
          "Going to 3D draws the flow and the shapes out sideways. Going to 2D keeps the slice.") &&
      space != scene.dimension() - 2) {
    change_lattice(ui.workspace, space == 0 ? Lattice::d2q9 : Lattice::d3q19);
    scene.view.mode = Mode::orbit;
  }
  const double usual = ui.workspace.document().original().domain.size.y;
  for (int axis = 0; axis < scene.dimension(); ++axis) {
    Vec3 size = scene.domain.size;
    if (controls.number(
            std::array{"Long (m)", "High (m)", "Wide (m)"}[axis], size[axis],
            {usual / 4, usual * (axis == 0 ? 12 : 4), true, true},
            "The size of the tunnel. The cells keep theirs, so a larger one is slower.")) {
      if (size[axis] > 0) resize_domain(scene, size);
      if (size[axis] <= 0) controls.complaint = "A tunnel's size must be above 0.";
    }
  }
  controls.vector("Push (m/s²)", "Push", scene.fluid.acceleration, scene.dimension(),
                  "A force on all the fluid, for each kilogram. It drives a periodic channel, and "
                  "downwards it is gravity.");
  controls.text("Title", scene.title,
                "The scene's name in the window, the gallery and the summary.");
  Controls::note(scene.is_orbited()
                     ? "With the Move tool and nothing selected, click a side's label to change it."
                     : "Click a side's label in the picture to change it.");
}

}  // namespace wakelab
