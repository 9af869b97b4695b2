// The half of a GPU's solver that steps the cells.
#include <bit>

#include "engine/backends/gpu/device_patches.hpp"
#include "engine/backends/gpu/fields.hpp"
#include "engine/base/timing.hpp"

namespace wakelab::gpu {
namespace {

template <class R>
class GpuSolver final : public GpuFields<R> {
  using Fields = GpuFields<R>;
  using Fields::boundary_, Fields::common_, Fields::lane_, Fields::now_, Fields::program_,
      Fields::shared_, Fields::solid_, Fields::step_, Fields::work_;
  using Fields::bytes, Fields::queue, Fields::storage, Fields::uncounted, Fields::workload_for;

 public:
  /// It shares its lane and the second copy of the cells with any that steps before it.
  GpuSolver(const Workload& work, const Share& share, std::shared_ptr<Common<R>> common,
            const GpuSolver* before = nullptr)
      : Fields(work, share, *common, before != nullptr ? before->lane_ : common->queue->new_lane()),
        side_cells_(SideMeansLayout(share.held.extent()).size),
        other_(before != nullptr ? before->other_ : std::make_shared<DeviceArray<std::byte>>()),
        kept_(std::move(common)) {
    other_->reserve_zeros(bytes(), queue());
    means_now_.reserve_zeros(side_cells_, queue());
    for (const CellBox& zone : share.zones) zones_.push_back({zone});
  }

  [[nodiscard]] std::unique_ptr<Solver> make_sibling(const Share& share) const override {
    return std::make_unique<GpuSolver>(workload_for(share), share, kept_);
  }

  [[nodiscard]] std::unique_ptr<Solver> make_successor(const Share& share) const override {
    return std::make_unique<GpuSolver>(work_, share, kept_, this);
  }

  void install(std::shared_ptr<Kernels> kernels) override {
    queue().wait();
    queue().forget_kernels();
    const auto old = std::exchange(program_, std::static_pointer_cast<Program>(kernels));
    common_->paths.use(program_);
    for (Zone& zone : zones_) {
      for (const auto& [steps, bulk] : program_->bulks)
        zone.covers[steps] = bulk.cover(work_, zone.cells);
    }
    if (boundary_ != nullptr && rules_of(old->variant()) != rules_of(program_->variant()))
      plan_patches();
  }

  void set_boundary(const Boundary& boundary) override {
    boundary_ = &boundary;
    take_changes(std::array{CellBox{Cell(0), work_.size}});
    plan_patches();
  }

  void update_boundary(std::span<const CellBox> changed) override {
    take_changes(changed);
    for (const Zone& zone : zones_) zone.patches->plan().update(changed);
  }

  void set_movers(const MoverFields& movers) override {
    mover_fields_.upload(movers.fields, queue());
    distances_.upload(movers.distances, queue());
  }

  [[nodiscard]] MoverPaths& mover_paths() override { return common_->paths; }

  void set_probe_cells(std::vector<Cell> cells) override {
    probe_cells_ = std::move(cells);
    for (const Zone& zone : zones_) zone.patches->plan().set_probe_cells(probe_cells_);
  }

  std::vector<double> side_means() override {
    std::vector<R> values(side_cells_);
    means_now_.download(values, queue());
    return {values.begin(), values.end()};
  }

  void set_side_means(std::span<const double> means) override {
    means_now_.upload(std::vector<R>(means.begin(), means.end()), queue());
    means_other_.copy_from(means_now_, side_cells_, queue());
  }

  Stretch first_side_mean() override { return {means_now_.handle(), 0, sizeof(R)}; }

 private:
  struct Zone {
    CellBox cells;
    std::map<int, Bulk::Cover> covers = {};  // by the steps of a pass
    std::unique_ptr<DevicePatches> patches = {};
  };

  static PatchRules rules_of(const Variant& variant) {
    return {variant.steps, variant.patch_cells, variant.traversal == Traversal::patches};
  }

  void plan_patches() {
    queue().wait();
    for (Zone& zone : zones_) {
      zone.patches =
          std::make_unique<DevicePatches>(*boundary_, rules_of(program_->variant()), zone.cells);
      zone.patches->plan().set_probe_cells(probe_cells_);
    }
  }

