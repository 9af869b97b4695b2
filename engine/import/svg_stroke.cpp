#include <cmath>
#include <numbers>
#include <numeric>

#include "engine/base/error.hpp"
#include "engine/import/svg_path.hpp"

namespace wakelab::svg {

std::vector<Path> stroke_of(const std::vector<Path>& paths, double width, bool has_round_ends) {
  std::vector<Path> loops;
  for (const Path& path : paths) {
    for (size_t n = 0; n < path.size(); ++n) {
      const Vec2 way = n > 0 ? path[n] - path[n - 1] : Vec2(0);
      if (way != Vec2(0)) {
        const Vec2 aside = glm::normalize(Vec2(-way.y, way.x)) * width / 2.0;
        loops.push_back(
            {path[n - 1] - aside, path[n] - aside, path[n] + aside, path[n - 1] + aside});
      }
      if (!has_round_ends && (n == 0 || n + 1 == path.size()) && path.front() != path.back())
        continue;
      Path& disc = loops.emplace_back();
      for (int k = 0; k < 24; ++k)
        disc.push_back(path[n] + width / 2 *
                                     Vec2(std::cos(k * std::numbers::pi / 12),
                                          std::sin(k * std::numbers::pi / 12)));
    }
  }
  return loops;
}

std::vector<Path> dashed(const std::vector<Path>& paths, const std::vector<double>& pattern) {
  if (!(std::reduce(pattern.begin(), pattern.end()) > 0)) return paths;
  std::vector<Path> dashes;
  for (const Path& path : paths) {
    size_t part = 0;  // an even one is a dash
    double left = std::abs(pattern[0]);
    dashes.push_back({path.front()});
    for (size_t n = 1; n < path.size(); ++n) {
      Vec2 pen = path[n - 1];
      while (glm::distance(pen, path[n]) > left) {
        pen += glm::normalize(path[n] - pen) * left;
        part++ % 2 == 0 ? dashes.back().push_back(pen) : dashes.push_back({pen});
        left = std::abs(pattern[part % pattern.size()]);
        if (dashes.size() > 20'000)
          throw InputError("a line in it has too many dashes. Export it as PNG.");
      }
      left -= glm::distance(pen, path[n]);
      if (part % 2 == 0) dashes.back().push_back(path[n]);
    }
  }
  return dashes;
}

}  // namespace wakelab::svg
