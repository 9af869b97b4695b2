#include <bit>

#include "engine/backends/gpu/device_patches.hpp"
#include "engine/backends/gpu/program.hpp"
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

std::vector<std::byte> download_rows(const Program& program, const DeviceArray<std::byte>& values,
                                     const CellBox& rows, Queue& queue) {
  std::vector<std::byte> found(rows.count() * program.workload().scheme.bytes_per_cell());
  DeviceArray<std::byte> packed;
  packed.reserve(found.size(), queue);
  for_each(queue, program.pack, rows.count(), values.handle(), physics::Quantisation{},
           box_of(rows), packed.handle(), 1);
  packed.download(found, queue);
  return found;
}

struct DeviceCopy final : StoredCells {
  [[nodiscard]] StoredRows rows(const CellBox& box) const override {
    const Workload& work = program->workload();
    return {download_rows(*program, values, box, *backend_of(work.device).make_queue(work.device)),
            rows_of<uint8_t>(solid, {Cell(0), work.size}, box)};
  }

  std::shared_ptr<const Program> program;
  DeviceArray<std::byte> values;
  std::vector<uint8_t> solid;
};

template <class R>
class GpuSolver final : public Solver {
 public:
  explicit GpuSolver(const Workload& work)
      : Solver(work),
        bytes_(kernels::CellLayout(work.scheme, work.size).bytes),
        side_cells_(SideMeansLayout(work.size).size),
        owned_queue_(backend_of(work.device).make_queue(work.device)),
        queue_(*owned_queue_) {
    now_.reserve_zeros(bytes_, queue_);
    next_.reserve_zeros(bytes_, queue_);
    solid_.reserve(box_.count(), queue_);
    means_now_.reserve_zeros(side_cells_, queue_);
  }

  void install(std::shared_ptr<Kernels> kernels) override {
    queue_.wait();
    queue_.forget_kernels();
    const auto old = std::exchange(program_, std::static_pointer_cast<Program>(kernels));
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
    mover_fields_.upload(movers.fields, queue_);
    distances_.upload(movers.distances, queue_);
  }

  void set_probe_cells(std::vector<Cell> cells) override {
    probe_cells_ = std::move(cells);
    patches_->plan().set_probe_cells(probe_cells_);
  }

  std::vector<CellState> read(const CellBox& box) override {
    std::vector<Moments> moments(box.count());
    moments_.reserve(moments.size(), queue_);
    for_each(queue_, program_->read, box.count(), now_.handle(), quantisation_, box_of(box),
             moments_.handle());
    moments_.download(moments, queue_);
    std::vector<CellState> states(moments.size());
    std::ranges::transform(moments, states.begin(), physics::recast<3, double, 3, R>);
    return states;
  }

  void write(const CellBox& box, std::span<const CellState> states) override {
    std::vector<Moments> moments(states.size());
    std::ranges::transform(states, moments.begin(), physics::recast<3, R, 3, double>);
    moments_.upload(moments, queue_);
    for_each(queue_, program_->write, box.count(), now_.handle(), quantisation_, box_of(box),
             moments_.handle(), ~step_);
  }

  [[nodiscard]] StoredRows rows(const CellBox& box) const override {
    return {download_rows(*program_, now_, box, queue_), rows_of(boundary_->solid(), box_, box)};
  }

  void write_rows(const CellBox& box, std::span<const std::byte> values) override {
    packed_.upload(values, queue_);
    for_each(queue_, program_->pack, box.count(), now_.handle(), quantisation_, box_of(box),
             packed_.handle(), 0);
  }

  std::shared_ptr<const StoredCells> copy_on_device() override {
    const auto unused =
        std::ranges::find_if(copies_, [](const auto& one) { return one.use_count() == 1; });
    const auto copy =
        unused != copies_.end() ? *unused : copies_.emplace_back(std::make_shared<DeviceCopy>());
    copy->program = program_;
    copy->values.copy_from(now_, bytes_, queue_);
    copy->solid.assign(boundary_->solid().begin(), boundary_->solid().end());
    queue_.wait();
    return copy;
  }

  bool restore_copy(const StoredCells& cells) override {
    const auto* copy = dynamic_cast<const DeviceCopy*>(&cells);
    if (copy == nullptr || copy->program->workload() != work_) return false;
    now_.copy_from(copy->values, bytes_, queue_);
    queue_.wait();
    return true;
  }

  std::vector<double> side_means() override {
    std::vector<R> values(side_cells_);
    means_now_.download(values, queue_);
    return {values.begin(), values.end()};
  }

