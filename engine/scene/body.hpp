// A body is a shape, a pose, a motion and a surface, in SI units.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include <set>
#include "engine/base/names.hpp"
#include "engine/scene/formula.hpp"
#include "engine/scene/heat.hpp"

namespace wakelab {

enum class ShapeKind { circle, sphere, ellipse, box, polygon, stroke, airfoil, image, mesh };
enum class Axis { x, y, z };
enum class Solidity { automatic, dark, opaque };
enum class Holes { automatic, closed, open };

constexpr bool is_extruded(ShapeKind shape) {
  return shape != ShapeKind::sphere && shape != ShapeKind::mesh;
}

constexpr auto names(ShapeKind /*tag*/) {
  using enum ShapeKind;
  return std::to_array<Named<ShapeKind>>({{circle, "circle"},
                                          {sphere, "sphere"},
                                          {ellipse, "ellipse"},
                                          {box, "box", "rectangle"},
                                          {polygon, "polygon"},
                                          {stroke, "stroke", "line"},
                                          {airfoil, "airfoil", "aerofoil"},
                                          {image, "image"},
                                          {mesh, "mesh"}});
}

constexpr auto names(Axis /*tag*/) {
  return std::to_array<Named<Axis>>({{Axis::x, "x"}, {Axis::y, "y"}, {Axis::z, "z"}});
}

constexpr auto names(Solidity /*tag*/) {
  using enum Solidity;
  return std::to_array<Named<Solidity>>({{automatic, "auto"}, {dark, "dark"}, {opaque, "opaque"}});
}

constexpr auto names(Holes /*tag*/) {
  using enum Holes;
  return std::to_array<Named<Holes>>({{automatic, "auto"}, {closed, "closed"}, {open, "open"}});
}

/// A stroke taken out of a body, in the body's own frame, so that the two move together.
struct Erasure {
  std::vector<Vec2> points;
  double width = 0.05;
  std::optional<double> span;
  double z = 0;  // the middle of the span
  Vec3 axis{0, 0,
            1};  // along which it cuts. Its points and z are those of a flat shape with that axis
  bool operator==(const Erasure&) const = default;
};

/// A swing about the body's place: amplitude times sin(2 pi frequency t).
struct Oscillation {
  Vec3 amplitude{0};
  double angle = 0;      // degrees
  double frequency = 1;  // Hz

  [[nodiscard]] bool is_on() const { return frequency > 0 && (amplitude != Vec3(0) || angle != 0); }
  bool operator==(const Oscillation&) const = default;
};

/// How far a body is from its place, as formulas in t.
struct Motion {
  VectorFormula offset{};
  Formula angle;  // degrees, clockwise

  [[nodiscard]] bool is_on() const {
    return !angle.is_zero() || !std::ranges::all_of(offset, &Formula::is_zero);
  }
  bool operator==(const Motion&) const = default;
};

/// The ways in which the flow may move a body. In 2D, all is for a metre of depth.
struct Freedom {
  std::set<Axis> along;
  bool turn = false;              // about its own axis
  std::set<Axis> about;           // in 3D, instead of that
  std::optional<double> density;  // without it, the fluid's
  Vec3 hinge{0};                  // from `at`, in its own frame
  Vec3 stiffness{0};              // these two pull the hinge towards its place
  Vec3 damping{0};
  double torsion_stiffness = 0;
  double torsion_damping = 0;
  double load = 0;        // a torque that resists its turning
  double friction = 0.3;  // where it touches
  /// From its place: where it starts, and where it is kept while it is held.
  Vec3 offset{0};
  double angle = 0;  // degrees, clockwise
  bool held = false;

