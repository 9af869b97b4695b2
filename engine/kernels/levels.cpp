// What is read between a block's cells, for another level or for a picture.
#include "engine/kernels/kernels.hpp"
#include "engine/kernels/lists.hpp"
#include "engine/physics/interpolant.hpp"
#include "engine/physics/upsampling.hpp"
#include "engine/setup/transfer.hpp"

namespace wakelab::kernels {
namespace {

/// A thread has one target of a Transfer. For stored moments its terms are unrolled, so that their
/// loads wait for memory together.
void interpolate_cells(const Workload& work) {
  const Pointer from = input("from", stored_type(work.scheme));
  const Cells source(work, "source");
  const Pointer to = output("to", stored_type(work.scheme));
  const Cells cells(work);
  const Pointer targets = input("targets", Type::int32);
  const Pointer terms = input("terms", Type::uint32);
  const Int count = parameter<One<Int>>("count").value;
  const auto fluid = parameter<physics::Arrival<Real>>("fluid");
  when(thread_index() < Long(count), [&] {
    const auto target = load<TargetOf<Int>>(targets, Int(thread_index()));
    physics::Interpolant<Real> sum;
    Array<Real, 4> temperature;
    const auto add = [&](const Int& n) {
      const auto term =
          load<TermOf<Int, Float>>(terms, target.first_term + min(n, target.terms - 1));
      const auto along = [&](int axis) { return target.anchor[axis] + term.offset[axis]; };
      const CellValues m =
          values_at(source, from, {along(0), along(1), work.flat() ? 0 : along(2)});
      for (int part = 0; part < (work.flat() ? 3 : 4); ++part) {
        const auto add_to = [&](Real& total, int k) {
          total = fma(Real(term.weights[part]), select(n < target.terms, m[k], Real(0)), total);
        };
        for (int k = 0; k < 4; ++k) add_to(sum[part][k], k);
        if (work.scheme.has_heat) add_to(temperature[part], physics::temperature_at);
      }
    };
    if (work.scheme.stores_moments()) {
      for (int n = 0; n < most_terms(work.flat() ? 2 : 3); ++n) add(n);
    } else {
      loop(0, target.terms, 1, add);
    }
    const CellHeat heat =
        work.scheme.has_heat ? physics::heat_from(temperature, fluid.heat, sum) : CellHeat{};
    CellValues values = physics::cell_with(physics::moments_from(sum, fluid));
    std::ranges::copy(heat.items, &values[physics::temperature_at]);
    const Values<Real> state = cells.scheme.state_of(values);
    cells.store(to, target.cell, cells.encode(state, target.cell, physics::interpolation_seed));
  });
}

void upsample_cells(const Workload& work) {
  const Drawing drawing{work};
  const auto interior = parameter<BoxOf<Int>>("interior");
  const Int& halvings = drawing.request.halvings;
  drawing.draw([&](const Point& fine) {
    const auto last = [&](int axis) { return interior.low[axis] + interior.size[axis] - 1; };
    const auto taps_along = [&](int axis) {
      return physics::taps_at<Float>((Float(fine[axis]) + 0.5) / Float(Int(1) << halvings) - 0.5,
                                     Float(interior.low[axis]), Float(last(axis)));
    };
    const std::array taps{taps_along(0), taps_along(1), taps_along(2)};
    physics::Primitives<Real> cubic;
    physics::Primitives<Real> linear;
    Real total;
    Bool meets_solid = false;
    loop(0, Int(work.flat() ? 4 : 16), 1, [&](const Int& row) {
      const auto pick = [](const Array<Float, 4>& w, const Int& n) {
        return Real(select(n < 2, select(n == 0, w[0], w[1]), select(n == 2, w[2], w[3])));
      };
      for (int x = 0; x < 4; ++x) {
        const Point n{x, row & 3, row >> 2};
        Point p;
        Real by_cubic = 1;
        Real by_linear = 1;
        for (int axis = 0; axis < (work.flat() ? 2 : 3); ++axis) {
          p[axis] = min(Int(taps[axis].first) + n[axis], last(axis));
          by_cubic = by_cubic * pick(taps[axis].cubic, n[axis]);
          by_linear = by_linear * pick(taps[axis].linear, n[axis]);
        }
        const auto [m, is_fluid] = drawing.shown(p);
        for (int k = 0; k < 4; ++k) {
          cubic[k] = fma(by_cubic, m[k], cubic[k]);
          linear[k] = select(is_fluid, fma(by_linear, m[k], linear[k]), linear[k]);
        }
        total = select(is_fluid, total + by_linear, total);
        meets_solid = meets_solid | !is_fluid;
      }
    });
    physics::Shown<Real> found =
        drawing.shown({fine[0] >> halvings, fine[1] >> halvings, fine[2] >> halvings});
    for (int k = 0; k < 4; ++k) found.moments[k] = select(meets_solid, linear[k] / total, cubic[k]);
    return found;
  });
}

}  // namespace

std::vector<Kernel> level_kernels(const Workload& work) {
  return {traced("interpolate_cells", work, list_block, 1, [&] { interpolate_cells(work); }),
          traced("upsample_cells", work, list_block, 1, [&] { upsample_cells(work); })};
}

}  // namespace wakelab::kernels
