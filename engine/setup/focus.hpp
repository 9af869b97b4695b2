// Edits that cost what they touch, and not the whole scene. A timeline may hold thousands.
#pragma once

#include "engine/scene/scene.hpp"

namespace wakelab {

/// The scene without its events, its lesson, and the bodies, probes, dyes and outlines that these
/// edits cannot reach. It borrows from the scene, and leaves it as it was.
Scene focus_of(Scene& scene, const Edits& edits);

/// Gives what `with_edits` does. An InputError leaves the scene as it was, and its message knows
/// only of the focus.
void edit_in_focus(Scene& scene, const Edits& edits);

}  // namespace wakelab
