// How a kernel reads and writes the stored state of cells.
#pragma once

#include "engine/kernels/stored.hpp"
#include "engine/physics/storage.hpp"

namespace wakelab::kernels {

/// Traces `body` as a kernel of this workload.
Kernel traced(const char* name, const Workload& work, int threads, int resident,
              const std::function<void()>& body);

class Cells {
 public:
  /// It adds a parameter of this name to the kernel, for its Storage.
  explicit Cells(const Workload& work, const char* name = "storage");

  /// Whether a row is sure to be whole runs of this length.
  [[nodiscard]] bool is_in_runs_of(int length) const {
    return length == 1 || (!work_.is_nested && work_.size.x % length == 0);
  }

  /// Every side is periodic here. Patches redo the cells for which that is wrong. For a nested
  /// block, a cell that is further out than a pass reaches may become any.
  [[nodiscard]] Int wrapped(const Int& at, int axis) const;
  [[nodiscard]] Point wrapped(const Point& p) const;

  /// These three are as a Slab's.
  [[nodiscard]] Point local(Point p) const;
  [[nodiscard]] Point extent() const;
  [[nodiscard]] Long index_of(const Point& cell) const;
  /// Where it is stored, which differs for a cell at the end of a row.
  [[nodiscard]] Point slot_of(const Point& cell) const;
  [[nodiscard]] Bool is_at_end(const Int& x) const;

  [[nodiscard]] Unsigned seed_of(const Point& p, const Unsigned& step) const;
  [[nodiscard]] Real decode(const Any& stored, int k) const;
  [[nodiscard]] Any encode(const Real& value, const Unsigned& seed, int k) const;

  /// These are of one cell.
  [[nodiscard]] Stored fetch(const Pointer& grid, const Point& p) const;
  [[nodiscard]] Values<Real> decode(const Stored& stored) const;
  [[nodiscard]] Stored encode(const Values<Real>& state, const Point& p,
                              const Unsigned& step) const;
  void store(const Pointer& grid, const Point& p, const Stored& stored) const {
    stored.store(grid, slot_of(p));
  }

  const StorageOf<Int, Float> storage;
  const physics::QuantisationOf<Float>& quantisation = storage.quantisation;
  const Point& size = storage.size;
  const int values;
  const int across;  // the axis of the layers
  const bool is_encoded;
  const TracedLayout layout;
  const TracedScheme scheme;

 private:
  const Workload& work_;
};

}  // namespace wakelab::kernels
