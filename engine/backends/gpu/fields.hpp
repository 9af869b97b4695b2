// The half of a GPU's solver that keeps the cells, and reads, writes and draws them between steps.
#pragma once

#include "engine/backends/gpu/conveyor.hpp"
#include "engine/backends/gpu/mover_paths.hpp"
#include "engine/backends/gpu/program.hpp"
#include "engine/solver/convert.hpp"

namespace wakelab::gpu {

inline kernels::BoxOf<int> box_of(const CellBox& box) {
  return {as_vector(box.low), as_vector(box.size())};
}

template <class... Arguments>
void for_each(Queue& queue, const Kernel& kernel, int64_t count, const Arguments&... arguments) {
  if (count > 0)
    queue.start(std::array{Launch(kernel, ceil_div(count, kernel.threads), arguments...)});
}

inline std::vector<std::byte> download_rows(const Program& program, const Slab& held,
                                            const DeviceArray<std::byte>& values,
                                            const CellBox& rows, Queue& queue) {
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
class GpuFields : public Solver {
 public:
  /// What is common must last as long as it is used.
  GpuFields(const Workload& work, const Share& share, Common<R>& common, int lane)
      : Solver(work, share), lane_(lane), common_(&common) {
    now_.reserve_zeros(bytes(), queue());
    solid_.reserve(share.held.cells(), queue());
    if (work.is_nested) uncounted_.reserve(share.held.cells(), queue());
  }

  [[nodiscard]] std::unique_ptr<Interpolation> interpolation_from(Solver& sibling,
                                                                  Transfer plan) override {
    return std::make_unique<GpuInterpolation>(dynamic_cast<GpuFields&>(sibling), *this, plan);
  }

  void copy_from(Solver& sibling, const CellBox& box, const Cell& shift) override {
    for (const CellBox& part : in_portions(box)) {
      dynamic_cast<GpuFields&>(sibling).read_into(common_->moments, part);
      write_from(common_->moments, part + shift);
    }
  }

  [[nodiscard]] Conveyor& conveyor() override { return common_->conveyor; }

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

  Stretch first_layer() override { return {now_.handle(), 0, layer_bytes_}; }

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

 protected:
  using Values = physics::CellValues<R>;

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

  /// After the boundary has been cut again in these boxes.
  void upload_marks(std::span<const CellBox> changed) {
    for (const CellBox& whole : changed) {
      for (const CellBox& box : share_.held.pieces(whole)) {
        for (int z = box.low.z; z < box.high.z; ++z)
          upload_plane({{box.low.x, box.low.y, z}, {box.high.x, box.high.y, z + 1}});
      }
    }
  }

  int lane_;
  Common<R>* common_;
  SharedQueue* shared_ = common_->queue;
  std::shared_ptr<Program> program_;
  const Boundary* boundary_ = nullptr;
  DeviceArray<std::byte> now_;
  DeviceArray<uint8_t> solid_;

 private:
  class GpuInterpolation final : public Interpolation {
   public:
    GpuInterpolation(GpuFields& from, GpuFields& to, const Transfer& plan)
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
    GpuFields& from_;
    GpuFields& to_;
    int count_;
    DeviceArray<TargetOf<int>> targets_;
    DeviceArray<TermOf<int, float>> terms_;
  };

  void read_into(DeviceArray<Values>& moments, const CellBox& box) const {
    moments.reserve(box.count(), queue());
    for_each(queue(), program_->read, box.count(), now_.handle(), storage(), box_of(box),
             moments.handle());
  }

  void write_from(const DeviceArray<Values>& moments, const CellBox& box) {
    for_each(queue(), program_->write, box.count(), now_.handle(), storage(), box_of(box),
             moments.handle(), ~step_);
  }

  /// The marks from the first cell of a box to its last.
  void upload_plane(const CellBox& box) {
    const size_t count = share_.held.index(box.high - 1) + 1 - share_.held.index(box.low);
    const auto upload = [&](Handle to, std::span<const uint8_t> marks) {
      queue().upload(to, share_.held.index(box.low),
                     std::as_bytes(marks.subspan(boundary_->held().index(box.low), count)));
    };
    upload(solid_.handle(), boundary_->solid());
    if (work_.is_nested) upload(uncounted(), boundary_->uncounted());
  }

  size_t layer_bytes_ = kernels::CellLayout(work_.scheme, work_.size).layer_bytes;
  kernels::Storage storage_ = kernels::storage_of(work_.scheme, share_.held);
  DeviceArray<uint8_t> uncounted_;
  DeviceArray<physics::StatisticsOf<R>> reductions_;
  std::vector<std::shared_ptr<DeviceCopy>> copies_;  // reused, since allocating stalls the GPU
};

}  // namespace wakelab::gpu
