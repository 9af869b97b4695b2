#include <bit>

#include "engine/backends/gpu/conveyor.hpp"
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

std::vector<std::byte> download_rows(const Program& program, const Slab& held,
                                     const DeviceArray<std::byte>& values, const CellBox& rows,
                                     Queue& queue) {
  const Scheme& scheme = program.workload().scheme;
  std::vector<std::byte> found(rows.count() * scheme.bytes_per_cell());
  DeviceArray<std::byte> packed;
  packed.reserve(found.size(), queue);
  for_each(queue, program.pack, rows.count(), values.handle(), kernels::storage_of(scheme, held),
           box_of(rows), packed.handle(), 1);
  packed.download(found, queue);
  return found;
}

struct DeviceCopy final : StoredCells {
  DeviceCopy(Workload of, Share part) : work(std::move(of)), share(std::move(part)) {}

  [[nodiscard]] StoredRows rows(const CellBox& box) const override {
    return {download_rows(*program, share.held, values, box,
                          *backend_of(work.device).make_queue(work.device)),
            rows_of<uint8_t>(solid, share.own, box)};
  }

  Workload work;
  Share share;
  std::shared_ptr<const Program> program;
  DeviceArray<std::byte> values;
  std::vector<uint8_t> solid;
};

/// What siblings have in common.
template <class R>
struct Common {
  explicit Common(const std::shared_ptr<SharedQueue>& shared)
      : conveyor(shared), paths(shared), queue(shared.get()) {}

  DeviceArray<physics::CellValues<R>> moments;  // these two on their way to or from the cells
  DeviceArray<std::byte> packed;
  GpuConveyor conveyor;
  GpuMoverPaths<R> paths;
  SharedQueue* queue;
};

template <class R>
class GpuSolver final : public Solver {
 public:
  /// It shares its lane and the second copy of the cells with any that steps before it.
  GpuSolver(const Workload& work, const Share& share, std::shared_ptr<Common<R>> common,
            const GpuSolver* before = nullptr)
      : Solver(work, share),
        layer_bytes_(kernels::CellLayout(work.scheme, work.size).layer_bytes),
        side_cells_(SideMeansLayout(share.held.extent()).size),
        lane_(before != nullptr ? before->lane_ : common->queue->new_lane()),
        other_(before != nullptr ? before->other_ : std::make_shared<DeviceArray<std::byte>>()),
        common_(std::move(common)) {
    now_.reserve_zeros(bytes(), queue());
    other_->reserve_zeros(bytes(), queue());
    solid_.reserve(share.held.cells(), queue());
    if (work.is_nested) uncounted_.reserve(share.held.cells(), queue());
    means_now_.reserve_zeros(side_cells_, queue());
    for (const CellBox& zone : share.zones) zones_.push_back({zone});
  }

  [[nodiscard]] std::unique_ptr<Solver> make_sibling(const Share& share) const override {
    return std::make_unique<GpuSolver>(workload_for(share), share, common_);
  }

  [[nodiscard]] std::unique_ptr<Solver> make_successor(const Share& share) const override {
    return std::make_unique<GpuSolver>(work_, share, common_, this);
  }

  [[nodiscard]] std::unique_ptr<Interpolation> interpolation_from(Solver& sibling,
                                                                  Transfer plan) override {
    return std::make_unique<GpuInterpolation>(dynamic_cast<GpuSolver&>(sibling), *this, plan);
  }

