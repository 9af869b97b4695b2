#include "engine/kernels/bulk.hpp"

#include "engine/kernels/kernels.hpp"

namespace wakelab::kernels {

Kernel bulk_kernel(const Workload& work, const Variant& variant) {
  const auto body = variant.traversal == Traversal::march       ? trace_march
                    : variant.traversal == Traversal::wavefront ? trace_wavefront
                                                                : trace_plain;
  return traced("bulk_pass", work, variant.block_x * variant.block_y, variant.resident, [&] {
    body({work, variant});
  });
}

Run::Run(const Bulk& bulk, const Int& x)
    : bulk_(bulk),
      cells_(bulk.cells),
      length_(bulk.shape.cells),
      is_paired_(cells_.is_encoded && length_ > 1),
      words_(is_paired_ ? length_ / 2 : length_),
      first_(cells_.wrapped(x, 0)),
      is_whole_(Bool(cells_.size.x % length_ == 0) | ((x >= 0) & (x + length_ <= cells_.size.x))) {}

Int Run::x(int n) const {
  return cells_.size.x % length_ == 0 ? first_ + n : cells_.wrapped(first_ + n, 0);
}

Raw Run::raw_of(const std::function<Any(int)>& stored) const {
  Raw raw;
  for (int n = 0; n < words_; ++n)
    raw[n] = is_paired_ ? Unsigned::call("pair_of", {stored(2 * n), stored(2 * n + 1)}) : stored(n);
  return raw;
}

Pointer Run::words_at(const Pointer& first, int k) const {
  return (first + int64_t{k} * cells_.layout.pitch).as(is_paired_ ? Type::uint32 : first.type());
}

Values<Raw> Run::fetch(const Int& y, const Int& z, std::optional<int> k) const {
  const int begin = k.value_or(0);
  const int end = k ? *k + 1 : cells_.values;
  Values<Raw> raw;
  when(is_whole_, [&] {
    const Pointer first = bulk_.from + cells_.offset_of({first_, y, z});
    for (int value = begin; value < end; ++value)
      std::ranges::copy(words_at(first, value).load(Int(0), words_), raw[value].items);
  });
  when(!is_whole_, [&] {
    std::vector<Values<Any>> each;
    each.reserve(length_);
    for (int n = 0; n < length_; ++n) each.push_back(cells_.fetch(bulk_.from, {x(n), y, z}));
    for (int value = begin; value < end; ++value)
      raw[value] = raw_of([&](int n) { return each[n][value]; });
  });
  return raw;
}

Values<Lanes> Run::decode(const Values<Raw>& raw) const {
  Values<Lanes> states;
  for (int k = 0; k < cells_.values; ++k) {
    for (int n = 0; n < length_; ++n) {
      states[k].of[n] = cells_.decode(
          is_paired_ ? record(Op::call, Type::int16, "half_of", {raw[k][n / 2], Int(n % 2)})
                     : raw[k][n],
          k);
    }
  }
  return states;
}

Values<Raw> Run::encode(const Values<Lanes>& states, const Int& y, const Int& z,
                        const Unsigned& step) const {
  Array<Unsigned, Lanes::most> seeds;
  for (int n = 0; n < length_; ++n) seeds[n] = cells_.seed_of({x(n), y, z}, step);
  Values<Raw> raw;
  for (int k = 0; k < cells_.values; ++k)
    raw[k] = raw_of([&](int n) { return cells_.encode(states[k].of[n], seeds[n], k); });
  return raw;
}

void Run::store(const Int& y, const Int& z, const Values<Lanes>& states,
                const Unsigned& step) const {
  const Values<Raw> raw = encode(states, y, z, step);
  const auto write = [&](const Pointer& first) {
    for (int k = 0; k < cells_.values; ++k)
      words_at(first, k).store(Int(0), std::span(raw[k].items, words_));
  };
  // An end is written in its row too: memory has to read a line that is only partly written.
  write(bulk_.to + cells_.offset_in_row({first_, y, z}));
  when(cells_.is_at_end(first_), [&] { write(bulk_.to + cells_.offset_of({first_, y, z})); });
}

}  // namespace wakelab::kernels
