// How the threads of a marching block pass populations sideways, through shared memory.
#pragma once

#include "engine/kernels/bulk.hpp"

namespace wakelab::kernels {

/// The populations that leave the tile and its halo, by the row and the run that they leave.
class Exchange {
 public:
  /// Of one of the planes that it has room for.
  Exchange(const Exchange& all, const Int& plane)
      : scheme_(all.scheme_),
        length_(all.length_),
        runs_(all.runs_),
        rows_(all.rows_),
        planes_(all.planes_),
        wholes_(all.wholes_ + plane * wholes_size()),
        ends_(all.ends_ + plane * end_at(scheme_.streams(), 0, 0)) {}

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

  /// Of one cell of the halo, those that enter the tile. Along each axis, `inwards` is the way to
  /// that, or 0 for a cell that is level with it.
  void put(const Values<Real>& f, const Int& x, const Int& y, const Cell& inwards) const {
    const auto enters = [&](int i) { return scheme_.c(i) * glm::abs(inwards) == inwards; };
    const Pointer wholes = wholes_ + ((y + 1) * (runs_ * length_) + x);
    for (int i = 0; inwards.x == 0 && i < scheme_.streams(); ++i) {
      if (enters(i) && changes_row(i)) wholes.store(whole_at(i, 0), f[i]);
    }
    const Unsigned lifted(x + length_);
    const Pointer ends = ends_ + ((y + 1) * (runs_ + 2) + Int(lifted / length_));
    for (const int cx : {1, -1}) {
      when(Bool(inwards.x != 0) | (lifted % length_ == (cx > 0 ? length_ - 1 : 0)), [&] {
        for (int i = 0; i < scheme_.streams(); ++i) {
          if (enters(i) && scheme_.c(i).x == cx) ends.store(end_at(i, 0, 0), f[i]);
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

/// The cells beside a tile, which only feed it. Threads take them one at a time: the row below, the
/// row above, and then any columns. A warp mostly has one kind, and reconstructs only what that
/// needs.
class Halo {
 public:
  /// With `has_registers`, each thread keeps its cell's place instead of working it out each turn.
  Halo(const Bulk& bulk, const Int& corner_x, const Int& corner_y, bool has_registers)
      : bulk_(bulk), has_columns_(march_margin(bulk.shape) * bulk.shape.cells < bulk.shape.steps) {
    const Variant& shape = bulk.shape;
    const auto kept = [&](const Int& word) { return has_registers ? pinned(word) : word; };
    const int width = shape.block_x * shape.cells;
    const int column = ceil_div(shape.block_y + 2, warp_size) * warp_size;
    const int count = 2 * width + (has_columns_ ? 2 * column : 0);
    for (int first = 0; first < count; first += shape.block_x * shape.block_y) {
      const Unsigned n(thread_in_block() + first);
      const Bool is_in_row = n < 2 * width;
      const Int x =
          select(is_in_row, Int(n % width), select(n < 2 * width + column, Int(-1), width));
      const Int y = select(is_in_row, select(n < width, Int(-1), shape.block_y),
                           Int((n - 2 * width) % column) - 1);
      const Point slot = bulk.cells.slot_of(bulk.cells.wrapped({corner_x + x, corner_y + y, 0}));
      cells_.push_back({(n < count) & (y <= shape.block_y),
                        is_in_row,
                        kept(x),
                        kept(y),
                        {kept(slot[0]), kept(slot[1]), 0},
                        Stored(bulk.cells.layout, 1)});
    }
  }

  void fetch(const Int& z) {
    for (HaloCell& cell : cells_) when(cell.exists, [&] { fetch(cell, z); });
  }

  /// And fetches the plane above.
  void feed(const Exchange& exchange, const Int& z) {
    const TracedScheme& scheme = bulk_.cells.scheme;
    for (HaloCell& cell : cells_) {
      when(cell.exists, [&] {
        const Values<Real> state = bulk_.cells.decode(cell.next);
        // Only half precision decodes into other registers. In any other, an early fetch would go
        // to spare ones, and the move out of them would keep the whole block waiting for memory.
        const bool is_free = bulk_.cells.is_encoded;
        if (is_free) fetch(cell, z + 1);
        const auto put_if = [&](const Bool& is_there, const Cell& inwards) {
          when(is_there, [&] {
            exchange.put(cell.heat.pass(scheme, scheme.reconstruct(state), 2, scheme.q()), cell.x,
                         cell.y, inwards);
          });
        };
        put_if(cell.is_in_row & (cell.y < 0), {0, 1, 0});
        put_if(cell.is_in_row & (cell.y >= 0), {0, -1, 0});
        put_if(Bool(has_columns_) & (cell.x < 0), {1, 0, 0});
        put_if(Bool(has_columns_) & !cell.is_in_row & (cell.x >= 0), {-1, 0, 0});
        if (!is_free) fetch(cell, z + 1);
      });
    }
  }

 private:
  struct HaloCell {
    Bool exists;
    Bool is_in_row;
    Int x;
    Int y;
    Point slot;  // in the first plane
    Stored next;
    Delay<Real> heat = {};
  };

  void fetch(HaloCell& cell, const Int& z) const {
    const Cells& cells = bulk_.cells;
    cell.next.load(bulk_.from, cells.local({cell.slot[0], cell.slot[1], cells.wrapped(z, 2)}));
  }

  const Bulk& bulk_;
  bool has_columns_;
  std::vector<HaloCell> cells_;
};

}  // namespace wakelab::kernels
