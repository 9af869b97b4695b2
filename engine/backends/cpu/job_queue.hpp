#pragma once

#include <oneapi/tbb/task_arena.h>

#include "engine/backends/cpu/backend.hpp"

namespace wakelab::cpu {

class CpuJobQueue : public JobQueue {
 public:
  explicit CpuJobQueue(int threads) : arena_(std::min(threads, core_count())) {}

  [[nodiscard]] AddressSpace memory() const override { return {}; }
  std::shared_ptr<void> allocate(size_t bytes) override;
  void copy(void* to, const void* from, size_t bytes) override;
  void wait() override {}

 private:
  void start(const AnyJob& job, int64_t count) override;

  tbb::task_arena arena_;
};

}  // namespace wakelab::cpu
