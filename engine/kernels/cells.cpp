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

Type stored_type(const Scheme& scheme) {
  return scheme.precision == Precision::half ? Type::int16 : Type::real;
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

Long Cells::offset_in_row(const Point& p) const {
  // Within a plane it takes 32 bits, if they are enough.
  return Long(p[2]) * layout.plane + (layout.plane < INT32_MAX
                                          ? Long(p[1] * layout.row + p[0])
                                          : Long(p[1]) * layout.row + Long(p[0]));
}

Long Cells::offset_of(const Point& p) const {
  constexpr int end = CellLayout::end_cells;
  const Unsigned place =
      Unsigned(p[1] + select(p[0] < end, Int(0), size.y)) * end + Unsigned(p[0]) % end;
  const Bool is_apart = is_at_end(p[0]);
  return offset_in_row({select(is_apart, Int(place % layout.pitch), p[0]),
                        select(is_apart, Int(place / layout.pitch) + size.y, p[1]), p[2]});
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

Values<Any> Cells::fetch(const Pointer& first) const {
  Values<Any> stored;
  for (int k = 0; k < values; ++k) stored[k] = first[int64_t{k} * layout.pitch];
  return stored;
}

Values<Real> Cells::decode(const Values<Any>& stored) const {
  Values<Real> state;
  for (int k = 0; k < values; ++k) state[k] = decode(stored[k], k);
  return state;
}

Values<Any> Cells::encode(const Values<Real>& state, const Point& p, const Unsigned& step) const {
  const Unsigned seed = seed_of(p, step);
  Values<Any> stored;
  for (int k = 0; k < values; ++k) stored[k] = encode(state[k], seed, k);
  return stored;
}

void Cells::store(const Pointer& grid, const Point& p, const Values<Any>& stored) const {
  const Pointer first = grid + offset_of(p);
  for (int k = 0; k < values; ++k) first.store(int64_t{k} * layout.pitch, stored[k]);
}

}  // namespace wakelab::kernels
