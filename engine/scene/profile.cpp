#include "engine/scene/profile.hpp"

#include <cmath>

namespace wakelab {
namespace {

Formula formula_of(const Inflow& inflow) { return {1, inflow.kind() ? "" : inflow.profile}; }

}  // namespace

InflowProfile::InflowProfile(const Case& spec)
    : parabolic_(spec.inflow.kind() == ProfileKind::parabolic && !spec.fits_inflow()),
      formula_(formula_of(spec.inflow), "xyzt"),
      size_(grid_of(spec.domain).bounds().high) {
  // Between slip or periodic sides in z the flow is that of an extruded 2D channel.
  bounded_ = {true, true, spec.dimension() == 3 && spec.sides[4].kind == SideKind::wall};
  if (formula_of(spec.inflow).text.empty()) return;

  constexpr int samples = 32;
  constexpr int few = 24;
  double sum = 0;
  int count = 0;
  for (int side = 0; side < 2 * spec.dimension(); ++side) {
    if (spec.sides[side].kind != SideKind::inflow) continue;
    for (int n = 0; n < few && !is_steady_; ++n) {
      // Even along one axis of the side, and scattered by the golden ratio along the other.
      Vec3 share(std::fmod(0.5 + 0.618034 * n, 1));
      share[side < 2 ? 1 : 0] = (n + 0.5) / few;
      share[side / 2] = side % 2;
      points_.emplace_back(side, share * size_);
    }
    Cell face(samples);
    face[side / 2] = 1;
    CellBox{Cell(0), face}.for_each([&](const Cell& sample) {
      Vec3 share = (Vec3(sample) + 0.5) / double{samples};
      share[side / 2] = side % 2;
      sum += (*this)(side, share * size_);
      ++count;
    });
  }
  if (count > 0) mean_ = sum / count;
}

std::vector<double> InflowProfile::sample(double time) const {
  std::vector<double> values;
  values.reserve(points_.size());
  for (const auto& [side, at] : points_) values.push_back((*this)(side, at, time));
  return values;
}

double InflowProfile::operator()(int side, Vec3 at, double time) const {
  at = glm::clamp(at, Vec3(0), size_);
  double share = formula_(at, time);
  for (int axis = 0; parabolic_ && axis < 3; ++axis) {
    if (axis == side / 2 || !bounded_[axis]) continue;
    const double s = at[axis] / size_[axis];
    share *= 6 * s * (1 - s);
  }
  return share;
}

}  // namespace wakelab
