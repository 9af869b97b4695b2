#pragma once

#include <span>
#include <unordered_map>

#include "engine/physics/links.hpp"
#include "engine/setup/stencil.hpp"

namespace wakelab::gpu {

/// Nodes' links as the patch kernel reads them, which kernels/layout.hpp describes. Most nodes
/// along a side or a flat wall have the same links, and share one copy of them.
class RuleBook {
 public:
  explicit RuleBook(const Stencil& stencil);

  /// Where its words start. `links` are those of its row.
  int rule_for(const physics::BoundaryNode& node, const physics::Link* links);
  [[nodiscard]] std::span<const uint32_t> words() const { return words_; }

 private:
  void append(unsigned sides, std::span<const physics::Link> links);

  const Stencil* stencil_;
  std::vector<uint32_t> words_;
  std::unordered_map<size_t, int> known_;  // by the hash of the words
};

}  // namespace wakelab::gpu
