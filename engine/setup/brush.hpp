#pragma once

#include <map>

#include "engine/scene/scene.hpp"

namespace wakelab {

struct Brush {
  double width = 0;
  std::optional<double> span;  // in 3D, the depth that it reaches; without it, the whole depth
  bool erases = false;
  double blowing = 0;   // of what it paints
  bool hollow = false;  // likewise
  Vec3 axis{0, 0, 1};   // of the tunnel, across the plane that it moves in
  ThermalSurface thermal = {};
};

/// One stroke of the brush, from press to release. It joins its points with straight lines, so
/// it has no gaps however far apart they are.
class BrushStroke {
 public:
  explicit BrushStroke(const Brush& brush) : brush_(brush) {}

  void move_to(Scene& scene, const Vec3& point);

  /// Removes the bodies of which nothing is left.
  void finish(Scene& scene) const;

 private:
  [[nodiscard]] Body stroke_through(const Scene& scene, std::initializer_list<Vec3> points) const;
  void paint(Scene& scene, const Vec3& to);
  void erase(Scene& scene, const Vec3& from, const Vec3& to);

  Brush brush_;
  std::optional<Vec3> last_;
  std::string painted_;                   // the body that this stroke is making
  std::map<std::string, bool> touching_;  // the bodies that it has cut, and whether it still does
};

}  // namespace wakelab
