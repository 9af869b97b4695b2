#include "engine/simulation/free_motion.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace wakelab {
namespace {

constexpr double speed_ceiling = 0.25;  // cells a step

Twist twist_of(const physics::Six<double>& six, const Vec2& unit) {
  return {unit.x * Vec3(six[0], six[1], six[2]), unit.y * Vec3(six[3], six[4], six[5])};
}

physics::Six<double> six_of(const Twist& twist, const Vec2& unit) {
  const Vec3 a = twist[0] / unit.x;
  const Vec3 b = twist[1] / unit.y;
  return {a.x, a.y, a.z, b.x, b.y, b.z};
}

// The SI worth of the two parts of a Twist in lattice units.
Vec2 way_unit(const Units& units) { return {units.metres, 1}; }
Vec2 velocity_unit(const Units& units) { return way_unit(units) / units.seconds; }
Vec2 impulse_unit(const Units& units) {
  return units.seconds * Vec2(units.force(), units.torque());
}
Vec2 mass_unit(const Units& units) { return impulse_unit(units) / velocity_unit(units); }

Twist scaled(const Twist& a, const Twist& b) { return glm::matrixCompMult(a, b); }
Twist at_least_0(const Twist& t) { return {glm::max(t[0], 0.0), glm::max(t[1], 0.0)}; }
Vec3 unit_axis(const MovingBody& body) { return glm::normalize(body.first().axis); }

double density_of(const MovingBody& body, const Setup& setup) {
  return body.first().free.density.value_or(setup.spec.fluid.density);
}

/// From its centre to its centroid.
Vec3 arm_of(const MovingBody& body, const glm::dmat3& axes) {
  return axes * (body.group.rigid->centroid - body.centre);
}

/// Per unit mass, about the centre, of what has this spread about the centroid.
glm::dmat3 gyration(const MovingBody& body, const glm::dmat3& axes, const glm::dmat3& spread) {
  const Vec3 arm = arm_of(body, axes);
  const glm::dmat3 second = axes * spread * glm::transpose(axes) + glm::outerProduct(arm, arm);
  return glm::dmat3(trace_of(second)) - second;
}

/// About its centre.
TwistMap mass_of(const MovingBody& body, const glm::dmat3& axes, const Setup& setup) {
  const double mass = density_of(body, setup) * body.group.rigid->volume;
  const Vec3 moment = mass * arm_of(body, axes);
  return {glm::dmat3(mass),
          {0, -moment.z, moment.y, moment.z, 0, -moment.x, -moment.y, moment.x, 0},
          mass * gyration(body, axes, body.group.rigid->spread)};
}

/// One figure for each part of a mass, or of the surface's area and its second moment. Where the
/// body tumbles, it is the least or the greatest that any axis may have.
struct Measures {
  Measures(const MovingBody& body, const Setup& setup) {
    const RigidShape& shape = *body.group.rigid;
    const bool tumbles = !body.first().free.about.empty();
    const auto about = [&](const glm::dmat3& spread) {
      const glm::dmat3 all = gyration(body, glm::dmat3(1), spread);
      const Vec3 own(all[0][0], all[1][1], all[2][2]);
      return tumbles ? Vec2(own[longest_axis(-own)], own[longest_axis(own)]) : Vec2(own.z);
    };
    const double mass = density_of(body, setup) * shape.volume;
    least_mass = {Vec3(mass), Vec3(mass * about(shape.spread).x)};
    surface = {Vec3(shape.area), Vec3(shape.area * about(shape.surface_spread).y)};
    added_mass = setup.spec.fluid.density *
                 Twist(Vec3(shape.added_volume()), shape.radius() * surface[1] / 4.0);
  }

  Twist least_mass;
  Twist surface;
  Twist added_mass;  // roughly
};

/// What keeps the leapfrog method stable, over an interval of this many seconds.
///
/// In a step, a wall that gains the velocity u loses up to rho A u of momentum in lattice units.
/// Half of that over an interval, less half the body's own mass, is twice the virtual mass that
/// stability needs. A spring that would swing within an interval gets the mass that slows it.
struct Stabilisers {
  Stabilisers(const Measures& measures, const Twist& stiffness, const Twist& damping,
              const Units& units, double interval)
      : extra_mass(interval * damping +
                   at_least_0(interval * interval * stiffness - measures.least_mass)),
        virtual_mass(at_least_0((units.density * units.speed() * interval * measures.surface -
                                 measures.least_mass - extra_mass) /
                                2.0)) {}

