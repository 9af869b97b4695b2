// One pass over one tile. The tile is walked layer by layer (a layer is a row in 2D and a strip
// of a plane in 3D) with the populations of two layers and a little more in cache, so each cell is
// reconstructed once. Each further step follows one layer behind, on a region that is one cell
// smaller all round.
#pragma once

#include <hwy/cache_control.h>

#include "engine/backends/cpu/cells.hpp"

namespace wakelab::cpu {

/// Numbers too small to be normal, which fill the front of every wave, are very slow on some
/// processors. While this lives, its thread takes them as zero.
class FlushDenormals {
 public:
  FlushDenormals();
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
  ~FlushDenormals();

 private:
  [[maybe_unused]] unsigned before_ = 0;
};

template <class Stored, class R>
struct Pass {
  const Cells<Stored, R>& from;
  Cells<Stored, R>& to;
  const physics::Quantisation& quantisation;
  std::span<const physics::StepInputs<R>> inputs;
  bool ends_batch;
  const BoundaryData<R>& data;
  const R* means_before;
  R* means_after;
  std::span<const Cell> probe_cells;
  CellState* probed;  // step after step
  size_t accumulators_per_step;
};

/// One thread's working memory.
template <class Stored, class R>
class Sweeper {
 public:
  Sweeper(const Scheme& scheme, const Slab& held, const Cell& largest_tile, int steps)
      : size_(held.grid()),
        flat_(size_.z == 1),
        scheme_(scheme),
        flow_values_(scheme.flow_values()),
        directions_(direction_count(scheme.lattice)),
        vector_(vector_kernels<R>(scheme)),
        correct_(boundary_kernel<R>(scheme.lattice)),
        scalar_(scalar_kernels<R>(scheme)),
        margin_(largest_tile.x == size_.x ? 0 : ceil_div(steps, vector_.lanes) * vector_.lanes),
        width_(largest_tile.x + 2 * margin_),
        layer_rows_(flat_ ? 1 : largest_tile.y + 2 * steps),
        ring_(2 * layer_rows_ + (flat_ ? 1 : 3)),
        side_cells_(SideMeansLayout(held.extent()).size),
        populations_(ring_ * steps, directions_ + scheme.carried_values(), width_),
        corrected_(1, directions_, width_),
        states_(1, scheme.values_per_cell(), width_),
        corrected_places_(width_ + 1),
        rounded_(width_),
        means_between_(side_cells_ * (steps - 1) + widest_vector) {}

  void sweep(const Pass<Stored, R>& pass, const CellBox& tile, RawAccumulator* accumulators,
             RawImpulse* impulses) {
    const FlushDenormals guard;
    pass_ = &pass;
    tile_ = tile;
    accumulators_ = accumulators;
    impulses_ = impulses;
    steps_ = static_cast<int>(pass.inputs.size());
    for (int axis = 0; axis < 3; ++axis) wraps_[axis] = pass.data.boundary.wraps(axis);
    plan_spans();
    const int rows = flat_ ? 1 : tile.size().y + 2 * steps_;
    for (int layer = 0; layer < tile.size()[flat_ ? 1 : 2] + 2 * steps_; ++layer) {
      for (int row = 0; row < rows; ++row) {
        Row at{0, layer, row};
        ahead_ = in_grid(row + 1 < rows ? Row{0, layer, row + 1} : Row{0, layer + 1, 0});
        if (const auto first = in_grid(at)) load(at, *first);
        // Each row of a later step that this one was the last neighbour of.
        while (at.level < steps_ && at.layer >= 2 && (flat_ || at.row >= 2)) {
          at = {at.level + 1, at.layer - 2, flat_ ? 0 : at.row - 2};
          if (const auto first = in_grid(at)) compute(at, *first);
        }
      }
    }
    hwy::FlushStream();
  }

 private:
  /// Above this size, a grid's new state would leave the caches before it is read again.
  static constexpr size_t cached_bytes = 16U << 20U;

  /// A row of the region that is known after `level` steps.
  struct Row {
    int level;
    int layer;
    int row;
  };

  /// Cells that are next to each other both in the grid and in the scratch rows.
  struct Span {
    int x;
    int count;
    int shift;  // to its place in those
  };

