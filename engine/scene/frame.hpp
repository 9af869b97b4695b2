// Where a body's own frame lies. A flat shape is drawn in the frame's x and y, and extruded along
// its z, which is the body's axis. Any other shape starts square to the tunnel.
#pragma once

#include <glm/mat3x3.hpp>

#include "engine/scene/body.hpp"

namespace wakelab {

/// The least turn that takes z to this direction. So x stays along the stream if it can.
glm::dmat3 alignment_to(const Vec3& axis);

/// From one frame to another.
struct BodyFrame {
  Vec3 origin{0};
  glm::dmat3 turn{1};

  [[nodiscard]] Vec3 to_world(const Vec3& p) const { return origin + turn * p; }
  [[nodiscard]] Vec3 to_local(const Vec3& p) const { return (p - origin) * turn; }
  [[nodiscard]] BodyFrame operator*(const BodyFrame& inner) const {
    return {to_world(inner.origin), turn * inner.turn};
  }
  [[nodiscard]] BodyFrame inverse() const { return {to_local(Vec3(0)), glm::transpose(turn)}; }
  /// The box around a box of the inner frame, which may be endless.
  [[nodiscard]] Box around(const Box& box) const;
};

/// The frame whose z is the pose's axis.
BodyFrame axial_frame(const Pose& pose);

/// The one that its shape, its erasures and its jet are given in.
BodyFrame own_frame(const Body& body);

/// The one that an erasure's points are given in.
inline BodyFrame frame_of(const Erasure& cut, const Body& body) {
  return own_frame(body) * BodyFrame{Vec3(0), alignment_to(cut.axis)};
}

inline Line axis_of(const Pose& pose) { return {pose.at, glm::normalize(pose.axis)}; }

/// The velocity of its jet, in the tunnel's frame.
inline Vec3 jet_of(const Body& body) { return own_frame(body).turn * body.jet; }

/// About the box around it, without building its shape. It may be endless.
Box rough_bounds(const Body& body);

/// The pose that it has if it is carried by this motion. Its axis changes only if it must.
Pose carried(const Body& body, const BodyFrame& motion);

/// Takes along the parts that have stayed where they were in `before`, while their whole has not.
void carry_parts(std::vector<Body>& bodies, const std::vector<Body>& before);

}  // namespace wakelab
