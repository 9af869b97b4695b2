#pragma once

#include "engine/kernels/layout.hpp"
#include "engine/kernels/traced_scheme.hpp"

namespace wakelab::kernels {

using Point = physics::Vector<Int>;

Type stored_type(const Scheme& scheme);

/// A CellLayout whose lengths may be known only when the kernel runs.
struct TracedLayout {
  int value_bytes;
  std::vector<CellLayout::Bundle> bundles;
  Int pitch;
  Int row;
  Long plane;
  bool is_plane_small;  // so that 32 bits reach all of it
};

/// The values of a few cells that follow each other along x, as they lie in memory. Halves stay
/// paired in words, and a lone one has a word of its own: to part them would make a thread wait for
/// a load that it does not need yet.
///
/// A `slot` is a cell's place in the rows of a CellLayout. Its x is a multiple of the length.
class Stored {
 public:
  /// They are yet to be assigned.
  Stored(const TracedLayout& layout, int length) : layout_(&layout), length_(length) {}
  /// `value(n, k)` is value k of cell n.
  Stored(const TracedLayout& layout, int length, const std::function<Any(int, int)>& value);

  void load(const Pointer& grid, const Point& slot);
  void prefetch(const Pointer& grid, const Point& slot) const;
  void store(const Pointer& grid, const Point& slot) const;

  [[nodiscard]] Any value(int n, int k) const;

 private:
  using Bundle = CellLayout::Bundle;

  [[nodiscard]] bool is_paired(const Bundle& bundle) const {
    return layout_->value_bytes == 2 && bundle.width * length_ > 1;
  }
  [[nodiscard]] int first_word(const Bundle& bundle) const { return bundle.first * length_; }
  [[nodiscard]] int word_count(const Bundle& bundle) const {
    return bundle.width * length_ / (is_paired(bundle) ? 2 : 1);
  }
  [[nodiscard]] Pointer words_at(const Pointer& grid, const Point& slot,
                                 const Bundle& bundle) const;

  const TracedLayout* layout_;
  int length_;
  Array<Any, physics::most_stored_values * Lanes::most> words_;
};

}  // namespace wakelab::kernels
