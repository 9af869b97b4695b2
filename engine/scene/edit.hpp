// Full keys such as "body.wing.angle", and edits, on a scene as a table of values.
#pragma once

#include "engine/scene/read.hpp"

namespace wakelab {

/// Gives a default name to each body, probe, rake and instrument without one, for keys to use.
void name_parts(Value& scene);

/// Applies the last of these edits, after the others have been. Throws InputError.
void apply_last(Value& scene, std::span<const Edit> edits);

/// Null if there is no such key. `line` gets that of the key, or of the nearest table around it.
const Value* value_at(const Value& scene, std::string_view key, unsigned* line = nullptr);

/// Those that turn one scene into the other.
Edits edits_between(const Scene& from, const Scene& to);

}  // namespace wakelab
