// One step over a 3D grid of stored moments, blind to walls. A block marches up in z with a tile
// of a plane. It reconstructs each cell once, passes the populations sideways through shared
// memory, and keeps only their sums until the planes above have been seen.
#include "engine/kernels/bulk.hpp"
#include "engine/physics/moment_schemes.hpp"

namespace wakelab::kernels {
namespace {

/// The populations that leave the tile and its halo, by the row and the run that they leave.
class Exchange {
 public:
  /// Of the plane at `z`.
  Exchange(const Exchange& all, const Int& z)
      : scheme_(all.scheme_),
        length_(all.length_),
        runs_(all.runs_),
        rows_(all.rows_),
        planes_(all.planes_),
        wholes_(all.wholes_ + (z & (planes_ - 1)) * wholes_size()),
        ends_(all.ends_ + (z & (planes_ - 1)) * end_at(scheme_.streams(), 0, 0)) {}

  explicit Exchange(const Bulk& bulk)
      : scheme_(bulk.cells.scheme),
        length_(bulk.shape.cells),
        runs_(bulk.shape.block_x),
        rows_(bulk.shape.block_y + 2),
        planes_(marching_planes(bulk.work, bulk.shape)),
        wholes_(shared_array("wholes", Type::real, planes_ * wholes_size())),
        ends_(shared_array("ends", Type::real, planes_ * end_at(scheme_.streams(), 0, 0))) {}

  void put(const Values<Lanes>& f, const Int& run, const Int& y) const {
    const Pointer wholes = wholes_ + (y * runs_ + run) * length_;
    const Pointer ends = ends_ + (y * (runs_ + 2) + run);
    for (int i = 0; i < scheme_.streams(); ++i) {
      if (owns_whole(i))
        wholes.store(Int(whole_at(i, 1)), std::vector<Any>(f[i].of.items, f[i].of.items + length_));
      if (changes_run(i)) ends.store(end_at(i, 1, 1), f[i].shifted_out(scheme_.c(i).x, length_));
    }
  }

  /// Of one cell of the halo.
  void put(const Values<Real>& f, const Int& x, const Int& y) const {
    when((x >= 0) & (x < runs_ * length_), [&] {
      const Pointer wholes = wholes_ + ((y + 1) * (runs_ * length_) + x);
      for (int i = 0; i < scheme_.streams(); ++i) {
        if (owns_whole(i)) wholes.store(whole_at(i, 0), f[i]);
      }
    });
    const Unsigned lifted(x + length_);
    const Pointer ends = ends_ + ((y + 1) * (runs_ + 2) + Int(lifted / length_));
    for (const int cx : {1, -1}) {
      when(lifted % length_ == (cx > 0 ? length_ - 1 : 0), [&] {
        for (int i = 0; i < scheme_.streams(); ++i) {
          if (scheme_.c(i).x == cx) ends.store(end_at(i, 0, 0), f[i]);
        }
      });
    }
  }

  /// Turns the populations that leave a run into those that arrive in its column.
  void take(Values<Lanes>& f, const Int& run, const Int& y) const {
    const Pointer wholes = wholes_ + (y * runs_ + run) * length_;
    const Pointer ends = ends_ + (y * (runs_ + 2) + run);
    for (int i = 0; i < scheme_.streams(); ++i) {
      const Cell& c = scheme_.c(i);
      if (changes_row(i)) {
        const std::vector<Any> lanes = wholes.load(Int(whole_at(i, 1 - c.y)), length_);
        for (int n = 0; n < length_; ++n) f[i].of[n] = Real(lanes[n]);
      }
      if (changes_run(i))
        f[i] = f[i].shifted(c.x, length_, Real(ends[end_at(i, 1 - c.y, 1 - c.x)]));
    }
  }

 private:
  /// Whether a run's population goes through shared memory whole, and whether its last lane does.
  [[nodiscard]] bool changes_row(int i) const {
    return scheme_.c(i).y != 0 && (length_ > 1 || !changes_run(i));
  }
  [[nodiscard]] bool changes_run(int i) const { return scheme_.c(i).x != 0; }

  /// Streams that have the same value share the slot of the first.
  [[nodiscard]] int whole_owner(int i) const {
    int first = 0;
    while (!changes_row(first) || scheme_.source(first) != scheme_.source(i)) ++first;
    return first;
  }
  [[nodiscard]] bool owns_whole(int i) const { return changes_row(i) && whole_owner(i) == i; }
  [[nodiscard]] int wholes_size() const {
    return rows_before(scheme_.streams(), &Exchange::owns_whole) * runs_ * length_;
  }

  [[nodiscard]] int rows_before(int i, bool (Exchange::*uses_slot)(int) const) const {
    int slots = 0;
    for (int before = 0; before < i; ++before) slots += (this->*uses_slot)(before) ? 1 : 0;
    return slots * rows_;
  }
  [[nodiscard]] int whole_at(int i, int row) const {
    return (rows_before(whole_owner(i), &Exchange::owns_whole) + row) * runs_ * length_;
  }
  [[nodiscard]] int end_at(int i, int row, int run) const {
    return (rows_before(i, &Exchange::changes_run) + row) * (runs_ + 2) + run;
  }

