// Bodies that move. A step is too short for the host to cut their links, so each carries a
// distance field in its own frame, and the cells around it cut their own.
#pragma once

#include "engine/physics/bounce_back.hpp"
#include "engine/physics/free_body.hpp"
#include "engine/physics/hermite.hpp"
#include "engine/physics/thermal_walls.hpp"

namespace wakelab::physics {

/// A mover leaves alone the cells that are this far from it, or further.
constexpr double mover_reach = 2;

/// A mover as a node sees it. `Mover` has a `pose` and a `field`, and `corners(sample)` gives the
/// distances at the corners of the field's square or cube that starts there, x fastest.
template <class L, class T, class Mover>
class MovingWall {
 public:
  MovingWall(const Mover& mover, const Vector<T>& node, const Vector<T>& period)
      : mover_(mover),
        wall_(wall_of(mover, node, period)),
        per_cell_(mover.field.per_cell),
        axes_(axes_of(mover, per_cell_)),
        node_(in_field(wall_.arm)) {
    const T per_finest_cell(mover.field.per_cell * mover.field.scale);
    unroll<L::dim>([&]<int A>() {
      node_[A] =
          node_[A] + fma(T(mover.pose.centre_in_body[A]), per_finest_cell, -T(mover.field.low[A]));
      last_[A] = T(mover.field.size[A] - 1);
    });
  }

  [[nodiscard]] const Wall<T>& wall() const { return wall_; }

  /// In cells, and negative inside.
  [[nodiscard]] T distance() const { return distance_at(node_); }

  /// At this share of the way along a link.
  [[nodiscard]] T distance(const Vector<T>& link, const T& fraction) const {
    Vector<T> place = in_field(link);
    unroll<L::dim>([&]<int A>() { place[A] = fma(fraction, place[A], node_[A]); });
    return distance_at(place);
  }

  /// At most the true distance, and unlike `distance` it goes on growing beyond the field.
  [[nodiscard]] T clearance() const {
    const T within = distance();
    T squared = within * within;
    unroll<L::dim>([&]<int A>() {
      const T beyond = (node_[A] - clamp(node_[A], T(0.0), last_[A])) / per_cell_;
      squared = select(T(0.0) < last_[A], fma(beyond, beyond, squared), squared);
    });
    return select(T(0.0) < within, sqrt(squared), within);
  }

  /// The share of a link at which it enters the body; more than 1 if it does not.
  /// It looks along the link for as long as the body could still be reached.
  template <class Node>
  [[nodiscard]] T entry(const Node& node, const Vector<T>& link, T before,
                        Mask<T> is_looking) const {
    constexpr int looks = 6;  // close enough to find the thinnest body that a field holds
    // Those that are taken together wait for memory together. In 3D each costs far more.
    constexpr int together = L::dim == 2 ? looks : 2;
    T done(0.0);    // looks that were outside
    T inside(1.0);  // the last distance, which is not positive if it has entered
    node.repeat(looks / together, [&] {
      when(is_looking, [&] {
        Array<T, together> found;
        for (int n = 0; n < together; ++n)
          found[n] = distance(link, (done + T(n + 1)) * T(1.0 / looks));
        for (const T& now : found.items) {
          is_looking = is_looking & (before < (T(looks) - done) * T(0.3));
          inside = select(is_looking, now, inside);
          is_looking = is_looking & (T(0.0) < now);
          before = select(is_looking, now, before);
          done = select(is_looking, done + T(1.0), done);
        }
        is_looking = is_looking & (before < (T(looks) - done) * T(0.3));
      });
    });
    return select(inside <= T(0.0), (done + before / (before - inside)) * T(1.0 / looks), T(2.0));
  }

 private:
  static Wall<T> wall_of(const Mover& mover, const Vector<T>& node, const Vector<T>& period) {
    Vector<T> centre;
    Vector<T> turn;
    unroll<3>([&]<int A>() {
      centre[A] = fma(T(mover.pose.centre[A]), T(mover.field.scale), T(mover.field.corner[A]));
      turn[A] = T(mover.pose.turn[A]) * T(mover.field.length);
    });
    return {arm_to<L::dim>(node, centre, period), broadcast<T>(mover.pose.velocity), turn, T(0.0)};
  }

  static Array<Vector<T>, 3> axes_of(const Mover& mover, const T& per_cell) {
    Array<Vector<T>, 3> axes;
    unroll<9>([&]<int K>() { axes[K / 3][K % 3] = T(mover.pose.axes[K / 3][K % 3]) * per_cell; });
    return axes;
  }

