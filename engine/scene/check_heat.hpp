#pragma once

#include "engine/scene/scene.hpp"

namespace wakelab {

/// The keys of heat transfer against each other. Throws KeyError.
void check_heat(const Scene& scene);

}  // namespace wakelab