  const TracedScheme& scheme_;
  int length_;
  int runs_;
  int rows_;
  int planes_;
  Pointer wholes_;
  Pointer ends_;
};

/// A cell beside the tile, which only feeds it. Threads take them one at a time.
struct HaloCell {
  Bool exists;
  Int x;
  Int y;
  Point slot;  // in the first plane
  Stored next;
  Delay<Real> heat = {};
};

std::vector<HaloCell> halo_of(const Bulk& bulk, const Int& corner_x, const Int& corner_y) {
  const Variant& shape = bulk.shape;
  const int width = shape.block_x * shape.cells;
  const int count = 2 * width + 2 * (shape.block_y + 2);
  std::vector<HaloCell> halo;
  for (int first = 0; first < count; first += shape.block_x * shape.block_y) {
    const Unsigned n(thread_in_block() + first);
    const Bool is_in_row = n < 2 * width;
    const Int x = select(is_in_row, Int(n % width), select(n % 2 == 0, Int(-1), width));
    const Int y =
        select(is_in_row, select(n < width, Int(-1), shape.block_y), Int(n / 2) - width - 1);
    halo.push_back({n < count, x, y,
                    bulk.cells.slot_of(bulk.cells.wrapped({corner_x + x, corner_y + y, 0})),
                    Stored(bulk.cells.layout, 1)});
  }
  return halo;
}

template <class L>
void march(const Bulk& bulk) {
  const Cells& cells = bulk.cells;
  const Variant& shape = bulk.shape;
  const Exchange planes(bulk);
  const Int corner_x = bulk.block[0] * (shape.block_x * shape.cells);
  const Int corner_y = bulk.block[1] * shape.block_y;
  const Int x = corner_x + bulk.thread[0] * shape.cells;
  const Int y = corner_y + bulk.thread[1];
  const Int& first = bulk.first;
  const Int& end = bulk.end;

  const Run run(bulk, x);
  const auto fetch_plane = [&](const Int& z) {
    return run.fetch(cells.wrapped(y, 1), cells.wrapped(z, 2));
  };
  const auto fetch_halo = [&](HaloCell& cell, const Int& z) {
    cell.next.load(bulk.from, cells.local({cell.slot[0], cell.slot[1], cells.wrapped(z, 2)}));
  };
  Stored next = fetch_plane(first - 1);
  std::vector<HaloCell> halo = halo_of(bulk, corner_x, corner_y);
  for (HaloCell& cell : halo) when(cell.exists, [&] { fetch_halo(cell, first - 1); });

  physics::PlaneSums<Lanes> rising{};
  physics::PartialMoments<Lanes> below{};
  Delay<Lanes> heat;  // it is exchanged a plane late, when the one above is known
  loop(first - 1, end + 1, 1, [&](const Int& z) {
    const Exchange exchange(planes, z);
    const Values<Lanes> states = run.decode(next);
    next = fetch_plane(z + 1);
    for (HaloCell& cell : halo) {
      when(cell.exists, [&] {
        const Values<Real> state = cells.decode(cell.next);
        // Only half precision decodes into other registers. In any other, an early fetch would go
        // to spare ones, and the move out of them would keep the whole block waiting for memory.
        const bool is_free = bulk.work.scheme.precision == Precision::half;
        if (is_free) fetch_halo(cell, z + 1);
        exchange.put(cell.heat.pass(cells.scheme, cells.scheme.reconstruct(state), 2, L::q), cell.x,
                     cell.y);
        if (!is_free) fetch_halo(cell, z + 1);
      });
    }
    Values<Lanes> leaving = heat.pass(cells.scheme, cells.scheme.reconstruct(states), 2, L::q);
    exchange.put(leaving, bulk.thread[0], bulk.thread[1]);
    barrier();
    exchange.take(leaving, bulk.thread[0], bulk.thread[1]);
    const auto f = resized<L::q>(leaving);
    const auto moments = below.with(physics::plane_sums<L, -1>(f));
    below = {rising, physics::plane_sums<L, 0>(f)};
    rising = physics::plane_sums<L, 1>(f);
    if (marching_planes(bulk.work, shape) == 1) barrier();
    when((z > first) & (x < cells.size[0]) & (y < cells.size[1]), [&] {
      const auto relax = [&](const physics::Vector<Lanes>& force) {
        return resized<most_streams>(
            physics::MomentCollision<L>::relax(moments, bulk.fluids[0], force));
      };
      run.store(y, z - 1, cells.scheme.next_state(leaving, bulk.fluids[0], relax), bulk.step);
    });
  });
}

}  // namespace

void trace_march(const Bulk& bulk) {
  bulk.work.scheme.lattice == Lattice::d3q19 ? march<physics::D3Q19>(bulk)
                                             : march<physics::D3Q27>(bulk);
}

}  // namespace wakelab::kernels
