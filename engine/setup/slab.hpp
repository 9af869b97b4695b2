// A grid is split across its last axis, so its layers are rows in 2D and planes in 3D. Every part
// goes on using the whole grid's coordinates, and only its memory is numbered from its first layer.
#pragma once

#include <algorithm>

#include "engine/base/space.hpp"

namespace wakelab {

inline int layer_axis(const Cell& grid) { return grid.z > 1 ? 2 : 1; }

/// The cells of a grid from one layer up to another, as far as it has them.
inline CellBox layers_of(const Cell& grid, int first, int end) {
  const int axis = layer_axis(grid);
  CellBox box{Cell(0), grid};
  box.low[axis] = std::clamp(first, 0, grid[axis]);
  box.high[axis] = std::clamp(end, box.low[axis], grid[axis]);
  return box;
}

/// The layers of a grid that are kept in some memory. After the last they may go on with layer 0.
class Slab {
 public:
  explicit Slab(const Cell& grid) : grid_(grid), count_(grid[axis_]) {}
  /// The layers of a box, and as many more on each side.
  Slab(const Cell& grid, const CellBox& box, int margin) : Slab(grid) {
    const int count = box.size()[axis_] + 2 * margin;
    if (count >= count_) return;
    first_ = wrapped(box.low[axis_] - margin, count_);
    count_ = count;
  }

  [[nodiscard]] const Cell& grid() const { return grid_; }
  [[nodiscard]] int axis() const { return axis_; }
  [[nodiscard]] int first() const { return first_; }
  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] bool is_whole() const { return count_ == grid_[axis_]; }
  [[nodiscard]] int64_t layer_cells() const {
    return int64_t{grid_.x} * (axis_ == 2 ? grid_.y : 1);
  }
  [[nodiscard]] int64_t cells() const { return layer_cells() * count_; }
  [[nodiscard]] int64_t rows() const { return cells() / grid_.x; }

  /// Of a layer of the grid, or one just beyond it.
  [[nodiscard]] bool holds(int layer) const {
    return wrapped(layer - first_, grid_[axis_]) < count_;
  }
  [[nodiscard]] bool holds(const CellBox& box) const {
    return is_whole() || box.empty() ||
           wrapped(box.low[axis_] - first_, grid_[axis_]) + box.size()[axis_] <= count_;
  }

  /// Where a layer of the grid is kept. One that is not gives the last place.
  [[nodiscard]] int place(int layer) const {
    return std::min(layer - first_ + (layer < first_ ? grid_[axis_] : 0), count_ - 1);
  }
  /// As if the slab were a grid of its own.
  [[nodiscard]] Cell local(Cell cell) const {
    cell[axis_] = place(cell[axis_]);
    return cell;
  }
  [[nodiscard]] Cell extent() const {
    return {grid_.x, axis_ == 1 ? count_ : grid_.y, axis_ == 2 ? count_ : 1};
  }
  [[nodiscard]] ptrdiff_t row(const Cell& cell) const {
    return axis_ == 2 ? ptrdiff_t{place(cell.z)} * grid_.y + cell.y : place(cell.y);
  }
  /// In an array of one item for each of its cells.
  [[nodiscard]] size_t index(const Cell& cell) const { return row(cell) * grid_.x + cell.x; }

  /// What it holds of a box, in up to two pieces.
  [[nodiscard]] std::vector<CellBox> pieces(const CellBox& box) const {
    std::vector<CellBox> found;
    for (const int first : {first_, first_ - grid_[axis_]}) {
      if (const CellBox piece = box & layers_of(grid_, first, first + count_); !piece.empty())
        found.push_back(piece);
    }
    return found;
  }

  bool operator==(const Slab&) const = default;

 private:
  Cell grid_;
  int axis_ = layer_axis(grid_);
  int first_ = 0;
  int count_;
};

}  // namespace wakelab
