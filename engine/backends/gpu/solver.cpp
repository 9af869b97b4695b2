#include <bit>

#include "engine/backends/gpu/device_patches.hpp"
#include "engine/backends/gpu/mover_paths.hpp"
#include "engine/backends/gpu/program.hpp"
#include "engine/backends/gpu/shared_queue.hpp"
#include "engine/base/timing.hpp"
#include "engine/solver/convert.hpp"

namespace wakelab::gpu {
namespace {

kernels::BoxOf<int> box_of(const CellBox& box) {
  return {as_vector(box.low), as_vector(box.size())};
}

template <class... Arguments>
void for_each(Queue& queue, const Kernel& kernel, int64_t count, const Arguments&... arguments) {
  if (count > 0)
    queue.start(std::array{Launch(kernel, ceil_div(count, kernel.threads), arguments...)});
}

std::vector<std::byte> download_rows(const Program& program, const Workload& work,
                                     const DeviceArray<std::byte>& values, const CellBox& rows,
                                     Queue& queue) {
  std::vector<std::byte> found(rows.count() * work.scheme.bytes_per_cell());
  DeviceArray<std::byte> packed;
  packed.reserve(found.size(), queue);
  for_each(queue, program.pack, rows.count(), values.handle(), kernels::storage_of(work, {}),
           box_of(rows), packed.handle(), 1);
  packed.download(found, queue);
  return found;
}

struct DeviceCopy final : StoredCells {
  [[nodiscard]] StoredRows rows(const CellBox& box) const override {
    return {download_rows(*program, work, values, box,
                          *backend_of(work.device).make_queue(work.device)),
            rows_of<uint8_t>(solid, {Cell(0), work.size}, box)};
  }

  std::shared_ptr<const Program> program;
  Workload work;
  DeviceArray<std::byte> values;
  std::vector<uint8_t> solid;
};

template <class R>
class GpuSolver final : public Solver {
 public:
  GpuSolver(const Workload& work, std::shared_ptr<SharedQueue> shared,
            std::shared_ptr<GpuMoverPaths<R>> paths = {})
      : Solver(work),
        bytes_(kernels::CellLayout(work.scheme, work.size).bytes),
        side_cells_(SideMeansLayout(work.size).size),
        lane_(shared->new_lane()),
        paths_(paths ? std::move(paths) : std::make_shared<GpuMoverPaths<R>>(shared)),
        shared_(std::move(shared)) {
    now_.reserve_zeros(bytes_, queue());
    next_.reserve_zeros(bytes_, queue());
    solid_.reserve(box_.count(), queue());
    if (work.is_nested) uncounted_.reserve(box_.count(), queue());
    means_now_.reserve_zeros(side_cells_, queue());
  }

  [[nodiscard]] std::unique_ptr<Solver> make_sibling(const Cell& size) const override {
    return std::make_unique<GpuSolver>(sized(size), shared_, paths_);
  }

  [[nodiscard]] std::unique_ptr<Interpolation> interpolation_from(Solver& sibling,
                                                                  Transfer plan) override {
    return std::make_unique<GpuInterpolation>(dynamic_cast<GpuSolver&>(sibling), *this, plan);
  }

  void copy_from(Solver& sibling, const CellBox& box, const Cell& shift) override {
    for (const CellBox& part : in_portions(box)) {
      dynamic_cast<GpuSolver&>(sibling).read_into(moments_, part);
      write_from(moments_, part + shift);
    }
  }

  void install(std::shared_ptr<Kernels> kernels) override {
    queue().wait();
    queue().forget_kernels();
    const auto old = std::exchange(program_, std::static_pointer_cast<Program>(kernels));
    paths_->use(program_);
    whole_pass_ = program_->whole_pass.cover(work_);
    single_step_ = program_->single_step.cover(work_);
    if (boundary_ != nullptr && rules_of(old->variant()) != rules_of(program_->variant()))
      plan_patches();
  }

  void set_boundary(const Boundary& boundary) override {
    boundary_ = &boundary;
    take_changes(std::array{box_});
    plan_patches();
  }

  void update_boundary(std::span<const CellBox> changed) override {
    take_changes(changed);
    patches_->plan().update(changed);
  }

  void set_movers(MoverFields movers) override {
    mover_fields_.upload(movers.fields, queue());
    distances_.upload(movers.distances, queue());
  }

  [[nodiscard]] MoverPaths& mover_paths() override { return *paths_; }

  void set_probe_cells(std::vector<Cell> cells) override {
    probe_cells_ = std::move(cells);
    patches_->plan().set_probe_cells(probe_cells_);
  }

  std::vector<CellState> read(const CellBox& box) override {
    std::vector<Values> moments(box.count());
    read_into(moments_, box);
    moments_.download(moments, queue());
    std::vector<CellState> states(moments.size());
    std::ranges::transform(moments, states.begin(), converted<double, R>);
    return states;
  }

