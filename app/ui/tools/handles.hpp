// The handles around the body that is selected.
#pragma once

#include "app/render/page.hpp"
#include "app/ui/tools/selection.hpp"

namespace wakelab {

struct Handle {
  enum class Kind { scale, stretch, turn, move } kind;
  Vec3 at;
  int axis = 2;
  bool is_low = false;  // the side that it stretches

  /// For scripts: "Stretch +y", "Turn about x".
  [[nodiscard]] std::string name() const;
};

/// Those that can be worked from where the camera is.
std::vector<Handle> handles_of(const Selection& selection, const Camera& camera);

void draw_handles(const Page& page, const Selection& selection);

/// Nothing if the pointer is not on one.
std::optional<Drag> drag_handle(const Grip& grip);

}  // namespace wakelab
