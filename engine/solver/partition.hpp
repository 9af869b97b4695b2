// How a flow is split into parts. The cuts are planes across the last axis, and the same on every
// level, so a part finds what it interpolates from among its own layers and their ghosts.
//
// A pass reads one copy of the cells and writes another. To update in place, a device steps its
// cells as k parts in turn, and each writes where the one before it had been: it keeps (k + 1) / k
// copies. That is the compressed grid of Pohl, Kowarschik, Wilke, Iglberger and Rüde (2003), with a
// slab for its shift.
#pragma once

#include "engine/setup/block.hpp"
#include "engine/setup/slab.hpp"
#include "engine/solver/device.hpp"

namespace wakelab {

/// That passes of this many steps need. An interpolation reads two cells beyond the coarse one that
/// it refines, which a cut may divide.
constexpr int ghost_layers_for(int steps, bool is_nested) {
  return std::max(steps, is_nested ? 3 : 1);
}

/// What one part has of a block.
struct Share {
  static Share whole(const Cell& grid) {
    const CellBox all{Cell(0), grid};
    return {0, all, Slab(grid), {all}, Slab(grid).count()};
  }

  int part;
  CellBox own;  // which may be empty
  Slab held;    // those and their ghost layers
  /// Of `own`, in the order in which a pass takes them. Ghosts travel while another is computed.
  std::vector<CellBox> zones;
  int room;               // the layers that a copy of its cells has room for
  bool in_place = false;  // it shares its second copy with the device's other parts

  bool operator==(const Share&) const = default;
};

class Partition {
 public:
  /// Each device gets about as many updates as the next.
  Partition(const Blocks& blocks, const Device& all, bool in_place, int least_ghost_layers);

  [[nodiscard]] int parts() const { return static_cast<int>(cuts_.size()) + 1; }
  [[nodiscard]] int first_part(int device) const { return device * turns_; }
  [[nodiscard]] int device_of(int part) const { return part / turns_; }
  [[nodiscard]] int zones() const { return zones_; }
  [[nodiscard]] int ghost_layers() const { return ghost_layers_; }

  /// The layer of a grid at which a part starts, or the last ends. It may lie far outside.
  [[nodiscard]] int start_in(const Grid& grid, int part) const;
  [[nodiscard]] CellBox own(const Grid& grid, int first_part, int end_part) const {
    return layers_of(grid.size, start_in(grid, first_part), start_in(grid, end_part));
  }
  /// Of those of a device's parts that touch the grid.
  [[nodiscard]] std::vector<Share> shares(const Grid& grid, int device) const;

 private:
  [[nodiscard]] std::vector<CellBox> zones_of(const Grid& grid, int part) const;

  int ghost_layers_;
  int zones_ = 1;
  int turns_ = 1;             // the parts of each device
  std::vector<double> cuts_;  // in metres
};

}  // namespace wakelab
