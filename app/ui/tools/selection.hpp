#pragma once

#include "app/ui/tools/tool.hpp"

namespace wakelab {

/// The body that is selected, with its parts or the strokes that touch it. A part is alone, and so
/// is a hollow body.
struct Selection {
  std::vector<Body> bodies;  // as they were when it was made
  Box bounds;                // within the domain
  Vec3 pivot;

  [[nodiscard]] std::vector<std::string> names() const;
  /// Puts each body into the scene, after this change.
  void change(Scene& scene, const std::function<void(Body&)>& edit) const;
  /// If that takes it to within `snap` of the floor, it stands there.
  void shift(Scene& scene, Vec3 by, double snap) const;
};

std::optional<Selection> selection_of(const Workspace& workspace, const std::string& body);

/// These act on the selected body or probe.
void duplicate_selection(Workspace& workspace, ToolSettings& settings);
void delete_selection(Workspace& workspace, ToolSettings& settings);

}  // namespace wakelab