  /// The tile's cells along x with a margin, which is in parts where it crosses a periodic side.
  void plan_spans() {
    const int low = tile_.low.x - margin_;
    const int high = tile_.high.x + margin_;
    spans_.clear();
    for (const int image : {-size_.x, 0, size_.x}) {
      const int first = std::max(low - image, 0);
      const int end = std::min(high - image, size_.x);
      if (first < end && (image == 0 || wraps_[0]))
        spans_.push_back({first, end - first, image - low});
    }
  }

  [[nodiscard]] RowSpan<R> populations(const Row& at) const {
    return populations(at.level, place_in_ring(at));
  }
  [[nodiscard]] RowSpan<R> populations(int level, int place) const {
    return populations_[level * ring_ + (place < ring_ ? place : place - ring_)];
  }
  [[nodiscard]] int place_in_ring(const Row& at) const {
    return (at.layer * layer_rows_ + at.row) % ring_;
  }
  [[nodiscard]] bool is_large() const { return pass_->from.bytes() > cached_bytes; }

  /// With x as 0. Beyond a side that is not periodic there is none, and only ghosts read it.
  [[nodiscard]] std::optional<Cell> in_grid(const Row& at) const {
    Cell first = unwrapped(at);
    for (int axis = 1; axis < 3; ++axis) {
      if (first[axis] >= 0 && first[axis] < size_[axis]) continue;
      if (!wraps_[axis]) return std::nullopt;
      first[axis] = wrapped(first[axis], size_[axis]);
    }
    return first;
  }

  [[nodiscard]] Cell unwrapped(const Row& at) const {
    const int margin = steps_ - at.level;
    return flat_ ? Cell(0, tile_.low.y + at.layer - margin, 0)
                 : Cell(0, tile_.low.y + at.row - margin, tile_.low.z + at.layer - margin);
  }

  [[nodiscard]] bool is_own(const Row& at) const {
    return tile_.contains(unwrapped(at) + Cell(tile_.low.x, 0, 0));
  }

  [[nodiscard]] bool is_image(const Span& span) const {
    return span.shift != margin_ - tile_.low.x;
  }

  void load(const Row& at, Cell first) {
    for (const Span& span : spans_) {
      first.x = span.x;
      take_states(at, first, span,
                  pass_->from.load(first, span.count, pass_->quantisation, states_[0]));
    }
    wrap_around(populations(at));
  }

  void take_states(const Row& at, const Cell& first, const Span& span, RowSpan<const R> states) {
    for (size_t n = 0; n < pass_->probe_cells.size(); ++n) {
      const Cell& probe_cell = pass_->probe_cells[n];
      if (!is_probed(at, probe_cell) || is_image(span)) continue;
      physics::CellValues<R> cell;
      scalar_.to_cells(states.from(probe_cell.x - first.x), 1, 1, &cell);
      pass_->probed[at.level * pass_->probe_cells.size() + n] = converted<double>(cell);
    }
    vector_.reconstruct(states, populations(at).from(span.x + span.shift), span.count);
  }

  [[nodiscard]] bool is_probed(const Row& at, const Cell& probe_cell) const {
    return Cell(0, probe_cell.y, probe_cell.z) == unwrapped(at) && tile_.contains(probe_cell);
  }

  /// A tile that is as wide as the grid needs no margin, but only these copies.
  void wrap_around(RowSpan<R> row) const {
    for (int i = 0; margin_ == 0 && wraps_[0] && i < directions_ + scheme_.carried_values(); ++i) {
      row.value(i)[-1] = row.value(i)[size_.x - 1];
      row.value(i)[size_.x] = row.value(i)[0];
    }
  }

  void compute(const Row& at, Cell first) {
    Neighbourhood<R> around{.stride = corrected_[0].stride};
    const int place = place_in_ring(at);
    for (int along = 0; along < 3; ++along) {
      if (flat_) around.rows[1][along] = populations(at.level - 1, place + along).first;
      for (int across = 0; across < 3 && !flat_; ++across)
        around.rows[along][across] =
            populations(at.level - 1, place + along * layer_rows_ + across).first;
    }
    if (at.level == steps_) return finish(at, {tile_.low.x, first.y, first.z}, around);

    const bool needs_states =
        Cells<Stored, R>::encoded || std::ranges::any_of(pass_->probe_cells, [&](const Cell& one) {
          return is_probed(at, one);
        });
    for (const Span& span : spans_) {
      first.x = span.x;
      step(at, first, span, around, needs_states ? states_[0] : populations(at),
           needs_states ? Output::states : Output::populations);
      if (!needs_states) continue;
      const RowSpan<R> states = states_[0].from(span.x + span.shift);
      pass_->from.round(first, span.count, states, pass_->quantisation,
                        pass_->inputs[at.level - 1].step, rounded_.data());
      take_states(at, first, span, states.view());
    }
    wrap_around(populations(at));
  }