  Twist extra_mass;
  Twist virtual_mass;
};

double surface_speed(const Twist& velocity, double reach) {
  return glm::length(velocity[0]) + reach * glm::length(velocity[1]);
}

Twist no_faster_than(const Twist& velocity, double reach, double speed) {
  return velocity * std::min(1.0, speed / std::max(surface_speed(velocity, reach), 1e-300));
}

int horizon_steps(const Case& spec) { return plan_interval(spec) << spec.finest_level(); }

}  // namespace

TwistMap freedom_of(const Body& body) {
  const Vec3 axis = glm::normalize(body.axis);
  Vec3 along = mask_of(body.free.along);
  if (body.is_flat() && !body.span) along *= Vec3(glm::lessThan(glm::abs(axis), Vec3(1)));
  return {diagonal(along), glm::dmat3(0),
          body.free.turn ? glm::outerProduct(axis, axis) : diagonal(mask_of(body.free.about))};
}

double reach_of(const MovingBody& body) {
  const Vec3 counted(1, 1, body.first().free.about.empty() ? 0 : 1);
  double squared = 0;
  for (const Vec3& point : body.group.rigid->points) {
    const Vec3 arm = (point - body.centre) * counted;
    squared = std::max(squared, glm::dot(arm, arm));
  }
  return std::sqrt(squared) + body.group.rigid->point_spacing / 8;
}

void FreeMotion::start_from(const MovingBody& body, const BodyState& state) {
  turned_ += (state.angle - state_.angle) * unit_axis(body);
  state_ = state;
  state_.velocity = freedom_of(body.first()) * state.velocity;
  acceleration_ = freedom_of(body.first()) * acceleration_;
  carried_.reset();
}

BodyState FreeMotion::forecast(const MovingBody& body, const BodyState& carrier,
                               double later) const {
  const TwistMap free = freedom_of(body.first());
  BodyState state =
      state_.moved_by((steps_ + later) * units_.seconds * state_.velocity, unit_axis(body));
  state.centre = carrier.centre + free.linear * (state.centre - carrier.centre);
  state.velocity[0] += carrier.velocity[0] - free.linear * carrier.velocity[0];
  if (body.first().free.turns()) return state;
  return {state.centre, carrier.axes, carrier.angle, {state.velocity[0], carrier.velocity[1]}};
}

BodyState FreeMotion::drifted(const MovingBody& body, const BodyState& state,
                              const physics::Drift<double>& by, double phase) const {
  BodyState moved = state.moved_by(
      twist_of(by.offset, way_unit(units_)) + phase * twist_of(by.gain, way_unit(units_)),
      unit_axis(body));
  moved.velocity += twist_of(by.gain, velocity_unit(units_));
  return moved;
}

void FreeMotion::step(const Vec3& gain) {
  ++steps_;
  fluid_gain_ += gain;
}

void FreeMotion::settle(const MovingBody& body, int phase) {
  const Twist way = steps_ * units_.seconds * state_.velocity;
  turned_ += way[1] + twist_of(drift.offset, way_unit(units_))[1] +
             1.0 * phase * twist_of(drift.gain, way_unit(units_))[1];
  state_ = drifted(body, state_.moved_by(way, unit_axis(body)), drift, phase);
  state_.axes = glm::mat3_cast(glm::normalize(glm::quat_cast(state_.axes)));
  if (intervals_ > 0) {
    const double interval = units_.seconds * interval_;
    acceleration_ = twist_of(drift.last, velocity_unit(units_)) / interval;
    // Contact that answered each swing of this, a plan late, would throw a light body about.
    const RigidShape& shape = *body.group.rigid;
    const double heaviness = body.first().free.density.value_or(units_.density) / units_.density *
                             shape.volume / shape.added_volume();
    fluid_load_ +=
        (twist_of(drift.pushed, impulse_unit(units_)) / (intervals_ * interval) - fluid_load_) *
        std::clamp(heaviness / 4, 0.125, 0.5);
  }
  returning_ -= steps_ * units_.seconds;
  drift = {};
  steps_ = intervals_ = 0;
}

