#pragma once

#include "engine/backends/gpu/backend.hpp"
#include "engine/backends/gpu/build.hpp"

namespace wakelab::cuda {

class CudaBackend final : public gpu::GpuBackend {
 public:
  [[nodiscard]] Names names() const override { return {"cuda", "CUDA", "gpu"}; }
  [[nodiscard]] Devices find_devices(std::optional<int> threads) const override;
  [[nodiscard]] uint64_t free_memory(const Device& device) const override;

  [[nodiscard]] trace::Dialect dialect() const override { return trace::Dialect::cuda; }
  [[nodiscard]] std::string compile(const Device& device, const std::string& source,
                                    int resident_threads) const override;
  [[nodiscard]] std::unique_ptr<gpu::Module> load(const Device& device,
                                                  const std::string& binary) const override;
  [[nodiscard]] std::unique_ptr<gpu::Queue> make_queue(const Device& device) const override;

  [[nodiscard]] std::unique_ptr<JobQueue> make_job_queue(const Device& device,
                                                         std::string_view jobs) const override;
  [[nodiscard]] std::unique_ptr<SharedBuffer> share_buffer(const Device& device,
                                                           unsigned gl_buffer) const override;
  [[nodiscard]] std::optional<int> egl_index_attribute() const override {
    return 0x323A;  // EGL_CUDA_DEVICE_NV
  }
};

/// A kernel for each of the jobs that an embedded header lists. They are C++, and not traced.
gpu::Part jobs_part(std::string_view header);

}  // namespace wakelab::cuda
