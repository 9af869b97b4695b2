// A bounding-volume hierarchy over the faces of a mesh.
#pragma once

#include <algorithm>

#include "engine/geometry/triangles.hpp"

namespace wakelab {

/// The faces are sorted along Morton's curve, and a node parts them at the highest bit in which
/// their codes differ (Lauterbach, Garland, Sengupta, Luebke and Manocha 2009).
class BoxTree {
 public:
  BoxTree() = default;
  explicit BoxTree(const Triangles& triangles);

  /// Calls `visit(face)` for the faces in each box whose `rank(box)` is at most `limit`, the lower
  /// ranks first. A box must rank no lower than one that holds it. `visit` may lower the limit.
  template <class Rank, class Visit>
  [[gnu::flatten]] void search(const Rank& rank, const double& limit, const Visit& visit) const {
    struct Waiting {
      double rank;
      unsigned node;
    };
    const auto ranked = [&](unsigned n) {
      return Waiting{rank(Box{nodes_[n].low, nodes_[n].high}), n};
    };
    std::array<Waiting, max_depth> waiting;
    size_t count = 0;
    for (Waiting next = ranked(0);;) {
      const Node& node = nodes_[next.node];
      if (next.rank <= limit && node.faces == 0) {
        Waiting later = ranked(node.first + 1);
        next = ranked(node.first);
        if (later.rank < next.rank) std::swap(next, later);
        if (later.rank <= limit) waiting[count++] = later;
        continue;
      }
      for (unsigned n = 0; n < node.faces && next.rank <= limit; ++n) visit(order_[node.first + n]);
      if (count == 0) return;
      next = waiting[--count];
    }
  }

 private:
  /// A level for each bit of a code, and of a place among faces with equal codes.
  static constexpr int max_depth = 63 + 32;

  struct Node {
    glm::vec3 low;
    glm::vec3 high;
    unsigned first;  // of a leaf's faces in `order_`, or of another node's two children
    unsigned faces;
  };

  void grow(unsigned node, unsigned first, unsigned end, const std::vector<uint64_t>& codes,
            const Triangles& triangles);

  std::vector<Node> nodes_;
  std::vector<unsigned> order_;
};

}  // namespace wakelab