  void write(const CellBox& box, std::span<const CellState> states) override {
    std::vector<Values> moments(states.size());
    std::ranges::transform(states, moments.begin(), converted<R, double>);
    moments_.upload(moments, queue());
    write_from(moments_, box);
  }

  [[nodiscard]] StoredRows rows(const CellBox& box) const override {
    return {download_rows(*program_, work_, now_, box, queue()),
            rows_of(boundary_->solid(), box_, box)};
  }

  void write_rows(const CellBox& box, std::span<const std::byte> values) override {
    packed_.upload(values, queue());
    for_each(queue(), program_->pack, box.count(), now_.handle(), storage(), box_of(box),
             packed_.handle(), 0);
  }

  std::shared_ptr<const StoredCells> copy_on_device() override {
    const auto unused =
        std::ranges::find_if(copies_, [](const auto& one) { return one.use_count() == 1; });
    const auto copy =
        unused != copies_.end() ? *unused : copies_.emplace_back(std::make_shared<DeviceCopy>());
    copy->program = program_;
    copy->work = work_;
    copy->values.copy_from(now_, bytes_, queue());
    copy->solid.assign(boundary_->solid().begin(), boundary_->solid().end());
    queue().wait();
    return copy;
  }

  bool restore_copy(const StoredCells& cells) override {
    const auto* copy = dynamic_cast<const DeviceCopy*>(&cells);
    if (copy == nullptr || copy->work != work_) return false;
    now_.copy_from(copy->values, bytes_, queue());
    queue().wait();
    return true;
  }

  std::vector<double> side_means() override {
    std::vector<R> values(side_cells_);
    means_now_.download(values, queue());
    return {values.begin(), values.end()};
  }

  void set_side_means(std::span<const double> means) override {
    means_now_.upload(std::vector<R>(means.begin(), means.end()), queue());
    means_next_.copy_from(means_now_, side_cells_, queue());
  }

  void rescale_cells(const physics::Rescaling<double>& change,
                     const physics::Quantisation& quantisation) override {
    for_each(queue(), program_->rescale, box_.count(), now_.handle(), storage(),
             kernels::storage_of(work_, quantisation), narrowed<R>(change), ~step_);
  }

  physics::Reduction reduce() override {
    std::vector<physics::StatisticsOf<R>> parts(
        std::min<int64_t>(2048, ceil_div(box_.count(), 3 * kernels::list_block)));
    reductions_.reserve(parts.size(), queue());
    for_each(queue(), program_->reduce, std::ssize(parts) * kernels::list_block, now_.handle(),
             storage(), uncounted(), reductions_.handle());
    reductions_.download(parts, queue());
    physics::Reduction total;
    for (const auto& part : parts) total.merge(part.map([](R number) { return double{number}; }));
    return total;
  }

  bool draw(const physics::SampleRequest& request, const DisplayTarget& target) override {
    const bool to_host = target.memory.is_host();
    if (!to_host && target.memory != work_.device.memory()) return false;
    const size_t count = static_cast<size_t>(request.size[0]) * request.size[1] * request.size[2];
    if (to_host) shared_->samples.reserve(count, queue());
    const auto start = [&](const Kernel& kernel, const auto&... more) {
      for_each(queue(), kernel, CellBox{Cell(0), as_cell(request.part_size)}.count(), now_.handle(),
               storage(), solid_.handle(), request,
               to_host ? shared_->samples.handle() : target.buffer,
               static_cast<int64_t>(to_host ? 0 : target.first), more...);
    };
    request.halvings == 0 ? start(program_->draw)
                          : start(program_->upsample, box_of(boundary_->block().interior));
    return true;
  }

  void finish_drawing(size_t count, const DisplayTarget& target) override {
    if (target.memory.is_host()) shared_->samples.download({target.samples(), count}, queue());
    queue().wait();
  }

 private:
  using Values = physics::CellValues<R>;

  class GpuInterpolation final : public Interpolation {
   public:
    GpuInterpolation(GpuSolver& from, GpuSolver& to, const Transfer& plan)
        : from_(from), to_(to), count_(static_cast<int>(plan.targets.size())) {
      targets_.upload(plan.targets, to.queue());
      terms_.upload(plan.terms, to.queue());
    }

    void apply(const physics::Arrival<double>& fluid) override {
      to_.shared_->add({to_.lane_, from_.lane_},
                       {to_.program_->interpolate, ceil_div(count_, kernels::list_block),
                        from_.now_.handle(), from_.storage(), to_.now_.handle(), to_.storage(),
                        targets_.handle(), terms_.handle(), count_, narrowed<R>(fluid)});
    }

    void wait() override { to_.queue().wait(); }