  [[nodiscard]] Vector<T> in_field(const Vector<T>& v) const {
    const auto& [x, y, z] = axes_.items;
    if constexpr (L::dim == 2)
      return {fma(x[0], v[0], x[1] * v[1]), fma(y[1], v[1], y[0] * v[0]), T(0.0)};
    return {fma(x[0], v[0], fma(x[1], v[1], x[2] * v[2])),
            fma(y[1], v[1], fma(y[0], v[0], y[2] * v[2])),
            fma(z[2], v[2], fma(z[0], v[0], z[1] * v[1]))};
  }

  /// The halo of the field is clear of the body, so beyond it the halo's value will do.
  [[nodiscard]] T distance_at(Vector<T> place) const {
    Vector<T> sample{T(0.0), T(0.0), T(0.0)};
    unroll<L::dim>([&]<int A>() {
      place[A] = clamp(place[A], T(0.0), last_[A]);
      sample[A] = max(min(floor(place[A]), last_[A] - T(1.0)), T(0.0));
    });
    Array<T, 1 << L::dim> d = mover_.template corners<L::dim>(sample);
    unroll<L::dim>([&]<int A>() {
      unroll<(1 << (L::dim - 1 - A))>(
          [&]<int N>() { d[N] = fma(place[A] - sample[A], d[2 * N + 1] - d[2 * N], d[2 * N]); });
    });
    return d[0];
  }

  const Mover& mover_;
  Wall<T> wall_;
  T per_cell_;
  Array<Vector<T>, 3> axes_;  // of the field, times `per_cell_`
  Vector<T> node_;            // these two in samples
  Vector<T> last_;
};

template <class L, class T, class Mover>
Mask<T> is_within_reach(const Mover& mover, const Vector<T>& node, const Vector<T>& period) {
  return MovingWall<L, T, Mover>(mover, node, period).distance() < T(mover_reach);
}

/// A covered cell moves with the wall, and is refilled in every step from its fluid neighbours j,
/// which are d_j from the wall, so that it is ready whenever it is uncovered:
///     rho = <rho_j>,    S = (1 - omega) <S_j>,    with the weights w_j d_j^3.
/// A neighbour that has just been uncovered holds only such a copy. The cube lets its weight grow
/// smoothly from 0, so the force has no spike.
template <class L, class T>
class Refill {
 public:
  Refill() {
    unroll<count>([&]<int K>() { sum_[K] = T(0.0); });
  }

  void include(const T& w, const Mask<T>& is_fluid, const T& distance, const Populations<L, T>& f) {
    const T weight = w * distance * distance * distance;
    const Moments<L::dim, T> m = compute_moments<L>(f);
    unroll<count>(
        [&]<int K>() { sum_[K] = select(is_fluid, fma(weight, m[K], sum_[K]), sum_[K]); });
    total_ = select(is_fluid, total_ + weight, total_);
  }

  [[nodiscard]] Populations<L, T> result(const Vector<T>& velocity,
                                         const T& one_minus_omega) const {
    const T per_total = T(1.0) / max(total_, T(1e-20));
    Moments<L::dim, T> m;
    unroll<count>([&]<int K>() {
      m[K] = sum_[K] * (K == density_at ? per_total : one_minus_omega * per_total);
    });
    unroll<L::dim>([&]<int A>() { m[velocity_at + A] = velocity[A]; });
    return populations<L, 2>(m);
  }

 private:
  static constexpr int count = moment_count(L::dim);

  Moments<L::dim, T> sum_;
  T total_ = T(0.0);
};

/// What the movers around a node do to the populations that arrive at it. Unrolled, its loops over
/// the directions would outgrow a GPU's instruction cache, so what they index is in tables.
template <class L, class T, class Node>
class MovingWalls {
 public:
  explicit MovingWalls(const Node& node) : node_(node) {
    unroll<L::q>([&]<int J>() {
      entries_.set(J, T(2.0));
      owners_.set(J, T(-1.0));
    });
  }

  /// Returns where a mover is within reach.
  Mask<T> apply(Populations<L, T>& f) {
    Mask<T> is_near{false};
    node_.for_each_mover([&](const auto& mover) { is_near = is_near | cut_links(mover, f); });
    when(has_entries_ & !is_covered_, [&] {
      Table arriving;
      unroll<L::q>([&]<int I>() { arriving.set(I, f[I]); });
      node_.for_each_mover([&](const auto& mover) { reflect(mover, arriving); });
      unroll<L::q>([&]<int I>() { f[I] = arriving.at(I); });
    });
    return is_near;
  }

