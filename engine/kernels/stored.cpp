#include "engine/kernels/stored.hpp"

namespace wakelab::kernels {

Type stored_type(const Scheme& scheme) {
  return scheme.precision == Precision::half ? Type::int16 : Type::real;
}

Stored::Stored(const TracedLayout& layout, int length, const std::function<Any(int, int)>& value)
    : Stored(layout, length) {
  for (const Bundle& bundle : layout.bundles) {
    const auto item = [&](int i) {
      return value(i / bundle.width, bundle.first + i % bundle.width);
    };
    for (int i = 0; i < word_count(bundle); ++i) {
      words_[first_word(bundle) + i] =
          is_paired(bundle)           ? Unsigned::call("pair_of", {item(2 * i), item(2 * i + 1)})
          : layout_->value_bytes == 2 ? Unsigned::call("low_half", {item(i)})
                                      : item(i);
    }
  }
}

Pointer Stored::words_at(const Pointer& grid, const Point& slot, const Bundle& bundle) const {
  const Int in_row = slot[0] * bundle.width;
  const Long in_plane = layout_->is_plane_small ? Long(slot[1] * layout_->row + in_row)
                                                : Long(slot[1]) * Long(layout_->row) + Long(in_row);
  return (grid + (Long(slot[2]) * layout_->plane + in_plane) + Long(layout_->pitch * bundle.first))
      .as(is_paired(bundle) ? Type::uint32 : grid.type());
}

void Stored::load(const Pointer& grid, const Point& slot) {
  for (const Bundle& bundle : layout_->bundles) {
    std::ranges::copy(words_at(grid, slot, bundle).load(Int(0), word_count(bundle)),
                      &words_[first_word(bundle)]);
    if (layout_->value_bytes == 2 && !is_paired(bundle))
      words_[first_word(bundle)] = pinned(Unsigned::call("low_half", {words_[first_word(bundle)]}));
  }
}

void Stored::prefetch(const Pointer& grid, const Point& slot) const {
  for (const Bundle& bundle : layout_->bundles) words_at(grid, slot, bundle).prefetch();
}

void Stored::store(const Pointer& grid, const Point& slot) const {
  for (const Bundle& bundle : layout_->bundles) {
    words_at(grid, slot, bundle)
        .store(Int(0), std::span(&words_[first_word(bundle)], word_count(bundle)));
  }
}

Any Stored::value(int n, int k) const {
  const Bundle& bundle = *std::ranges::find_if(
      layout_->bundles, [&](const Bundle& one) { return k < one.first + one.width; });
  const int i = n * bundle.width + k - bundle.first;
  if (layout_->value_bytes != 2) return words_[first_word(bundle) + i];
  return record(Op::call, Type::int16, "half_of", {words_[first_word(bundle) + i / 2], Int(i % 2)});
}

}  // namespace wakelab::kernels