  void set_side_means(std::span<const double> means) override {
    means_now_.upload(std::vector<R>(means.begin(), means.end()), queue_);
    means_next_.copy_from(means_now_, side_cells_, queue_);
  }

  void rescale_cells(const physics::Rescaling<double>& change,
                     const physics::Quantisation& quantisation) override {
    for_each(queue_, program_->rescale, box_.count(), now_.handle(), quantisation_, quantisation,
             narrowed<R>(change), ~step_);
  }

  physics::Reduction reduce() override {
    std::vector<physics::StatisticsOf<R>> parts(
        std::min<int64_t>(2048, ceil_div(box_.count(), 3 * kernels::list_block)));
    reductions_.reserve(parts.size(), queue_);
    for_each(queue_, program_->reduce, std::ssize(parts) * kernels::list_block, now_.handle(),
             quantisation_, solid_.handle(), reductions_.handle());
    reductions_.download(parts, queue_);
    physics::Reduction total;
    for (const auto& part : parts) total.merge(part.map([](R number) { return double{number}; }));
    return total;
  }

  bool draw(const physics::SampleRequest& request, const DisplayTarget& target) override {
    const bool to_host = target.memory.is_host();
    if (!to_host && target.memory != work_.device.memory()) return false;
    const size_t count = static_cast<size_t>(request.size[0]) * request.size[1] * request.size[2];
    if (to_host) samples_.reserve(count, queue_);
    for_each(queue_, program_->draw, static_cast<int64_t>(count), now_.handle(), quantisation_,
             solid_.handle(), request, to_host ? samples_.handle() : target.buffer,
             static_cast<int64_t>(to_host ? 0 : target.first));
    if (to_host) samples_.download({target.samples(), count}, queue_);
    queue_.wait();
    return true;
  }

 private:
  using Moments = physics::Moments<3, R>;

  static PatchRules rules_of(const Variant& variant) {
    return {variant.steps, variant.patch_cells, variant.traversal == Traversal::patches};
  }

  void plan_patches() {
    queue_.wait();
    patches_ = std::make_unique<DevicePatches>(*boundary_, rules_of(program_->variant()));
    patches_->plan().set_probe_cells(probe_cells_);
  }

  void take_changes(std::span<const CellBox> changed) {
    for (const CellBox& box : changed) {
      for (int z = box.low.z; z < box.high.z; ++z) {
        const size_t first = box_.index({box.low.x, box.low.y, z});
        const size_t end = box_.index({box.high.x, box.high.y - 1, z});
        queue_.upload(solid_.handle(), first,
                      std::as_bytes(boundary_->solid().subspan(first, end - first)));
      }
    }
    bodies_.upload(narrowed<R>(boundary_->bodies()), queue_);
    // A side's cell that a body now covers keeps its last mean, however many passes go by.
    means_next_.copy_from(means_now_, side_cells_, queue_);
  }

  /// What is the same for all the patches of a batch.
  [[nodiscard]] kernels::PatchPassOf<int> patch_pass(int steps) const {
    kernels::PatchPassOf<int> pass{};
    pass.last_step = steps - 1;
    pass.probe_cells = static_cast<int>(probe_cells_.size());
    pass.accumulators =
        physics::first_body_accumulator + static_cast<int>(boundary_->group_count());
    pass.replicas =
        std::clamp<int>(std::bit_floor(1024U / pass.accumulators), 1, kernels::warp_size);
    pass.period = as_vector(boundary_->period());
    for (int side = 0; side < physics::side_count; ++side)
      pass.side_rules[side] = static_cast<int>(boundary_->side_rule(side));
    return pass;
  }

