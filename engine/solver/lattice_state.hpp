// All that a solver carries from one step to the next, as a value.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/base/space.hpp"

namespace wakelab {

/// The largest sizes that half precision can hold. Other precisions ignore them.
struct Ranges {
  double density = 0.25;
  double velocity = 0.5;
  double stress = 0.125;
  bool operator==(const Ranges&) const = default;
};

/// Whole rows of cells as they are stored, bit for bit.
struct StoredRows {
  std::vector<std::byte> values;  // each cell's, one after the other
  std::vector<uint8_t> solid;
};

/// A grid's cells: in a solver, in a copy on its device or on the host, or in a file.
class StoredCells {
 public:
  virtual ~StoredCells() = default;
  [[nodiscard]] virtual StoredRows rows(const CellBox& box) const = 0;
  /// Those that are kept for exactly this box, if it is in parts and has such a one.
  [[nodiscard]] virtual const StoredCells& holding(const CellBox& /*box*/) const { return *this; }
};

struct LatticeState {
  std::shared_ptr<const StoredCells> cells;  // null for fluid at rest
  std::vector<double> side_means;
  Ranges ranges;
  unsigned last_step = 0;  // which seeds the dither of what is written before the next
};

/// Where a state's cells are.
enum class Keep {
  borrowed,   // in the solver itself, so the state holds only until that changes
  on_device,  // in a copy that is quick to make and to restore
  on_host,
};

/// Some whole rows of an array that has as many items for each cell of a box of them.
template <class T>
std::vector<T> rows_of(std::span<const T> whole, const CellBox& grid, const CellBox& rows) {
  const size_t width = whole.size() / grid.count();
  std::vector<T> part;
  for (int z = rows.low.z; z < rows.high.z; ++z) {
    const T* first = &whole[grid.index({0, rows.low.y, z}) * width];
    part.insert(part.end(), first, first + width * rows.size().x * rows.size().y);
  }
  return part;
}

}  // namespace wakelab
