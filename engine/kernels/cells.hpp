// How a kernel reads and writes the stored state of cells.
#pragma once

#include "engine/kernels/layout.hpp"
#include "engine/kernels/traced_scheme.hpp"
#include "engine/physics/storage.hpp"

namespace wakelab::kernels {

using Point = physics::Vector<Int>;

/// Traces `body` as a kernel of this workload.
Kernel traced(const char* name, const Workload& work, int threads, int resident,
              const std::function<void()>& body);

Type stored_type(const Scheme& scheme);

class Cells {
 public:
  /// It adds a parameter of this name to the kernel, for the quantisation.
  explicit Cells(const Workload& work, const char* quantisation = "quantisation");

  /// Every side is periodic here. Patches redo the cells for which that is wrong.
  [[nodiscard]] Int wrapped(const Int& at, int axis) const;
  [[nodiscard]] Point wrapped(const Point& p) const;

  /// In an array of one item a cell, x fastest.
  [[nodiscard]] Long index_of(const Point& p) const;
  /// Of a cell's first value. The next is `layout.pitch` further.
  [[nodiscard]] Long offset_of(const Point& p) const;
  /// The same but for a cell at the end of a row, which this puts in its row too.
  [[nodiscard]] Long offset_in_row(const Point& p) const;
  [[nodiscard]] Bool is_at_end(const Int& x) const;

  [[nodiscard]] Unsigned seed_of(const Point& p, const Unsigned& step) const;
  [[nodiscard]] Real decode(const Any& stored, int k) const;
  [[nodiscard]] Any encode(const Real& value, const Unsigned& seed, int k) const;

  [[nodiscard]] Values<Any> fetch(const Pointer& first) const;
  [[nodiscard]] Values<Any> fetch(const Pointer& grid, const Point& p) const {
    return fetch(grid + offset_of(p));
  }
  [[nodiscard]] Values<Real> decode(const Values<Any>& stored) const;
  [[nodiscard]] Values<Any> encode(const Values<Real>& state, const Point& p,
                                   const Unsigned& step) const;
  void store(const Pointer& grid, const Point& p, const Values<Any>& stored) const;

  const Cell size;
  const int values;
  const bool is_encoded;
  const CellLayout layout;
  const TracedScheme scheme;
  const physics::QuantisationOf<Float> quantisation;
};

}  // namespace wakelab::kernels
