#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <functional>

#include "engine/backends/cpu/backend.hpp"
#include "engine/backends/cpu/schedule.hpp"
#include "engine/backends/cpu/staged.hpp"
#include "engine/backends/cpu/sweep.hpp"

namespace wakelab::cpu {
namespace {

/// Siblings share them, since a thread takes a while to move from one arena to another.
struct Threads {
  explicit Threads(int count)
      : limit(tbb::global_control::max_allowed_parallelism, std::max(count, core_count())),
        arena(count) {}

  tbb::global_control limit;  // so that --threads may exceed the cores
  tbb::task_arena arena;
};

template <class Stored, class R>
class CpuSolver final : public Solver {
 public:
  /// It shares the second copy of the cells with any that steps before it.
  CpuSolver(const Workload& work, const Share& share, std::shared_ptr<Threads> threads,
            std::shared_ptr<CpuMoverPaths<R>> paths = {}, const CpuSolver* before = nullptr)
      : Solver(work, share),
        scheme_(work.scheme),
        threads_(std::move(threads)),
        paths_(paths ? std::move(paths)
                     : std::make_shared<CpuMoverPaths<R>>(work.device.threads,
                                                          dimension(scheme_.lattice))),
        kernels_(scalar_kernels<R>(scheme_)),
        vector_(vector_kernels<R>(scheme_)),
        now_(share.held, share.room, scheme_.values_per_cell()),
        other_(before != nullptr
                   ? Cells<Stored, R>(share.held, before->other_)
                   : Cells<Stored, R>(share.held, share.room, scheme_.values_per_cell())),
        side_cells_(SideMeansLayout(share.held.extent()).size),
        means_now_(side_cells_ + widest_vector) {}

  CpuSolver(const CpuSolver&) = delete;
  CpuSolver& operator=(const CpuSolver&) = delete;
  ~CpuSolver() override { await_steps(); }

  [[nodiscard]] std::unique_ptr<Solver> make_sibling(const Share& share) const override {
    return std::make_unique<CpuSolver>(workload_for(share), share, threads_, paths_);
  }

  [[nodiscard]] std::unique_ptr<Solver> make_successor(const Share& share) const override {
    return std::make_unique<CpuSolver>(work_, share, threads_, paths_, this);
  }

  [[nodiscard]] std::unique_ptr<Interpolation> interpolation_from(Solver& sibling,
                                                                  Transfer plan) override {
    return std::make_unique<CpuInterpolation>(dynamic_cast<CpuSolver&>(sibling), *this,
                                              std::move(plan));
  }

  void copy_from(Solver& sibling, const CellBox& box, const Cell& shift) override {
    for_rows(box,
             [&, &source = dynamic_cast<CpuSolver&>(sibling)](Worker& worker, const Cell& first) {
               source.load(worker, first, box.size().x);
               store(worker, first + shift, box.size().x, quantisation_);
             });
  }

  void install(std::shared_ptr<Kernels> kernels) override {
    variant_ = kernels->variant();
    arrange_tiles();
  }

  void set_boundary(const Boundary& boundary) override {
    boundary_ = &boundary;
    packed_ = {boundary, share_.held, vector_.lanes};
    update_boundary({});
  }

  void update_boundary(std::span<const CellBox> changed) override {
    for (const CellBox& box : changed) packed_.update(box);
    const TileNeeds needs{boundary_->wraps(0), work_.is_nested && !boundary_->band_cells().empty()};
    if (std::exchange(needs_, needs) != needs) arrange_tiles();
    bodies_ = narrowed<R>(boundary_->bodies());
    // A side's cell that a body now covers keeps its last mean, however many passes go by.
    means_other_ = means_now_;
  }

  void set_movers(const MoverFields& movers) override {
    fields_ = movers.fields;
    distances_.assign(movers.distances.begin(), movers.distances.end());
  }

  [[nodiscard]] MoverPaths& mover_paths() override { return *paths_; }
  [[nodiscard]] Conveyor& conveyor() override { return conveyor_; }

