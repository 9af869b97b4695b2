// A scene as values, and as text, that read back as the same scene.
#pragma once

#include "engine/scene/scene.hpp"

namespace wakelab {

enum class Defaults { left_out, written };

/// In the order of the keys' list.
Value value_of(const Scene& scene, Defaults defaults);
std::string scene_text(const Scene& scene, Defaults defaults = Defaults::left_out);
/// Of all that decides the flow, and no more. Caches and ranks tell flows apart by it.
inline std::string case_text(const Case& spec) { return scene_text(Scene(spec)); }

/// One of a list of tables, without the keys that do nothing.
Value in_brief(Value part);

}  // namespace wakelab
