// What is read between a block's cells, for another level or for a picture. Each cell is used many
// times, so its density and velocity are first put side by side.
#pragma once

#include <cmath>

#include "engine/backends/cpu/quad.hpp"
#include "engine/backends/cpu/rows.hpp"
#include "engine/physics/upsampling.hpp"

namespace wakelab::cpu {

/// One item for each cell that a part holds. Only those that have just been staged mean anything.
template <class R>
using Staged = std::vector<physics::Primitives<R>>;

/// A Transfer, with the places of its sources among the staged cells.
class StagedTransfer {
 public:
  StagedTransfer(Transfer plan, const Slab& held)
      : plan_(std::move(plan)), source_{Cell(0), held.extent()} {
    const int layers = held.grid()[held.axis()];
    for (const auto& term : plan_.terms) {
      // In a part's memory, the layers go on across a periodic side.
      Cell offset = as_cell(term.offset);
      int& along = offset[held.axis()];
      if (!held.is_whole()) along = wrapped(along + layers / 2, layers) - layers / 2;
      offsets_.push_back(static_cast<ptrdiff_t>(source_.index(offset)));
    }
    std::vector<uint8_t> is_read(source_.count());
    for (auto& target : plan_.targets) {
      target.anchor = as_vector(held.local(as_cell(target.anchor)));
      uint8_t* anchor = &is_read[source_.index(as_cell(target.anchor))];
      for (int n = 0; n < target.terms; ++n) anchor[offsets_[target.first_term + n]] = 1;
    }
    const auto add_runs = [&](const Cell& first) {
      const auto row = std::span(is_read).subspan(held.index(first), source_.high.x);
      for (auto from = std::ranges::find(row, 1); from != row.end();) {
        const auto to = std::find(from, row.end(), 0);
        runs.push_back({first + Cell(from - row.begin(), 0, 0), static_cast<int>(to - from)});
        from = std::find(to, row.end(), 1);
      }
    };
    for (const CellBox& box : held.pieces({Cell(0), held.grid()})) box.for_each_row(add_runs);
  }

  template <class R>
  [[nodiscard]] StagedTargets<R> targets_from(const Staged<R>& staged,
                                              const R* temperatures) const {
    return {plan_.targets, plan_.terms.data(), offsets_.data(), staged.data(),
            source_,       temperatures};
  }

  /// Cells of a row.
  struct Run {
    Cell first;
    int count;
  };
  std::vector<Run> runs;  // that are read

 private:
  Transfer plan_;
  CellBox source_;
  std::vector<ptrdiff_t> offsets_;  // of each term
};

/// The samples of a block whose cells are coarser than they. A staged cell that is solid has NaN
/// for its density.
template <class R>
class Upsampler {
 public:
  Upsampler(const physics::SampleRequest& request, const Boundary& boundary, const Slab& held)
      : request_(request), boundary_(boundary), held_(held) {
    const CellBox& interior = boundary.block().interior;
    for (int axis = 0; axis < 3; ++axis) {
      for (int n = 0; n < request.part_size[axis]; ++n) {
        const int fine = request.first[axis] + (request.part_first[axis] + n) * request.stride;
        cells_[axis].push_back(fine >> request.halvings);
        taps_[axis].push_back(physics::taps_at<float>(
            std::ldexp(static_cast<float>(fine) + 0.5F, -request.halvings) - 0.5F,
            static_cast<float>(interior.low[axis]), static_cast<float>(interior.high[axis] - 1)));
      }
      read.low[axis] = static_cast<int>(taps_[axis].front().first);
      read.high[axis] = static_cast<int>(taps_[axis].back().first) + 4;
    }
    read = read & interior;
  }

  /// Of the request's part, x fastest. `line` is room for a row of the block.
  void draw_row(int y, int z, const Staged<R>& staged, Staged<R>& line,
                physics::Sample* samples) const {
    line.assign(held_.grid().x + 4, {});
    (cells_around({0, y, z}) & CellBox{Cell(0), {INT_MAX, read.high.y, read.high.z}})
        .for_each_row([&](const Cell& first) {
          const R weight = tap(1, y, first.y).first * tap(2, z, first.z).first;
          const physics::Primitives<R>* row = &staged[held_.index({0, first.y, first.z})];
          for (int x = read.low.x; x < read.high.x; ++x) add(line[x], weight, row[x]);
        });
    for (int x = 0; x < request_.part_size[0]; ++x) {
      physics::Primitives<R> sum{};
      for (int n = 0; n < 4; ++n)
        add(sum, taps_[0][x].cubic[n], line[static_cast<int>(taps_[0][x].first) + n]);
      const bool meets_solid = std::isnan(sum[0]);
      const bool is_fluid = !meets_solid || is_shown({cells_[0][x], cells_[1][y], cells_[2][z]});
      if (meets_solid && is_fluid) sum = over_fluid({x, y, z}, staged);
      samples[x] =
          physics::sample_of<3, R>({sum[0], sum[1], sum[2], sum[3]}, is_fluid, request_,
                                   as_vector(as_cell(request_.part_first) + Cell(x, y, z)));
    }
  }

  CellBox read;  // the cells that must be staged

 private:
  static void add(physics::Primitives<R>& sum, R weight, const physics::Primitives<R>& values) {
    Quad<R> all(sum);
    all.add(weight, Quad<R>(values));
    all.store(sum);
  }

  [[nodiscard]] bool is_shown(const Cell& cell) const {
    return physics::shown<R>({}, boundary_.mark_of(cell), request_.shows_heat != 0).exists;
  }

  /// The cubic and the linear weight of a cell in a sample, along an axis.
  [[nodiscard]] std::pair<R, R> tap(int axis, int sample, int cell) const {
    const physics::Taps<float>& taps = taps_[axis][sample];
    const int n = cell - static_cast<int>(taps.first);
    return {taps.cubic[n], taps.linear[n]};
  }

  [[nodiscard]] CellBox cells_around(const Cell& sample) const {
    const Cell first(taps_[0][sample.x].first, taps_[1][sample.y].first, taps_[2][sample.z].first);
    return {first, first + 4};
  }

  [[nodiscard]] physics::Primitives<R> over_fluid(const Cell& sample,
                                                  const Staged<R>& staged) const {
    physics::Primitives<R> sum{};
    R total = 0;
    (cells_around(sample) & read).for_each([&](const Cell& cell) {
      if (!is_shown(cell)) return;
      R weight = 1;
      for (int axis = 0; axis < 3; ++axis) weight *= tap(axis, sample[axis], cell[axis]).second;
      add(sum, weight, staged[held_.index(cell)]);
      total += weight;
    });
    for (R& value : sum.items) value /= total;
    return sum;
  }

  const physics::SampleRequest& request_;
  const Boundary& boundary_;
  const Slab& held_;
  std::array<std::vector<int>, 3> cells_;  // that each sample is in
  std::array<std::vector<physics::Taps<float>>, 3> taps_;
};

}  // namespace wakelab::cpu
