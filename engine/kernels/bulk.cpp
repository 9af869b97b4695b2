#include "engine/kernels/bulk.hpp"

#include "engine/kernels/kernels.hpp"

namespace wakelab::kernels {

Kernel bulk_kernel(const Workload& work, const Variant& variant) {
  const auto body = variant.traversal == Traversal::march       ? trace_march
                    : variant.traversal == Traversal::wavefront ? trace_wavefront
                                                                : trace_plain;
  return traced("bulk_pass", work, variant.block_x * variant.block_y, variant.resident, [&] {
    admit_next_launch();
    body({work, variant});
  });
}

void Bulk::with_and_without_eddies(
    const std::function<void(const Fluids<Real>&, bool)>& body) const {
  Fluids<Real> laminar = fluids;
  Bool has_eddies = false;
  for (int n = 0; n < shape.steps; ++n) {
    has_eddies = has_eddies | (fluids[n].eddy != 0);
    laminar[n].eddy = 0;
  }
  when(!has_eddies, [&] { body(laminar, false); });
  when(has_eddies, [&] { body(fluids, true); });
}

Run::Run(const Bulk& bulk, const Int& x)
    : bulk_(bulk),
      cells_(bulk.cells),
      length_(bulk.shape.cells),
      first_(cells_.wrapped(x, 0)),
      is_whole_(Bool(cells_.is_in_runs_of(length_)) |
                ((x >= 0) & (x + length_ <= cells_.size[0]))) {}

Int Run::x(int n) const {
  return cells_.is_in_runs_of(length_) ? first_ + n : cells_.wrapped(first_ + n, 0);
}

Stored Run::fetch(const Int& y, const Int& z) const {
  Stored stored(cells_.layout, length_);
  when(is_whole_, [&] { stored.load(bulk_.from, cells_.slot_of({first_, y, z})); });
  when(!is_whole_, [&] {
    std::vector<Stored> each;
    each.reserve(length_);
    for (int n = 0; n < length_; ++n) each.push_back(cells_.fetch(bulk_.from, {x(n), y, z}));
    stored = {cells_.layout, length_, [&](int n, int k) { return each[n].value(0, k); }};
  });
  return stored;
}

void Run::prefetch(const Int& y, const Int& z) const {
  Stored(cells_.layout, length_).prefetch(bulk_.from, cells_.slot_of({first_, y, z}));
}

Values<Lanes> Run::decode(const Stored& stored) const {
  Values<Lanes> states;
  for (int k = 0; k < cells_.values; ++k) {
    for (int n = 0; n < length_; ++n) states[k].of[n] = cells_.decode(stored.value(n, k), k);
  }
  return states;
}

Stored Run::encode(const Values<Lanes>& states, const Int& y, const Int& z,
                   const Unsigned& step) const {
  Array<Unsigned, Lanes::most> seeds;
  for (int n = 0; n < length_; ++n) seeds[n] = cells_.seed_of({x(n), y, z}, step);
  return {cells_.layout, length_,
          [&](int n, int k) { return cells_.encode(states[k].of[n], seeds[n], k); }};
}

void Run::store(const Int& y, const Int& z, const Values<Lanes>& states,
                const Unsigned& step) const {
  const Stored stored = encode(states, y, z, step);
  // An end is written in its row too: memory has to read a line that is only partly written.
  stored.store(bulk_.to, cells_.local({first_, y, z}));
  when(cells_.is_at_end(first_), [&] { cells_.store(bulk_.to, {first_, y, z}, stored); });
}

}  // namespace wakelab::kernels
