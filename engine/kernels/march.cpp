// One or two steps over a 3D grid of stored moments, blind to walls. A block marches up in z with a
// tile of a plane. It reconstructs each cell once, passes the populations sideways through shared
// memory, and keeps only their sums until the planes above have been seen. A second step follows a
// plane behind the first, and is right for all but the threads at the edge of the tile.
#include "engine/kernels/march_exchange.hpp"
#include "engine/physics/moment_schemes.hpp"

namespace wakelab::kernels {
namespace {

/// What one step of a pass keeps of the planes that it has seen.
template <class L>
class MarchingStep {
 public:
  /// Takes the states of a plane. `meanwhile` must wait until all the threads have got that far.
  void stream(const Bulk& bulk, const Exchange& exchange, const Values<Lanes>& states,
              const std::function<void()>& meanwhile) {
    const TracedScheme& scheme = bulk.cells.scheme;
    Values<Lanes> leaving = heat_.pass(scheme, scheme.reconstruct(states), 2, L::q);
    exchange.put(leaving, bulk.thread[0], bulk.thread[1]);
    meanwhile();
    exchange.take(leaving, bulk.thread[0], bulk.thread[1]);
    const auto f = resized<L::q>(leaving);
    moments_ = below_.with(physics::plane_sums<L, -1>(f));
    below_ = {rising_, physics::plane_sums<L, 0>(f)};
    rising_ = physics::plane_sums<L, 1>(f);
    arrived_ = leaving;
  }

  /// The next states of the plane below that.
  [[nodiscard]] Values<Lanes> collide(const TracedScheme& scheme,
                                      const physics::Fluid<Real>& fluid) const {
    return scheme.next_state(arrived_, fluid, [&](const physics::Vector<Lanes>& force) {
      return resized<most_streams>(physics::MomentCollision<L>::relax(moments_, fluid, force));
    });
  }

 private:
  physics::PlaneSums<Lanes> rising_{};
  physics::PartialMoments<Lanes> below_{};
  Delay<Lanes> heat_;  // it is exchanged a plane late, when the one above is known
  physics::Moments<3, Lanes> moments_;
  Values<Lanes> arrived_;
};

/// A block's walk through its planes.
template <class L>
class March {
 public:
  explicit March(const Bulk& bulk) : bulk_(bulk) {}

  void run() {
    if (!is_staggered()) return in_step();
    const SplitBarrier barrier;
    bulk_.with_and_without_eddies(
        [&](const Fluids<Real>& fluids, bool /*has_eddies*/) { staggered(barrier, fluids[0]); });
  }

 private:
  /// In half precision the warps would wait for each other more than for memory. With heat, or
  /// with runs that may wrap around, there are no registers to spare for the cure.
  [[nodiscard]] bool is_staggered() const {
    return cells_.is_encoded && !bulk_.work.scheme.has_heat && cells_.is_in_runs_of(shape_.cells) &&
           steps_ == 1 && planes_ == 2 && bulk_.work.device.limits.splits_barriers() &&
           shape_.block_x * shape_.block_y % warp_size == 0;
  }

  /// What is on its way from memory.
  struct Ahead {
    Stored run;
    Halo halo;
  };

  [[nodiscard]] Ahead fetch_first() const {
    const Int z = bulk_.first - steps_;
    Ahead ahead{run_.fetch(row_, cells_.wrapped(z, 2)),
                {bulk_, corner_x_, corner_y_, steps_ > 1 || is_staggered()}};
    ahead.halo.fetch(z);
    return ahead;
  }

  /// Gives the states of a plane, has its halo feed the exchange, and fetches the plane above.
  Values<Lanes> take_plane(Ahead& ahead, const Exchange& exchange, const Int& z) const {
    const Values<Lanes> states = run_.decode(ahead.run);
    ahead.run = run_.fetch(row_, cells_.wrapped(z + 1, 2));
    ahead.halo.feed(exchange, z);
    return states;
  }

  void finish_plane(const MarchingStep<L>& last, const physics::Fluid<Real>& fluid,
                    const Int& z) const {
    when(owns_ & (z >= bulk_.first),
         [&] { run_.store(y_, z, last.collide(cells_.scheme, fluid), bulk_.step + (steps_ - 1)); });
  }

  void in_step() const {
    Ahead ahead = fetch_first();
    std::vector<MarchingStep<L>> each(steps_);
    loop(bulk_.first - steps_, bulk_.end + steps_, 1, [&](const Int& z) {
      const Exchange exchange(all_, steps_ > 1 ? Int(0) : z & (planes_ - 1));
      each[0].stream(bulk_, exchange, take_plane(ahead, exchange, z), barrier);
      for (int n = 1; n < steps_; ++n) {
        Values<Lanes> between = each[n - 1].collide(cells_.scheme, bulk_.fluids[n - 1]);
        if (cells_.is_encoded)
          between = run_.decode(
              run_.encode(between, row_, cells_.wrapped(z - n, 2), bulk_.step + (n - 1)));
        each[n].stream(bulk_, Exchange(all_, n), between, barrier);
      }
      if (planes_ == 1) barrier();
      finish_plane(each.back(), bulk_.fluids[steps_ - 1], z - steps_);
    });
  }

  /// Each plane is finished a turn late, while the other warps get to the barrier.
  void staggered(const SplitBarrier& barrier, const physics::Fluid<Real>& fluid) const {
    Ahead ahead = fetch_first();
    MarchingStep<L> step;
    loop(bulk_.first - 1, bulk_.end + 1, 1, [&](const Int& z) {
      const Int parity = (z - bulk_.first + 1) & 1;
      const Exchange exchange(all_, parity);
      step.stream(bulk_, exchange, take_plane(ahead, exchange, z), [&] {
        barrier.arrive();
        finish_plane(step, fluid, z - 2);
        barrier.wait(parity);
      });
    });
    finish_plane(step, fluid, bulk_.end - 1);
  }

  [[nodiscard]] Bool is_inside(const Int& thread, int count) const {
    return Bool(margin_ == 0) | (Unsigned(thread - margin_) < count - 2 * margin_);
  }

  const Bulk& bulk_;
  const Cells& cells_ = bulk_.cells;
  const Variant& shape_ = bulk_.shape;
  int steps_ = shape_.steps;
  int margin_ = march_margin(shape_);
  int planes_ = marching_planes(bulk_.work, shape_);
  Exchange all_{bulk_};
  Int corner_x_ = (bulk_.block[0] * (shape_.block_x - 2 * margin_) - margin_) * shape_.cells;
  Int corner_y_ = bulk_.block[1] * (shape_.block_y - 2 * margin_) - margin_;
  Int x_ = corner_x_ + bulk_.thread[0] * shape_.cells;
  Int y_ = corner_y_ + bulk_.thread[1];
  Int row_ = cells_.wrapped(y_, 1);
  Bool owns_ = is_inside(bulk_.thread[0], shape_.block_x) &
               is_inside(bulk_.thread[1], shape_.block_y) & (x_ < cells_.size[0]) &
               (y_ < cells_.size[1]);
  Run run_{bulk_, x_};
};

}  // namespace

void trace_march(const Bulk& bulk) {
  bulk.work.scheme.lattice == Lattice::d3q19 ? March<physics::D3Q19>(bulk).run()
                                             : March<physics::D3Q27>(bulk).run();
}

}  // namespace wakelab::kernels
