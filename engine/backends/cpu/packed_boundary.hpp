// The boundary as the CPU applies it: to whole packs of a row's cells at a time, with a bit for
// each lane that takes part. Packs start at multiples of their size, so what one adds up does not
// depend on the tiles.
#pragma once

#include <memory>

#include "engine/setup/boundary.hpp"

namespace wakelab::cpu {

using LaneBits = uint16_t;

/// The links of a pack that have one owner, direction and source.
struct PackedLink {
  unsigned values;  // each lane's velocity share; or its fraction, and then each one's facing
  LaneBits lanes;
  LaneBits has_behind;
  uint8_t direction;
  uint8_t source_neighbour;
  uint8_t source_population;
  bool operator==(const PackedLink&) const = default;
};

/// The links of heat that have one owner and direction.
struct PackedHeatLink {
  unsigned values;  // each lane's conductance, and then each one's facing
  int owner;
  LaneBits lanes;
  LaneBits counts;
  uint8_t direction;
  bool meets_body;

  bool operator==(const PackedHeatLink&) const = default;
};

/// A side or an obstacle.
struct PackedOwner {
  int id;
  LaneBits touches;
  unsigned first_link;
  unsigned end_link;
  bool operator==(const PackedOwner&) const = default;
};

struct PackedNode {
  int x;
  unsigned first_side;  // of the owners
  unsigned first_body;
  unsigned end_body;
  std::array<LaneBits, 27> has_link;  // by direction; for 0, any
  unsigned first_heat_link = 0;
  unsigned end_heat_link = 0;
  bool operator==(const PackedNode&) const = default;
};

template <class R>
struct PackedRow {
  std::vector<PackedNode> nodes;  // in the order of x
  std::vector<PackedOwner> owners;
  std::vector<PackedLink> links;
  std::vector<PackedHeatLink> heat_links;
  std::vector<R> values;
  bool operator==(const PackedRow&) const = default;
};

template <class R>
class PackedBoundary {
 public:
  PackedBoundary() = default;
  /// The boundary must outlive it.
  PackedBoundary(const Boundary& boundary, const Slab& held, int lanes);

  /// After the boundary has been cut again in this box.
  void update(const CellBox& changed);

  [[nodiscard]] const PackedRow<R>& row(const Cell& cell) const { return *rows_[held_.row(cell)]; }

 private:
  const Boundary* boundary_ = nullptr;
  Slab held_{Cell(1)};
  int lanes_ = 0;
  std::vector<std::shared_ptr<const PackedRow<R>>> rows_;  // most share their neighbour's
};

}  // namespace wakelab::cpu
