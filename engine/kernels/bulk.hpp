// What the bulk kernels share. Each of their threads has a run of cells along x, which it reads and
// writes with one instruction for each bundle.
#pragma once

#include "engine/kernels/cells.hpp"

namespace wakelab::kernels {

/// The parameters of a bulk kernel, in order, and its place.
struct Bulk {
  const Workload& work;
  const Variant& shape;
  Pointer from = input("from", stored_type(work.scheme));
  Pointer to = output("to", stored_type(work.scheme));
  Cells cells{work};
  Fluids<Real> fluids = parameter<Fluids<Real>>("fluids");
  Pointer inputs = input("inputs", Type::uint32);
  BulkPassOf<Int> pass = parameter<BulkPassOf<Int>>("pass");

  Unsigned step = load<physics::StepInputs<Real, Unsigned>>(inputs, pass.first_step).step;
  Point block = work.is_nested ? place_in(block_index(), pass.columns_x, pass.columns_y)
                               : place_in(block_index(), block_columns(work, shape).x,
                                          block_columns(work, shape).y);
  /// The layers that its block steps.
  Int first = pass.first_layer + block[2] * pass.layers;
  Int end = min(first + pass.layers, pass.end_layer);
  Point thread = place_in(thread_in_block(), shape.block_x, shape.block_y);

  /// For a kernel that its instructions bound: traces `body` once for steps that have no eddy
  /// model, and so no branch, and once for any others.
  void with_and_without_eddies(const std::function<void(const Fluids<Real>&, bool)>& body) const;

  static Point place_in(const Int& index, const Int& width, const Int& height) {
    const Unsigned row = Unsigned(index) / Unsigned(width);
    return {Int(Unsigned(index) % Unsigned(width)), Int(row % Unsigned(height)),
            Int(row / Unsigned(height))};
  }
};

void trace_plain(const Bulk& bulk);
void trace_march(const Bulk& bulk);
void trace_wavefront(const Bulk& bulk);

/// A run's place in any row. It starts at a multiple of its length, perhaps outside the grid.
class Run {
 public:
  Run(const Bulk& bulk, const Int& x);

  [[nodiscard]] Stored fetch(const Int& y, const Int& z) const;
  void prefetch(const Int& y, const Int& z) const;
  [[nodiscard]] Values<Lanes> decode(const Stored& stored) const;
  [[nodiscard]] Stored encode(const Values<Lanes>& states, const Int& y, const Int& z,
                              const Unsigned& step) const;
  /// The run must start inside the grid. What hangs over its end lands in the row's padding.
  void store(const Int& y, const Int& z, const Values<Lanes>& states, const Unsigned& step) const;

 private:
  [[nodiscard]] Int x(int n) const;

  const Bulk& bulk_;
  const Cells& cells_;
  int length_;
  Int first_;
  Bool is_whole_;  // it does not wrap around
};

}  // namespace wakelab::kernels
