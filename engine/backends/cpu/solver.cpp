// The half of the CPU's solver that steps the cells.
#include <oneapi/tbb/task_group.h>

#include "engine/backends/cpu/fields.hpp"
#include "engine/backends/cpu/schedule.hpp"
#include "engine/backends/cpu/sweep.hpp"

namespace wakelab::cpu {
namespace {

template <class Stored, class R>
class CpuSolver final : public CpuFields<Stored, R> {
  using Fields = CpuFields<Stored, R>;
  using Fields::boundary_, Fields::now_, Fields::quantisation_, Fields::scheme_, Fields::share_,
      Fields::step_, Fields::threads_, Fields::vector_, Fields::work_, Fields::workload_for;

 public:
  /// It shares the second copy of the cells with any that steps before it.
  CpuSolver(const Workload& work, const Share& share, std::shared_ptr<Threads> threads,
            std::shared_ptr<CpuMoverPaths<R>> paths = {}, const CpuSolver* before = nullptr)
      : Fields(work, share, std::move(threads)),
        paths_(paths ? std::move(paths)
                     : std::make_shared<CpuMoverPaths<R>>(work.device.threads,
                                                          dimension(scheme_.lattice))),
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

  void set_probe_cells(std::vector<Cell> cells) override { probe_cells_ = std::move(cells); }

  std::vector<double> side_means() override {
    return {means_now_.data(), means_now_.data() + side_cells_};
  }

  void set_side_means(std::span<const double> means) override {
    means_now_.assign(means.begin(), means.end());
    means_now_.resize(side_cells_ + widest_vector);
    means_other_ = means_now_;
  }

  Stretch first_side_mean() override { return {means_now_.data(), 0, sizeof(R)}; }

 private:
  struct Worker {
    Sweeper<Stored, R> sweeper;
    std::vector<RawAccumulator> accumulators = {};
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
    for (int n = 0; n < work_.device.threads; ++n)
      workers_.push_back({{scheme_, share_.held, largest, variant_.steps}});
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
            const int thread = tbb::this_task_arena::current_thread_index();
            Worker& worker = workers_[thread];
            worker.sweeper.sweep(
                passes[pass], tile,
                &worker.accumulators[(first_step_ + pass * steps_each_) * per_step],
                paths_->impulses(thread));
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

  std::shared_ptr<CpuMoverPaths<R>> paths_;
  Variant variant_;
  TileNeeds needs_;
  std::vector<Schedule> schedules_;  // for each zone
  std::vector<Worker> workers_;
  Cells<Stored, R> other_;  // the second copy of the cells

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
