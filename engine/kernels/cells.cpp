#include "engine/kernels/cells.hpp"

namespace wakelab::kernels {
namespace {

StorageOf<Int, Float> storage_in(const Workload& work, const char* name) {
  const auto told = parameter<StorageOf<Int, Float>>(name);
  const Storage own = storage_of(work.scheme, Slab(work.size));
  if (work.is_nested) {
    return {told.quantisation,
            {told.size[0], told.size[1], work.flat() ? Int(1) : told.size[2]},
            told.pitch,
            told.rows,
            told.accumulator_scale,
            told.first_layer,
            told.layers};
  }
  return {told.quantisation,
          {own.size[0], own.size[1], own.size[2]},
          own.pitch,
          own.rows,
          own.accumulator_scale,
          told.first_layer,
          told.layers};
}

TracedLayout layout_in(const Workload& work, const StorageOf<Int, Float>& storage) {
  const CellLayout own(work.scheme, work.size);
  const Int row = storage.pitch * work.scheme.values_per_cell();
  return {own.value_bytes,
          own.bundles,
          storage.pitch,
          row,
          Long(row) * Long(storage.rows),
          !work.is_nested && own.plane < INT32_MAX};
}

}  // namespace

Kernel traced(const char* name, const Workload& work, int threads, int resident,
              const std::function<void()>& body) {
  Kernel kernel{name, work.scheme.precision == Precision::full, threads, resident};
  Tape tape(kernel);
  body();
  tape.finish();
  return kernel;
}

Cells::Cells(const Workload& work, const char* name)
    : storage(storage_in(work, name)),
      values(work.scheme.values_per_cell()),
      across(layer_axis(work.size)),
      is_encoded(work.scheme.precision == Precision::half),
      layout(layout_in(work, storage)),
      scheme(work.scheme),
      work_(work) {}

Int Cells::wrapped(const Int& at, int axis) const {
  if (const int length = work_.size[axis]; !work_.is_nested || length == 1)
    return Int(Unsigned(at + ceil_div(2 * physics::max_steps, length) * length) % length);
  // To divide by a variable would take many instructions.
  const Int& length = size[axis];
  const auto once = [&](const Int& n) {
    return select(n < 0, n + length, select(n < length, n, n - length));
  };
  return Int(min(Unsigned(work_.flat() ? once(once(at)) : once(at)), Unsigned(length - 1)));
}

Point Cells::wrapped(const Point& p) const {
  return {wrapped(p[0], 0), wrapped(p[1], 1), wrapped(p[2], 2)};
}

Point Cells::local(Point p) const {
  if (!work_.is_split) return p;
  const Int layer = p[across] - storage.first_layer;
  p[across] = min(select(layer < 0, layer + size[across], layer), storage.layers - 1);
  return p;
}

Point Cells::extent() const {
  Point held = size;
  if (work_.is_split) held[across] = storage.layers;
  return held;
}

Long Cells::index_of(const Point& cell) const {
  const Point p = local(cell);
  return (Long(p[2]) * Long(size[1]) + Long(p[1])) * Long(size[0]) + Long(p[0]);
}

Bool Cells::is_at_end(const Int& x) const {
  constexpr int end = CellLayout::end_cells;
  return Bool(!work_.flat()) & ((x < end) | (x >= ((size[0] - 1) & -end)));
}

Point Cells::slot_of(const Point& cell) const {
  const Point p = local(cell);
  constexpr int end = CellLayout::end_cells;
  const Unsigned place =
      Unsigned(p[1] + select(p[0] < end, Int(0), size[1])) * end + Unsigned(p[0]) % end;
  const Unsigned pitch(layout.pitch);
  const Bool is_apart = is_at_end(p[0]);
  return {select(is_apart, Int(place % pitch), p[0]),
          select(is_apart, Int(place / pitch) + size[1], p[1]), p[2]};
}

Unsigned Cells::seed_of(const Point& p, const Unsigned& step) const {
  return physics::dither_seed(
      (Unsigned(p[2]) * Unsigned(size[1]) + Unsigned(p[1])) * Unsigned(size[0]) + Unsigned(p[0]),
      step);
}

Real Cells::decode(const Any& stored, int k) const {
  return is_encoded ? Real(stored) * Real(quantisation.unit[k]) : Real(stored);
}

Any Cells::encode(const Real& value, const Unsigned& seed, int k) const {
  if (!is_encoded) return value;
  return record(Op::call, Type::int16, "to_fixed16",
                {physics::dithered(value, quantisation.per_unit[k], seed, k)});
}

Stored Cells::fetch(const Pointer& grid, const Point& p) const {
  Stored stored(layout, 1);
  stored.load(grid, slot_of(p));
  return stored;
}

Values<Real> Cells::decode(const Stored& stored) const {
  Values<Real> state;
  for (int k = 0; k < values; ++k) state[k] = decode(stored.value(0, k), k);
  return state;
}

Stored Cells::encode(const Values<Real>& state, const Point& p, const Unsigned& step) const {
  const Unsigned seed = seed_of(p, step);
  return {layout, 1, [&](int /*n*/, int k) { return encode(state[k], seed, k); }};
}

}  // namespace wakelab::kernels
