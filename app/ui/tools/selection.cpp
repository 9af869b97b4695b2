#include "app/ui/tools/selection.hpp"

#include <glm/trigonometric.hpp>

#include "engine/setup/operations.hpp"

namespace wakelab {

std::vector<std::string> Selection::names() const {
  std::vector<std::string> all(bodies.size());
  std::ranges::transform(bodies, all.begin(), &Body::name);
  return all;
}

void Selection::change(Scene& scene, const std::function<void(Body&)>& edit) const {
  for (Body body : bodies) {
    edit(body);
    std::ranges::replace_if(
        scene.bodies, [&](const Body& old) { return old.name == body.name; }, body);
  }
}

void Selection::shift(Scene& scene, Vec3 by, double snap) const {
  if (scene.sides[2].kind == SideKind::wall && std::abs(bounds.low.y + by.y) < snap && by.y != 0)
    by.y = -bounds.low.y;
  change(scene, [&](Body& body) {
    body.at =
        glm::mix(rounded(body.at + by, scene.domain.size.y, 12), body.at, glm::equal(by, Vec3(0)));
  });
}

std::optional<Selection> selection_of(const Workspace& workspace, const std::string& body) {
  const Obstacles& obstacles = workspace.obstacles();
  for (const Obstacle& obstacle : obstacles.all()) {
    const Body& own = obstacle.body;
    if (own.name != body) continue;
    const BodyGroup& group = obstacles.groups()[obstacle.group];
    Selection selection{{own}, group.bounds, group.centre};
    const bool is_alone = own.hollow || !own.part_of.empty();
    if (is_alone)
      selection.bounds =
          own.hollow ? Solid(own, workspace.scene.dimension()).bounds() : obstacle.solid->bounds();
    selection.bounds = selection.bounds & Box{Vec3(0), workspace.scene.domain.size};
    if (selection.bounds.empty()) selection.bounds = {group.centre, group.centre};
    if (is_alone) selection.pivot = own.points.empty() ? own.at : selection.bounds.centre();
    for (const size_t member : group.members) {
      if (const Body& other = obstacles.all()[member].body; !is_alone && other.name != body)
        selection.bodies.push_back(other);
    }
    return selection;
  }
  return std::nullopt;
}

void duplicate_selection(Workspace& workspace, ToolSettings& settings) {
  Scene& scene = workspace.scene;
  if (const auto selection = selection_of(workspace, settings.selected_body))
    settings.selected_body = duplicate_bodies(scene, selection->names());
  const auto probe = std::ranges::find(scene.probes, settings.selected_probe, &Probe::name);
  if (probe == scene.probes.end()) return;
  const Probe copy{unused_name("probe", scene.probes),
                   glm::min(probe->at + Vec3(scene.domain.size.y / 8, 0, 0), scene.domain.size)};
  settings.selected_probe = scene.probes.emplace_back(copy).name;
}

void delete_selection(Workspace& workspace, ToolSettings& settings) {
  if (const auto selection = selection_of(workspace, settings.selected_body))
    remove_bodies(workspace.scene, [&](const Body& body) {
      return std::ranges::count(selection->bodies, body.name, &Body::name) > 0;
    });
  const auto remove = [](auto& things, const std::string& name) {
    std::erase_if(things, [&](const auto& thing) { return thing.name == name; });
  };
  remove(workspace.scene.probes, settings.selected_probe);
  remove(workspace.scene.instruments, settings.selected_instrument);
  if (uses_rakes(workspace.scene)) remove(workspace.scene.rakes, settings.selected_rake);
  settings.select_body("");
}

}  // namespace wakelab