  [[nodiscard]] bool turns() const { return turn || !about.empty(); }
  [[nodiscard]] bool is_on() const { return turns() || !along.empty(); }
  /// For a body that has become this many times as long.
  void scale_supports(double factor) {
    stiffness *= factor;
    damping *= factor;
    for (double* value : {&torsion_stiffness, &torsion_damping, &load}) *value *= factor;
  }
  bool operator==(const Freedom&) const = default;
};

/// 1 for each of these axes, and otherwise 0.
inline Vec3 mask_of(const std::set<Axis>& axes) {
  return {axes.count(Axis::x), axes.count(Axis::y), axes.count(Axis::z)};
}

/// How a file becomes a shape.
struct FileOptions {
  int section = 1;                       // airfoil: which of a file's alternatives
  Solidity solid = Solidity::automatic;  // image
  std::optional<double> threshold;
  bool invert = false;
  Axis up = Axis::y;               // mesh
  double yaw = 0;                  // degrees about the up axis
  Holes holes = Holes::automatic;  // on auto they are closed, unless the stream can pass through
  bool operator==(const FileOptions&) const = default;
};

struct Figure;

/// What `load_figures` has made of a body's file. Two are equal if the files' bytes and their
/// options are.
struct FigureHandle : std::shared_ptr<const Figure> {
  bool operator==(const FigureHandle& other) const;
};

/// The space that a body fills, in its own frame. Each kind of shape reads the fields that name it.
struct BodyShape {
  ShapeKind shape = ShapeKind::circle;
  std::optional<double>
      span;                  // length along its axis, centred on `at`; without it, the whole depth
  double diameter = 0;       // circle, sphere
  Vec3 size{0};              // box, ellipse; z is 0 if it is extruded
  std::vector<Vec2> points;  // polygon, stroke
  double width = 0;          // stroke
  std::string naca;          // airfoil
  double chord = 0;          // airfoil
  std::string file;          // airfoil, image, mesh; once it is loaded, an absolute path
  FileOptions options;
  FigureHandle figure;
  double length = 0;  // image, mesh: the longest side
  /// mesh: another whose file has the same coordinates, or "auto" for any that seems to. Loading
  /// gives this one the place, size and turn that go with that, and then empties this.
  std::string frame;
  std::vector<Erasure> erased;
  bool hollow = false;  // the fluid is inside the shape, and the solid outside

  [[nodiscard]] bool is_extruded() const { return wakelab::is_extruded(shape); }
  /// Whether it is an outline, which is extruded along the axis. Others have all their sizes.
  [[nodiscard]] bool is_flat() const { return is_extruded() && size.z == 0; }
  [[nodiscard]] bool has_file() const {
    return shape == ShapeKind::image || shape == ShapeKind::mesh ||
           (shape == ShapeKind::airfoil && !file.empty());
  }
  bool operator==(const BodyShape&) const = default;
};

/// Where a body's own frame lies in the tunnel.
struct Pose {
  Vec3 at{0};
  double angle = 0;    // degrees about the axis, clockwise as seen from its tip
  Vec3 axis{0, 0, 1};  // of any length
  bool operator==(const Pose&) const = default;
};

/// How a body moves about its pose. The first three add up. Where it is free, they move the ends of
/// its springs instead, and the spin is the one that it starts with.
struct BodyMotion {
  double spin = 0;  // radians a second, clockwise about the axis
  Oscillation oscillation;
  Motion motion;
  Freedom free;
  bool operator==(const BodyMotion&) const = default;
};

/// The flow through a body's surface.
struct BodySurface {
  Vec3 jet{0};         // a velocity in the body's own frame
  double blowing = 0;  // along the surface's normal; suction if negative

  [[nodiscard]] bool is_jet() const { return jet != Vec3(0) || blowing != 0; }
  bool operator==(const BodySurface&) const = default;
};

struct Body : BodyShape, Pose, BodyMotion, BodySurface {
  std::string name;
  std::string part_of;  // the body that it moves with, and whose forces it adds to
  ThermalSurface thermal;

  /// Whether the links that it cuts differ from the other's by no more than the pose.
  [[nodiscard]] bool is_shaped_like(const Body& other) const {
    return BodyShape::operator==(other) && blowing == other.blowing;
  }
  bool operator==(const Body&) const = default;
};

/// A whole circle or sphere.
bool is_round(const Body& body);

/// Whether the space that a body and any parts of it fill changes with time. That of a spinning
/// circle does not.
bool keeps_moving(const Body& body, bool has_parts);

}  // namespace wakelab