  void copy_from(Solver& sibling, const CellBox& box, const Cell& shift) override {
    for (const CellBox& part : in_portions(box)) {
      dynamic_cast<GpuSolver&>(sibling).read_into(common_->moments, part);
      write_from(common_->moments, part + shift);
    }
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
  [[nodiscard]] Conveyor& conveyor() override { return common_->conveyor; }

  void set_probe_cells(std::vector<Cell> cells) override {
    probe_cells_ = std::move(cells);
    for (const Zone& zone : zones_) zone.patches->plan().set_probe_cells(probe_cells_);
  }

  std::vector<CellState> read(const CellBox& box) override {
    std::vector<Values> moments(box.count());
    read_into(common_->moments, box);
    common_->moments.download(moments, queue());
    std::vector<CellState> states(moments.size());
    std::ranges::transform(moments, states.begin(), converted<double, R>);
    return states;
  }

  /// The host makes each portion while the one before it travels.
  void write(const CellBox& box, const RowSource& source) override {
    const std::vector<CellBox> portions = in_portions(box);
    if (portions.empty()) return;
    const size_t most = portions[0].count();
    const std::shared_ptr<void> memory = portions.size() > 1
                                             ? queue().allocate_pinned(2 * most * sizeof(Values))
                                             : std::make_shared<Values[]>(most);
    common_->moments.reserve(most, queue());
    for (size_t n = 0; n < portions.size(); ++n) {
      const CellBox& portion = portions[n];
      const std::span values(static_cast<Values*>(memory.get()) + n % 2 * most, portion.count());
      for_rows_of(portion, source, [&](const Cell& first, std::span<CellState> states) {
        std::ranges::transform(states, &values[portion.index(first)], converted<R, double>);
      });
      queue().wait();
      queue().start_write(common_->moments.handle(), 0, std::as_bytes(values));
      write_from(common_->moments, portion);
    }
    queue().wait();
  }

  [[nodiscard]] StoredRows rows(const CellBox& box) const override {
    return {download_rows(*program_, share_.held, now_, box, queue()), boundary_->marks(box)};
  }

  void write_rows(const CellBox& box, std::span<const std::byte> values) override {
    common_->packed.upload(values, queue());
    for_each(queue(), program_->pack, box.count(), now_.handle(), storage(), box_of(box),
             common_->packed.handle(), 0);
  }

  std::shared_ptr<const StoredCells> copy_on_device() override {
    const auto unused =
        std::ranges::find_if(copies_, [](const auto& one) { return one.use_count() == 1; });
    const auto copy = unused != copies_.end()
                          ? *unused
                          : copies_.emplace_back(std::make_shared<DeviceCopy>(work_, share_));
    copy->program = program_;
    copy->values.copy_from(now_, bytes(), queue());
    copy->solid = boundary_->marks(share_.own);
    queue().wait();
    return copy;
  }

  bool restore_copy(const StoredCells& cells) override {
    const auto* copy = dynamic_cast<const DeviceCopy*>(&cells);
    if (copy == nullptr || copy->work != work_ || copy->share != share_) return false;
    now_.copy_from(copy->values, bytes(), queue());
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
    means_other_.copy_from(means_now_, side_cells_, queue());
  }

  Stretch first_layer() override { return {now_.handle(), 0, layer_bytes_}; }
  Stretch first_side_mean() override { return {means_now_.handle(), 0, sizeof(R)}; }

  void rescale_cells(const physics::Rescaling<double>& change,
                     const physics::Quantisation& quantisation) override {
    for_each(queue(), program_->rescale, share_.own.count(), now_.handle(), storage(),
             kernels::storage_of(work_.scheme, share_.held, quantisation), box_of(share_.own),
             narrowed<R>(change), ~step_);
  }

  std::vector<physics::Reduction> reduce() override {
    const int axis = share_.held.axis();
    const int blocks = kernels::reducing_blocks(work_.size);
    std::vector<physics::StatisticsOf<R>> found(int64_t{blocks} * share_.own.size()[axis]);
    reductions_.reserve(found.size(), queue());
    for_each(queue(), program_->reduce, std::ssize(found) * kernels::list_block, now_.handle(),
             storage(), uncounted(), reductions_.handle(),
             std::array{share_.own.low[axis], blocks});
    reductions_.download(found, queue());
    std::vector<physics::Reduction> parts(found.size());
    std::ranges::transform(found, parts.begin(), [](const auto& part) {
      return part.map([](R number) { return double{number}; });
    });
    return merged(parts, blocks);
  }

  void draw(const physics::SampleRequest& request, const DisplayTarget& target) override {
    const bool to_host = target.memory.is_host();
    if (to_host)
      shared_->samples.reserve(CellBox{Cell(0), as_cell(request.size)}.count() - request.skipped,
                               queue());
    const auto start = [&](const Kernel& kernel, const auto&... more) {
      for_each(queue(), kernel, CellBox{Cell(0), as_cell(request.part_size)}.count(), now_.handle(),
               storage(), solid_.handle(), request,
               to_host ? shared_->samples.handle() : target.buffer,
               static_cast<int64_t>(to_host ? 0 : target.first), more...);
    };
    request.halvings == 0 ? start(program_->draw)
                          : start(program_->upsample, box_of(boundary_->block().interior));
  }

  void finish_drawing(size_t count, const DisplayTarget& target) override {
    if (target.memory.is_host()) shared_->samples.download({target.samples(), count}, queue());
    queue().wait();
  }

 private:
  using Values = physics::CellValues<R>;

  struct Zone {
    CellBox cells;
    std::map<int, Bulk::Cover> covers = {};  // by the steps of a pass
    std::unique_ptr<DevicePatches> patches = {};
  };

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
  [[nodiscard]] size_t bytes() const { return layer_bytes_ * share_.room; }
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
    for (Zone& zone : zones_) {
      zone.patches =
          std::make_unique<DevicePatches>(*boundary_, rules_of(program_->variant()), zone.cells);
      zone.patches->plan().set_probe_cells(probe_cells_);
    }
  }

