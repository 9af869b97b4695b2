// Several steps in one pass over a 2D grid, blind to walls. The threads of a strip walk up the grid
// with each step one row behind the last, and all that is between the steps stays in registers.
#include "engine/kernels/bulk.hpp"

namespace wakelab::kernels {
namespace {

/// Moves streams along x by their velocity. The lanes of a warp hand them to each other, and
/// a block uses shared memory.
class Sideways {
 public:
  explicit Sideways(const Bulk& bulk)
      : scheme_(bulk.cells.scheme),
        shape_(bulk.shape),
        row_(shape_.block_x + 2),
        moving_(sideways_streams(bulk.work.scheme)) {
    if (has_warp_strips(bulk.work, shape_)) return;
    slots_.emplace(shared_array("slots", Type::real, moving_ * shape_.steps * row_) +
                   thread_in_block());
  }

  void shift(Values<Lanes>& f, int step) const {
    if (!slots_) {
      return for_each_moving(step, [&](int i, int cx, int /*slot*/) {
        f[i] = f[i].shifted(cx, shape_.cells,
                            Real::call(cx > 0 ? "from_lane_below" : "from_lane_above",
                                       {f[i].shifted_out(cx, shape_.cells)}));
      });
    }
    for_each_moving(step, [&](int i, int cx, int slot) {
      slots_->store(slot, f[i].shifted_out(cx, shape_.cells));
    });
    barrier();
    for_each_moving(step, [&](int i, int cx, int slot) {
      f[i] = f[i].shifted(cx, shape_.cells, Real((*slots_)[slot - cx]));
    });
    // With more steps, the next one's barrier keeps these slots until all have read them.
    if (shape_.steps == 1) barrier();
  }

 private:
  void for_each_moving(int step, const std::function<void(int, int, int)>& visit) const {
    for (int i = 0, slot = moving_ * step; i < scheme_.streams(); ++i) {
      if (scheme_.c(i).x != 0) visit(i, scheme_.c(i).x, slot++ * row_ + 1);
    }
  }

  const TracedScheme& scheme_;
  const Variant& shape_;
  int row_;
  int moving_;
  std::optional<Pointer> slots_;
};

}  // namespace

void trace_wavefront(const Bulk& bulk) {
  const Cells& cells = bulk.cells;
  const Variant& shape = bulk.shape;
  const int steps = shape.steps;
  const int threads = strip_threads(bulk.work, shape);
  const int halo = halo_threads(shape);
  const Point in_block = Bulk::place_in(bulk.thread[0], threads, shape.block_x / threads);
  const Int& lane = in_block[0];
  const Int strip =
      (bulk.block[0] * (shape.block_x / threads) + in_block[1]) * strip_width(bulk.work, shape);
  const Int x = strip + (lane - halo) * shape.cells;
  const Bool owns = (lane >= halo) & (lane < threads - halo) & (x < cells.size[0]);
  const Int& first = bulk.first;
  const Int& end = bulk.end;
  const Sideways sideways(bulk);
  const Run run(bulk, x);

  // With two turns a loop, what waits between the rows need not be moved on. It may overrun a row.
  const auto walk = [&](const Fluids<Real>& fluids, int turns) {
    std::vector<Delay<Lanes>> delays(steps);
    Stored next = run.fetch(cells.wrapped(first - steps, 1), 0);
    const auto take_row = [&](const Int& y) {
      Values<Lanes> states = run.decode(next);
      next = run.fetch(cells.wrapped(y + 1, 1), 0);
      if (!cells.is_encoded && bulk.work.scheme.stores_moments())
        run.prefetch(cells.wrapped(y + 2, 1), 0);
      for (int n = 0; n < steps; ++n) {
        if (cells.is_encoded && n > 0)
          states = run.decode(run.encode(states, cells.wrapped(y - n, 1), 0, bulk.step + (n - 1)));
        Values<Lanes> f = delays[n].pass(cells.scheme, cells.scheme.reconstruct(states), 1);
        sideways.shift(f, n);
        states = cells.scheme.collide(f, fluids[n]);
      }
      when(owns & (Unsigned(y - steps - first) < Unsigned(end - first)),
           [&] { run.store(y - steps, 0, states, bulk.step + (steps - 1)); });
    };
    loop(first - steps, end + steps, turns, [&](const Int& y) {
      for (int turn = 0; turn < turns; ++turn) take_row(y + turn);
    });
  };
  // Asked like this, the compiler knows that a warp stays together.
  when(threads == shape.block_x ? true : Bool::call("in_all_lanes", {strip < cells.size[0]}), [&] {
    if (steps <= most_steps_of_a_warp) return walk(bulk.fluids, 1);
    bulk.with_and_without_eddies(
        [&](const Fluids<Real>& fluids, bool has_eddies) { walk(fluids, has_eddies ? 1 : 2); });
  });
}

}  // namespace wakelab::kernels
