#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <functional>

#include "engine/backends/cpu/backend.hpp"
#include "engine/backends/cpu/schedule.hpp"
#include "engine/backends/cpu/sweep.hpp"

namespace wakelab::cpu {
namespace {

template <class Stored, class R>
class CpuSolver final : public Solver {
 public:
  explicit CpuSolver(const Workload& work)
      : Solver(work),
        scheme_(work.scheme),
        thread_limit_(tbb::global_control::max_allowed_parallelism,
                      std::max(work.device.threads, core_count())),
        arena_(work.device.threads),
        kernels_(scalar_kernels<R>(scheme_)),
        vector_(vector_kernels<R>(scheme_)),
        now_(work.size, scheme_.values_per_cell()),
        next_(work.size, scheme_.values_per_cell()),
        side_cells_(SideMeansLayout(work.size).size),
        means_now_(side_cells_ + widest_vector) {}

  void install(std::shared_ptr<Kernels> kernels) override {
    variant_ = kernels->variant();
    arrange_tiles();
  }

  void set_boundary(const Boundary& boundary) override {
    boundary_ = &boundary;
    packed_ = {boundary, vector_.lanes};
    arrange_tiles();
    update_boundary({});
  }

  void update_boundary(std::span<const CellBox> changed) override {
    for (const CellBox& box : changed) packed_.update(box);
    bodies_ = narrowed<R>(boundary_->bodies());
    // A side's cell that a body now covers keeps its last mean, however many passes go by.
    means_next_ = means_now_;
  }

  void set_movers(MoverFields movers) override {
    fields_ = std::move(movers.fields);
    distances_.assign(movers.distances.begin(), movers.distances.end());
  }

  void set_probe_cells(std::vector<Cell> cells) override { probe_cells_ = std::move(cells); }

  std::vector<CellState> read(const CellBox& box) override {
    std::vector<CellState> states(box.count());
    for_rows(box, [&](Worker& worker, const Cell& first) {
      std::ranges::transform(load(worker, first, box.size().x), &states[box.index(first)],
                             physics::recast<3, double, 3, R>);
    });
    return states;
  }

  void write(const CellBox& box, std::span<const CellState> states) override {
    for_rows(box, [&](Worker& worker, const Cell& first) {
      std::ranges::transform(states.subspan(box.index(first), box.size().x), worker.moments.begin(),
                             physics::recast<3, R, 3, double>);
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
      for (Moments& m : load(worker, first, box_.high.x))
        m = physics::rescaled<3, R>(m, narrowed<R>(change));
      store(worker, first, box_.high.x, quantisation);
    });
  }

  physics::Reduction reduce() override {
    // Row by row, so that the sums do not depend on which thread took which.
    std::vector<physics::Reduction> rows(box_.count() / box_.high.x);
    for_rows(box_, [&](Worker& worker, const Cell& first) {
      rows[box_.index(first) / box_.high.x] =
          vector_.reduce(now_.load(first, box_.high.x, quantisation_, worker.row[0]),
                         &boundary_->solid()[box_.index(first)], box_.high.x,
                         Cells<Stored, R>::encoded ? &quantisation_ : nullptr);
    });
    physics::Reduction total;
    for (const auto& row : rows) total.merge(row);
    return total;
  }

  bool draw(const physics::SampleRequest& request, const DisplayTarget& target) override {
    if (!target.memory.is_host()) return false;
    const CellBox all{Cell(0), {request.size[0], request.size[1], request.size[2]}};
    for_rows(all, [&](Worker& worker, const Cell& row) {
      const Cell first =
          Cell(request.first[0], request.first[1], request.first[2]) + row * request.stride;
      const auto moments = load(worker, first, all.high.x, request.stride);
      const uint8_t* solid = &boundary_->solid()[box_.index(first)];
      physics::Sample* samples = target.samples() + all.index(row);
      for (ptrdiff_t x = 0; x < all.high.x; ++x)
        samples[x] = physics::sample_of<3>(moments[x], solid[x * request.stride] == 0, request,
                                           {static_cast<int>(x), row.y, row.z});
    });
    return true;
  }

 private:
  using Moments = physics::Moments<3, R>;

  struct Worker {
    Sweeper<Stored, R> sweeper;
    Scratch<R> row;
    std::vector<Moments> moments;
    std::vector<RawAccumulator> accumulators;
  };

  void arrange_tiles() {
    const std::vector<CellBox> tiles =
        plan_tiles(work_, variant_, boundary_ != nullptr && boundary_->period().x != 0);
    Cell largest(0);
    for (const CellBox& tile : tiles) largest = glm::max(largest, tile.size());
    schedule_.emplace(tiles, box_.high, Cell(widest_vector, variant_.steps, variant_.steps));
    workers_.clear();
    for (int n = 0; n < work_.device.threads; ++n) {
      workers_.push_back({{scheme_, box_.high, largest, variant_.steps},
                          {1, scheme_.values_per_cell(), box_.high.x},
                          std::vector<Moments>(box_.high.x),
                          {}});
    }
  }

