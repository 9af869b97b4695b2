// What the handles do to a body.
#pragma once

#include "engine/scene/frame.hpp"

namespace wakelab {

/// Makes the middle of a stroke or polygon its `at`, without moving it.
void recentre(Body& body);

/// Clockwise, as seen from the line's tip.
void turn_about(Body& body, const Line& axis, double degrees);

void scale_about(Body& body, const Vec3& pivot, double factor);

/// Along an axis of the tunnel, away from the plane through `pivot`. A shape that has no size of
/// its own that way keeps its proportions. One with no span first gets that of the `domain`.
void stretch(Body& body, int axis, const Vec3& pivot, double factor, const Box& domain);

}  // namespace wakelab
