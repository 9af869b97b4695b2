// The little that the GPU solver needs of CUDA or OpenCL. Whatever fails throws RunError.
#pragma once

#include <array>
#include <cstring>
#include <memory>
#include <numeric>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "engine/solver/conveyor.hpp"

namespace wakelab::gpu {

/// What a kernel takes for a buffer: an address in CUDA, and an object in OpenCL.
using Handle = void*;

/// A loaded kernel. The numbers that a driver does not give are 0.
struct Kernel {
  std::shared_ptr<void> handle;  // it keeps its module loaded
  int threads = 0;
  int shared_bytes = 0;
  int registers = 0;
  int spilled_bytes = 0;
  int resident_blocks = 0;    // that fit on a multiprocessor at once
  bool starts_early = false;  // it may, and awaits the launch before it by itself
};

class Module {
 public:
  virtual ~Module() = default;
  /// `shared_percent` is as in Variant::shared.
  [[nodiscard]] virtual Kernel kernel(const char* name, int threads, int shared_bytes,
                                      int shared_percent) const = 0;
};

/// Launches that are started together may overlap unless they have a lane in common.
struct QueueLanes {
  static constexpr int count = 12;

  static constexpr int all = -1;  // for `other`
  int own = 0;
  int other = own;
};

class Launch {
 public:
  /// The arguments must have exactly the types of the kernel's parameters.
  template <class... Arguments>
  Launch(const Kernel& kernel, int64_t blocks, const Arguments&... arguments)
      : kernel_(&kernel),
        blocks_(blocks),
        ends_(ends_of<Arguments...>),
        bytes_(ends_.back(), '\0') {
    char* next = bytes_.data();
    const auto append = [&](const auto& value) {
      std::memcpy(std::exchange(next, next + sizeof(value)), &value, sizeof(value));
    };
    append(reinterpret_cast<uintptr_t>(kernel.handle.get()));
    append(blocks);
    (append(arguments), ...);
  }

  [[nodiscard]] const Kernel& kernel() const { return *kernel_; }
  [[nodiscard]] int64_t blocks() const { return blocks_; }
  [[nodiscard]] size_t argument_count() const { return ends_.size() - 1; }
  [[nodiscard]] std::string_view argument(size_t n) const {
    return std::string_view(bytes_).substr(ends_[n], ends_[n + 1] - ends_[n]);
  }

  /// Equal only for launches that do the same.
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

  QueueLanes lanes;

 private:
  /// In its bytes, of the kernel and the blocks together, and then of each argument. A small grid
  /// waits for the host to make its launches, so this is not worked out each time.
  template <class... Arguments>
  static constexpr auto ends_of = [] {
    std::array ends{sizeof(uintptr_t) + sizeof(int64_t), sizeof(Arguments)...};
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    return ends;
  }();

  const Kernel* kernel_;
  int64_t blocks_;
  std::span<const size_t> ends_;
  std::string bytes_;
};

/// Work on one device, done in order. One thread at a time may use it.
class Queue {
 public:
  virtual ~Queue() = default;

  /// Its pointer is the Handle.
  virtual std::shared_ptr<void> allocate(size_t bytes) = 0;
  virtual void clear(Handle buffer, size_t bytes) = 0;
  virtual void start_copy(const Stretch& to, const Stretch& from) = 0;

  /// The host's copy may go as soon as this returns.
  void upload(Handle to, size_t offset, std::span<const std::byte> bytes);
  /// The bytes are there after the next `wait`.
  void start_download(std::span<std::byte> bytes, Handle from);

  /// None may be of no blocks.
  virtual void start(std::span<const Launch> launches) = 0;
  /// Call this before a kernel that has been started goes.
  virtual void forget_kernels() {}
  void wait();

  /// Host memory that the device copies to and from without waiting.
  virtual std::shared_ptr<void> allocate_pinned(size_t bytes) = 0;
  /// The host's memory must last until `wait`.
  virtual void start_write(Handle to, size_t offset, std::span<const std::byte> bytes) = 0;
  virtual void start_read(std::span<std::byte> bytes, Handle from, size_t offset) = 0;

  /// As a Conveyor's. Only a queue that has them need give the other two.
  [[nodiscard]] virtual bool has_addresses() const { return false; }
  /// Another queue on the device, which reaches the other devices' memory directly if it can.
  [[nodiscard]] virtual std::unique_ptr<Queue> make_neighbour() const { return nullptr; }
  virtual std::function<void()> mark() {
    return [] {};
  }

 private:
  static constexpr size_t staging_bytes = 1U << 19U;

  virtual void finish() = 0;

  /// Small copies pass through pinned memory, which is free again after a `wait`.
  std::span<std::byte> stage(size_t bytes);

  std::shared_ptr<void> staging_;
  size_t staged_ = 0;
  std::vector<std::pair<std::span<std::byte>, const std::byte*>> arriving_;
};

/// An array in a device's memory. It grows, losing its contents, and never shrinks.
template <class T>
class DeviceArray {
 public:
  [[nodiscard]] Handle handle() const { return memory_.get(); }

  /// True if it has grown.
  bool reserve(size_t count, Queue& queue) {
    if (count <= capacity_) return false;
    const size_t capacity = capacity_ == 0 ? count : count + count / 2;
    if (memory_) queue.wait();
    memory_ = queue.allocate(capacity * sizeof(T));
    capacity_ = capacity;
    return true;
  }

  /// It has at least this many, and they are 0 unless they were there already.
  void reserve_zeros(size_t count, Queue& queue) {
    if (reserve(count, queue)) queue.clear(handle(), capacity_ * sizeof(T));
  }

  /// The first `known` values are there already.
  void upload(std::span<const T> values, Queue& queue, size_t known = 0) {
    if (reserve(values.size(), queue)) known = 0;
    queue.upload(handle(), known * sizeof(T), std::as_bytes(values.subspan(known)));
  }

  void copy_from(const DeviceArray& other, size_t count, Queue& queue) {
    reserve(count, queue);
    queue.start_copy({handle(), 0, count * sizeof(T)}, {other.handle()});
  }

  void download(std::span<T> values, Queue& queue) const {
    queue.start_download(std::as_writable_bytes(values), handle());
    queue.wait();
  }

 private:
  std::shared_ptr<void> memory_;
  size_t capacity_ = 0;
};

}  // namespace wakelab::gpu
