#pragma once

#include "engine/backends/gpu/backend.hpp"

namespace wakelab::opencl {

class OpenclBackend : public gpu::GpuBackend {
 public:
  [[nodiscard]] Names names() const override { return {"opencl", "OpenCL"}; }
  [[nodiscard]] Devices find_devices(std::optional<int> threads) const override;
  [[nodiscard]] uint64_t free_memory(const Device& device) const override;

  [[nodiscard]] trace::Dialect dialect() const override { return trace::Dialect::opencl; }
  [[nodiscard]] std::string compile(const Device& device, const std::string& source,
                                    int resident_threads) const override;
  [[nodiscard]] std::unique_ptr<gpu::Module> load(const Device& device,
                                                  const std::string& binary) const override;
  [[nodiscard]] std::unique_ptr<gpu::Queue> make_queue(const Device& device) const override;

  /// The jobs run on the host.
  [[nodiscard]] std::unique_ptr<JobQueue> make_job_queue(const Device& device,
                                                         std::string_view jobs) const override;
  [[nodiscard]] std::shared_ptr<void> prepare_to_share(const Device& device) const override;
  [[nodiscard]] std::unique_ptr<SharedBuffer> share_buffer(const Device& device,
                                                           unsigned gl_buffer) const override;
};

}  // namespace wakelab::opencl