  void run(std::span<const StepInputs> steps, Readings& readings) override {
    patches_->refresh(queue_);
    std::vector<physics::StepInputs<R>> inputs(steps.size());
    std::ranges::transform(steps, inputs.begin(),
                           [](const StepInputs& in) { return narrowed<R>(in); });
    inputs_.upload(inputs, queue_);
    kernels::PatchPassOf<int> pass = patch_pass(static_cast<int>(steps.size()));
    std::vector<RawAccumulator> accumulators(steps.size() * pass.accumulators);
    std::vector<Moments> probed(steps.size() * probe_cells_.size());
    replicas_.reserve_zeros(accumulators.size() * pass.replicas, queue_);
    accumulators_.reserve(accumulators.size(), queue_);
    probed_.reserve(probed.size(), queue_);

    std::vector<Launch> launches;
    for (; pass.first_step <= pass.last_step; pass.first_step += pass.steps)
      add_pass(inputs, pass, launches);
    const int sums = static_cast<int>(accumulators.size()) * physics::accumulator_size;
    launches.emplace_back(program_->gather, ceil_div(sums, kernels::list_block), replicas_.handle(),
                          accumulators_.handle(), std::array{sums, pass.replicas});
    std::erase_if(launches, [](const Launch& launch) { return launch.blocks() == 0; });
    queue_.start(launches);

    queue_.start_download(std::as_writable_bytes(std::span(probed)), probed_.handle());
    accumulators_.download(accumulators, queue_);
    readings.probe_cells.resize(probed.size());
    std::ranges::transform(probed, readings.probe_cells.begin(), physics::recast<3, double, 3, R>);
    read_accumulators(accumulators, box_.high, readings.accumulators);
  }

  /// Sets the steps that the pass takes.
  void add_pass(std::span<const physics::StepInputs<R>> inputs, kernels::PatchPassOf<int>& pass,
                std::vector<Launch>& launches) {
    const Variant& variant = program_->variant();
    pass.steps = std::min(variant.steps, pass.last_step + 1 - pass.first_step);
    if (variant.traversal != Traversal::patches) {
      if (pass.steps < variant.steps) pass.steps = 1;
      kernels::Fluids<R> fluids{};
      for (int n = 0; n < pass.steps; ++n) fluids[n] = inputs[pass.first_step + n].fluid;
      const Bulk& bulk = pass.steps == 1 ? program_->single_step : program_->whole_pass;
      launches.emplace_back(bulk.kernel, bulk.blocks, now_.handle(), next_.handle(), quantisation_,
                            fluids, inputs_.handle(),
                            kernels::BulkPassOf<int>{pass.first_step, bulk.layers});
    }
    const auto add_patches = [&](bool with_movers, int first, int end) {
      if (first == end) return;
      pass.first_patch = first;
      launches.emplace_back(program_->patch(with_movers), end - first, now_.handle(),
                            next_.handle(), quantisation_, patches_->patches.handle(),
                            patches_->nodes.handle(), patches_->rules.handle(), solid_.handle(),
                            bodies_.handle(), mover_fields_.handle(), distances_.handle(),
                            inputs_.handle(), means_now_.handle(), means_next_.handle(),
                            replicas_.handle(), probed_.handle(), pass);
    };
    // The kernel for movers can do any patch, but more slowly. For a few, that beats a launch.
    const bool are_few =
        patches_->without_movers < std::min(patches_->count, 4 * work_.device.limits.processors);
    const int moving = patches_->count - (are_few ? 0 : patches_->without_movers);
    add_patches(true, 0, moving);
    add_patches(false, moving, patches_->count);
    std::swap(now_, next_);
    std::swap(means_now_, means_next_);
    step_ = inputs[pass.first_step + pass.steps - 1].step;
  }

  size_t bytes_;  // of the cells
  size_t side_cells_;
  std::shared_ptr<Program> program_;

  DeviceArray<std::byte> now_;
  DeviceArray<std::byte> next_;
  std::vector<std::shared_ptr<DeviceCopy>> copies_;  // reused, since allocating stalls the GPU

  const Boundary* boundary_ = nullptr;
  std::vector<Cell> probe_cells_;
  std::unique_ptr<DevicePatches> patches_;
  DeviceArray<uint8_t> solid_;
  DeviceArray<physics::BodyAxis<R>> bodies_;
  DeviceArray<physics::MoverField<>> mover_fields_;
  DeviceArray<float> distances_;
  DeviceArray<R> means_now_;
  DeviceArray<R> means_next_;

  DeviceArray<physics::StepInputs<R>> inputs_;
  DeviceArray<RawAccumulator> replicas_;
  DeviceArray<RawAccumulator> accumulators_;
  DeviceArray<Moments> probed_;
  DeviceArray<Moments> moments_;
  DeviceArray<std::byte> packed_;
  DeviceArray<physics::StatisticsOf<R>> reductions_;
  DeviceArray<physics::Sample> samples_;

  std::unique_ptr<Queue> owned_queue_;  // the first to go, and it waits for its work
  Queue& queue_;
};

}  // namespace

std::unique_ptr<Solver> GpuBackend::make_solver(const Workload& work) const {
  if (work.scheme.precision == Precision::full) return std::make_unique<GpuSolver<double>>(work);
  return std::make_unique<GpuSolver<float>>(work);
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
