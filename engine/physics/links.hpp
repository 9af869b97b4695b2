// Boundaries as data. Sides are numbered left, right, bottom, top, back, front: side / 2 is the
// axis, and even sides are at the low end.
#pragma once

#include "engine/physics/support.hpp"

namespace wakelab::physics {

constexpr int side_count = 6;

/// `free_stream` faces the free stream and takes it in. `open` lets fluid pass either way at the
/// outside pressure: it is an outflow, or a side that the free stream runs along.
enum class SideRule { wall, inflow, slip, free_stream, open };

/// One population that cannot stream from a neighbour, and where it comes from instead.
class Link {
 public:
  Link() = default;
  static constexpr Link to_body(int id, int direction, float fraction, int behind, int facing) {
    return {fraction, id, true, direction, behind, facing};
  }
  static constexpr Link to_side(int side, int direction, float velocity_share, int source_neighbour,
                                int source_population) {
    return {velocity_share, side, false, direction, source_neighbour, source_population};
  }

  /// A face through which heat does not simply pass from fluid to fluid. `direction` leads out
  /// through it.
  static constexpr Link of_heat(bool meets_body, int owner, int direction, float conductance,
                                bool counts, int facing) {
    return {conductance, owner, meets_body, direction, counts ? 1 : 0, facing};
  }

  [[nodiscard]] constexpr bool meets_body() const { return meets_body_; }
  /// The obstacle's id, or the side.
  [[nodiscard]] constexpr int owner() const { return owner_; }
  /// Of the population that is unknown.
  [[nodiscard]] constexpr int direction() const { return direction_; }

  // A link to a body.
  /// How far along the link the surface is, from 0 at the node to 1.
  [[nodiscard]] constexpr float fraction() const { return real_; }
  /// The direction of the fluid cell behind the node, or 0 if there is none.
  [[nodiscard]] constexpr int behind() const { return first_; }
  /// The link dotted with the surface's normal, over its length squared, in 255ths.
  [[nodiscard]] constexpr int facing() const { return second_; }

  // A link to a side.
  /// The share of the side's velocity that acts at this link.
  [[nodiscard]] constexpr float velocity_share() const { return real_; }
  /// The link starts from this population of the neighbour in this direction: a copy from inside at
  /// a slip or open side, and otherwise the one that the side reflects.
  [[nodiscard]] constexpr int source_neighbour() const { return first_; }
  [[nodiscard]] constexpr int source_population() const { return second_; }

  // A link of heat, which has a `facing` too.
  /// From the node to the wall, or through a conductor to the next node, over that of a cell of
  /// fluid.
  [[nodiscard]] constexpr float conductance() const { return real_; }
  /// Whether its heat is part of its owner's.
  [[nodiscard]] constexpr bool counts() const { return first_ != 0; }

  bool operator==(const Link&) const = default;

 private:
  using Byte = unsigned char;
  constexpr Link(float real, int owner, bool meets_body, int direction, int first, int second)
      : real_(real),
        owner_(static_cast<unsigned short>(owner)),
        meets_body_(meets_body),
        direction_(Byte(direction)),
        first_(Byte(first)),
        second_(Byte(second)) {}

  float real_;
  unsigned short owner_;
  bool meets_body_;
  Byte direction_;
  Byte first_;
  Byte second_;
};

/// A fluid cell that has links, or a cell of a solid that conducts, which has only those of heat.
struct BoundaryNode {
  Vector<int> at;
  unsigned first_link;
  unsigned char link_count;
  unsigned char sides;           // a bit for each side that the cell touches
  unsigned char heat_links = 0;  // which follow the others
};

/// What a cell holds, as a byte.
constexpr int fluid_mark = 0;
constexpr int solid_mark = 1;
constexpr int conductor_mark = 2;  // a solid that has a temperature

}  // namespace wakelab::physics