   private:
    GpuSolver& from_;
    GpuSolver& to_;
    int count_;
    DeviceArray<TargetOf<int>> targets_;
    DeviceArray<TermOf<int, float>> terms_;
  };

  [[nodiscard]] Queue& queue() const { return shared_->get(); }
  [[nodiscard]] kernels::Storage storage() const {
    kernels::Storage now = storage_;
    now.quantisation = quantisation_;
    return now;
  }
  [[nodiscard]] Handle uncounted() const {
    return (work_.is_nested ? uncounted_ : solid_).handle();
  }

  void read_into(DeviceArray<Values>& moments, const CellBox& box) const {
    moments.reserve(box.count(), queue());
    for_each(queue(), program_->read, box.count(), now_.handle(), storage(), box_of(box),
             moments.handle());
  }

  void write_from(const DeviceArray<Values>& moments, const CellBox& box) {
    for_each(queue(), program_->write, box.count(), now_.handle(), storage(), box_of(box),
             moments.handle(), ~step_);
  }

  static PatchRules rules_of(const Variant& variant) {
    return {variant.steps, variant.patch_cells, variant.traversal == Traversal::patches};
  }

  void plan_patches() {
    queue().wait();
    patches_ = std::make_unique<DevicePatches>(*boundary_, rules_of(program_->variant()));
    patches_->plan().set_probe_cells(probe_cells_);
  }

  void take_changes(std::span<const CellBox> changed) {
    for (const CellBox& box : changed) {
      for (int z = box.low.z; z < box.high.z; ++z) {
        const size_t first = box_.index({box.low.x, box.low.y, z});
        const size_t end = box_.index({box.high.x, box.high.y - 1, z});
        queue().upload(solid_.handle(), first,
                       std::as_bytes(boundary_->solid().subspan(first, end - first)));
        if (work_.is_nested)
          queue().upload(uncounted(), first,
                         std::as_bytes(boundary_->uncounted().subspan(first, end - first)));
      }
    }
    bodies_.upload(narrowed<R>(boundary_->bodies()), queue());
    // A side's cell that a body now covers keeps its last mean, however many passes go by.
    means_next_.copy_from(means_now_, side_cells_, queue());
  }

  /// What is the same for all the patches of a batch.
  [[nodiscard]] kernels::PatchPassOf<int> patch_pass(int steps) const {
    kernels::PatchPassOf<int> pass{};
    pass.last_step = steps - 1;
    pass.probe_cells = static_cast<int>(probe_cells_.size());
    pass.accumulators = static_cast<int>(boundary_->accumulator_count());
    pass.replicas =
        std::clamp<int>(std::bit_floor(1024U / pass.accumulators), 1, kernels::warp_size);
    pass.period = as_vector(boundary_->period());
    for (int side = 0; side < physics::side_count; ++side)
      pass.side_rules[side] = static_cast<int>(boundary_->side_rule(side));
    return pass;
  }

  void take_inputs(std::span<const StepInputs> steps) override {
    patches_->refresh(queue());
    batch_.resize(steps.size());
    std::ranges::transform(steps, batch_.begin(),
                           [](const StepInputs& in) { return narrowed<R>(in); });
    inputs_.upload(batch_, queue());
    pass_ = patch_pass(static_cast<int>(steps.size()));
    sums_read_.resize(steps.size() * pass_.accumulators);
    probes_read_.resize(steps.size() * probe_cells_.size());
    replicas_.reserve_zeros(sums_read_.size() * pass_.replicas, queue());
    accumulators_.reserve(sums_read_.size(), queue());
    probed_.reserve(probes_read_.size(), queue());
  }

  void step(int count) override {
    for (const int end = pass_.first_step + count; pass_.first_step < end;
         pass_.first_step += pass_.steps)
      add_pass(end - pass_.first_step);
    if (count == 0 || pass_.first_step <= pass_.last_step) return;
    const int sums = static_cast<int>(sums_read_.size()) * physics::accumulator_size;
    shared_->add({lane_},
                 {program_->gather, ceil_div(sums, kernels::list_block), replicas_.handle(),
                  accumulators_.handle(), std::array{sums, pass_.replicas}});
    shared_->add_download(std::as_writable_bytes(std::span(probes_read_)), probed_.handle());
    shared_->add_download(std::as_writable_bytes(std::span(sums_read_)), accumulators_.handle());
  }

  void end(Readings& readings) override {
    queue().wait();
    readings.probe_cells.resize(probes_read_.size());
    std::ranges::transform(probes_read_, readings.probe_cells.begin(), converted<double, R>);
    read_accumulators(sums_read_, box_.high, readings.accumulators);
  }