  /// After `apply`.
  void pass_on(ThermalWalls<L, T, Node>& heat) const {
    Mask<T> is_unclaimed = is_covered_;
    when(has_entries_ | is_covered_, [&] {
      node_.for_each_mover([&]<class Mover>(const Mover& mover) {
        const MovingWall<L, T, Mover> moving(mover, node_.position(), node_.period());
        const Mask<T> covers = is_unclaimed & (moving.distance() <= T(0.0));
        is_unclaimed = is_unclaimed & !covers;
        heat.meet_mover(moving, node_.body(mover.field.obstacle), covers, [&](int j) {
          return select((owners_.at(j) == T(mover.index)) & !is_covered_, entries_.at(j), T(2.0));
        });
      });
    });
  }

 private:
  using Table = typename Node::Table;

  /// The ends of a link that meets a body are together at most its length from it. The margin is
  /// for a field whose interpolation is steeper than a distance.
  static Mask<T> may_meet(const LinkVelocity<L, T>& link, const T& own, const T& beyond) {
    const T sum = max(own + beyond, T(0.0));
    return sum * sum < T(1.5) * link.dot(link.c);
  }

  /// Keeps the entries that come first, or refills the node if the mover covers it.
  template <class Mover>
  Mask<T> cut_links(const Mover& mover, Populations<L, T>& f) {
    const MovingWall<L, T, Mover> moving(mover, node_.position(), node_.period());
    const T own = moving.distance();
    const Mask<T> is_near = node_.is_fluid() & !is_covered_ & (own < T(mover_reach));
    const Mask<T> is_inside = is_near & (own <= T(0.0));
    const Mask<T> is_shallow = is_near & (T(-1.5) < own);
    Refill<L, T> refill;
    when(is_shallow, [&] {
      node_.for_each_direction([&](const auto& j) {
        const LinkVelocity<L, T> link(j);
        const Mask<T> is_open = is_shallow & !node_.has_link(reversed(j));
        const T beyond = moving.distance(link.c, T(1.0));
        const Mask<T> feeds = is_open & is_inside & (T(0.0) < beyond);
        when(feeds, [&] { refill.include(link.w, feeds, beyond, node_.populations(j)); });
        const Mask<T> may_enter = is_open & !is_inside & may_meet(link, own, beyond);
        when(may_enter,
             [&] { keep_if_first(j, moving.entry(node_, link.c, own, may_enter), mover.index); });
      });
    });
    when(is_inside, [&] {
      const Populations<L, T> filled =
          refill.result(moving.wall().template velocity_at<L::dim>(moving.wall().arm),
                        T(node_.inputs().fluid.one_minus_omega));
      unroll<L::q>([&]<int I>() { f[I] = select(is_inside, filled[I], f[I]); });
    });
    is_covered_ = is_covered_ | is_inside;
    return is_near;
  }

  template <class I, class Index>
  void keep_if_first(const I& j, const T& entry, const Index& mover) {
    const Mask<T> is_first = entry < entries_.at(j);
    when(is_first, [&] {
      owners_.set(j, select(is_first, T(mover), owners_.at(j)));
      entries_.set(j, min(entry, entries_.at(j)));
    });
    has_entries_ = has_entries_ | is_first;
  }

  template <class Mover>
  void reflect(const Mover& mover, Table& arriving) const {
    const MovingWall<L, T, Mover> moving(mover, node_.position(), node_.period());
    BounceBack<L, T> bounce_back(moving.wall(), node_.density(0));
    Mask<T> has_links{false};
    node_.for_each_direction([&]<class I>(const I& j) {
      const Mask<T> is_cut = (owners_.at(j) == T(mover.index)) & !is_covered_;
      when(is_cut, [&] {
        const I i = reversed(j);
        const Mask<T> has_behind = (T(1.0) < entries_.at(i)) & !node_.has_link(j);
        const T fraction = select(has_behind, entries_.at(j), max(entries_.at(j), T(0.5)));
        const WallLink<T, I> link{fraction, T(0.0), is_cut, has_behind, i};
        arriving.set(i, bounce_back.reflect(node_, link, arriving.at(i)));
      });
      has_links = has_links | is_cut;
    });
    when(has_links, [&] {
      bounce_back.count(node_, mover.field.body);
      when(0 < mover.field.volume, [&] {
        for_each_freedom<L::dim>([&](int k) {
          const T unit(mover.field.volume * (k < torque_at ? 1 : mover.field.length));
          node_.push(mover.index, k, bounce_back.sums()[k] * unit);
        });
      });
    });
  }

  const Node& node_;
  Mask<T> is_covered_{false};
  Mask<T> has_entries_{false};
  Table entries_;  // these two by the direction of the neighbour
  Table owners_;
};

}  // namespace wakelab::physics
