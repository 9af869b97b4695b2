// Everything but stepping: moments in and out, rescaling, statistics and the display buffer.
#include "engine/kernels/kernels.hpp"
#include "engine/kernels/lists.hpp"

namespace wakelab::kernels {
namespace {

constexpr int value_count = numbers_in<CellValues>;
using Statistics = physics::StatisticsOf<Real>;

void read_cells(const Workload& work) {
  const Pointer grid = input("grid", stored_type(work.scheme));
  const Cells cells(work);
  const auto box = parameter<BoxOf<Int>>("box");
  const Pointer own = output("moments", Type::real) + thread_index() * value_count;
  in_box(box, [&](const Point& p) {
    const CellValues m = values_at(cells, grid, p);
    for (int k = 0; k < value_count; ++k) own.store(k, m[k]);
  });
}

void write_cells(const Workload& work) {
  const Pointer grid = output("grid", stored_type(work.scheme));
  const Cells cells(work);
  const auto box = parameter<BoxOf<Int>>("box");
  const Pointer own = input("moments", Type::real) + thread_index() * value_count;
  const Unsigned step = parameter<One<Unsigned>>("seed").value;
  in_box(box, [&](const Point& p) {
    cells.store(grid, p, cells.encode(cells.scheme.state_of(load<CellValues>(own, 0)), p, step));
  });
}

/// To or from a list in which each cell's values lie together.
void pack_cells(const Workload& work) {
  const Pointer grid = output("grid", stored_type(work.scheme));
  const Cells cells(work);
  const auto box = parameter<BoxOf<Int>>("box");
  const Pointer own = output("list", grid.type()) + thread_index() * cells.values;
  const Bool packs = parameter<One<Int>>("packs").value != 0;
  in_box(box, [&](const Point& p) {
    when(packs, [&] {
      const Stored stored = cells.fetch(grid, p);
      for (int k = 0; k < cells.values; ++k) own.store(k, stored.value(0, k));
    });
    when(!packs, [&] {
      cells.store(grid, p, {cells.layout, 1, [&](int /*n*/, int k) { return own[k]; }});
    });
  });
}

void rescale_cells(const Workload& work) {
  const Pointer grid = output("grid", stored_type(work.scheme));
  const Cells before(work, "before");
  const Cells after(work, "after");
  const auto box = parameter<BoxOf<Int>>("box");
  const auto change = parameter<physics::Rescaling<Real>>("change");
  const Unsigned step = parameter<One<Unsigned>>("seed").value;
  in_box(box, [&](const Point& p) {
    const CellValues m = physics::rescaled(values_at(before, grid, p), change);
    after.store(grid, p, after.encode(after.scheme.state_of(m), p, step));
  });
}

/// One part for each block, of which each layer has some. A thread's share is small enough to be
/// summed in single precision.
void reduce_cells(const Workload& work) {
  const Pointer grid = input("grid", stored_type(work.scheme));
  const Cells cells(work);
  const Pointer uncounted = input("uncounted", Type::uint8);
  const Pointer parts = output("parts", Type::real);
  const auto [first_layer, blocks] = parameter<Array<Int, 2>>("layers").items;
  const Int layer = first_layer + block_index() / blocks;
  const Long width(cells.size[0]);
  Statistics own;
  const Long count = width * (work.flat() ? Long(1) : Long(cells.size[1]));
  loop(Long(block_index() % blocks * list_block + thread_in_block()), count,
       Long(blocks * list_block), [&](const Long& n) {
         const Point p =
             work.flat() ? Point{Int(n), layer, 0} : Point{Int(n % width), Int(n / width), layer};
         const Values<Real> state = cells.decode(cells.fetch(grid, p));
         const Int mark(uncounted[cells.index_of(p)]);
         const Bool is_fluid = mark == physics::fluid_mark;
         const CellValues values = cells.scheme.values_of(state);
         own.include<3>(physics::moments_in(values), is_fluid);
         if (work.scheme.has_heat)
           own.include_heat(values[physics::temperature_at], is_fluid, mark != physics::solid_mark);
         for (int k = 0; cells.is_encoded && k < work.scheme.flow_values(); ++k)
           own.include_stored(state[k], Real(cells.quantisation.unit[k] * physics::fixed16_limit),
                              is_fluid);
       });

  constexpr int numbers = numbers_in<Statistics>;
  const auto store = [&](const Pointer& first, int stride) {
    int n = 0;
    std::ignore = own.map([&](const Real& number) {
      first.store(stride * n++, number);
      return number;
    });
  };
  const Int rank = thread_in_block();
  const Pointer shared = shared_array("shares", Type::real, numbers * list_block) + rank;
  for (int half = list_block / 2; half > 0; half /= 2) {
    when((rank >= half) & (rank < 2 * half), [&] { store(shared, list_block); });
    barrier();
    when(rank < half, [&] {
      int n = 0;
      own.merge(
          own.map([&](const Real& /*own*/) { return Real(shared[half + list_block * n++]); }));
    });
  }
  when(rank == 0, [&] { store(parts + block_index() * numbers, 1); });
}

void draw_samples(const Workload& work) {
  const Drawing drawing{work};
  drawing.draw([&](const Point& p) { return drawing.shown(p); });
}

/// Adds up the replicas of each sum, and leaves them at 0 for the next batch.
void gather_sums(const Workload& /*work*/) {
  const Pointer replicas = output("replicas", Type::int64);
  const Pointer sums = output("sums", Type::int64);
  const auto [count, each] = parameter<Array<Int, 2>>("counts").items;
  const Long n = thread_index();
  when(n < Long(count), [&, &width = each] {
    const Pointer own = replicas + n * Long(width);
    Long sum;
    loop(0, width, 1, [&](const Int& replica) { sum = sum + Long(own[replica]); });
    loop(0, width, 1, [&](const Int& replica) { own.store(replica, Long(0)); });
    sums.store(n, sum);
  });
}

}  // namespace

std::vector<Kernel> field_kernels(const Workload& work) {
  const auto kernel = [&](const char* name, void (*body)(const Workload&)) {
    return traced(name, work, list_block, 1, [&] { body(work); });
  };
  return {kernel("read_cells", read_cells),     kernel("write_cells", write_cells),
          kernel("pack_cells", pack_cells),     kernel("rescale_cells", rescale_cells),
          kernel("reduce_cells", reduce_cells), kernel("draw_samples", draw_samples),
          kernel("gather_sums", gather_sums)};
}

}  // namespace wakelab::kernels
