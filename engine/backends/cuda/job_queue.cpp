#include <fmt/format.h>

#include "engine/backends/cuda/backend.hpp"
#include "engine/backends/cuda/queue.hpp"
#include "engine/base/embedded.hpp"
#include "engine/kernels/layout.hpp"

namespace wakelab::cuda {
namespace {

class CudaJobQueue final : public JobQueue {
 public:
  CudaJobQueue(const Device& device, std::string_view jobs)
      : memory_(device.memory()),
        build_(device, jobs_part(jobs)),
        module_(*build_.get().module),
        stream_(device.index) {}

  [[nodiscard]] AddressSpace memory() const override { return memory_; }

  std::shared_ptr<void> allocate(size_t bytes) override {
    std::shared_ptr<void> memory = stream_.allocate(bytes + 1);
    stream_.clear(memory.get(), bytes);
    return memory;
  }

  void copy(void* to, const void* from, size_t bytes) override {
    stream_.copy(to, const_cast<void*>(from), bytes);
    stream_.wait();
  }

  void wait() override { stream_.wait(); }

 private:
  void start(const AnyJob& job, int64_t count) override {
    stream_.context().select();
    gpu::Kernel& kernel = kernels_[job.name];
    if (!kernel.handle) kernel = module_.kernel(job.name, kernels::list_block, 0, -1);
    std::array<const void*, 2> arguments{job.job, &count};
    stream_.launch(kernel, ceil_div(count, kernel.threads), arguments.data());
  }

  AddressSpace memory_;
  gpu::Build build_;
  const gpu::Module& module_;
  std::map<std::string_view, gpu::Kernel> kernels_;
  Stream stream_;
};

}  // namespace

gpu::Part jobs_part(std::string_view header) {
  const std::string list = fmt::format("#include \"{}\"\n", header);
  return {list, [list] { return list + std::string(embedded("engine/backends/cuda/jobs.cu")); }};
}

std::unique_ptr<JobQueue> CudaBackend::make_job_queue(const Device& device,
                                                      std::string_view jobs) const {
  return std::make_unique<CudaJobQueue>(device, jobs);
}

}  // namespace wakelab::cuda
