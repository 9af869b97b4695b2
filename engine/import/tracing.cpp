#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/import/image.hpp"

namespace wakelab {
namespace {

constexpr size_t longest_outline = 1'000'000;  // in pixels' sides

using Mask = std::vector<uint8_t>;

/// The lightness of the paper under each pixel: the brightest nearby, but no less than in a deep
/// shadow, so that the middle of a large blot is not taken for paper.
std::vector<float> paper_of(const Bitmap& bitmap, const std::vector<float>& lightness) {
  const int side = std::max(bitmap.size.x, bitmap.size.y) / 96 + 1;
  const CellBox blocks{Cell(0), Cell((bitmap.size + side - 1) / side, 1)};
  const CellBox pixels{Cell(0), Cell(bitmap.size, 1)};
  std::vector<float> levels(blocks.count());
  std::vector<float> counts(blocks.count());
  pixels.for_each([&](const Cell& pixel) {
    levels[blocks.index(pixel / side)] += lightness[pixels.index(pixel)];
    ++counts[blocks.index(pixel / side)];
  });
  std::ranges::transform(levels, counts, levels.begin(), std::divides());
  std::vector<float> sorted = levels;
  std::ranges::sort(sorted);
  // The greatest of the neighbours and then the least closes over strokes, and keeps shadows'
  // edges.
  for (const float sign : {1.0F, -1.0F}) {
    const std::vector<float> before = levels;
    blocks.for_each([&](const Cell& block) {
      float& level = levels[blocks.index(block)];
      (CellBox{block, block + 1}.grown(4) & blocks).for_each([&](const Cell& other) {
        level = sign * std::max(sign * level, sign * before[blocks.index(other)]);
      });
    });
  }
  std::vector<float> paper(bitmap.lightness.size());
  pixels.for_each([&](const Cell& pixel) {
    paper[pixels.index(pixel)] =
        std::max(levels[blocks.index(pixel / side)], 0.5F * sorted[sorted.size() * 9 / 10] + 0.01F);
  });
  return paper;
}

/// Ink, if this is a photograph of a drawing: mostly paper that is not pure white, and little
/// that is between the two.
std::optional<Mask> ink_on_paper(const Bitmap& bitmap) {
  const auto count = static_cast<double>(bitmap.lightness.size());
  if (std::min(bitmap.size.x, bitmap.size.y) < 100 ||
      std::ranges::count_if(bitmap.lightness, [](float level) { return level > 0.99; }) >
          0.6 * count)
    return std::nullopt;
  std::vector<float> shares = paper_of(bitmap, bitmap.lightness);
  std::ranges::transform(bitmap.lightness, shares, shares.begin(), std::divides());
  const auto share_above = [&](double level) {
    return std::ranges::count_if(shares, [&](float share) { return share > level; }) / count;
  };
  if (share_above(0.85) < 0.55 || share_above(0.62) - share_above(0.8) > 0.06) return std::nullopt;
  Mask mask(shares.size());
  std::ranges::transform(shares, mask.begin(), [](float share) { return share < 0.66; });
  return mask;
}

/// Through the middles of the pixels' sides, with the solid on the left. Pixels that touch at a
/// corner are joined.
std::vector<Path> outlines_of(const Mask& mask, const glm::ivec2& size) {
  const auto is_solid = [&](const glm::ivec2& p) {
    return p.x >= 0 && p.y >= 0 && p.x < size.x && p.y < size.y &&
           mask[static_cast<size_t>(p.y) * size.x + p.x] != 0;
  };
  std::vector<bool> done(mask.size());  // the side under each pixel
  std::vector<Path> loops;
  size_t length = 0;
  CellBox{Cell(0), Cell(size, 1)}.for_each([&](const Cell& start) {
    glm::ivec2 pixel(start);
    glm::ivec2 way(1, 0);
    if (!is_solid(pixel) || is_solid(pixel - glm::ivec2(0, 1)) ||
        done[static_cast<size_t>(pixel.y) * size.x + pixel.x])
      return;
    Path& loop = loops.emplace_back();
    do {
      const glm::ivec2 right(way.y, -way.x);
      if (way.x == 1) done[static_cast<size_t>(pixel.y) * size.x + pixel.x] = true;
      loop.push_back(Vec2(pixel) + 0.5 + 0.5 * Vec2(right));
      if (++length > longest_outline)
        throw InputError(
            "its outline is too intricate. Use a cleaner image, or another threshold.");
      if (is_solid(pixel + way + right)) {
        pixel += way + right;
        way = right;
      } else if (is_solid(pixel + way)) {
        pixel += way;
      } else {
        way = -right;
      }
    } while (pixel != glm::ivec2(start) || way.x != 1);
  });
  return loops;
}

template <class Move>
void move_points(Path& loop, Move move) {
  const Path before = loop;
  for (size_t n = 0; n < loop.size(); ++n)
    loop[n] +=
        move(before[(n + loop.size() - 1) % loop.size()], before[n], before[(n + 1) % loop.size()]);
}

/// Takes the pixels' steps out, by Taubin's smoothing (1995), which does not shrink.
void smooth(Path& loop, int rounds) {
  for (int n = 0; n < 2 * rounds && loop.size() > 12; ++n)
    move_points(loop, [&](const Vec2& a, const Vec2& b, const Vec2& c) {
      return (n % 2 == 0 ? 0.6 : -0.605) * ((a + c) / 2.0 - b);
    });
}

/// Cutting the corners loses area, which in a small image shows.
void restore_area(std::vector<Path>& loops, double wanted) {
  for (int round = 0; round < 3; ++round) {
    double area = 0;
    double length = 0;
    for (const Path& loop : loops) {
      area += signed_area(loop);
      for (size_t n = 0; n < loop.size(); ++n)
        length += glm::distance(loop[n], loop[(n + 1) % loop.size()]);
    }
    for (Path& loop : loops) {
      move_points(loop, [&](const Vec2& a, const Vec2& /*b*/, const Vec2& c) {
        return Vec2(c.y - a.y, a.x - c.x) / std::max(glm::distance(a, c), 1e-9) * (wanted - area) /
               length;
      });
    }
  }
}

bool reaches_edge(std::span<const Path> loops, const Vec2& size) {
  const Rect bounds = bounds_of(loops);
  return std::min({bounds.low.x, bounds.low.y, size.x - bounds.high.x, size.y - bounds.high.y}) < 1;
}

/// Specks, and the table that shows around the paper.
void tidy_photo(std::vector<Path>& loops, const Vec2& size) {
  std::erase_if(loops, [&](const Path& loop) {
    return std::abs(signed_area(loop)) < 1e-4 * size.x * size.y;
  });
  std::vector<Path> inner = loops;
  std::erase_if(inner, [&](const Path& loop) { return reaches_edge({&loop, 1}, size); });
  // A hole that is left with nothing around it is the paper.
  std::vector<Path> outer = inner;
  std::erase_if(outer, [](const Path& loop) { return signed_area(loop) < 0; });
  if (outer.empty()) return;
  const Polyline ink(outer, true);
  std::erase_if(inner,
                [&](const Path& loop) { return signed_area(loop) < 0 && !ink.encloses(loop[0]); });
  loops = inner;
}

/// Each piece counts 2, and a drawing that encloses nothing 1 more. One with no ink is the worst.
size_t brokenness(const std::vector<Path>& loops) {
  const size_t pieces =
      std::ranges::count_if(loops, [](const Path& loop) { return signed_area(loop) > 0; });
  return pieces == 0 ? SIZE_MAX : 2 * pieces + (pieces == loops.size() ? 1 : 0);
}

/// A light or coloured pen leaves a line that fades in places. So ever fainter ink is let in, by
/// the colour that shows it best, and the first drawing with the fewest pieces is kept. True if
/// that is not `loops` as they were.
bool mend_pen_lines(const Bitmap& bitmap, std::vector<Path>& loops) {
  const double side = std::max(bitmap.size.x, bitmap.size.y);
  Vec2 ink(0);  // area and perimeter
  for (const Path& loop : loops) ink += Vec2(signed_area(loop), loop.size());
  if (std::min(bitmap.size.x, bitmap.size.y) < 100 || 2 * ink.x > 0.02 * side * ink.y) return false;
  const std::vector<float> paper = paper_of(bitmap, bitmap.paleness);
  const size_t before = brokenness(loops);
  for (const float faintest : {0.66F, 0.74F, 0.82F, 0.9F}) {
    if (brokenness(loops) == 2) break;
    Mask mask(paper.size());
    for (size_t n = 0; n < mask.size(); ++n)
      mask[n] = static_cast<uint8_t>(bitmap.paleness[n] < faintest * paper[n]);
    std::vector<Path> found;
    try {
      found = outlines_of(mask, bitmap.size);
    } catch (const InputError&) {
      break;  // the paper's grain
    }
    tidy_photo(found, bitmap.size);
    // Ruled lines and shadows reach the edge of the picture, and a drawing does not.
    if (reaches_edge(found, bitmap.size)) break;
    if (brokenness(found) < brokenness(loops)) loops = std::move(found);
  }
  return brokenness(loops) < before;
}

}  // namespace

std::vector<Path> trace_image(const Bitmap& bitmap, const FileOptions& options) {
  const bool by_opacity =
      options.solid == Solidity::opaque ||
      (options.solid == Solidity::automatic &&
       std::ranges::any_of(bitmap.opacity, [](float opacity) { return opacity < 0.5; }));
  const bool may_be_drawn = !by_opacity && !options.threshold && !options.invert;
  const std::optional<Mask> ink = may_be_drawn ? ink_on_paper(bitmap) : std::nullopt;
  const double threshold = options.threshold.value_or(0.5);
  Mask mask = ink.value_or(Mask(bitmap.opacity.size()));
  for (size_t n = 0; n < mask.size() && !ink; ++n)
    mask[n] =
        static_cast<uint8_t>((by_opacity ? bitmap.opacity[n] >= threshold
                                         : bitmap.lightness[n] < threshold) != options.invert);

  std::vector<Path> loops = outlines_of(mask, bitmap.size);
  if (ink) tidy_photo(loops, bitmap.size);
  const bool is_mended =
      may_be_drawn && options.solid == Solidity::automatic && mend_pen_lines(bitmap, loops);
  if (loops.empty())
    throw InputError(fmt::format("nothing in it is {}. Change the threshold, or invert it.",
                                 by_opacity ? (options.invert ? "transparent" : "opaque")
                                            : (options.invert ? "light" : "dark")));
  for (Path& loop : loops) smooth(loop, std::min(40, std::max(bitmap.size.x, bitmap.size.y) / 8));
  if (!ink && !is_mended) restore_area(loops, static_cast<double>(std::ranges::count(mask, 1)));
  return loops;
}

}  // namespace wakelab