  /// The last step of the pass.
  void finish(const Row& at, const Cell& first, const Neighbourhood<R>& around) {
    const Span span{first.x, tile_.size().x, margin_ - first.x};
    if constexpr (!Cells<Stored, R>::encoded) {
      if (!is_large() || vector_.fills_lines) {
        return step(at, first, span, around, pass_->to.at(first).from(-margin_),
                    is_large() ? Output::states_past_caches : Output::states);
      }
    }
    step(at, first, span, around, states_[0], Output::states);
    pass_->to.store(first, span.count, states_[0].from(margin_).view(), pass_->quantisation,
                    pass_->inputs.back().step, is_large());
  }

  /// Streams, applies the boundary conditions and collides.
  void step(const Row& at, const Cell& first, const Span& span, const Neighbourhood<R>& around,
            RowSpan<R> target, Output output) {
    const int n = at.level - 1;
    const bool is_last = at.level == steps_;
    const bool counts = is_own(at) && !is_image(span);
    const int from = span.x + span.shift;
    const RowSpan<R> heat =
        (output == Output::states_past_caches ? states_[0] : target)
            .from_value(output == Output::populations ? directions_ : flow_values_);
    const Corrections<R> corrections{corrected_places_.data(), corrected_[0],
                                     scheme_.has_heat ? heat : RowSpan<R>{}};
    if (scheme_.has_heat)
      vector_.transport(around, from, from + span.count, pass_->inputs[n].fluid, heat);
    correct_({pass_->data, pass_->inputs[n],
              n == 0 ? pass_->means_before : &means_between_[(n - 1) * side_cells_],
              is_last ? pass_->means_after : &means_between_[n * side_cells_],
              accumulators_ + n * pass_->accumulators_per_step, impulses_, bands_,
              is_last && pass_->ends_batch},
             {first, span.count, span.shift, tile_.low.x, counts ? tile_.high.x : 0}, around,
             corrections);
    vector_.collide(around, from, from + span.count,
                    {pass_->inputs[n].fluid, corrections, target, output, next_row(at, span)});
  }

  /// Each step of the pass takes a share of its values, so that memory is never idle or overrun.
  [[nodiscard]] Prefetch next_row(const Row& at, const Span& span) const {
    if (!ahead_ || !is_large()) return {};
    const auto share = [&](int level) {
      return ceil_div(level * scheme_.values_per_cell(), steps_);
    };
    const int first = share(at.level - 1);
    const RowSpan<Stored> row = pass_->from.at(*ahead_).from(-span.shift).from_value(first);
    return {{reinterpret_cast<const std::byte*>(row.first), row.stride * ptrdiff_t{sizeof(Stored)}},
            sizeof(Stored),
            share(at.level) - first};
  }

  Cell size_;
  bool flat_;
  Scheme scheme_;
  int flow_values_;
  int directions_;
  VectorKernels<R> vector_;
  BoundaryKernel<R> correct_;
  ScalarKernels<R> scalar_;
  int margin_;  // along x, in whole packs
  int width_;
  int layer_rows_;
  int ring_;  // the rows that each step keeps: from a row's first neighbour to its last
  size_t side_cells_;
  Scratch<R> populations_;
  Scratch<R> corrected_;
  Scratch<R> states_;
  std::vector<int> corrected_places_;
  std::vector<Stored> rounded_;
  std::vector<R> means_between_;

  const Pass<Stored, R>* pass_ = nullptr;
  CellBox tile_;
  std::array<bool, 3> wraps_{};
  std::vector<Span> spans_;  // from left to right, since kernels write past their end
  RawAccumulator* accumulators_ = nullptr;
  RawImpulse* impulses_ = nullptr;
  std::vector<BandCells> bands_;
  int steps_ = 0;
  std::optional<Cell> ahead_;  // the next row to load
};

}  // namespace wakelab::cpu
