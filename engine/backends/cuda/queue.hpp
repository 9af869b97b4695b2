#pragma once

#include <map>

#include "engine/backends/cuda/api.hpp"
#include "engine/backends/gpu/driver.hpp"

namespace wakelab::cuda {

/// A list of launches that keeps coming back becomes a graph, which starts as one, and in which its
/// lanes overlap.
class Stream final : public gpu::Queue {
 public:
  explicit Stream(int device);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() override;

  std::shared_ptr<void> allocate(size_t bytes) override;
  void clear(gpu::Handle buffer, size_t bytes) override;
  /// Either end may be on the host.
  void copy(gpu::Handle to, gpu::Handle from, size_t bytes);
  void start_copy(const Stretch& to, const Stretch& from) override;
  void start(std::span<const gpu::Launch> launches) override;
  void forget_kernels() override { lists_.clear(); }

  [[nodiscard]] bool has_addresses() const override { return true; }
  [[nodiscard]] std::unique_ptr<Queue> make_neighbour() const override;
  std::function<void()> mark() override;

  /// `arguments` points to each of them.
  void launch(const gpu::Kernel& kernel, int64_t blocks, const void** arguments);

  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] Object get() const { return stream_.get(); }

 private:
  struct List {
    int starts = 0;
    std::shared_ptr<void> graph;
  };

  std::shared_ptr<void> allocate_pinned(size_t bytes) override;
  void start_write(gpu::Handle to, size_t offset, std::span<const std::byte> bytes) override;
  void start_read(std::span<std::byte> bytes, gpu::Handle from, size_t offset) override;
  void finish() override;

  [[nodiscard]] std::shared_ptr<void> new_stream() const;
  [[nodiscard]] std::shared_ptr<void> new_event() const;
  void launch_each(std::span<const gpu::Launch> launches);
  std::shared_ptr<void> graph_of(std::span<const gpu::Launch> launches);

  int device_;
  Context context_;
  std::shared_ptr<void> stream_;
  std::map<std::string, List> lists_;
  std::string key_;  // of the last, kept for its memory
};

}  // namespace wakelab::cuda
