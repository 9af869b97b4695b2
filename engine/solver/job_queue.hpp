#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/solver/device.hpp"

namespace wakelab {

/// Runs jobs one after the other, in a device's memory. A job is a function of an index.
class JobQueue {
 public:
  virtual ~JobQueue() = default;

  /// That of its device, or the host's where the jobs run there.
  [[nodiscard]] virtual AddressSpace memory() const = 0;

  /// Zeroed. Throws RunError.
  virtual std::shared_ptr<void> allocate(size_t bytes) = 0;

  /// Either end may be on the host. It waits for the jobs, and for the copy.
  virtual void copy(void* to, const void* from, size_t bytes) = 0;
  virtual void wait() = 0;

  /// Copies samples of its own to a target on the host or on the solver's device.
  virtual void deliver(const DisplayTarget& target, std::span<const physics::Sample> samples) {
    copy(target.samples(), samples.data(), samples.size_bytes());
  }

  template <class Job>
  void run(const Job& job, int64_t count) {
    if (count > 0) start({Job::name, &job, run_on_host<Job>}, count);
  }

 protected:
  struct AnyJob {
    const char* name;
    const void* job;
    void (*on_host)(const void* job, int64_t first, int64_t end);
  };

 private:
  template <class Job>
  [[gnu::flatten]] static void run_on_host(const void* job, int64_t first, int64_t end) {
    const Job own = *static_cast<const Job*>(job);
    for (int64_t n = first; n < end; ++n) own(n);
  }

  virtual void start(const AnyJob& job, int64_t count) = 0;
};

/// Values in a device's memory.
template <class T>
class DeviceBuffer {
 public:
  DeviceBuffer() = default;
  DeviceBuffer(JobQueue& queue, size_t count)
      : memory_(queue.allocate(count * sizeof(T))), size_(count) {}

  [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] size_t size() const { return size_; }

  [[nodiscard]] std::vector<T> download(JobQueue& queue) const {
    std::vector<T> values(size_);
    queue.copy(values.data(), data(), size_ * sizeof(T));
    return values;
  }

  void upload(JobQueue& queue, std::span<const T> values) {
    if (values.size() != size_) *this = {queue, values.size()};
    queue.copy(data(), values.data(), values.size_bytes());
  }

 private:
  std::shared_ptr<void> memory_;
  size_t size_ = 0;
};

}  // namespace wakelab