/// The hand closes a quarter of the way in each plan, and gathers speed gently.
void FreeMotion::steer(const MovingBody& body, const BodyState& carrier, double horizon,
                       double glide_speed) {
  const Freedom& free = body.first().free;
  steered_.reset();
  if (!free.held && returning_ <= 0) return;
  const Vec3 axis = unit_axis(body);
  const BodyState goal = carrier.moved_by({free.offset, -glm::radians(free.angle) * axis}, axis);
  glm::dquat turn = glm::quat_cast(goal.axes * glm::transpose(state_.axes));
  if (turn.w < 0) turn = -turn;
  const Twist way = freedom_of(body.first()) *
                    Twist(goal.centre - state_.centre, free.torsion_stiffness > 0
                                                           ? goal.angle * axis - turned_
                                                           : glm::angle(turn) * glm::axis(turn));
  const double reach = inertia_.reach * units_.metres;
  if (surface_speed(way, reach) + surface_speed(carrier.velocity * 8.0 * horizon, reach) <
      0.05 * units_.metres)
    returning_ = 0;
  const Twist wanted = no_faster_than(way / (4 * horizon), reach, glide_speed);
  steered_ =
      state_.velocity + no_faster_than(wanted - state_.velocity, reach, 0.015 * units_.speed());
}

FreeMotion::Supports FreeMotion::supports(const MovingBody& body, const Setup& setup) const {
  const Freedom& free = body.first().free;
  if (!steered_)
    return {{free.stiffness, Vec3(free.torsion_stiffness)},
            {free.damping, Vec3(free.torsion_damping)}};
  const Measures measures(body, setup);
  return {Twist(0), (measures.least_mass + measures.added_mass) / (12 * units_.seconds)};
}

/// Gravity acts on the difference of density. Of `acceleration`, the ambient pressure bears a part.
/// The last term is the inertia of a mass that turns, with the spin that is expected by now.
Twist FreeMotion::applied(const MovingBody& body, const BodyState& carrier,
                          const Setup& setup) const {
  const BodyState now = forecast(body, carrier);
  const auto [stiffness, damping] = supports(body, setup);
  if (steered_) return scaled(damping, *steered_ - state_.velocity);
  const double seconds = steps_ * units_.seconds;
  const FluidProperties& fluid = setup.spec.fluid;
  const double density = density_of(body, setup);
  const double volume = body.group.rigid->volume;
  const Vec3 arm = arm_of(body, now.axes);
  const Vec3 weight = volume * ((density - fluid.density) * fluid.gravity +
                                density * fluid.acceleration - setup.ambient.gradient);
  const Twist stretch(now.centre - carrier.centre,
                      turned_ + seconds * state_.velocity[1] - carrier.angle * unit_axis(body));
  const Vec3 spin = now.velocity[1] + seconds * acceleration_[1];
  return wrench_of(weight, arm) - scaled(stiffness, stretch) -
         scaled(damping, now.velocity - carrier.velocity) -
         Twist(density * volume * glm::cross(spin, glm::cross(spin, arm)),
               glm::cross(spin, mass_of(body, now.axes, setup).angular * spin));
}

Outlook FreeMotion::look_ahead(const MovingBody& body, const BodyState& carrier, const Setup& setup,
                               const Units& units, double glide_speed) {
  units_ = units;
  interval_ = setup.coupling_interval << setup.spec.finest_level();
  inertia_.reach = reach_of(body) / units.metres;
  const double horizon = horizon_steps(setup.spec) * units.seconds;
  steer(body, carrier, horizon, glide_speed);
  const BodyState now = forecast(body, carrier);
  state_.axes = now.axes;
  const auto [stiffness, damping] = supports(body, setup);
  const Measures measures(body, setup);
  const double virtual_mass =
      Stabilisers(measures, stiffness, damping, units, interval_ * units.seconds).virtual_mass[0].x;
  return {applied(body, carrier, setup) + fluid_load_,
          mass_of(body, now.axes, setup) + (horizon * damping + horizon * horizon / 2 * stiffness),
          measures.least_mass[0].x,
          measures.added_mass[0].x,
          virtual_mass,
          virtual_mass > 0 ? 1.5 * interval_ * units.metres : 0};
}

