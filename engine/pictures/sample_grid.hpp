// What the parts of a picture share.
#pragma once

#include "engine/pictures/frame.hpp"
#include "engine/pictures/jobs/velocity_field.hpp"
#include "engine/simulation/flow_view.hpp"
#include "engine/solver/backend.hpp"

namespace wakelab {

/// The most samples along an axis that the graphics driver takes in an image and in a volume.
struct TextureLimits {
  int flat = 16384;
  int volume = 2048;
};

inline jobs::Position place_of(const Vec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

inline Cell size_of(const jobs::SampleGrid& grid) {
  return {grid.size[0], grid.size[1], grid.size[2]};
}

inline size_t count_of(const jobs::SampleGrid& grid) {
  return CellBox{Cell(0), size_of(grid)}.count();
}

/// Out to half a spacing beyond the outer samples.
inline Box box_of(const jobs::SampleGrid& grid) {
  const Vec3 low = Vec3(grid.first[0], grid.first[1], grid.first[2]) - grid.spacing / 2.0;
  return {low, low + Vec3(size_of(grid)) * double{grid.spacing}};
}

/// Of blocks with this many samples each way.
inline jobs::SampleGrid in_blocks(jobs::SampleGrid grid, int side) {
  for (int& length : grid.size.items) length = ceil_div(length, side);
  return grid;
}

}  // namespace wakelab