  void set_probe_cells(std::vector<Cell> cells) override { probe_cells_ = std::move(cells); }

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
    CellBox{box.low, {1, box.high.y, box.high.z}}.for_each([&](const Cell& first) {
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

  std::vector<double> side_means() override {
    return {means_now_.data(), means_now_.data() + side_cells_};
  }

  void set_side_means(std::span<const double> means) override {
    means_now_.assign(means.begin(), means.end());
    means_now_.resize(side_cells_ + widest_vector);
    means_other_ = means_now_;
  }

  Stretch first_layer() override { return {now_.data(), 0, now_.layer_bytes()}; }
  Stretch first_side_mean() override { return {means_now_.data(), 0, sizeof(R)}; }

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

 private:
  using Values = physics::CellValues<R>;
  struct Worker;

  /// The cells that are interpolated at a time.
  static constexpr int portion = 128;

  class CpuInterpolation final : public Interpolation {
   public:
    CpuInterpolation(CpuSolver& from, CpuSolver& to, Transfer plan)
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
    CpuSolver& from_;
    CpuSolver& to_;
    StagedTransfer plan_;
  };

  struct Worker {
    Sweeper<Stored, R> sweeper;
    Scratch<R> row;
    std::vector<Values> cells;
    std::vector<RawAccumulator> accumulators = {};
    Staged<R> line = {};
    std::vector<CellState> given = {};
  };

  void arrange_tiles() {
    Cell largest(0);
    schedules_.clear();
    for (const CellBox& zone : share_.zones) {
      const std::vector<CellBox> tiles = plan_tiles(work_, zone, variant_, needs_);
      for (const CellBox& tile : tiles) largest = glm::max(largest, tile.size());
      schedules_.emplace_back(tiles, work_.size,
                              Cell(widest_vector, variant_.steps, variant_.steps));
    }
    workers_.clear();
    const int width = std::max(work_.size.x, portion);
    for (int n = 0; n < work_.device.threads; ++n) {
      workers_.push_back({{scheme_, share_.held, largest, variant_.steps},
                          {1, scheme_.values_per_cell(), width},
                          std::vector<Values>(width)});
    }
  }

  void begin(std::span<const StepInputs> steps) override {
    for (Worker& worker : workers_)
      worker.accumulators.assign(steps.size() * boundary_->accumulator_count(), {});
    probed_.resize(steps.size() * probe_cells_.size());
    inputs_.resize(steps.size());
    std::ranges::transform(steps, inputs_.begin(),
                           [](const StepInputs& in) { return narrowed<R>(in); });
    taken_ = 0;
  }

  /// A nested block is often too small to share among threads. So it steps beside its siblings,
  /// and each thread tends to keep its own levels in its cache.
  void step(int count) override {
    const auto take_steps = [this, count] {
      begin_passes(count, variant_.steps);
      run_passes(0);
    };
    if (!work_.is_nested || work_.device.threads == 1) return take_steps();
    await_steps();
    threads_->arena.execute([&] { stepping_->run(take_steps); });
  }

  void sweep(int zone, int steps) override {
    if (zone == 0) begin_passes(steps, steps);
    run_passes(zone);
  }

  void await_steps() override {
    threads_->arena.execute([&] { stepping_->wait(); });
  }

  /// From here on, `now_` is where the last of them writes.
  void begin_passes(int count, int steps_each) {
    first_step_ = std::exchange(taken_, taken_ + count);
    steps_each_ = steps_each;
    if (ceil_div(count, steps_each) % 2 != 0) {
      now_.swap_memory(other_);
      std::swap(means_now_, means_other_);
    }
    if (count > 0) step_ = inputs_[taken_ - 1].step;
  }

  void run_passes(int zone) {
    const size_t per_step = boundary_->accumulator_count();
    const BoundaryData<R> data{*boundary_,        packed_,         bodies_,    fields_,
                               distances_.data(), paths_->poses(), share_.held};
    std::vector<Pass<Stored, R>> passes;
    for (size_t n = first_step_; n < taken_; n += steps_each_) {
      const bool to_now = ceil_div(taken_ - n, steps_each_) % 2 != 0;
      const size_t end = std::min(n + steps_each_, taken_);
      passes.push_back({to_now ? other_ : now_, to_now ? now_ : other_, quantisation_,
                        std::span(inputs_).subspan(n, end - n), end == inputs_.size(), data,
                        (to_now ? means_other_ : means_now_).data(),
                        (to_now ? means_now_ : means_other_).data(), probe_cells_,
                        probed_.data() + n * probe_cells_.size(), per_step});
    }
    threads_->arena.execute([&] {
      schedules_[zone].run(
          std::ssize(passes), work_.device.threads, [&](int pass, const CellBox& tile) {
            Worker& worker = this_worker();
            worker.sweeper.sweep(
                passes[pass], tile,
                &worker.accumulators[(first_step_ + pass * steps_each_) * per_step],
                paths_->impulses(tbb::this_task_arena::current_thread_index()));
          });
    });
  }

  void end(RawReadings& readings) override {
    await_steps();
    std::swap(readings.accumulators, workers_.front().accumulators);
    for (Worker& worker : std::span(workers_).subspan(1))
      add_words(words_of(readings.accumulators), words_of(worker.accumulators));
    std::swap(readings.probe_cells, probed_);
  }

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

  Scheme scheme_;
  std::shared_ptr<Threads> threads_;
  std::shared_ptr<CpuMoverPaths<R>> paths_;
  Variant variant_;
  TileNeeds needs_;
  Conveyor conveyor_;
  std::vector<Schedule> schedules_;  // for each zone
  std::vector<Worker> workers_;
  ScalarKernels<R> kernels_;
  VectorKernels<R> vector_;
  Cells<Stored, R> now_;
  Cells<Stored, R> other_;
  Staged<R> staged_;
  std::vector<R> temperatures_;  // that are staged for another level

  const Boundary* boundary_ = nullptr;
  PackedBoundary<R> packed_;
  std::vector<physics::MoverField<>> fields_;
  std::vector<R> distances_;
  std::vector<physics::BodyAxis<R>> bodies_;
  size_t side_cells_;
  std::vector<R> means_now_;  // with room for a last vector
  std::vector<R> means_other_;
  std::vector<Cell> probe_cells_;

  std::vector<physics::StepInputs<R>> inputs_;  // of the batch
  size_t first_step_ = 0;                       // of the passes that have begun
  size_t steps_each_ = 1;
  size_t taken_ = 0;  // by their end
  std::vector<CellState> probed_;
  std::unique_ptr<tbb::task_group> stepping_ = std::make_unique<tbb::task_group>();
};

}  // namespace

std::unique_ptr<Solver> CpuBackend::make_solver(const Workload& work, const Share& share) const {
  const auto threads = std::make_shared<Threads>(work.device.threads);
  switch (work.scheme.precision) {
    case Precision::half:
      return std::make_unique<CpuSolver<physics::Fixed16, float>>(work, share, threads);
    case Precision::single: return std::make_unique<CpuSolver<float, float>>(work, share, threads);
    case Precision::full: break;
  }
  return std::make_unique<CpuSolver<double, double>>(work, share, threads);
}

}  // namespace wakelab::cpu
