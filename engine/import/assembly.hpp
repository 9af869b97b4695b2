// Meshes in several files that are parts of one model.
#pragma once

#include <filesystem>
#include "engine/scene/scene.hpp"

namespace wakelab {

/// The axis that points up in most files of this kind: z in those of CAD programs and 3D printers.
Axis usual_up_axis(const std::filesystem::path& path);

/// The mesh that `part.frame` names. For "auto" it is one from the same folder that touches this
/// one in the files' coordinates without either being largely inside the other; null if there is
/// none. Throws KeyError.
const Body* frame_of(const Scene& scene, const Body& part);

/// Gives a part the place, size and turn that it has beside `whole` in their files.
void assemble(Body& part, const Body& whole);

}  // namespace wakelab
