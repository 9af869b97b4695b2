#include <algorithm>
#include <cmath>

#include "engine/base/error.hpp"
#include "engine/import/svg.hpp"

namespace wakelab::svg {
namespace {

constexpr int longest_side = 2048;
constexpr int64_t most_crossings = 30'000'000;

using Spans = std::vector<std::pair<int, int>>;  // of one row, from a pixel up to another

/// Finds the pixels whose centres a shape covers.
class Scanlines {
 public:
  Scanlines(const Rect& box, const glm::ivec2& size) : box_(box), size_(size) {}

  std::vector<Spans> cover(const std::vector<Path>& loops, bool is_even_odd) {
    std::vector<std::vector<std::pair<double, int>>> rows(size_.y);
    spend(size_.y / 8);
    for (const Path& loop : loops) {
      for (size_t n = 0; n < loop.size(); ++n) {
        const Vec2 a = pixel_of(loop[n]);
        const Vec2 b = pixel_of(loop[(n + 1) % loop.size()]);
        const int end = next_centre(std::max(a.y, b.y), size_.y);
        for (int y = next_centre(std::min(a.y, b.y), size_.y); y < end; ++y, spend(1))
          rows[y].emplace_back(std::lerp(a.x, b.x, (y + 0.5 - a.y) / (b.y - a.y)),
                               b.y > a.y ? 1 : -1);
      }
    }
    std::vector<Spans> spans(size_.y);
    for (int y = 0; y < size_.y; ++y) {
      std::ranges::sort(rows[y]);
      int winding = 0;
      for (size_t n = 1; n < rows[y].size(); ++n) {
        winding += rows[y][n - 1].second;
        if (is_even_odd ? n % 2 == 1 : winding != 0)
          spans[y].emplace_back(next_centre(rows[y][n - 1].first, size_.x),
                                next_centre(rows[y][n].first, size_.x));
      }
    }
    return spans;
  }

 private:
  /// The page's y runs down, and a bitmap's up.
  [[nodiscard]] Vec2 pixel_of(const Vec2& p) const {
    return Vec2(p.x - box_.low.x, box_.high.y - p.y) / box_.size() * Vec2(size_);
  }
  static int next_centre(double place, int most) {
    return static_cast<int>(std::clamp(std::ceil(place - 0.5), 0.0, 1.0 * most));
  }
  void spend(int work) {
    crossings_ += work;
    if (crossings_ > most_crossings)
      throw InputError("the drawing is too intricate. Simplify it, or export it as PNG.");
  }

  Rect box_;
  glm::ivec2 size_;
  int64_t crossings_ = 0;
};

Spans shared_by(const Spans& a, const Spans& b) {
  Spans both;
  for (size_t i = 0, j = 0; i < a.size() && j < b.size(); a[i].second < b[j].second ? ++i : ++j) {
    const std::pair span(std::max(a[i].first, b[j].first), std::min(a[i].second, b[j].second));
    if (span.first < span.second) both.push_back(span);
  }
  return both;
}

}  // namespace

Bitmap bitmap_of(const std::vector<Paint>& paints) {
  Rect box;
  for (const Paint& paint : paints) {
    Rect own = bounds_of(*paint.loops);
    for (const Outline& clip : paint.clips) own = own & bounds_of(*clip);
    if (!paint.is_white() && !own.empty()) box = box | own;
  }
  const double length = box.longest_side();
  if (box.empty() || !(std::min(box.size().x, box.size().y) > 1e-9 * length) || !(length < 1e100))
    throw InputError("no shape is painted on its page. Turn any text or picture in it into paths.");

  Bitmap bitmap;
  bitmap.size = bitmap.file_size =
      glm::max(glm::ivec2(glm::round(box.size() / length * (1.0 * longest_side))), 2);
  std::vector<uint8_t> solid(static_cast<size_t>(bitmap.size.x) * bitmap.size.y);
  Scanlines scanlines(box, bitmap.size);
  std::pair<Outline, std::vector<Spans>> last_clip;
  for (const Paint& paint : paints) {
    std::vector<Spans> rows = scanlines.cover(*paint.loops, paint.is_even_odd);
    for (const Outline& clip : paint.clips) {
      if (clip != last_clip.first) last_clip = {clip, scanlines.cover(*clip, false)};
      for (size_t y = 0; y < rows.size(); ++y) rows[y] = shared_by(rows[y], last_clip.second[y]);
    }
    for (size_t y = 0; y < rows.size(); ++y) {
      for (const auto& [first, end] : rows[y])
        std::fill_n(solid.data() + y * bitmap.size.x + first, end - first,
                    paint.is_white() ? 0 : 1);
    }
  }
  bitmap.opacity.assign(solid.begin(), solid.end());
  for (const uint8_t is_solid : solid) bitmap.lightness.push_back(is_solid != 0 ? 0 : 1);
  bitmap.paleness = bitmap.lightness;
  return bitmap;
}

}  // namespace wakelab::svg
