#pragma once

#include <string>

#include "engine/scene/scene.hpp"

namespace wakelab {

constexpr int max_cells_on_an_axis = 1 << 20;
constexpr int min_cells_on_an_axis = 2;

/// Cubic cells that fill a box. A 2D grid has one layer, at z = 0.
struct Grid {
  Cell size{1};
  double spacing = 1;  // metres
  Vec3 origin{0};      // its lowest corner

  [[nodiscard]] int dimension() const { return size.z > 1 ? 3 : 2; }
  [[nodiscard]] CellBox cells() const { return {Cell(0), size}; }
  [[nodiscard]] Box bounds() const { return bounds_of(cells()); }
  [[nodiscard]] Box bounds_of(const CellBox& box) const {
    return {origin + spacing * Vec3(box.low * axes()), origin + spacing * Vec3(box.high * axes())};
  }
  /// 1 for each axis that the flow varies along.
  [[nodiscard]] Cell axes() const { return {1, 1, dimension() == 3 ? 1 : 0}; }

  /// From cell coordinates, in which the centre of cell 0 is at 0, to metres, and back.
  [[nodiscard]] Vec3 position(const Vec3& cell) const {
    return origin + (cell + half_cell()) * spacing;
  }
  [[nodiscard]] Vec3 coordinates(const Vec3& position) const {
    return (position - origin) / spacing - half_cell();
  }

  /// Those of a box whose faces lie between cells. They may be outside the grid.
  [[nodiscard]] CellBox cells_of(const Box& box) const {
    return {Cell(glm::round((box.low - origin) / spacing)) * axes(),
            Cell(glm::round((box.high - origin) / spacing)) * axes() + 1 - axes()};
  }

  /// The same box, with the cell halved this many times.
  [[nodiscard]] Grid halved(int times) const {
    return {size << (times * axes()), std::ldexp(spacing, -times), origin};
  }

  /// The cells whose centres are within `margin` cells of the box.
  [[nodiscard]] CellBox cells_near(const Box& box, double margin) const;

  [[nodiscard]] std::string label() const;  // "480 x 160"
  bool operator==(const Grid&) const = default;

 private:
  [[nodiscard]] Vec3 half_cell() const { return 0.5 * Vec3(axes()); }
};

/// The length and depth are rounded to whole cells.
Grid grid_of(const Domain& domain);

/// The domain as if all of it had the case's finest cells.
inline Grid finest_grid_of(const Case& spec) {
  return grid_of(spec.domain).halved(spec.finest_level());
}

/// Cuts a box into whole rows that are few enough to pass through the host's memory.
std::vector<CellBox> in_portions(const CellBox& box);

}  // namespace wakelab
