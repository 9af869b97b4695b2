#include "engine/setup/distance_raster.hpp"

#include <cmath>
#include <functional>

namespace wakelab {

std::vector<CellBox> DistanceRaster::update(const Obstacles& obstacles,
                                            const std::function<bool(const Body&)>& counts) {
  const PeriodicImages& images = obstacles.images();
  const std::vector<Box> changes = obstacles.changes_since(traced_);
  std::vector<CellBox> changed;
  for (const Box& box : changes) {
    for (const Vec3& shift : images.shifts_of(box)) changed.push_back(points_near(box + shift));
  }
  if (images != traced_.images()) changed = {all_};
  if (!changed.empty()) traced_ = obstacles;
  std::erase_if(changed, std::mem_fn(&CellBox::empty));
  for (const CellBox& points : changed) {
    points.for_each([&](const Cell& point) { levels_[all_.index(point)] = UINT8_MAX; });
    for (const Obstacle& obstacle : obstacles.all()) {
      if (counts && !counts(obstacle.body)) continue;
      const Box& bounds = obstacle.solid->bounds();
      for (const Vec3& shift : images.shifts_of(bounds))
        trace(*obstacle.solid, shift, points & points_near(bounds + shift));
    }
  }
  return changed;
}

CellBox DistanceRaster::points_near(const Box& box) const {
  if (box.empty()) return {};
  const auto point = [&](const Vec3& place, double margin) {
    return Cell(
        glm::clamp(glm::ceil((place - first_) / spacing_ + margin), Vec3(0), Vec3(all_.high)));
  };
  return {point(box.low, -reach_), point(box.high, reach_)};
}

void DistanceRaster::trace(const Solid& solid, const Vec3& shift, const CellBox& points) {
  if (points.empty()) return;
  const Vec3 middle = first_ + Vec3(points.low + points.high - 1) / 2.0 * spacing_;
  const double distance = solid.distance(middle - shift) / spacing_;
  const double radius = glm::length(Vec3(points.size() - 1)) / 2;
  if (distance > radius + reach_) return;
  if (distance < -radius - reach_ || points.count() == 1) {
    const auto level = static_cast<uint8_t>(
        std::lround(UINT8_MAX * std::clamp(0.5 + 0.5 * distance / reach_, 0.0, 1.0)));
    points.for_each([&](const Cell& point) {
      levels_[all_.index(point)] = std::min(levels_[all_.index(point)], level);
    });
    return;
  }
  for (const CellBox& half : points.halves()) trace(solid, shift, half);
}

}  // namespace wakelab
