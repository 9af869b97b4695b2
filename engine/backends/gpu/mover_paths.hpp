#pragma once

#include <memory>
#include <vector>

#include <cstring>
#include "engine/backends/gpu/program.hpp"
#include "engine/backends/gpu/shared_queue.hpp"
#include "engine/solver/convert.hpp"

namespace wakelab::gpu {

/// The free bodies' launches join the batch's list, so the host waits for none of them.
template <class R>
class GpuMoverPaths final : public MoverPaths {
 public:
  explicit GpuMoverPaths(std::shared_ptr<SharedQueue> shared) : shared_(std::move(shared)) {}

  void use(std::shared_ptr<Program> program) { program_ = std::move(program); }
  [[nodiscard]] Handle poses() const { return poses_.handle(); }
  [[nodiscard]] Handle impulses() const { return impulses_.handle(); }

  void begin(MoverBatch& batch) override {
    batch_ = &batch;
    poses_.upload(all_narrowed<R>(batch.poses), shared_->get());
    if (batch.free.empty()) return;
    numbers_.clear();
    pass_ = {batch.rows, {}, batch.interval, append(batch.free), append(batch.kicks)};
    append(batch.drifts);
    numbers_.resize(numbers_.size() + batch.kicks.size() * drift_size);
    on_device_.upload(numbers_, shared_->get());
    sums_.resize(batch.free.size() * 6 * kernels::impulse_replicas);
    // Between two intervals, the device has left them at 0.
    if (batch.phase != 0 || std::exchange(has_partial_sums_, false)) give_impulses(batch.impulses);
    impulses_.reserve_zeros(sums_.size(), shared_->get());
    const auto is_drifting = [](const physics::Drift<double>& drift) {
      return std::ranges::count(drift.offset.items, 0) + std::ranges::count(drift.gain.items, 0) <
             12;
    };
    if (std::ranges::any_of(batch.drifts, is_drifting)) add_launch(0);
  }

  void move_free_bodies() override {
    add_launch(pass_.interval.number + 1);
    if (pass_.interval.start + batch_->interval > batch_->steps)
      shared_->add_download(std::as_writable_bytes(std::span(numbers_)), on_device_.handle());
  }

  void end() override {
    if (batch_->free.empty()) return;
    for (size_t n = 0; n < batch_->kicks.size(); ++n) {
      physics::Drift<R> drift;
      std::memcpy(&drift, &numbers_[pass_.first_drift + (batch_->free.size() + n) * drift_size],
                  sizeof(drift));
      batch_->drifts.push_back(with_numbers<physics::Drift<double>, double, R>(drift));
    }
    std::ranges::fill(batch_->impulses, physics::Six<int64_t>{});
    has_partial_sums_ = (batch_->phase + batch_->steps) % batch_->interval != 0;
    if (has_partial_sums_) batch_->impulses = download_impulses();
  }

  Impulses take_impulses() override {
    Impulses taken = download_impulses();
    shared_->get().clear(impulses(), sums_.size() * sizeof(uint64_t));
    return taken;
  }

  void give_impulses(const Impulses& given) override {
    std::ranges::fill(sums_, 0);
    for (size_t n = 0; n < 6 * given.size(); ++n)
      sums_[n * kernels::impulse_replicas] = given[n / 6][static_cast<int>(n % 6)];
    impulses_.upload(sums_, shared_->get());
  }

 private:
  static constexpr size_t drift_size = sizeof(physics::Drift<R>) / sizeof(R);

  Impulses download_impulses() {
    impulses_.download(sums_, shared_->get());
    Impulses all(batch_->free.size());
    for (size_t n = 0; n < sums_.size(); ++n)
      words_of(all)[n / kernels::impulse_replicas] += sums_[n];
    return all;
  }

  /// Returns where they end.
  template <class Struct>
  int append(const std::vector<Struct>& all) {
    for (const Struct& one : all) {
      for (const double number :
           std::bit_cast<std::array<double, sizeof(Struct) / sizeof(double)>>(one))
        numbers_.push_back(R(number));
    }
    return static_cast<int>(numbers_.size());
  }

  void add_launch(int interval) {
    pass_.interval = batch_->interval_at(interval);
    shared_->add({0, QueueLanes::all}, {program_->move_free_bodies(), std::ssize(batch_->free),
                                        on_device_.handle(), impulses(), poses(), pass_});
  }

  std::shared_ptr<Program> program_;
  MoverBatch* batch_ = nullptr;
  kernels::FreePassOf<int> pass_{};
  std::vector<R> numbers_;
  std::vector<uint64_t> sums_;
  bool has_partial_sums_ = false;
  DeviceArray<physics::MoverPose<R>> poses_;
  DeviceArray<R> on_device_;
  DeviceArray<uint64_t> impulses_;
  std::shared_ptr<SharedQueue> shared_;  // the first to go
};

}  // namespace wakelab::gpu
