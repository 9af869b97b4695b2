#pragma once

// The six components of a rigid body's motion or load.

#include <glm/gtc/quaternion.hpp>

#include "engine/base/space.hpp"

namespace wakelab {

/// A linear part, and then an angular one by the right hand.
using Twist = glm::dmat2x3;

inline double dot(const Twist& a, const Twist& b) {
  return glm::dot(a[0], b[0]) + glm::dot(a[1], b[1]);
}

/// Of a force at the end of an arm.
inline Twist wrench_of(const Vec3& force, const Vec3& arm) {
  return {force, glm::cross(arm, force)};
}

/// By the length of a vector, about it.
inline glm::dmat3 rotation_by(const Vec3& turn) {
  const double angle = glm::length(turn);
  return angle == 0 ? glm::dmat3(1) : glm::mat3_cast(glm::angleAxis(angle, turn / angle));
}

inline glm::dmat3 diagonal(const Vec3& v) { return {v.x, 0, 0, 0, v.y, 0, 0, 0, v.z}; }
inline double trace_of(const glm::dmat3& m) { return m[0][0] + m[1][1] + m[2][2]; }

/// A symmetric map from one Twist to another, such as a body's mass.
struct TwistMap {
  glm::dmat3 linear{0};
  glm::dmat3 mixed{0};  // from angular to linear
  glm::dmat3 angular{0};

  Twist operator*(const Twist& t) const {
    return {linear * t[0] + mixed * t[1], t[0] * mixed + angular * t[1]};
  }
  /// With these on its diagonal too.
  TwistMap operator+(const Twist& t) const {
    return {linear + diagonal(t[0]), mixed, angular + diagonal(t[1])};
  }
  TwistMap operator+(const TwistMap& m) const {
    return {linear + m.linear, mixed + m.mixed, angular + m.angular};
  }
  TwistMap operator*(double k) const { return {k * linear, k * mixed, k * angular}; }

  /// t t^T.
  static TwistMap square_of(const Twist& t) {
    return {glm::outerProduct(t[0], t[0]), glm::outerProduct(t[0], t[1]),
            glm::outerProduct(t[1], t[1])};
  }

  /// Its inverse within the directions that `kept` projects onto, by Schur's complement.
  [[nodiscard]] TwistMap inverse_within(const TwistMap& kept) const {
    const auto inverse = [](const glm::dmat3& m, const glm::dmat3& onto) {
      const double size = trace_of(m);
      return onto * glm::inverse(onto * m * onto / size + (glm::dmat3(1) - onto)) * onto / size;
    };
    const glm::dmat3 first = inverse(linear, kept.linear);
    const glm::dmat3 led = first * mixed;
    const glm::dmat3 last = inverse(angular - glm::transpose(mixed) * led, kept.angular);
    return {first + led * last * glm::transpose(led), -led * last, last};
  }
};

}  // namespace wakelab
