#pragma once

#include <cstring>

#include "engine/backends/cpu/rows.hpp"
#include "engine/base/system.hpp"

namespace wakelab::cpu {

/// Room for this many values, in whole vectors and an odd number of cache lines. Rows that lie an
/// even number apart would compete for half of the cache.
template <class T>
ptrdiff_t odd_lines(int count) {
  constexpr int line = 64 / sizeof(T);
  return (ceil_div(ceil_div(count, overhang) * overhang, line) | 1) * ptrdiff_t{line};
}

/// Room for a few spans, each of whose values starts on a cache line. Cells -1 and `width` exist.
template <class R>
class Scratch {
 public:
  Scratch(int spans, int values, int width)
      : stride_(odd_lines<R>(width + widest_vector + 2)),
        values_(values),
        memory_(sizeof(R) * (spans * values * stride_ + 2 * overhang)) {}

  [[nodiscard]] RowSpan<R> operator[](int span) const {
    return {reinterpret_cast<R*>(memory_.data()) + widest_vector + stride_ * values_ * span,
            stride_};
  }

 private:
  ptrdiff_t stride_;
  int values_;
  system::Pages memory_;
};

/// The stored state of every cell. A row holds its cells' first value, then their second, and so
/// on, each padded to whole vectors.
template <class Stored, class R>
class Cells {
 public:
  static constexpr bool encoded = !std::is_same_v<Stored, R>;

  /// With room for this many layers.
  Cells(const Slab& held, int room, int values)
      : held_(held),
        values_(values),
        pitch_(odd_lines<Stored>(held.grid().x)),
        memory_(std::make_shared<system::Pages>(room * layer_bytes() +
                                                2 * overhang * sizeof(Stored))) {}
  /// The same layers in another's memory, which they then share.
  Cells(const Slab& held, const Cells& other)
      : held_(held), values_(other.values_), pitch_(other.pitch_), memory_(other.memory_) {}

  /// Those that share the other's memory then share this one's.
  void swap_memory(Cells& other) { std::swap(*memory_, *other.memory_); }

  [[nodiscard]] size_t bytes() const { return memory_->size(); }
  [[nodiscard]] std::byte* data() const { return memory_->data(); }
  [[nodiscard]] size_t layer_bytes() const {
    return sizeof(Stored) * pitch_ * values_ * (held_.rows() / held_.count());
  }

  [[nodiscard]] RowSpan<Stored> at(const Cell& cell) const {
    return {reinterpret_cast<Stored*>(data()) + held_.row(cell) * values_ * pitch_ + cell.x,
            pitch_};
  }

  /// `count` cells from `first` on: where they lie, or else decoded into `buffer`.
  [[nodiscard]] RowSpan<const R> load(const Cell& first, int count,
                                      const physics::Quantisation& quantisation,
                                      RowSpan<R> buffer) const {
    if constexpr (encoded) {
      for (int k = 0; k < values_; ++k)
        kernels_.decode(at(first).value(k), buffer.value(k), count, quantisation.unit[k]);
      return buffer.view();
    } else {
      return at(first).view();
    }
  }

  /// `past_caches` needs `first.x` to be a multiple of 16.
  void store(const Cell& first, int count, RowSpan<const R> states,
             const physics::Quantisation& quantisation, unsigned step, bool past_caches = false) {
    const RowSpan<Stored> span = at(first);
    for (int k = 0; k < values_; ++k) {
      Stored* target = span.value(k);
      const R* source = states.value(k);
      if constexpr (encoded) {
        kernels_.encode(source, target, count, quantisation.per_unit[k], index_of(first), step, k);
      } else {
        if (past_caches) {
          kernels_.store_nontemporal(reinterpret_cast<const std::byte*>(source),
                                     reinterpret_cast<std::byte*>(target), sizeof(R) * count);
        } else {
          std::memcpy(target, source, sizeof(R) * count);
        }
      }
    }
  }

  /// One cell, from the first of `states`.
  void put(const Cell& cell, RowSpan<const R> states, const physics::Quantisation& quantisation,
           unsigned step) {
    const RowSpan<Stored> span = at(cell);
    for (int k = 0; k < values_; ++k) {
      if constexpr (encoded) {
        *span.value(k) =
            static_cast<Stored>(physics::quantise(*states.value(k), quantisation.per_unit[k],
                                                  physics::dither_seed(index_of(cell), step), k));
      } else {
        *span.value(k) = *states.value(k);
      }
    }
  }

  /// Makes states what they would be after being stored from `first` on. `buffer` holds one value.
  void round(const Cell& first, int count, RowSpan<R> states,
             const physics::Quantisation& quantisation, unsigned step, Stored* buffer) const {
    if constexpr (encoded) {
      for (int k = 0; k < values_; ++k) {
        kernels_.encode(states.value(k), buffer, count, quantisation.per_unit[k], index_of(first),
                        step, k);
        kernels_.decode(buffer, states.value(k), count, quantisation.unit[k]);
      }
    }
  }

  /// From and to a whole row, in which each cell's values lie together.
  void get_row(const Cell& first, Stored* values) const {
    for (int k = 0; k < values_; ++k) {
      const Stored* source = at(first).value(k);
      for (int x = 0; x < held_.grid().x; ++x) values[x * values_ + k] = source[x];
    }
  }

  void put_row(const Cell& first, const Stored* values) {
    for (int k = 0; k < values_; ++k) {
      Stored* target = at(first).value(k);
      for (int x = 0; x < held_.grid().x; ++x) target[x] = values[x * values_ + k];
    }
  }

 private:
  [[nodiscard]] unsigned index_of(const Cell& cell) const {
    return static_cast<unsigned>(CellBox{Cell(0), held_.grid()}.index(cell));
  }

  Slab held_;
  int values_;
  ptrdiff_t pitch_;
  std::shared_ptr<system::Pages> memory_;
  StorageKernels kernels_ = storage_kernels();
};

}  // namespace wakelab::cpu
