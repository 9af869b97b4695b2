// One step for every cell, blind to walls: each pulls its populations from its neighbours.
// That is as fast as one step can be for stored populations. For stored moments it is the slow
// and simple kernel that the others are checked against.
#include "engine/kernels/bulk.hpp"

namespace wakelab::kernels {
namespace {

Point source_of(const Cells& cells, const Point& p, int i) {
  const Cell& c = cells.scheme.c(i);
  return cells.wrapped({p[0] - c.x, p[1] - c.y, p[2] - c.z});
}

Values<Lanes> pull_populations(const Bulk& bulk, const Run& run, const Point& p) {
  const Cells& cells = bulk.cells;
  Values<Lanes> f;
  for (int i = 0; i < cells.values; ++i) {
    const int cx = cells.scheme.c(i).x;
    Point source = source_of(cells, p, i);
    f[i] = run.decode(run.fetch(source[1], source[2]))[i];
    if (cx == 0) continue;
    source[0] = cells.wrapped(p[0] + (cx > 0 ? -1 : bulk.shape.cells), 0);
    f[i] = f[i].shifted(cx, bulk.shape.cells, cells.decode(cells.fetch(bulk.from, source))[i]);
  }
  return f;
}

/// A run is one cell here.
Values<Lanes> pull_moments(const Bulk& bulk, const Point& p) {
  const Cells& cells = bulk.cells;
  Values<Real> f;
  for (int i = 0; i < cells.scheme.streams(); ++i)
    f[i] =
        cells.scheme.reconstruct(cells.decode(cells.fetch(bulk.from, source_of(cells, p, i))))[i];
  return in_every_lane(f);
}

}  // namespace

void trace_plain(const Bulk& bulk) {
  const Variant& shape = bulk.shape;
  const bool is_flat = bulk.work.flat();
  const Point p{(bulk.block[0] * shape.block_x + bulk.thread[0]) * shape.cells,
                (is_flat ? bulk.first : bulk.block[1] * shape.block_y) + bulk.thread[1],
                is_flat ? Int(0) : bulk.first};
  when((p[0] < bulk.cells.size[0]) & (p[1] < (is_flat ? bulk.end : bulk.cells.size[1])), [&] {
    const Run run(bulk, p[0]);
    const Values<Lanes> f = !streams_as_stored(bulk.work.scheme) ? pull_moments(bulk, p)
                                                                 : pull_populations(bulk, run, p);
    run.store(p[1], p[2], bulk.cells.scheme.collide(f, bulk.fluids[0]), bulk.step);
  });
}

}  // namespace wakelab::kernels