  /// Sets the steps that the pass takes.
  void add_pass(int most) {
    kernels::PatchPassOf<int>& pass = pass_;
    const Variant& variant = program_->variant();
    pass.steps = std::min(variant.steps, most);
    if (variant.traversal != Traversal::patches) {
      if (pass.steps < variant.steps) pass.steps = 1;
      kernels::Fluids<R> fluids{};
      for (int n = 0; n < pass.steps; ++n) fluids[n] = batch_[pass.first_step + n].fluid;
      Bulk::Cover cover = pass.steps == 1 ? single_step_ : whole_pass_;
      cover.pass.first_step = pass.first_step;
      shared_->add(
          {lane_},
          {(pass.steps == 1 ? program_->single_step : program_->whole_pass).kernel, cover.blocks,
           now_.handle(), next_.handle(), storage(), fluids, inputs_.handle(), cover.pass});
    }
    const auto add_patches = [&](bool with_movers, int first, int end) {
      if (first == end) return;
      pass.first_patch = first;
      shared_->add({lane_}, {program_->patch(with_movers),
                             end - first,
                             now_.handle(),
                             next_.handle(),
                             storage(),
                             patches_->patches.handle(),
                             patches_->nodes.handle(),
                             patches_->rules.handle(),
                             solid_.handle(),
                             uncounted(),
                             bodies_.handle(),
                             mover_fields_.handle(),
                             distances_.handle(),
                             paths_->poses(),
                             paths_->impulses(),
                             inputs_.handle(),
                             means_now_.handle(),
                             means_next_.handle(),
                             replicas_.handle(),
                             probed_.handle(),
                             pass});
    };
    // The kernel for movers can do any patch, but more slowly. For a few, that beats a launch.
    const bool are_few =
        patches_->without_movers < std::min(patches_->count, 4 * work_.device.limits.processors);
    const int moving = patches_->count - (are_few ? 0 : patches_->without_movers);
    add_patches(true, 0, moving);
    add_patches(false, moving, patches_->count);
    std::swap(now_, next_);
    std::swap(means_now_, means_next_);
    step_ = batch_[pass.first_step + pass.steps - 1].step;
  }

  size_t bytes_;  // of the cells
  size_t side_cells_;
  int lane_;
  kernels::Storage storage_ = kernels::storage_of(work_, {});
  std::shared_ptr<Program> program_;
  Bulk::Cover whole_pass_;
  Bulk::Cover single_step_;

  DeviceArray<std::byte> now_;
  DeviceArray<std::byte> next_;
  std::vector<std::shared_ptr<DeviceCopy>> copies_;  // reused, since allocating stalls the GPU

  const Boundary* boundary_ = nullptr;
  std::vector<Cell> probe_cells_;
  std::unique_ptr<DevicePatches> patches_;
  DeviceArray<uint8_t> solid_;
  DeviceArray<uint8_t> uncounted_;
  DeviceArray<physics::BodyAxis<R>> bodies_;
  DeviceArray<physics::MoverField<>> mover_fields_;
  DeviceArray<float> distances_;
  DeviceArray<R> means_now_;
  DeviceArray<R> means_next_;

  std::vector<physics::StepInputs<R>> batch_;
  kernels::PatchPassOf<int> pass_{};  // the next
  std::vector<RawAccumulator> sums_read_;
  std::vector<Values> probes_read_;
  DeviceArray<physics::StepInputs<R>> inputs_;
  DeviceArray<RawAccumulator> replicas_;
  DeviceArray<RawAccumulator> accumulators_;
  DeviceArray<Values> probed_;
  DeviceArray<Values> moments_;
  DeviceArray<std::byte> packed_;
  DeviceArray<physics::StatisticsOf<R>> reductions_;

  std::shared_ptr<GpuMoverPaths<R>> paths_;
  std::shared_ptr<SharedQueue> shared_;  // the first to go, and at last it waits for its work
};

}  // namespace

std::unique_ptr<Solver> GpuBackend::make_solver(const Workload& work) const {
  const auto queue = std::make_shared<SharedQueue>(make_queue(work.device));
  if (work.scheme.precision == Precision::full)
    return std::make_unique<GpuSolver<double>>(work, queue);
  return std::make_unique<GpuSolver<float>>(work, queue);
}

double GpuBackend::copy_bandwidth(const Device& device) const {
  constexpr int copies = 10;
  const size_t bytes =
      std::min({size_t{2} << 30U, free_memory(device) / 4, device.limits.largest_buffer});
  const std::unique_ptr<Queue> queue = make_queue(device);
  DeviceArray<std::byte> source;
  DeviceArray<std::byte> target;
  source.reserve_zeros(bytes, *queue);
  const double seconds = median_seconds(5, [&] {
    for (int n = 0; n < copies; ++n) target.copy_from(source, bytes, *queue);
    queue->wait();
  });
  return 2.0 * copies * static_cast<double>(bytes) / seconds;
}

}  // namespace wakelab::gpu
