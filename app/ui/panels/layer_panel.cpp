#include "app/ui/panels.hpp"

namespace wakelab {
namespace {

std::pair<const char*, const char*> words_for(Layer layer) {
  switch (layer) {
    case Layer::smoke:
      return {"Smoke",
              "Smoke from the rake marks all the fluid that has passed each nozzle, as in a real "
              "tunnel."};
    case Layer::dye: return {"Dyed fluid", "The dye that the Dye tool has put into the flow."};
    case Layer::particles:
      return {"Particles",
              "Weightless specks that go with the fluid. Their tails show their speed."};
    case Layer::streamlines:
      return {"Streamlines",
              "Lines along the velocity at this instant. They crowd where the flow is fast."};
    case Layer::pathlines:
      return {
          "Pathlines",
          "The track of one particle from each nozzle. Only in a steady flow is it a streamline."};
    case Layer::streaklines:
      return {"Streaklines",
              "A line through all the particles that have left a nozzle, wherever they are now."};
    case Layer::timelines:
      return {"Timelines",
              "Rows of particles that left together, as from a hydrogen-bubble wire. Shear bends "
              "them."};
    case Layer::arrows: return {"Arrows", "The velocity at fixed points: longer is faster."};
    case Layer::lic:
      return {"Texture",
              "Noise that is smeared along the streamlines (line integral convolution) shows every "
              "eddy and saddle."};
    case Layer::contours:
      return {"Contours", "Lines of equal value. They crowd where the field changes fast."};
    case Layer::isotherms:
      return {"Isotherms",
              "Lines of equal temperature, over any field. They crowd where much heat flows."};
    case Layer::forces:
      return {"Lift and drag", "The fluid's force on each body, along the stream and across it."};
    case Layer::slice: return {"Slices", "The chosen field on planes through the flow."};
    case Layer::volume:
      return {"Volume", "A haze that is the denser, the more the flow there is disturbed."};
    case Layer::surface_lines:
      return {"Surface lines",
              "Streamlines on the bodies, as oil would show them. They gather where the flow "
              "separates."};
    case Layer::vortices: break;
  }
  return {"Vortices",
          "Surfaces inside which spin outweighs strain (the Q-criterion), coloured by speed."};
}

void rake_rows(Interface& ui) {
  Scene& scene = ui.workspace.scene;
  std::vector<Rake> rakes = rakes_of(scene);
  const auto selected = std::ranges::find(rakes, ui.canvas.settings.selected_rake, &Rake::name);
  Rake& rake = selected != rakes.end() ? *selected : rakes.front();
  if (double count = rake.count;
      ui.controls.number("Nozzles", count, {1, 80},
                         "How many lines start from the selected rake, or the first.")) {
    rake.count = static_cast<int>(std::clamp(std::round(count), 1.0, 200.0));
    scene.rakes = rakes;
  }
  if (double z = rake.from.z;
      scene.dimension() == 3 && ui.controls.number("Rake z (m)", z, {0, scene.domain.size.z, false},
                                                   "Moves that rake across the tunnel.")) {
    rake.to.z += z - std::exchange(rake.from.z, z);
    scene.rakes = rakes;
  }
}

void dye_rows(Interface& ui) {
  ToolSettings& settings = ui.canvas.settings;
  ui.controls.choice("Next colour", settings.ink,
                     "Each stroke takes the next colour, so that mixing shows.");
  ui.controls.checkbox("Keeps flowing", settings.dye_lasts,
                       "The next stroke goes on colouring all the fluid that passes it.");
  ImGui::SameLine();
  if (ui.controls.button("Wash out", "Removes all the dye.", -FLT_MIN))
    ui.workspace.scene.dyes.clear();
}

void space_rows(Interface& ui) {
  Scene& scene = ui.workspace.scene;
  View& view = scene.view;
  for (int axis = 0; axis < 2 && scene.shows(Layer::slice); ++axis) {
    std::optional<double>& place = axis == 0 ? view.slice_x : view.slice_y;
    if (ui.controls.chip(axis == 0 ? "Slice across x" : "Slice across y", place.has_value(),
                         "A further plane, which the View section moves.", false))
      place = place ? std::nullopt : std::optional(scene.domain.size[axis] / 2);
  }
  if (scene.shows(Layer::slice) && ui.controls.chip("Slice across z", view.slice_z,
                                                    "The plane along the stream, upright.", false))
    view.slice_z = !view.slice_z;
  if (scene.shows(Layer::volume)) {
    ui.controls.choice("Volume of", view.volume,
                       "Vorticity shows boundary layers and wakes. Speed shows where it differs "
                       "from the stream's.",
                       [&](Haze haze) { return haze != Haze::temperature || scene.heat; });
    ui.controls.number("Opacity", view.opacity, {0.05, 20}, "A thin haze lets the inside show.");
  }
  if (scene.shows(Layer::vortices))
    ui.controls.number(
        "Q level", view.q_level, {0.002, 20},
        "In units of (speed over length) squared. A higher level keeps only the strong cores.");
}

}  // namespace

void layer_panel(Interface& ui) {
  Scene& scene = ui.workspace.scene;
  bool is_first = true;
  for (const auto& entry : all<Layer>) {
    const Layer layer = entry.value;
    if (!scene.offers(layer) || (layer == Layer::dye && scene.dyes.empty())) continue;
    const auto [label, help] = words_for(layer);
    if (ui.controls.chip(label, scene.shows(layer), help, std::exchange(is_first, false)))
      toggle(scene.view.layers, layer);
  }
  space_rows(ui);
  if (uses_rakes(scene)) rake_rows(ui);
  if (scene.offers(Layer::dye) && (ui.canvas.tool == Tool::dye || !scene.dyes.empty()))
    dye_rows(ui);
}

}  // namespace wakelab
