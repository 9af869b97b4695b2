#pragma once

#include "app/render/page.hpp"

namespace wakelab {

/// The middle of a side. In a flat picture it is on the slice.
Vec3 middle_of_side(const Camera& camera, int side);

/// Walls as bands, with arrows if they move, and inlets as rows of arrows.
void draw_sides(const Page& page, const Scene& scene, double time);
/// Marks the hot and the cold ones in a flat picture.
void draw_warm_sides(const Page& page, const Scene& scene);

}  // namespace wakelab
