#include "engine/kernels/cells.hpp"

namespace wakelab::kernels {

Kernel traced(const char* name, const Workload& work, int threads, int resident,
              const std::function<void()>& body) {
  Kernel kernel{name, work.scheme.precision == Precision::full, threads, resident};
  Tape tape(kernel);
  body();
  tape.finish();
  return kernel;
}

Cells::Cells(const Workload& work, const char* quantisation_name)
    : size(work.size),
      values(work.scheme.values_per_cell()),
      is_encoded(work.scheme.precision == Precision::half),
      layout(work.scheme, work.size),
      scheme(work.scheme),
      quantisation(parameter<physics::QuantisationOf<Float>>(quantisation_name)) {}

Int Cells::wrapped(const Int& at, int axis) const {
  const int lift = ceil_div(2 * physics::max_steps, size[axis]) * size[axis];
  return Int(Unsigned(at + lift) % size[axis]);
}

Point Cells::wrapped(const Point& p) const {
  return {wrapped(p[0], 0), wrapped(p[1], 1), wrapped(p[2], 2)};
}

Long Cells::index_of(const Point& p) const {
  return (Long(p[2]) * size.y + Long(p[1])) * size.x + Long(p[0]);
}

Bool Cells::is_at_end(const Int& x) const {
  constexpr int end = CellLayout::end_cells;
  return Bool(size.z > 1) & ((x < end) | (x >= (size.x - 1) / end * end));
}

Point Cells::slot_of(const Point& p) const {
  constexpr int end = CellLayout::end_cells;
  const Unsigned place =
      Unsigned(p[1] + select(p[0] < end, Int(0), size.y)) * end + Unsigned(p[0]) % end;
  const Bool is_apart = is_at_end(p[0]);
  return {select(is_apart, Int(place % layout.pitch), p[0]),
          select(is_apart, Int(place / layout.pitch) + size.y, p[1]), p[2]};
}

Unsigned Cells::seed_of(const Point& p, const Unsigned& step) const {
  return physics::dither_seed((Unsigned(p[2]) * size.y + Unsigned(p[1])) * size.x + Unsigned(p[0]),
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
