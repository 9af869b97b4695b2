#include "engine/backends/cpu/job_queue.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <cstring>

#include "engine/base/system.hpp"

namespace wakelab::cpu {

std::shared_ptr<void> CpuJobQueue::allocate(size_t bytes) {
  const auto pages = std::make_shared<system::Pages>(bytes + 1);
  return {pages, pages->data()};
}

void CpuJobQueue::copy(void* to, const void* from, size_t bytes) {
  if (bytes > 0) std::memcpy(to, from, bytes);
}

void CpuJobQueue::start(const AnyJob& job, int64_t count) {
  arena_.execute([&] {
    tbb::parallel_for(tbb::blocked_range<int64_t>(0, count, 1 + count / 64),
                      [&](const auto& range) { job.on_host(job.job, range.begin(), range.end()); });
  });
}

std::unique_ptr<JobQueue> CpuBackend::make_job_queue(const Device& device,
                                                     std::string_view /*jobs*/) const {
  return std::make_unique<CpuJobQueue>(device.threads);
}

}  // namespace wakelab::cpu
