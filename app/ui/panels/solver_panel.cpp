#include <fmt/format.h>

#include "app/ui/panels.hpp"
#include "engine/tuning/resolution.hpp"

namespace wakelab {

namespace {

void levels_rows(Controls& controls, Scene& scene) {
  std::vector<std::string> halvings{"Off"};
  for (int level = 1; level <= std::max(3, scene.domain.refine); ++level)
    halvings.push_back(fmt::format("1/{}", 1 << level));
  controls.segments("Refine", scene.domain.refine, halvings,
                    "Finer cells around the bodies and their near wakes, as a part of the "
                    "domain's cell. They follow what you draw and drag.");
  Surroundings& surroundings = scene.domain.surroundings;
  ImGui::BeginDisabled(!scene.is_fed() && !scene.has_open_side());
  if (controls.chip("Surroundings", surroundings != Surroundings{},
                    "Ever coarser fluid beyond each open side, so that the numbers are those of an "
                    "open flow and not of a small tunnel.",
                    true))
    surroundings = {0, surroundings == Surroundings{}};
  ImGui::EndDisabled();
  std::set<Overlay>& overlays = scene.view.overlays;
  if (controls.chip("Show levels", overlays.contains(Overlay::levels),
                    "Outlines where the cells change size.", false))
    toggle(overlays, Overlay::levels);
}

}  // namespace

void solver_panel(Interface& ui) {
  Workspace& workspace = ui.workspace;
  Scene& scene = workspace.scene;
  Controls& controls = ui.controls;
  const bool on_gpu = workspace.device().is_gpu;

  double cells = scene.domain.cells;
  const double finest = (scene.dimension() == 2 ? 1024 : 256) * (on_gpu ? 4 : 1);
  if (controls.number("Resolution", cells, {16, finest, true, true},
                      "Cells across the height. Twice as many cost 8 times the work in 2D, and 16 "
                      "times in 3D.")) {
    scene.domain.cells = static_cast<int>(std::clamp(std::round(cells), 0.0, 1e9));
    scene.domain.fits_pace = false;
  }
  const Status& status = workspace.status();
  ImGui::BeginDisabled(status.mlups == 0);
  if (controls.button("Fit to the pace",
                      "Chooses the finest grid that this machine plays at the playback pace."))
    scene.domain.cells = cells_for_rate(scene, status.mlups);
  ImGui::EndDisabled();
  levels_rows(controls, scene);
  Lattice lattice = scene.scheme().lattice;
  if (controls.choice(
          "Lattice", lattice,
          "D2Q9 is 2D. D3Q19 and D3Q27 are 3D; the flow and the shapes are extruded.")) {
    change_lattice(workspace, lattice);
  }
  controls.choice("Collision", scene.solver.collision,
                  "Cumulant and regularised stay stable at any Reynolds number. BGK is the "
                  "classic, and does not.",
                  [&](Collision collision) { return works_on(collision, lattice); });
  controls.choice("Precision", scene.solver.precision,
                  "How many bits store a value: 16, 32 or 64. Fewer are faster on large grids.");

  controls.choice("Turbulence", scene.solver.turbulence,
                  "Smagorinsky's model stands in for eddies smaller than a cell. On auto, it is "
                  "used only when there are such.");

  controls.number(
      "Time step", scene.solver.lattice_speed, {0.01, 0.2, true, true},
      "The cells that the stream moves in a step. A longer one is faster, and makes the "
      "fluid more compressible.");
  std::vector<std::string> labels{"Automatic"};
  for (const Device& device : workspace.devices()) labels.push_back(device.description());
  if (const int chosen = controls.choice(
          "Device", labels, status.chooses_device ? labels[0] : workspace.device().description(),
          "Where the flow is computed. Automatic takes the fastest for each grid.");
      chosen >= 0)
    workspace.use_device(chosen == 0 ? std::nullopt
                                     : std::optional(workspace.devices()[chosen - 1]));

  if (!ui.idle_gpu.empty()) Controls::note(ui.idle_gpu);
  if (status.scene && !status.can_roll_back)
    Controls::note("Rollback is off: there is no memory to spare for earlier states.");
}

}  // namespace wakelab
