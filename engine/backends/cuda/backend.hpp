#pragma once

#include "engine/solver/backend.hpp"

namespace wakelab::cuda {

/// In a build without the toolkit, absent.cpp stands in for all but the variants.
class CudaBackend final : public Backend {
 public:
  [[nodiscard]] Names names() const override { return {"cuda", "CUDA", "gpu"}; }
  [[nodiscard]] Devices find_devices(std::optional<int> threads) const override;
  [[nodiscard]] uint64_t free_memory(const Device& device) const override;
  [[nodiscard]] double copy_bandwidth(const Device& device) const override;

  [[nodiscard]] std::optional<std::string> objection(const Workload& work,
                                                     const Variant& variant) const override;
  [[nodiscard]] Variant usual_variant(const Workload& work, Traversal traversal) const override;
  [[nodiscard]] Variant default_variant(const Workload& work) const override;
  [[nodiscard]] std::vector<Variant> candidates(const Workload& work) const override;
  [[nodiscard]] Variant with_usual_patches(const Workload& work, Variant variant) const override;
  [[nodiscard]] std::vector<Variant> refinements(const Variant& best) const override;

  [[nodiscard]] std::shared_ptr<Kernels> build_kernels(const Workload& work,
                                                       const Variant& variant) const override;
  [[nodiscard]] std::unique_ptr<Solver> make_solver(const Workload& work) const override;
  [[nodiscard]] std::unique_ptr<JobQueue> make_job_queue(const Device& device,
                                                         std::string_view jobs) const override;
  [[nodiscard]] std::unique_ptr<SharedBuffer> share_buffer(const Device& device,
                                                           unsigned gl_buffer) const override;
  [[nodiscard]] std::optional<int> egl_index_attribute() const override {
    return 0x323A;  // EGL_CUDA_DEVICE_NV
  }
};

/// For a block of the bulk kernel, and for one of the patch kernel.
int bulk_shared_bytes(const Scheme& scheme, const Variant& variant);
int patch_shared_bytes(const Scheme& scheme, const Variant& variant);

}  // namespace wakelab::cuda
