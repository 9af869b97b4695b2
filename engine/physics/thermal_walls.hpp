#pragma once

// The step of temperature at a boundary node, and in a solid that conducts.
//
// A face that a wall cuts at the share q of its link has the conductance G = 1 / q, and passes the
// heat a G (T_w - T) (Gibou, Fedkiw, Cheng and Kang 2002). A wall with a heat flux has
// T_w = T + g n / G, where g is the gradient that the flux makes and n the part of the wall's
// normal along the link, so the faces together get the flux times the true area. Through solids
// that conduct, 1 / G is the sum of the lengths over their conductivities, and T_w is the next
// cell's (Patankar 1980).
//
// A cell whose faces conduct more than a step can bear takes the heat capacity
// C = max(1, a sum(G) / (3/4)). That changes no steady state, and conserves energy.

#include "engine/physics/bounce_back.hpp"
#include "engine/physics/heat.hpp"

namespace wakelab::physics {

/// The least share of a link that is taken to be fluid.
constexpr double least_heat_fraction = 0.01;
/// The same at a wall that moves. A cell with a raised capacity would take heat that the wall then
/// covers, which would count as given to the fluid.
constexpr double least_moving_fraction = 0.25;

/// As Link::of_heat.
template <class T>
struct HeatLink {
  T conductance;
  T facing;  // from 0 to 1
  Mask<T> is_cut;
  Mask<T> counts;
  int direction;
};

/// `Node` is as boundary_condition.hpp describes it.
template <class L, class T, class Node>
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): each field is made from those above.
class ThermalWalls {
 public:
  /// With its fixed links.
  explicit ThermalWalls(const Node& node)
      : node_(node),
        own_(node.carried(0)),
        faces_(open_faces<L::dim>(
            own_, [&](int j) { return node.carried(j); }, node.inputs().fluid)),
        is_solid_(!node.is_fluid()) {
    unroll<face_count>([&]<int N>() {
      conducted_[N] = N % 2 == 0 ? faces_[N].rise : -faces_[N].rise;
      conductances_[N] = T(1.0);
    });
    node.for_each_heat_link(
        [&](const HeatLink<T>& link, const auto& body) {
          meet_body(
              link, body,
              fixed_wall<L::dim>(body, node.inputs().seconds, node.position(), node.period()));
        },
        [&](const HeatLink<T>& link, int side, const auto& is_closed) {
          meet_side(link, side, is_closed);
        });
  }

  /// `entry(j)` is the share of link j at which it enters this mover, or more than 1. A cell that
  /// is covered takes the wall's temperature, or if there is none that which the fluid beside
  /// it gives the wall, with the weights of Refill. In a mover that conducts, it is stepped as a
  /// solid.
  template <class Moving, class Body, class Entry>
  void meet_mover(const Moving& moving, const Body& body, const Mask<T>& is_covered,
                  const Entry& entry) {
    const T conductivity(body.heat.conductivity);
    const Mask<T> conducts = T(0.0) < conductivity;
    const T own = moving.distance();
    T sum(0.0);
    T total(0.0);
    for (int j = 1; j <= face_count; ++j) {
      const Mask<T> enters = entry(j) <= T(1.0);
      const Mask<T> is_met = enters | (is_covered & !node_.has_link(reversed(j)));
      when(is_met, [&] {
        const Vector<T> c = LinkVelocity<L, T>(j).c;
        const T beyond = moving.distance(c, T(1.0));
        const T in_fluid =
            clamp(max(own, beyond) / max(abs(own - beyond), T(1e-6)), T(0.0), T(1.0));
        const T resistance =
            select(conducts, in_fluid + (T(1.0) - in_fluid) / conductivity, entry(j));
        const T least = select(T(0.0) < in_fluid, T(least_moving_fraction), T(0.0));
        const T facing =
            moving.distance(c, entry(j) - T(0.25)) - moving.distance(c, entry(j) + T(0.25));
        meet_body({T(1.0) / max(resistance, least),
                   select(enters, clamp(facing + facing, T(0.0), T(1.0)), T(0.0)),
                   enters | (is_met & conducts), enters, j},
                  body, moving.wall());
        const T weight =
            select(is_met & is_covered & (T(0.0) < beyond), beyond * beyond * beyond, T(0.0));
        const T at_wall =
            fma(T(body.heat.gradient * node_.inputs().per_kelvin), beyond, node_.carried(j)[0]);
        sum = select(T(0.0) < weight, fma(weight, at_wall, sum), sum);
        total = total + weight;
      });
    }
    is_solid_ = is_solid_ | is_covered;
    const Mask<T> is_refilled = is_covered & !conducts;
    refill_ = select(is_refilled,
                     select(T(0.0) < T(body.heat.holds), temperature_of(body.heat),
                            select(T(1e-20) < total, sum / total, own_[0])),
                     refill_);
    is_refilled_ = is_refilled_ | is_refilled;
  }

