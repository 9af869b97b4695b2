// The half of the CPU's solver that keeps the cells, and reads, writes and draws them between
// steps.
#pragma once

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <functional>

#include "engine/backends/cpu/backend.hpp"
#include "engine/backends/cpu/cells.hpp"
#include "engine/backends/cpu/staged.hpp"

namespace wakelab::cpu {

/// Siblings share them, since a thread takes a while to move from one arena to another.
struct Threads {
  explicit Threads(int count)
      : limit(tbb::global_control::max_allowed_parallelism, std::max(count, core_count())),
        arena(count) {}

  tbb::global_control limit;  // so that --threads may exceed the cores
  tbb::task_arena arena;
};

template <class Stored, class R>
class CpuFields : public Solver {
 public:
  CpuFields(const Workload& work, const Share& share, std::shared_ptr<Threads> threads)
      : Solver(work, share),
        threads_(std::move(threads)),
        now_(share.held, share.room, scheme_.values_per_cell()) {
    const int width = std::max(work.size.x, portion);
    for (int n = 0; n < work.device.threads; ++n)
      workers_.push_back({{1, scheme_.values_per_cell(), width}, std::vector<Values>(width)});
  }

  [[nodiscard]] std::unique_ptr<Interpolation> interpolation_from(Solver& sibling,
                                                                  Transfer plan) override {
    return std::make_unique<CpuInterpolation>(dynamic_cast<CpuFields&>(sibling), *this,
                                              std::move(plan));
  }

  void copy_from(Solver& sibling, const CellBox& box, const Cell& shift) override {
    for_rows(box,
             [&, &source = dynamic_cast<CpuFields&>(sibling)](Worker& worker, const Cell& first) {
               source.load(worker, first, box.size().x);
               store(worker, first + shift, box.size().x, quantisation_);
             });
  }

  [[nodiscard]] Conveyor& conveyor() override { return conveyor_; }

  std::vector<CellState> read(const CellBox& box) override {
    std::vector<CellState> states(box.count());
    for_rows(box, [&](Worker& worker, const Cell& first) {
      std::ranges::transform(load(worker, first, box.size().x), &states[box.index(first)],
                             converted<double, R>);
    });
    return states;
  }

  void write(const CellBox& box, const RowSource& source) override {
    for_rows(box, [&](Worker& worker, const Cell& first) {
      worker.given.resize(box.size().x);
      source(first, worker.given);
      std::ranges::transform(worker.given, worker.cells.begin(), converted<R, double>);
      store(worker, first, box.size().x, quantisation_);
    });
  }

  [[nodiscard]] StoredRows rows(const CellBox& box) const override {
    std::vector<std::byte> values(box.count() * scheme_.bytes_per_cell());
    box.for_each_row([&](const Cell& first) {
      now_.get_row(first,
                   reinterpret_cast<Stored*>(&values[box.index(first) * scheme_.bytes_per_cell()]));
    });
    return {std::move(values), boundary_->marks(box)};
  }

  void write_rows(const CellBox& box, std::span<const std::byte> values) override {
    for_rows(box, [&](Worker& /*worker*/, const Cell& first) {
      now_.put_row(first, reinterpret_cast<const Stored*>(
                              &values[box.index(first) * scheme_.bytes_per_cell()]));
    });
  }

  Stretch first_layer() override { return {now_.data(), 0, now_.layer_bytes()}; }

  void rescale_cells(const physics::Rescaling<double>& change,
                     const physics::Quantisation& quantisation) override {
    for_rows(share_.own, [&](Worker& worker, const Cell& first) {
      for (Values& m : load(worker, first, work_.size.x))
        m = physics::rescaled(m, narrowed<R>(change));
      store(worker, first, work_.size.x, quantisation);
    });
  }

  std::vector<physics::Reduction> reduce() override {
    // Row by row, so that the sums do not depend on which thread took which.
    const int width = work_.size.x;
    std::vector<physics::Reduction> rows(share_.own.count() / width);
    for_rows(share_.own, [&](Worker& worker, const Cell& first) {
      rows[share_.own.index(first) / width] =
          vector_.reduce(now_.load(first, width, quantisation_, worker.row[0]),
                         &boundary_->uncounted()[boundary_->held().index(first)], width,
                         Cells<Stored, R>::encoded ? &quantisation_ : nullptr, scheme_.has_heat);
    });
    return merged(rows, share_.held.layer_cells() / width);
  }

