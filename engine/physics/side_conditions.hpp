// The boundary conditions at the sides of the domain: walls, slip, inlets and outlets.
#pragma once

#include "engine/physics/accumulator.hpp"
#include "engine/physics/hermite.hpp"
#include "engine/physics/links.hpp"

namespace wakelab::physics {

/// The inlet is a fan: it stalls between these densities, so a blocked tunnel cannot burst.
constexpr double fan_stall_start = 0.05;
constexpr double fan_stall_end = 0.10;

/// Copied populations give an open side a wrong stress, from which ripples would grow in a fluid of
/// lower viscosity than this relaxation time stands for.
constexpr double least_open_tau = 0.55;

template <class L, class R>
struct SideConditions {
  const BoundaryNode& node;
  const BoundaryData<R>& data;
  const StepInputs<R>& inputs;
  const Moments<L::dim, R>& moments;  // that the node had after the last step
  Vector<R> means{};                  // running, at the side that it touches on each axis

  /// U += rate (value - U), of density at an inlet and of outward speed at an open side.
  template <class Accumulators>
  void update_means(const SideMeans<R>& stored, RunningSums<R, Accumulators>& accumulator) {
    const R ratio = inputs.time_step_ratio;
    const unsigned touched = node.inlets | node.outlets;
    WAKELAB_KEEP_LOOP
    for (int side = 0; (touched >> side) != 0; ++side) {
      if (((touched >> side) & 1U) == 0) continue;
      const bool is_inlet = ((node.inlets >> side) & 1) != 0;
      R mean = stored.before[place_of(side)];
      mean = inputs.sides[side].mean_rate == 1 ? 0 : mean * (is_inlet ? ratio * ratio : ratio);
      mean += inputs.sides[side].mean_rate *
              ((is_inlet ? moments[density_at] : outward(side, velocity_of(moments))) - mean);
      if (!is_inlet) mean += outward(side, inputs.free_stream_gain);
      stored.after[place_of(side)] = mean;
      unroll<L::dim>([&]<int A>() { means[A] = side / 2 == A ? mean : +means[A]; });
      Accumulator<R>& sums = accumulator.of(side);
      sums[area_at] += 1;
      sums[mean_at] += mean;
    }
  }

  /// What all of the node's links through one side have in common.
  struct Face {
    int side = -1;
    Vector<R> velocity{};  // of the side; if it is open, less the node's, and only along it
    R share = 1;           // of that velocity's push that the populations get
  };

  [[nodiscard]] Face face_of(int side) const {
    Face face{side, inputs.sides[side].velocity};
    if (((node.inlets >> side) & 1) != 0) {
      const R open = (R(fan_stall_end) - mean_of(side)) * R(1 / (fan_stall_end - fan_stall_start));
      face.share = clamp(open, R(0), R(1));
    } else if (((node.outlets >> side) & 1) != 0) {
      // Fluid that enters brings the free stream's velocity along the side with it.
      unroll<L::dim>([&]<int A>() {
        face.velocity[A] = A == side / 2 ? 0 : face.velocity[A] - moments[velocity_at + A];
      });
      face.share = min(3 * entering(side), R(0.5));
    }
    return face;
  }

  /// `plain` is the population that a wall at rest would reflect or, for slip and open links, the
  /// one to copy.
  static R unknown_population(const Link& link, const Face& face, R plain, Accumulator<R>& sums) {
    const int i = link.direction();
    const Vector<R>& u = face.velocity;
    if (link.kind() == LinkKind::slip) return plain;
    if (link.kind() == LinkKind::free_stream) {
      const R cu = c_dot<L>(i, u);
      return L::template w<R>(i) *
             (3 * cu + R(4.5) * cu * cu - R(1.5) * (u[0] * u[0] + u[1] * u[1] + u[2] * u[2]));
    }
    const R asked =
        (link.kind() == LinkKind::open ? 1 : R(link.velocity_share())) * wall_momentum<L>(i, u);
    const R given = asked * face.share;
    if (link.kind() == LinkKind::inflow) {
      sums[flux_asked_at] += asked;
      sums[flux_given_at] += given;
    }
    return plain + given;
  }

  /// The non-reflecting outlet (after Rudy and Strikwerda 1980). For an outward speed u with a
  /// running mean U, the node should have the density
  ///     rho* = rho_side + R u + (u - U) / c_s - 3/2 min(u, 0)^2.
  /// The third term is that of an outgoing sound wave, so none is reflected. The last is the
  /// pressure that entering fluid has spent, which keeps a backflow from feeding itself. Adding
  /// w_i d to each open link raises rho and lowers u by d / 6, so this returns
  ///     d = 6 (rho* - rho) / (1 + R + 1 / c_s).
  [[nodiscard]] R pressure_correction(int side, const Moments<L::dim, R>& streamed) const {
    const R speed = outward(side, velocity_of(streamed)) + outward(side, inputs.fluid.force);
    const SideInputs<R>& outside = inputs.sides[side];
    const R wanted = outside.density + outside.resistance * speed +
                     (speed - mean_of(side)) * R(1 / sound_speed) -
                     R(1.5) * entering(side) * entering(side);
    return 6 * (wanted - streamed[density_at]) / (R(1 + 1 / sound_speed) + outside.resistance);
  }

  /// Takes as much from the stress as makes the collision's (1 - omega) S that of `least_open_tau`.
  void damp_stress(const Moments<L::dim, R>& streamed, Populations<L, R>& f) const {
    const R taken = R(1 - 1 / least_open_tau) / inputs.fluid.one_minus_omega - 1;
    Moments<L::dim, R> change{};
    unroll<moment_count(L::dim) - stress_at(L::dim)>(
        [&]<int K>() { change[stress_at(L::dim) + K] = taken * streamed[stress_at(L::dim) + K]; });
    const Populations<L, R> added = populations<L, 2>(change);
    unroll<L::q>([&]<int I>() { f[I] += added[I]; });
  }

 private:
  [[nodiscard]] R entering(int side) const {
    return max(-outward(side, velocity_of(moments)), R(0));
  }

  static Vector<R> velocity_of(const Moments<L::dim, R>& m) {
    return {m[velocity_at], m[velocity_at + 1], L::dim == 3 ? m[velocity_at + 2] : 0};
  }

  static R across(int side, const Vector<R>& v) {
    return side < 2 ? +v[0] : side < 4 ? +v[1] : +v[2];
  }

  static R outward(int side, const Vector<R>& v) {
    return side % 2 == 0 ? -across(side, v) : across(side, v);
  }

  [[nodiscard]] R mean_of(int side) const { return across(side, means); }

  [[nodiscard]] long long place_of(int side) const {
    const int row = side < 4 ? +node.at[2] : +node.at[1];
    const long long in_face =
        side < 2 ? 1LL * row * data.size[1] + node.at[1] : 1LL * row * data.size[0] + node.at[0];
    return data.side_means_start[side] + in_face;
  }
};

}  // namespace wakelab::physics
