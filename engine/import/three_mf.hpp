#pragma once

#include "engine/import/mesh_file.hpp"

namespace wakelab {

/// The corners of all that a 3MF file builds, three to a triangle, by the core specification and
/// the production extension, with which slicers keep each object in a part of its own. Throws
/// InputError.
Triangles read_3mf(std::string_view bytes);

}  // namespace wakelab
