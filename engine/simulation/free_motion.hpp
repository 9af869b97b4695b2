#pragma once

// The host's part of a free body's motion; physics/free_body.hpp has the device's. At each plan the
// host takes over the drift, and makes a new forecast. All that is not linear is done here, in
// double precision: the turning of the mass, the weight, and the forces of contact.

#include "engine/base/archive.hpp"
#include "engine/physics/free_body.hpp"
#include "engine/scene/units.hpp"
#include "engine/simulation/moving_body.hpp"

namespace wakelab {

/// In steps of level 0. Where refinement allows, it is 32 of the finest.
inline int plan_interval(const Case& spec) { return std::max(32 >> spec.finest_level(), 1); }

/// What acts on a free body until the next plan, apart from contact.
struct Outlook {
  Twist load{0};
  TwistMap mass;  // with what its springs and dampers add over that time
  double own_mass = 0;
  double added_mass = 0;  // roughly
  double virtual_mass = 0;
  double film = 0;  // the widest gap whose fluid would make it ring, as contact_forces.hpp explains
};

/// What contact does to it until then.
struct Touch {
  Twist load{0};
  TwistMap ballast;   // more mass, in the ways in which it is held
  Twist velocity{0};  // that is expected by then
};

/// Each function takes the body that it was last aimed at. A `carrier` is that body as its
/// trajectory alone would place and move it: the body follows it in all but the ways that are free.
class FreeMotion {
 public:
  /// From this state, in the ways that are free.
  void start_from(const MovingBody& body, const BodyState& state);
  /// It is taken to its place as if it were held, for at most this long.
  void send_back(double seconds) { returning_ = seconds; }

  /// Takes over the drift, at this many of the finest steps into an interval.
  void settle(const MovingBody& body, int phase);
  /// After `settle`. `carrier` has its mean velocity until the next plan. `units` are the finest.
  Outlook look_ahead(const MovingBody& body, const BodyState& carrier, const Setup& setup,
                     const Units& units, double glide_speed);
  /// Completes the plan.
  void take_contacts(const MovingBody& body, const Setup& setup, const Touch& touch);

  /// This many of the finest steps from now, without the drift.
  [[nodiscard]] BodyState forecast(const MovingBody& body, const BodyState& carrier,
                                   double later = 0) const;
  /// A forecast, with a drift that is this many steps into its interval.
  [[nodiscard]] BodyState drifted(const MovingBody& body, const BodyState& state,
                                  const physics::Drift<double>& by, double phase) const;
  /// One of the finest steps, in which all the fluid gains this velocity.
  void step(const Vec3& gain);
  /// At the end of an interval: the impulse of all but the fluid, in lattice units.
  physics::Six<double> kick(const MovingBody& body, const BodyState& carrier, const Setup& setup);

  [[nodiscard]] const physics::Inertia<double>& inertia() const { return inertia_; }
  /// In metres: the furthest that it can go by itself before the next plan.
  [[nodiscard]] double leeway(const Case& spec) const;

  void serialize(Archive archive);

  physics::Drift<double> drift{};
  physics::Six<int64_t> impulse{};  // from the fluid, so far in this interval

 private:
  /// The springs and dampers, or while it is held the hand that holds it.
  struct Supports {
    Twist stiffness{0};
    Twist damping{0};
  };

  [[nodiscard]] Supports supports(const MovingBody& body, const Setup& setup) const;
  [[nodiscard]] Twist applied(const MovingBody& body, const BodyState& carrier,
                              const Setup& setup) const;
  void steer(const MovingBody& body, const BodyState& carrier, double horizon, double glide_speed);

  Units units_;            // the finest, at the last plan
  BodyState state_;        // then; of its velocity only what is free
  Vec3 turned_{0};         // about each axis in all, for the torsion spring
  int interval_ = 1;       // in the finest steps
  int steps_ = 0;          // since then
  int intervals_ = 0;      // that have ended since then
  Twist acceleration_{0};  // in the last interval before it
  Twist fluid_load_{0};    // the mean in those before it
  Twist contact_{0};
  std::optional<Twist> steered_;  // the velocity that a hand gives it
  double returning_ = 0;
  Vec3 fluid_gain_{0};            // in this interval
  std::optional<Twist> carried_;  // the carrier's velocity at the last kick
  physics::Inertia<double> inertia_{};
};

/// Onto the ways in which it is free.
TwistMap freedom_of(const Body& body);

/// How far its surface is from its centre, across any axis that it turns about.
double reach_of(const MovingBody& body);

}  // namespace wakelab
