#include "engine/geometry/box_tree.hpp"

#include <oneapi/tbb/parallel_sort.h>

#include <bit>

namespace wakelab {
namespace {

constexpr unsigned faces_in_a_leaf = 4;
constexpr int bits_on_an_axis = 21;

/// Of a point from 0 to 1.
uint64_t morton_code(const Vec3& p) {
  const glm::uvec3 whole(p * double{(1U << bits_on_an_axis) - 1});
  uint64_t code = 0;
  for (int bit = bits_on_an_axis - 1; bit >= 0; --bit)
    code = code << 3U | (whole.x >> bit & 1U) << 2U | (whole.y >> bit & 1U) << 1U |
           (whole.z >> bit & 1U);
  return code;
}

}  // namespace

BoxTree::BoxTree(const Triangles& triangles) : nodes_(1) {
  const Box bounds = triangles.bounds();
  const double length = bounds.longest_side();
  std::vector<std::pair<uint64_t, unsigned>> sorted(triangles.faces.size());
  for (unsigned face = 0; face < sorted.size(); ++face) {
    sorted[face] = {morton_code((triangles.bounds_of(face).centre() - bounds.low) / length), face};
  }
  tbb::parallel_sort(sorted);
  std::vector<uint64_t> codes;
  for (const auto& [code, face] : sorted) {
    codes.push_back(code);
    order_.push_back(face);
  }
  grow(0, 0, order_.size(), codes, triangles);
}

void BoxTree::grow(unsigned node, unsigned first, unsigned end, const std::vector<uint64_t>& codes,
                   const Triangles& triangles) {
  if (end - first <= faces_in_a_leaf) {
    Box box;
    for (unsigned n = first; n < end; ++n) box = triangles.bounds_of(order_[n], box);
    nodes_[node] = {box.low, box.high, first, end - first};
    return;
  }
  const uint64_t bit = std::bit_floor(codes[first] ^ codes[end - 1]);
  const unsigned middle =
      bit == 0
          ? (first + end) / 2
          : std::partition_point(codes.begin() + first, codes.begin() + end, [&](uint64_t code) {
              return (code & bit) == 0;
            }) - codes.begin();
  const unsigned children = nodes_.size();
  nodes_.resize(children + 2);
  grow(children, first, middle, codes, triangles);
  grow(children + 1, middle, end, codes, triangles);
  nodes_[node] = {glm::min(nodes_[children].low, nodes_[children + 1].low),
                  glm::max(nodes_[children].high, nodes_[children + 1].high), children, 0};
}

}  // namespace wakelab