  void take_changes(std::span<const CellBox> changed) {
    this->upload_marks(changed);
    bodies_.upload(narrowed<R>(boundary_->bodies()), queue());
    // A side's cell that a body now covers keeps its last mean, however many passes go by.
    means_other_.copy_from(means_now_, side_cells_, queue());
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

  void begin(std::span<const StepInputs> steps) override {
    for (const Zone& zone : zones_) zone.patches->refresh(queue());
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
    for (int steps = 0; count > 0; count -= steps) {
      steps = program_->variant().steps_in_a_pass(count, count);
      sweep(0, steps);
    }
  }

  /// From the first zone on, `now_` is where the pass writes.
  void sweep(int zone, int steps) override {
    if (zone == 0) {
      pass_.first_step += std::exchange(pass_.steps, steps);
      std::swap(now_, *other_);
      std::swap(means_now_, means_other_);
      step_ = batch_[pass_.first_step + steps - 1].step;
    }
    add_pass(zones_[zone]);
    if (zone + 1 < std::ssize(zones_) || pass_.first_step + steps <= pass_.last_step) return;
    const int sums = static_cast<int>(sums_read_.size()) * physics::accumulator_size;
    shared_->add({lane_},
                 {program_->gather, ceil_div(sums, kernels::list_block), replicas_.handle(),
                  accumulators_.handle(), std::array{sums, pass_.replicas}});
    shared_->add_download(std::as_writable_bytes(std::span(probes_read_)), probed_.handle());
    shared_->add_download(std::as_writable_bytes(std::span(sums_read_)), accumulators_.handle());
  }

  void end(RawReadings& readings) override {
    queue().wait();
    readings.probe_cells.resize(probes_read_.size());
    std::ranges::transform(probes_read_, readings.probe_cells.begin(), converted<double, R>);
    std::swap(readings.accumulators, sums_read_);
  }

  void add_pass(const Zone& zone) {
    kernels::PatchPassOf<int>& pass = pass_;
    const DevicePatches& patches = *zone.patches;
    if (program_->variant().traversal != Traversal::patches) {
      kernels::Fluids<R> fluids{};
      for (int n = 0; n < pass.steps; ++n) fluids[n] = batch_[pass.first_step + n].fluid;
      Bulk::Cover cover = zone.covers.at(pass.steps);
      cover.pass.first_step = pass.first_step;
      shared_->add({lane_}, {program_->bulks.at(pass.steps).kernel, cover.blocks, other_->handle(),
                             now_.handle(), storage(), fluids, inputs_.handle(), cover.pass});
    }
    const auto add_patches = [&](bool with_movers, int first, int end) {
      if (first == end) return;
      pass.first_patch = first;
      shared_->add({lane_}, {program_->patch(with_movers),
                             end - first,
                             other_->handle(),
                             now_.handle(),
                             storage(),
                             patches.patches.handle(),
                             patches.nodes.handle(),
                             patches.rules.handle(),
                             solid_.handle(),
                             uncounted(),
                             bodies_.handle(),
                             mover_fields_.handle(),
                             distances_.handle(),
                             common_->paths.poses(),
                             common_->paths.impulses(),
                             inputs_.handle(),
                             means_other_.handle(),
                             means_now_.handle(),
                             replicas_.handle(),
                             probed_.handle(),
                             pass});
    };
    // The kernel for movers can do any patch, but more slowly. For a few, that beats a launch.
    const bool are_few =
        patches.without_movers < std::min(patches.count, 4 * work_.device.limits.processors);
    const int moving = patches.count - (are_few ? 0 : patches.without_movers);
    add_patches(true, 0, moving);
    add_patches(false, moving, patches.count);
  }

  size_t side_cells_;
  std::vector<Zone> zones_;
  std::shared_ptr<DeviceArray<std::byte>> other_;  // the second copy of the cells

  std::vector<Cell> probe_cells_;
  DeviceArray<physics::BodyAxis<R>> bodies_;
  DeviceArray<physics::MoverField<>> mover_fields_;
  DeviceArray<float> distances_;
  DeviceArray<R> means_now_;
  DeviceArray<R> means_other_;

  std::vector<physics::StepInputs<R>> batch_;
  kernels::PatchPassOf<int> pass_{};  // the last
  std::vector<RawAccumulator> sums_read_;
  std::vector<physics::CellValues<R>> probes_read_;
  DeviceArray<physics::StepInputs<R>> inputs_;
  DeviceArray<RawAccumulator> replicas_;
  DeviceArray<RawAccumulator> accumulators_;
  DeviceArray<physics::CellValues<R>> probed_;

  std::shared_ptr<Common<R>> kept_;  // the first to go, and at last it waits for its work
};

}  // namespace

std::unique_ptr<Solver> GpuBackend::make_solver(const Workload& work, const Share& share) const {
  const auto make = [&]<class R>(R /*tag*/) -> std::unique_ptr<Solver> {
    const auto queue = std::make_shared<SharedQueue>(make_queue(work.device));
    return std::make_unique<GpuSolver<R>>(work, share, std::make_shared<Common<R>>(queue));
  };
  return work.scheme.precision == Precision::full ? make(0.0) : make(0.0F);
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
