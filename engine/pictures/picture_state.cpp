#include "engine/pictures/picture_state.hpp"

namespace wakelab {

std::vector<double> PictureState::layout_of(const jobs::SampleGrid& grid) {
  const Vec3 size(size_of(grid));
  return {size.x, size.y, size.z, grid.first[0], grid.first[1], grid.first[2], grid.spacing};
}

std::vector<float> PictureState::resampled(const std::string& name, size_t width,
                                           const jobs::SampleGrid& grid) const {
  if (!numbers.contains(name) || !arrays.contains(name)) return {};
  const std::vector<double>& layout = numbers.at(name);
  const std::vector<float>& stored = arrays.at(name);
  if (layout.size() != 7) return {};
  const Vec3 size = glm::floor(Vec3(layout[0], layout[1], layout[2]));
  if (!(std::min({size.x, size.y, size.z}) >= 1) ||
      size.x * size.y * size.z * static_cast<double>(width) != static_cast<double>(stored.size()))
    return {};
  if (layout == layout_of(grid)) return stored;

  const CellBox from{Cell(0), Cell(size)};
  std::vector<float> values(count_of(grid) * width);
  for (int64_t n = 0; n < static_cast<int64_t>(count_of(grid)); ++n) {
    const jobs::Position at = grid.place(grid.point(n));
    Vec3 place;
    for (int axis = 0; axis < 3; ++axis)
      place[axis] =
          std::fmin(std::fmax((at[axis] - layout[3 + axis]) / layout[6], 0), size[axis] - 1);
    (CellBox{Cell(place), Cell(place) + 2} & from).for_each([&](const Cell& corner) {
      const Vec3 near = 1.0 - glm::abs(place - Vec3(corner));
      for (size_t k = 0; k < width; ++k)
        values[n * width + k] +=
            static_cast<float>(near.x * near.y * near.z) * stored[from.index(corner) * width + k];
    });
  }
  return values;
}

}  // namespace wakelab
