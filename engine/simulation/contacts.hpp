#pragma once

// Where free bodies touch, or soon may: each other, the other bodies, and the domain's sides.

#include <array>
#include <span>
#include <vector>

#include "engine/simulation/moving_body.hpp"

namespace wakelab {

/// A mover at a plan.
struct Party {
  const MovingBody& body;
  BodyState state;
  double reach = 0;  // as `reach_of`; 0 unless it is free
  double film = 0;   // as Outlook's
};

struct Contact {
  /// The group that is free; the other one, or -1 less a side; the point on the first. It is the
  /// same from plan to plan.
  using Name = std::array<int, 3>;

  Name name;
  size_t own;  // of the parties, and free
  std::optional<size_t> other;
  Vec3 at;
  Vec3 normal;  // out of the other
  double gap;
  Vec3 other_velocity{0};  // of its surface there, unless it is a party
  Vec3 shift{0};           // from the other to its image that is met
};

/// Those whose gap holds a film, or may close within a few times `horizon` seconds. The free
/// parties come first.
std::vector<Contact> find_contacts(std::span<const Party> parties, const Setup& setup, double time,
                                   double horizon);

}  // namespace wakelab
