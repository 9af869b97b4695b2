#pragma once

#include "engine/backends/gpu/driver.hpp"
#include "engine/backends/opencl/machine.hpp"

namespace wakelab::opencl {

/// What `gpu::Kernel::handle` points to. Its arguments are its own state, and so need a lock.
struct LoadedKernel {
  Owned<cl_kernel> kernel;
  std::mutex mutex = {};
};

class CommandQueue final : public gpu::Queue {
 public:
  explicit CommandQueue(const Device& device);
  CommandQueue(const CommandQueue&) = delete;
  CommandQueue& operator=(const CommandQueue&) = delete;
  ~CommandQueue() override;

  std::shared_ptr<void> allocate(size_t bytes) override;
  void clear(gpu::Handle buffer, size_t bytes) override;
  void start_copy(const Stretch& to, const Stretch& from) override;
  void start(std::span<const gpu::Launch> launches) override;

  [[nodiscard]] cl_context context() const { return context_.get(); }
  [[nodiscard]] cl_command_queue get() const { return queue_.get(); }

 private:
  std::shared_ptr<void> allocate_pinned(size_t bytes) override;
  void start_write(gpu::Handle to, size_t offset, std::span<const std::byte> bytes) override;
  void start_read(std::span<std::byte> bytes, gpu::Handle from, size_t offset) override;
  void finish() override;

  [[nodiscard]] Owned<cl_mem> create(cl_mem_flags flags, size_t bytes) const;

  Adapter& adapter_;
  Owned<cl_context> context_;
  Owned<cl_command_queue> queue_;
};

}  // namespace wakelab::opencl