void FreeMotion::take_contacts(const MovingBody& body, const Setup& setup, const Touch& touch) {
  contact_ = touch.load;
  const double interval = interval_ * units_.seconds;
  const double horizon = horizon_steps(setup.spec) * units_.seconds;
  const TwistMap free = freedom_of(body.first());
  const auto [stiffness, damping] = supports(body, setup);
  const auto [extra, virtual_mass] =
      Stabilisers(Measures(body, setup), stiffness, damping, units_, interval);
  const glm::dmat3 halfway = rotation_by(horizon / 2 * state_.velocity[1]) * state_.axes;
  const TwistMap response =
      (mass_of(body, halfway, setup) + touch.ballast + (extra + virtual_mass)).inverse_within(free);
  for (int k = 0; k < 6; ++k) {
    physics::Six<double> unit{};
    unit[k] = 1;
    const auto column =
        six_of(response * twist_of(unit, impulse_unit(units_)), velocity_unit(units_));
    for (int n = 0; n < 6; ++n) inertia_.response[n][k] = column[n];
  }
  inertia_.virtual_mass = six_of(virtual_mass, mass_unit(units_));
  inertia_.stiffness = six_of(interval * stiffness, impulse_unit(units_) / way_unit(units_));
  inertia_.damping = six_of(interval * damping, mass_unit(units_));
  inertia_.forecast = six_of(state_.velocity, velocity_unit(units_));
  const double reach = inertia_.reach * units_.metres;
  const double speed =
      std::max(surface_speed(state_.velocity, reach), surface_speed(free * touch.velocity, reach));
  inertia_.fastest = std::min(speed_ceiling, 1.25 * speed / units_.speed() + 0.02);
  drift.last = six_of(interval * acceleration_, velocity_unit(units_));
}

/// A change of inflow speeds all the fluid up with no pressure gradient, so the body is given the
/// buoyancy of that here. What its carrier forces on it acts on its free ways through its mass.
/// The leapfrog method wants half a kick at the start, which is added to the first.
physics::Six<double> FreeMotion::kick(const MovingBody& body, const BodyState& carrier,
                                      const Setup& setup) {
  ++intervals_;
  const BodyState now = forecast(body, carrier);
  const Twist forced = now.velocity - state_.velocity;
  const double seconds = (carried_ ? 1 : 1.5) * interval_ * units_.seconds;
  const Twist change = forced - std::exchange(carried_, forced).value_or(forced);
  const Vec3 buoyed =
      units_.density * body.group.rigid->volume * std::exchange(fluid_gain_, Vec3(0));
  return six_of(seconds * (applied(body, carrier, setup) + contact_) +
                    wrench_of(buoyed, arm_of(body, now.axes)) -
                    mass_of(body, now.axes, setup) * change,
                impulse_unit(units_));
}

double FreeMotion::leeway(const Case& spec) const {
  const double reach = inertia_.reach * units_.metres;
  return std::max(inertia_.fastest * units_.metres,
                  surface_speed(state_.velocity, reach) * units_.seconds) *
         horizon_steps(spec);
}

void FreeMotion::serialize(Archive archive) {
  archive("units", units_.metres, units_.seconds, units_.density, interval_);
  archive("state", state_.centre, state_.axes, state_.angle, state_.velocity, turned_, steps_,
          intervals_);
  archive("loads", acceleration_, fluid_load_, contact_, steered_, returning_, fluid_gain_,
          carried_);
  archive("drift", drift.offset.items, drift.gain.items, drift.last.items, drift.pushed.items);
  physics::Inertia<double>& own = inertia_;
  for (int k = 0; k < 6; ++k) {
    // A double holds half of an impulse exactly.
    int64_t high = impulse[k] >> 32;
    auto low = static_cast<uint32_t>(impulse[k]);
    archive("row" + std::to_string(k), own.response[k].items, high, low);
    impulse[k] = static_cast<int64_t>(static_cast<uint64_t>(high) << 32U | low);
  }
  archive("inertia", own.virtual_mass.items, own.stiffness.items, own.damping.items,
          own.forecast.items, own.reach, own.fastest);
}

}  // namespace wakelab
