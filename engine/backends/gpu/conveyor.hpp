#pragma once

#include "engine/backends/gpu/shared_queue.hpp"

namespace wakelab::gpu {

/// In CUDA its copies have a queue of their own. OpenCL lets only one queue at a time change a
/// buffer, so there they wait their turn.
class GpuConveyor final : public Conveyor {
 public:
  explicit GpuConveyor(std::shared_ptr<SharedQueue> shared) : shared_(std::move(shared)) {}

  [[nodiscard]] bool has_addresses() const override { return shared_->has_addresses(); }
  std::shared_ptr<void> allocate_on_host(size_t bytes) override {
    return shared_->get().allocate_pinned(bytes);
  }
  void* scratch(size_t bytes) override {
    scratch_.reserve(bytes, shared_->get());
    return scratch_.handle();
  }

  std::function<void()> mark() override { return shared_->get().mark(); }
  void copy_in_turn(const Stretch& to, const Stretch& from) override {
    shared_->get().start_copy(to, from);
  }

  void start_copy(const Stretch& to, const Stretch& from) override { own().start_copy(to, from); }
  void start_read(std::span<std::byte> to, const Stretch& from) override {
    own().start_read(to, from.buffer, from.offset);
  }
  void start_write(const Stretch& to, std::span<const std::byte> from) override {
    own().start_write(to.buffer, to.offset, from);
  }
  void finish() override { own().wait(); }

 private:
  Queue& own() {
    if (!has_addresses()) return shared_->get();
    if (!beside_) beside_ = shared_->get().make_neighbour();
    return *beside_;
  }

  std::shared_ptr<SharedQueue> shared_;
  DeviceArray<std::byte> scratch_;
  std::unique_ptr<Queue> beside_;
};

}  // namespace wakelab::gpu
