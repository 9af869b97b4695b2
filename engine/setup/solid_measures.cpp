// Where solids are, whether they touch, and how much they fill.
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "engine/setup/solid.hpp"

namespace wakelab {
namespace {

/// By lines along an axis, since a mesh's distances are slow, and a sheet's would add volume. The
/// moment along that axis is left at 0.
Bulk bulk_by_lines(const Solid& solid, const Box& box, double grain, int axis) {
  const int across = (axis + 1) % 3;
  const int up = (axis + 2) % 3;
  const Cell lines = glm::clamp(box.size() / grain, 128.0, 256.0);
  const double share = box.size().x * box.size().y * box.size().z / lines[across] / lines[up];
  std::vector<Bulk> rows(lines[up]);
  tbb::parallel_for(0, lines[up], [&](int row) {
    for (int n = 0; n < lines[across]; ++n) {
      Vec3 at(0);
      at[across] = std::lerp(box.low[across], box.high[across], (n + 0.5) / lines[across]);
      at[up] = std::lerp(box.low[up], box.high[up], (row + 0.5) / lines[up]);
      Box line{at, at};
      std::tie(line.low[axis], line.high[axis]) = std::pair(box.low[axis], box.high[axis]);
      const double volume = share * solid.share_inside(line.low, line.high);
      rows[row] = rows[row] + Bulk{volume, volume * at};
    }
  });
  return std::accumulate(rows.begin(), rows.end(), Bulk{});
}

std::pair<Box, Box> halves(const Box& box) {
  const int axis = longest_axis(box.size());
  std::pair parts(box, box);
  parts.first.high[axis] = parts.second.low[axis] = box.centre()[axis];
  return parts;
}

bool touch_in(const Solid& a, const Solid& b, const Box& box, double grain) {
  const double radius = glm::length(box.size()) / 2;
  const double gap = std::max(a.distance(box.centre()), b.distance(box.centre()));
  if (gap > radius) return false;
  if (gap <= 0 || radius < grain) return true;
  const auto [first, second] = halves(box);
  return touch_in(a, b, first, grain) || touch_in(a, b, second, grain);
}

/// The least distance to any of them. Those farther than `reach` are dropped.
double keep_near(Solids& solids, const Vec3& point, double reach) {
  double least = infinity;
  std::erase_if(solids, [&](const Solid* solid) {
    const double distance = solid->distance(point);
    least = std::min(least, distance);
    return distance > reach;
  });
  return least;
}

/// Of what lies in any of `own`, and if there are `others` in one of those too.
Bulk bulk_in(Solids own, std::optional<Solids> others, const Box& box, double grain) {
  if (box.empty()) return {};
  const Vec3 size = box.size();
  const int axes = size.z > 0 ? 3 : 2;
  const double radius = glm::length(size) / 2;
  // No smaller box in this one looks as far as twice its radius from its centre.
  const double gap = std::max(keep_near(own, box.centre(), 2 * radius),
                              others ? keep_near(*others, box.centre(), 2 * radius) : -infinity);
  if (std::abs(gap) < radius && radius >= grain) {
    const auto [first, second] = halves(box);
    return bulk_in(own, others, first, grain) + bulk_in(own, others, second, grain);
  }

  const double share = std::abs(gap) >= radius
                           ? (gap < 0 ? 1 : 0)
                           : std::clamp(0.5 - gap * axes / (size.x + size.y + size.z), 0.0, 1.0);
  const double volume = share * size.x * size.y * (axes == 3 ? size.z : 1);
  return {volume, volume * box.centre()};
}

}  // namespace

Box bounds_of_all(const Solids& solids) {
  Box box;
  for (const Solid* solid : solids) box = box | solid->bounds();
  return box;
}

double distance_to_any(const Solids& solids, const Vec3& point) {
  double gap = infinity;
  for (const Solid* solid : solids) gap = std::min(gap, solid->distance(point));
  return gap;
}

double exact_distance_to(const Solids& solids, const Vec3& point) {
  double gap = infinity;
  for (const Solid* solid : solids) gap = std::min(gap, solid->exact_distance(point));
  return gap;
}

Vec3 normal_at(const Solids& solids, const Vec3& point, double step, int dimension) {
  Vec3 rise(0);
  for (int axis = 0; axis < dimension; ++axis) {
    Vec3 way(0);
    way[axis] = step;
    rise[axis] = exact_distance_to(solids, point + way) - exact_distance_to(solids, point - way);
  }
  return rise == Vec3(0) ? Vec3(0, 1, 0) : glm::normalize(rise);
}

bool touch(const Solid& a, const Solid& b, const Box& within, double grain) {
  const Box shared = a.bounds().grown(grain) & b.bounds().grown(grain) & within;
  return !shared.empty() && touch_in(a, b, shared, grain);
}

Bulk bulk_of(const Solids& solids, const Box& within, double grain, const Solids& others) {
  const Box box = bounds_of_all(solids) & within;
  if (box.empty()) return {};
  const Bulk overlap = bulk_in(solids, others, box & bounds_of_all(others), grain);
  if (solids.size() > 1 || !solids[0]->has_sheets())
    return bulk_in(solids, std::nullopt, box, grain) - overlap;
  Bulk whole = bulk_by_lines(*solids[0], box, grain, 2);
  whole.moment.z = bulk_by_lines(*solids[0], box, grain, 0).moment.z;
  return whole - overlap;
}

}  // namespace wakelab