  void run(std::span<const StepInputs> steps, Readings& readings) override {
    const size_t per_step = physics::first_body_accumulator + boundary_->group_count();
    for (Worker& worker : workers_) worker.accumulators.assign(steps.size() * per_step, {});
    readings.probe_cells.resize(steps.size() * probe_cells_.size());
    std::vector<physics::StepInputs<R>> inputs(steps.size());
    std::ranges::transform(steps, inputs.begin(),
                           [](const StepInputs& in) { return narrowed<R>(in); });
    const BoundaryData<R> data{*boundary_, packed_, bodies_, fields_, distances_.data()};
    std::vector<Pass<Stored, R>> passes;
    for (size_t n = 0; n < steps.size(); n += variant_.steps) {
      const bool is_odd = passes.size() % 2 != 0;
      const size_t end = std::min(n + variant_.steps, steps.size());
      passes.push_back({is_odd ? next_ : now_, is_odd ? now_ : next_, quantisation_,
                        std::span(inputs).subspan(n, end - n), end == steps.size(), data,
                        (is_odd ? means_next_ : means_now_).data(),
                        (is_odd ? means_now_ : means_next_).data(), probe_cells_,
                        readings.probe_cells.data() + n * probe_cells_.size(), per_step});
    }
    arena_.execute([&] {
      schedule_->run(std::ssize(passes), work_.device.threads, [&](int pass, const CellBox& tile) {
        Worker& worker = this_worker();
        worker.sweeper.sweep(passes[pass], tile,
                             &worker.accumulators[pass * per_step * variant_.steps]);
      });
    });
    if (passes.size() % 2 != 0) {
      std::swap(now_, next_);
      std::swap(means_now_, means_next_);
    }
    if (!inputs.empty()) step_ = inputs.back().step;
    std::vector<RawAccumulator>& sums = workers_.front().accumulators;
    for (const Worker& worker : std::span(workers_).subspan(1)) {
      for (size_t n = 0; n < sums.size(); ++n) {
        for (int k = 0; k < physics::accumulator_size; ++k) sums[n][k] += worker.accumulators[n][k];
      }
    }
    read_accumulators(sums, box_.high, readings.accumulators);
  }

  Worker& this_worker() { return workers_[tbb::this_task_arena::current_thread_index()]; }

  void for_rows(const CellBox& box, const std::function<void(Worker&, const Cell&)>& visit) {
    const int64_t across = box.size().y;
    arena_.execute([&] {
      tbb::parallel_for(int64_t{0}, across * box.size().z, [&](int64_t n) {
        visit(this_worker(), box.low + Cell(0, n % across, n / across));
      });
    });
  }

  std::span<Moments> load(Worker& worker, const Cell& first, int count, int stride = 1) const {
    kernels_.to_moments(now_.load(first, (count - 1) * stride + 1, quantisation_, worker.row[0]),
                        count, stride, worker.moments.data());
    return {worker.moments.data(), static_cast<size_t>(count)};
  }

  void store(Worker& worker, const Cell& first, int count,
             const physics::Quantisation& quantisation) {
    kernels_.from_moments(worker.moments.data(), count, worker.row[0]);
    now_.store(first, count, worker.row[0].view(), quantisation, ~step_);
  }

  Scheme scheme_;
  tbb::global_control thread_limit_;  // so that --threads may exceed the cores
  tbb::task_arena arena_;
  Variant variant_;
  std::optional<Schedule> schedule_;
  std::vector<Worker> workers_;
  ScalarKernels<R> kernels_;
  VectorKernels<R> vector_;
  Cells<Stored, R> now_;
  Cells<Stored, R> next_;

  const Boundary* boundary_ = nullptr;
  PackedBoundary<R> packed_;
  std::vector<physics::MoverField<>> fields_;
  std::vector<R> distances_;
  std::vector<physics::BodyAxis<R>> bodies_;
  size_t side_cells_;
  std::vector<R> means_now_;  // with room for a last vector
  std::vector<R> means_next_;
  std::vector<Cell> probe_cells_;
};

}  // namespace

std::unique_ptr<Solver> CpuBackend::make_solver(const Workload& work) const {
  switch (work.scheme.precision) {
    case Precision::half: return std::make_unique<CpuSolver<physics::Fixed16, float>>(work);
    case Precision::single: return std::make_unique<CpuSolver<float, float>>(work);
    case Precision::full: break;
  }
  return std::make_unique<CpuSolver<double, double>>(work);
}

}  // namespace wakelab::cpu
