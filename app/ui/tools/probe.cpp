#include "app/ui/tools/tool.hpp"

namespace wakelab {
namespace {

Drag hold(const Grip& grip, const Probe& held) {
  grip.settings.select(&ToolSettings::selected_probe, held.name);
  grip.workspace.scene.view.plot = held.name;
  return {[&scene = grip.workspace.scene, held](const Pointer& pointer) {
    for (Probe& probe : scene.probes) {
      if (probe.name == held.name) probe.at = pointer.through(held.at).inside();
    }
  }};
}

}  // namespace

std::optional<Drag> drag_probe(const Grip& grip) {
  for (const Probe& probe : grip.workspace.scene.probes) {
    if (grip.pointer.is_on(probe.at)) return hold(grip, probe);
  }
  return std::nullopt;
}

Drag place_probe(const Grip& grip) {
  if (auto drag = drag_probe(grip)) return *drag;
  std::vector<Probe>& probes = grip.workspace.scene.probes;
  return hold(grip,
              probes.emplace_back(Probe{unused_name("probe", probes), grip.pointer.inside()}));
}

}  // namespace wakelab
