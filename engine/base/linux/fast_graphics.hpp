#pragma once

#include "engine/base/system.hpp"

namespace wakelab::system {

using Variables = std::vector<std::pair<const char*, const char*>>;

/// The environment that has OpenGL drawn by the faster of two cards; none if that is so already.
Variables fast_graphics_variables(const std::vector<GraphicsCard>& cards, bool has_battery);

}  // namespace wakelab::system
