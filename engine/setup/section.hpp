#pragma once

#include "engine/scene/scene.hpp"

namespace wakelab {

/// The bodies of a 3D scene as its slice cuts them, for a 2D one. A body that is square to the
/// slice keeps its kind and its motion. Any other becomes polygons, one for each piece.
void cut_to_slice(Scene& scene);

}  // namespace wakelab
