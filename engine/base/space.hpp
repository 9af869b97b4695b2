// Points and boxes, in metres and in cells.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vector_relational.hpp>
#include <limits>
#include <type_traits>
#include <vector>

namespace wakelab {

using Vec2 = glm::dvec2;
using Vec3 = glm::dvec3;
using Cell = glm::ivec3;

constexpr double infinity = std::numeric_limits<double>::infinity();

/// To `digits` digits of `scale`, so that what a mouse made reads well in a file.
template <class V>
V rounded(const V& value, double scale, int digits) {
  const double parts = std::pow(10, digits - 1 - std::floor(std::log10(scale)));
  return glm::round(value * parts) / parts;
}

template <class V>
int longest_axis(const V& size) {
  return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

/// A line through a point, along a unit vector.
struct Line {
  Vec3 point;
  Vec3 direction;

  [[nodiscard]] double distance(const Vec3& p) const {
    const Vec3 arm = p - point;
    return glm::length(arm - glm::dot(arm, direction) * direction);
  }
};

/// Empty until something is included.
template <class V>
struct Bounds {
  V low{infinity};
  V high{-infinity};

  [[nodiscard]] bool empty() const { return glm::any(glm::greaterThan(low, high)); }
  [[nodiscard]] V size() const { return high - low; }
  [[nodiscard]] double longest_side() const {
    double longest = size().x;
    for (int axis = 1; axis < V::length(); ++axis) longest = glm::max(longest, size()[axis]);
    return longest;
  }
  [[nodiscard]] V centre() const { return 0.5 * (low + high); }
  [[nodiscard]] Bounds grown(double margin) const { return {low - margin, high + margin}; }
  [[nodiscard]] Bounds operator+(const V& shift) const { return {low + shift, high + shift}; }
  [[nodiscard]] Bounds operator|(const Bounds& b) const {
    return {glm::min(low, b.low), glm::max(high, b.high)};
  }
  [[nodiscard]] Bounds operator&(const Bounds& b) const {
    return {glm::max(low, b.low), glm::min(high, b.high)};
  }
  [[nodiscard]] double distance(const V& p) const {
    return glm::distance(p, glm::clamp(p, low, high));
  }
  void include(const V& p) { *this = *this | Bounds{p, p}; }
  bool operator==(const Bounds&) const = default;
};

using Rect = Bounds<Vec2>;
using Box = Bounds<Vec3>;

/// `at` brought into 0 up to `size`, from any distance.
template <class T>
T wrapped(const T& at, const T& size) {
  return (at % size + size) % size;
}

/// How many parts of at most `longest` make up `length`.
template <class T>
constexpr T ceil_div(T length, std::type_identity_t<T> longest) {
  return (length + longest - 1) / longest;
}

/// The cells from `low` up to, but not including, `high`.
struct CellBox {
  Cell low{0};
  Cell high{0};

  [[nodiscard]] bool empty() const { return glm::any(glm::greaterThanEqual(low, high)); }
  [[nodiscard]] Cell size() const { return high - low; }
  [[nodiscard]] int64_t count() const {
    return empty() ? 0 : int64_t{size().x} * size().y * size().z;
  }
  [[nodiscard]] bool contains(const Cell& c) const {
    return glm::all(glm::greaterThanEqual(c, low)) && glm::all(glm::lessThan(c, high));
  }
  [[nodiscard]] CellBox grown(int margin) const { return {low - margin, high + margin}; }
  [[nodiscard]] CellBox grown(const Cell& margin) const { return {low - margin, high + margin}; }
  [[nodiscard]] CellBox operator+(const Cell& shift) const { return {low + shift, high + shift}; }
  [[nodiscard]] CellBox operator&(const CellBox& b) const {
    return {glm::max(low, b.low), glm::min(high, b.high)};
  }
  /// Around both, of which neither may be empty.
  [[nodiscard]] CellBox operator|(const CellBox& b) const {
    return {glm::min(low, b.low), glm::max(high, b.high)};
  }
  [[nodiscard]] bool holds(const CellBox& b) const { return (*this & b) == b; }

  bool operator==(const CellBox&) const = default;

  /// The place of a cell in an array of this box, x fastest.
  [[nodiscard]] size_t index(const Cell& c) const {
    const Cell d = c - low;
    return static_cast<size_t>((int64_t{d.z} * size().y + d.y) * size().x + d.x);
  }

  /// Split across its longest side.
  [[nodiscard]] std::array<CellBox, 2> halves() const {
    const int axis = longest_axis(size());
    std::array parts{*this, *this};
    parts[0].high[axis] = parts[1].low[axis] = (low[axis] + high[axis]) / 2;
    return parts;
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (int z = low.z; z < high.z; ++z) {
      for (int y = low.y; y < high.y; ++y) {
        for (int x = low.x; x < high.x; ++x) visit(Cell{x, y, z});
      }
    }
  }

  /// Visits the first cell of each row.
  template <class Visit>
  void for_each_row(Visit visit) const {
    if (!empty()) CellBox{low, {low.x + 1, high.y, high.z}}.for_each(visit);
  }
};

/// What is left of these boxes outside a hole, as boxes that do not overlap if they did not.
inline std::vector<CellBox> without(const std::vector<CellBox>& boxes, const CellBox& hole) {
  std::vector<CellBox> left;
  for (CellBox box : boxes) {
    const CellBox cut = box & hole;
    if (cut.empty()) left.push_back(box);
    for (int axis = 2; axis >= 0 && !cut.empty(); --axis) {
      std::array parts{box, box};
      parts[0].high[axis] = box.low[axis] = cut.low[axis];
      parts[1].low[axis] = box.high[axis] = cut.high[axis];
      left.insert(left.end(), parts.begin(), parts.end());
    }
  }
  std::erase_if(left, [](const CellBox& box) { return box.empty(); });
  return left;
}

}  // namespace wakelab