  void draw(const physics::SampleRequest& request, const DisplayTarget& target) override {
    const CellBox all{Cell(0), as_cell(request.size)};
    const CellBox part = CellBox{Cell(0), as_cell(request.part_size)} + as_cell(request.part_first);
    const auto samples_at = [&](const Cell& row) {
      return target.samples() + (all.index(row) - request.skipped);
    };
    if (request.halvings > 0) {
      const Upsampler<R> upsampler(request, *boundary_, share_.held);
      staged_.resize(share_.held.cells());
      for_rows(upsampler.read, [&](Worker& worker, const Cell& first) {
        stage(worker, first, upsampler.read.size().x, request.shows_heat != 0);
      });
      for_rows(part, [&](Worker& worker, const Cell& row) {
        upsampler.draw_row(row.y - part.low.y, row.z - part.low.z, staged_, worker.line,
                           samples_at(row));
      });
      return;
    }
    for_rows(part, [&](Worker& worker, const Cell& row) {
      const Cell first = as_cell(request.first) + row * request.stride;
      const auto cells = load(worker, first, part.size().x, request.stride);
      const uint8_t* solid = &boundary_->solid()[boundary_->held().index(first)];
      physics::Sample* samples = samples_at(row);
      for (ptrdiff_t x = 0; x < part.size().x; ++x) {
        const auto [moments, exists] =
            physics::shown(cells[x], solid[x * request.stride], request.shows_heat != 0);
        samples[x] = physics::sample_of<3>(moments, exists, request,
                                           {row.x + static_cast<int>(x), row.y, row.z});
      }
    });
  }

 protected:
  Scheme scheme_ = work_.scheme;
  std::shared_ptr<Threads> threads_;
  VectorKernels<R> vector_ = vector_kernels<R>(scheme_);
  Cells<Stored, R> now_;
  const Boundary* boundary_ = nullptr;

 private:
  using Values = physics::CellValues<R>;

  struct Worker {
    Scratch<R> row;
    std::vector<Values> cells;
    Staged<R> line = {};
    std::vector<CellState> given = {};
  };

  /// The cells that are interpolated at a time.
  static constexpr int portion = 128;

  class CpuInterpolation final : public Interpolation {
   public:
    CpuInterpolation(CpuFields& from, CpuFields& to, Transfer plan)
        : from_(from), to_(to), plan_(std::move(plan), from.share_.held) {
      from.staged_.resize(from.share_.held.cells());
      if (from.scheme_.has_heat) from.temperatures_.resize(from.share_.held.cells());
    }

    void apply(const physics::Arrival<double>& fluid) override {
      from_.await_steps();
      to_.await_steps();
      from_.for_portions(plan_.runs.size(), portion / 8,
                         [&](Worker& worker, size_t first, size_t count) {
                           for (const auto& run : std::span(plan_.runs).subspan(first, count))
                             from_.stage(worker, run.first, run.count, false);
                         });
      const StagedTargets<R> all = plan_.targets_from(
          from_.staged_, from_.scheme_.has_heat ? from_.temperatures_.data() : nullptr);
      to_.for_portions(all.targets.size(), portion,
                       [&](Worker& worker, size_t first, size_t count) {
                         StagedTargets<R> some = all;
                         some.targets = all.targets.subspan(first, count);
                         to_.vector_.interpolate(some, narrowed<R>(fluid), worker.row[0]);
                         for (ptrdiff_t n = 0; n < std::ssize(some.targets); ++n)
                           to_.now_.put(as_cell(some.targets[n].cell), worker.row[0].from(n).view(),
                                        to_.quantisation_, physics::interpolation_seed);
                       });
    }

   private:
    CpuFields& from_;
    CpuFields& to_;
    StagedTransfer plan_;
  };

  Worker& this_worker() { return workers_[tbb::this_task_arena::current_thread_index()]; }

  void for_rows(const CellBox& box, const std::function<void(Worker&, const Cell&)>& visit) {
    const int64_t across = box.size().y;
    threads_->arena.execute([&] {
      tbb::parallel_for(int64_t{0}, across * box.size().z, [&](int64_t n) {
        visit(this_worker(), box.low + Cell(0, n % across, n / across));
      });
    });
  }

  /// Visits the items of a list, at most this many at a time.
  void for_portions(size_t items, size_t most,
                    const std::function<void(Worker&, size_t, size_t)>& visit) {
    threads_->arena.execute([&] {
      tbb::parallel_for(size_t{0}, items, most, [&](size_t first) {
        visit(this_worker(), first, std::min(most, items - first));
      });
    });
  }

  void stage(Worker& worker, const Cell& first, int count, bool shows_heat) {
    const RowSpan<const R> states = now_.load(first, count, quantisation_, worker.row[0]);
    const size_t index = share_.held.index(first);
    kernels_.stage(states, &boundary_->solid()[boundary_->held().index(first)], count, shows_heat,
                   &staged_[index]);
    if (!temperatures_.empty())
      std::copy_n(states.value(scheme_.flow_values()), count, &temperatures_[index]);
  }

  std::span<Values> load(Worker& worker, const Cell& first, int count, int stride = 1) const {
    kernels_.to_cells(now_.load(first, (count - 1) * stride + 1, quantisation_, worker.row[0]),
                      count, stride, worker.cells.data());
    return {worker.cells.data(), static_cast<size_t>(count)};
  }

  void store(Worker& worker, const Cell& first, int count,
             const physics::Quantisation& quantisation) {
    kernels_.from_cells(worker.cells.data(), count, worker.row[0]);
    now_.store(first, count, worker.row[0].view(), quantisation, ~step_);
  }

  ScalarKernels<R> kernels_ = scalar_kernels<R>(scheme_);
  Conveyor conveyor_;
  std::vector<Worker> workers_;
  Staged<R> staged_;
  std::vector<R> temperatures_;  // that are staged for another level
};

}  // namespace wakelab::cpu
