#include "engine/solver/device_group.hpp"

namespace wakelab {
namespace {

/// Every device moves every free body alike, by what the fluid of all the parts has given it.
class SharedPaths final : public MoverPaths {
 public:
  SharedPaths(std::span<Solver* const> solvers, Ranks& ranks) : ranks_(ranks) {
    for (Solver* solver : solvers) devices_.push_back({&solver->mover_paths(), {}});
  }

  void begin(MoverBatch& batch) override {
    batch_ = &batch;
    for (auto& [paths, own] : devices_) {
      own = batch;
      std::ranges::fill(own.impulses, physics::Six<int64_t>{});
      paths->begin(own);
    }
  }

  Impulses take_impulses() override {
    return with_those_before([](OnDevice& one) { return one.paths->take_impulses(); });
  }

  void give_impulses(const Impulses& impulses) override {
    for (const OnDevice& one : devices_) one.paths->give_impulses(impulses);
  }

  void move_free_bodies() override {
    give_impulses(take_impulses());
    for (const OnDevice& one : devices_) one.paths->move_free_bodies();
  }

  void end() override {
    for (const OnDevice& one : devices_) one.paths->end();
    batch_->drifts = devices_[0].batch.drifts;
    batch_->impulses = with_those_before([](const OnDevice& one) { return one.batch.impulses; });
  }

 private:
  struct OnDevice {
    MoverPaths* paths;
    MoverBatch batch;
  };

  /// The sum over all the devices, which uses up what came before the batch.
  Impulses with_those_before(const std::function<Impulses(OnDevice&)>& take) {
    Impulses total(batch_->impulses.size());
    if (ranks_.leads()) total = batch_->impulses;
    std::ranges::fill(batch_->impulses, physics::Six<int64_t>{});
    for (OnDevice& one : devices_) {
      Impulses own = take(one);
      add_words(words_of(total), words_of(own));
    }
    ranks_.add_up(words_of(total));
    return total;
  }

  Ranks& ranks_;
  std::vector<OnDevice> devices_;
  MoverBatch* batch_ = nullptr;
};

}  // namespace

DeviceGroup::DeviceGroup(const Device& device, Partition partition,
                         std::shared_ptr<Kernels> kernels)
    : device_(device), partition_(std::move(partition)), first_solvers_(device.count_here()) {
  use(std::move(kernels));
}

void DeviceGroup::use(std::shared_ptr<Kernels> kernels) {
  std::vector<std::shared_ptr<Kernels>> all{std::move(kernels)};
  for (const Device& other : device_.others) {
    Workload work = all[0]->workload();
    work.device = other;
    all.push_back(work.backend().build_kernels(work, all[0]->variant()));
  }
  kernels_ = std::move(all);
}

std::vector<std::unique_ptr<Solver>> DeviceGroup::make_solvers(const Grid& grid) {
  std::vector<std::unique_ptr<Solver>> solvers;
  for (int device = first_device(); device < end_device(); ++device) {
    Solver* last = nullptr;
    for (const Share& share : partition_.shares(grid, device)) {
      Solver*& first = first_solvers_[here(share.part)];
      Workload work = kernels_of(share.part)->workload();
      work.size = grid.size;
      solvers.push_back(first == nullptr ? work.backend().make_solver(work, share)
                        : share.in_place && last != nullptr ? last->make_successor(share)
                                                            : first->make_sibling(share));
      last = solvers.back().get();
      last->use(kernels_of(share.part));
      if (first == nullptr) first = last;
    }
  }
  return solvers;
}

MoverPaths& DeviceGroup::mover_paths() {
  if (device_.count() == 1) return first_solvers_[0]->mover_paths();
  if (!shared_paths_) shared_paths_ = std::make_unique<SharedPaths>(first_solvers_, ranks());
  return *shared_paths_;
}

}  // namespace wakelab
