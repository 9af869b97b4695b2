// The files that a scene needs later on, beside those of its bodies.
#pragma once

#include "engine/scene/scene.hpp"

namespace wakelab {

/// Those of its events and of its lesson's steps.
std::vector<const Edit*> later_edits(const Scene& scene);

std::vector<std::string> files_named_by(const Edit& edit);

/// The first of `later_edits` that names a file, or null.
const Edit* later_edit_with_a_file(const Scene& scene);

}  // namespace wakelab
