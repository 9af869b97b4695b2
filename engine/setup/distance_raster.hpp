#pragma once

#include <functional>
#include "engine/setup/obstacles.hpp"

namespace wakelab {

/// The distance from the bodies at evenly spaced points, a byte each: 0 to 255 stands for minus to
/// plus `reach` spacings. It is worked out only near an outline, and only where that has changed.
class DistanceRaster {
 public:
  DistanceRaster() = default;
  DistanceRaster(const Cell& size, const Vec3& first, double spacing, double reach)
      : all_{Cell(0), size},
        first_(first),
        spacing_(spacing),
        reach_(reach),
        levels_(all_.count(), UINT8_MAX) {}

  /// Returns the points that may have changed. If `counts` is given, it picks the bodies.
  std::vector<CellBox> update(const Obstacles& obstacles,
                              const std::function<bool(const Body&)>& counts = {});

  [[nodiscard]] CellBox points_near(const Box& box) const;
  [[nodiscard]] const CellBox& all() const { return all_; }
  [[nodiscard]] const uint8_t* at(const Cell& point) const { return &levels_[all_.index(point)]; }

 private:
  void trace(const Solid& solid, const Vec3& shift, const CellBox& points);

  CellBox all_;
  Vec3 first_{0};
  double spacing_ = 1;
  double reach_ = 1;
  std::vector<uint8_t> levels_;
  Obstacles traced_;
};

}  // namespace wakelab