  /// From the first cell of a box to its last, in one plane.
  void upload_marks(const CellBox& box) {
    const size_t count = share_.held.index(box.high - 1) + 1 - share_.held.index(box.low);
    const auto upload = [&](Handle to, std::span<const uint8_t> marks) {
      queue().upload(to, share_.held.index(box.low),
                     std::as_bytes(marks.subspan(boundary_->held().index(box.low), count)));
    };
    upload(solid_.handle(), boundary_->solid());
    if (work_.is_nested) upload(uncounted(), boundary_->uncounted());
  }

  void take_changes(std::span<const CellBox> changed) {
    for (const CellBox& whole : changed) {
      for (const CellBox& box : share_.held.pieces(whole)) {
        for (int z = box.low.z; z < box.high.z; ++z)
          upload_marks({{box.low.x, box.low.y, z}, {box.high.x, box.high.y, z + 1}});
      }
    }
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

  size_t layer_bytes_;
  size_t side_cells_;
  int lane_;
  kernels::Storage storage_ = kernels::storage_of(work_.scheme, share_.held);
  std::shared_ptr<Program> program_;
  std::vector<Zone> zones_;

  DeviceArray<std::byte> now_;
  std::shared_ptr<DeviceArray<std::byte>> other_;
  std::vector<std::shared_ptr<DeviceCopy>> copies_;  // reused, since allocating stalls the GPU

  const Boundary* boundary_ = nullptr;
  std::vector<Cell> probe_cells_;
  DeviceArray<uint8_t> solid_;
  DeviceArray<uint8_t> uncounted_;
  DeviceArray<physics::BodyAxis<R>> bodies_;
  DeviceArray<physics::MoverField<>> mover_fields_;
  DeviceArray<float> distances_;
  DeviceArray<R> means_now_;
  DeviceArray<R> means_other_;

  std::vector<physics::StepInputs<R>> batch_;
  kernels::PatchPassOf<int> pass_{};  // the last
  std::vector<RawAccumulator> sums_read_;
  std::vector<Values> probes_read_;
  DeviceArray<physics::StepInputs<R>> inputs_;
  DeviceArray<RawAccumulator> replicas_;
  DeviceArray<RawAccumulator> accumulators_;
  DeviceArray<Values> probed_;
  DeviceArray<physics::StatisticsOf<R>> reductions_;

  std::shared_ptr<Common<R>> common_;  // the first to go, and at last it waits for its work
  SharedQueue* shared_ = common_->queue;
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