  [[nodiscard]] HeatState<L::dim, T> result() const {
    const auto fluid = node_.inputs().fluid;
    const T diffusivity(fluid.heat.diffusivity);
    T conducted = empty_sum<T>();
    T stiffness = empty_sum<T>();
    unroll<face_count>([&]<int N>() {
      conducted = conducted + conducted_[N];
      stiffness = stiffness + conductances_[N];
    });
    const T per_capacity = T(1.0) / max(T(4.0 / 3) * diffusivity * stiffness, T(1.0));
    // A solid that moves carries all of its capacity with it.
    const T carried = T(-0.5) * advected<L::dim>(own_, faces_);
    const T change = fma(diffusivity * conducted, per_capacity,
                         select(is_solid_, carried, carried * per_capacity));
    HeatState<L::dim, T> next = changed_by<L::dim>(change, own_, faces_, fluid);
    unroll<1 + L::dim>(
        [&]<int K>() { next[K] = select(is_refilled_, K == 0 ? refill_ : T(0.0), next[K]); });
    return next;
  }

 private:
  static constexpr int face_count = 2 * L::dim;

  static T upwards(int direction, const T& outwards) {
    return direction % 2 == 1 ? outwards : -outwards;
  }

  template <class Thermal>
  [[nodiscard]] T temperature_of(const Thermal& wall) const {
    return T(wall.temperature * node_.inputs().per_kelvin);
  }

  /// T_w - T, of a wall that does not conduct.
  template <class Thermal>
  [[nodiscard]] T excess_of(const Thermal& wall, const HeatLink<T>& link) const {
    return select(T(0.0) < T(wall.holds), temperature_of(wall) - own_[0],
                  T(wall.gradient * node_.inputs().per_kelvin) * link.facing / link.conductance);
  }

  template <class Body>
  void meet_body(const HeatLink<T>& link, const Body& body, const Wall<T>& wall) {
    const int j = link.direction;
    const int axis = (j - 1) / 2;
    const Mask<T> conducts = T(0.0) < T(body.heat.conductivity);
    const Carried<L::dim, T> beyond = node_.carried(j);
    const T excess = select(conducts, beyond[0] - own_[0], excess_of(body.heat, link));
    const T rise = upwards(j, excess * select(conducts, T(1.0), min(link.conductance, T(2.0))));
    const T speed = wall.template velocity_at<L::dim>(wall.arm)[axis] -
                    upwards(j, T(255.0) * wall.blowing * link.facing);
    cut(link, body.heat, excess,
        {rise, speed + speed, select(conducts, rise - beyond[1 + axis], T(0.5) * rise)},
        body.group + first_body_accumulator);
  }

  /// Fluid that enters has the side's temperature.
  template <class Truth>
  void meet_side(const HeatLink<T>& link, int side, const Truth& is_closed) {
    const auto wall = node_.inputs().thermal_sides[side];
    const int j = link.direction;
    const T excess = excess_of(wall, link);
    T speed(0.0);
    when(!is_closed, [&] { speed = select(is_solid_, T(0.0), own_[1 + L::dim + side / 2]); });
    cut(link, wall, excess,
        {upwards(j, excess + excess), speed + speed, upwards(j, temperature_of(wall) - own_[0])},
        side);
  }

  template <class Thermal, class I>
  void cut(const HeatLink<T>& link, const Thermal& wall, const T& excess, const Face<T>& face,
           const I& accumulator) {
    const int n = link.direction - 1;
    const auto set = [&](T& value, const T& to) { value = select(link.is_cut, to, value); };
    const Mask<T> has_temperature = T(0.0) < T(wall.holds + wall.conductivity);
    const T heat = link.conductance * excess;
    set(faces_[n].rise, face.rise);
    set(faces_[n].speed, face.speed);
    set(faces_[n].entering, face.entering);
    set(conducted_[n], heat);
    set(conductances_[n], select(has_temperature, link.conductance, T(0.0)));
    const Mask<T> counts =
        link.is_cut & link.counts & (has_temperature | (T(0.0) < abs(T(wall.gradient))));
    when(counts, [&] {
      const auto add = [&](int k, const T& value) {
        node_.add_heat(accumulator, k, select(counts, value, T(0.0)));
      };
      add(heat_at, heat);
      add(heated_area_at, link.facing);
      add(wall_temperature_at, link.facing * (own_[0] + excess));
      when(is_solid_, [&] { add(heat_to_solids_at, select(is_solid_, heat, T(0.0))); });
    });
  }

  const Node& node_;
  Carried<L::dim, T> own_;
  Faces<L::dim, T> faces_;
  Array<T, face_count> conducted_;  // into the cell, over the diffusivity
  Array<T, face_count> conductances_;
  T refill_ = T(0.0);
  Mask<T> is_solid_;
  Mask<T> is_refilled_{false};
};

}  // namespace wakelab::physics
