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
  CpuSolver(const Workload& work, std::shared_ptr<Threads> threads,
            std::shared_ptr<CpuMoverPaths<R>> paths = {})
      : Solver(work),
        scheme_(work.scheme),
        threads_(std::move(threads)),
        paths_(paths ? std::move(paths)
                     : std::make_shared<CpuMoverPaths<R>>(work.device.threads,
                                                          dimension(scheme_.lattice))),
        kernels_(scalar_kernels<R>(scheme_)),
        vector_(vector_kernels<R>(scheme_)),
        now_(work.size, scheme_.values_per_cell()),
        next_(work.size, scheme_.values_per_cell()),
        side_cells_(SideMeansLayout(work.size).size),
        means_now_(side_cells_ + widest_vector) {}

  CpuSolver(const CpuSolver&) = delete;
  CpuSolver& operator=(const CpuSolver&) = delete;
  ~CpuSolver() override { await_steps(); }

  [[nodiscard]] std::unique_ptr<Solver> make_sibling(const Cell& size) const override {
    return std::make_unique<CpuSolver>(sized(size), threads_, paths_);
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
    packed_ = {boundary, vector_.lanes};
    update_boundary({});
  }

  void update_boundary(std::span<const CellBox> changed) override {
    for (const CellBox& box : changed) packed_.update(box);
    const TileNeeds needs{boundary_->wraps(0), work_.is_nested && !boundary_->band_cells().empty()};
    if (std::exchange(needs_, needs) != needs) arrange_tiles();
    bodies_ = narrowed<R>(boundary_->bodies());
    // A side's cell that a body now covers keeps its last mean, however many passes go by.
    means_next_ = means_now_;
  }

  void set_movers(MoverFields movers) override {
    fields_ = std::move(movers.fields);
    distances_.assign(movers.distances.begin(), movers.distances.end());
  }

  [[nodiscard]] MoverPaths& mover_paths() override { return *paths_; }

  void set_probe_cells(std::vector<Cell> cells) override { probe_cells_ = std::move(cells); }

  std::vector<CellState> read(const CellBox& box) override {
    std::vector<CellState> states(box.count());
    for_rows(box, [&](Worker& worker, const Cell& first) {
      std::ranges::transform(load(worker, first, box.size().x), &states[box.index(first)],
                             converted<double, R>);
    });
    return states;
  }

  void write(const CellBox& box, std::span<const CellState> states) override {
    for_rows(box, [&](Worker& worker, const Cell& first) {
      std::ranges::transform(states.subspan(box.index(first), box.size().x), worker.cells.begin(),
                             converted<R, double>);
      store(worker, first, box.size().x, quantisation_);
    });
  }

  [[nodiscard]] StoredRows rows(const CellBox& box) const override {
    std::vector<std::byte> values(box.count() * scheme_.bytes_per_cell());
    CellBox{box.low, {1, box.high.y, box.high.z}}.for_each([&](const Cell& first) {
      now_.get_row(first,
                   reinterpret_cast<Stored*>(&values[box.index(first) * scheme_.bytes_per_cell()]));
    });
    return {std::move(values), rows_of(boundary_->solid(), box_, box)};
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
    means_next_ = means_now_;
  }

  void rescale_cells(const physics::Rescaling<double>& change,
                     const physics::Quantisation& quantisation) override {
    for_rows(box_, [&](Worker& worker, const Cell& first) {
      for (Values& m : load(worker, first, box_.high.x))
        m = physics::rescaled(m, narrowed<R>(change));
      store(worker, first, box_.high.x, quantisation);
    });
  }

  physics::Reduction reduce() override {
    // Row by row, so that the sums do not depend on which thread took which.
    std::vector<physics::Reduction> rows(box_.count() / box_.high.x);
    for_rows(box_, [&](Worker& worker, const Cell& first) {
      rows[box_.index(first) / box_.high.x] =
          vector_.reduce(now_.load(first, box_.high.x, quantisation_, worker.row[0]),
                         &boundary_->uncounted()[box_.index(first)], box_.high.x,
                         Cells<Stored, R>::encoded ? &quantisation_ : nullptr, scheme_.has_heat);
    });
    physics::Reduction total;
    for (const auto& row : rows) total.merge(row);
    return total;
  }

  bool draw(const physics::SampleRequest& request, const DisplayTarget& target) override {
    if (!target.memory.is_host()) return false;
    const CellBox all{Cell(0), as_cell(request.size)};
    const CellBox part = CellBox{Cell(0), as_cell(request.part_size)} + as_cell(request.part_first);
    if (request.halvings > 0) {
      const Upsampler<R> upsampler(request, *boundary_);
      staged_.resize(box_.count());
      for_rows(upsampler.read, [&](Worker& worker, const Cell& first) {
        stage(worker, first, upsampler.read.size().x, request.shows_heat != 0);
      });
      for_rows(part, [&](Worker& worker, const Cell& row) {
        upsampler.draw_row(row.y - part.low.y, row.z - part.low.z, staged_, worker.line,
                           target.samples() + all.index(row));
      });
      return true;
    }
    for_rows(part, [&](Worker& worker, const Cell& row) {
      const Cell first = as_cell(request.first) + row * request.stride;
      const auto cells = load(worker, first, part.size().x, request.stride);
      const uint8_t* solid = &boundary_->solid()[box_.index(first)];
      physics::Sample* samples = target.samples() + all.index(row);
      for (ptrdiff_t x = 0; x < part.size().x; ++x) {
        const auto [moments, exists] =
            physics::shown(cells[x], solid[x * request.stride], request.shows_heat != 0);
        samples[x] = physics::sample_of<3>(moments, exists, request,
                                           {row.x + static_cast<int>(x), row.y, row.z});
      }
    });
    return true;
  }

 private:
  using Values = physics::CellValues<R>;
  struct Worker;

  /// The cells that are interpolated at a time.
  static constexpr int portion = 128;

  class CpuInterpolation final : public Interpolation {
   public:
    CpuInterpolation(CpuSolver& from, CpuSolver& to, Transfer plan)
        : from_(from), to_(to), plan_(std::move(plan), from.box_) {
      from.staged_.resize(from.box_.count());
      if (from.scheme_.has_heat) from.temperatures_.resize(from.box_.count());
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
  };

  void arrange_tiles() {
    const std::vector<CellBox> tiles = plan_tiles(work_, variant_, needs_);
    Cell largest(0);
    for (const CellBox& tile : tiles) largest = glm::max(largest, tile.size());
    schedule_.emplace(tiles, box_.high, Cell(widest_vector, variant_.steps, variant_.steps));
    workers_.clear();
    const int width = std::max(box_.high.x, portion);
    for (int n = 0; n < work_.device.threads; ++n) {
      workers_.push_back({{scheme_, box_.high, largest, variant_.steps},
                          {1, scheme_.values_per_cell(), width},
                          std::vector<Values>(width)});
    }
  }

  void take_inputs(std::span<const StepInputs> steps) override {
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
    if (!work_.is_nested || work_.device.threads == 1) return sweep(count);
    await_steps();
    threads_->arena.execute([&] { stepping_->run([this, count] { sweep(count); }); });
  }

  void await_steps() override {
    threads_->arena.execute([&] { stepping_->wait(); });
  }

  void sweep(int count) {
    const size_t per_step = boundary_->accumulator_count();
    const size_t first = std::exchange(taken_, taken_ + count);
    const BoundaryData<R> data{*boundary_, packed_,           bodies_,
                               fields_,    distances_.data(), paths_->poses()};
    std::vector<Pass<Stored, R>> passes;
    for (size_t n = first; n < taken_; n += variant_.steps) {
      const bool is_odd = passes.size() % 2 != 0;
      const size_t end = std::min(n + variant_.steps, taken_);
      passes.push_back({is_odd ? next_ : now_, is_odd ? now_ : next_, quantisation_,
                        std::span(inputs_).subspan(n, end - n), end == inputs_.size(), data,
                        (is_odd ? means_next_ : means_now_).data(),
                        (is_odd ? means_now_ : means_next_).data(), probe_cells_,
                        probed_.data() + n * probe_cells_.size(), per_step});
    }
    threads_->arena.execute([&] {
      schedule_->run(std::ssize(passes), work_.device.threads, [&](int pass, const CellBox& tile) {
        Worker& worker = this_worker();
        worker.sweeper.sweep(passes[pass], tile,
                             &worker.accumulators[(first + pass * variant_.steps) * per_step],
                             paths_->impulses(tbb::this_task_arena::current_thread_index()));
      });
    });
    if (passes.size() % 2 != 0) {
      std::swap(now_, next_);
      std::swap(means_now_, means_next_);
    }
    if (count > 0) step_ = inputs_[taken_ - 1].step;
  }

  void end(Readings& readings) override {
    await_steps();
    std::vector<RawAccumulator>& sums = workers_.front().accumulators;
    for (const Worker& worker : std::span(workers_).subspan(1)) {
      for (size_t n = 0; n < sums.size(); ++n) {
        for (int k = 0; k < physics::accumulator_size; ++k) sums[n][k] += worker.accumulators[n][k];
      }
    }
    read_accumulators(sums, box_.high, readings.accumulators);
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
    const size_t index = box_.index(first);
    kernels_.stage(states, &boundary_->solid()[index], count, shows_heat, &staged_[index]);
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
  std::optional<Schedule> schedule_;
  std::vector<Worker> workers_;
  ScalarKernels<R> kernels_;
  VectorKernels<R> vector_;
  Cells<Stored, R> now_;
  Cells<Stored, R> next_;
  Staged<R> staged_;
  std::vector<R> temperatures_;  // that are staged for another level

  const Boundary* boundary_ = nullptr;
  PackedBoundary<R> packed_;
  std::vector<physics::MoverField<>> fields_;
  std::vector<R> distances_;
  std::vector<physics::BodyAxis<R>> bodies_;
  size_t side_cells_;
  std::vector<R> means_now_;  // with room for a last vector
  std::vector<R> means_next_;
  std::vector<Cell> probe_cells_;

  std::vector<physics::StepInputs<R>> inputs_;  // of the batch
  size_t taken_ = 0;
  std::vector<CellState> probed_;
  std::unique_ptr<tbb::task_group> stepping_ = std::make_unique<tbb::task_group>();
};

}  // namespace

std::unique_ptr<Solver> CpuBackend::make_solver(const Workload& work) const {
  const auto threads = std::make_shared<Threads>(work.device.threads);
  switch (work.scheme.precision) {
    case Precision::half:
      return std::make_unique<CpuSolver<physics::Fixed16, float>>(work, threads);
    case Precision::single: return std::make_unique<CpuSolver<float, float>>(work, threads);
    case Precision::full: break;
  }
  return std::make_unique<CpuSolver<double, double>>(work, threads);
}

}  // namespace wakelab::cpu
