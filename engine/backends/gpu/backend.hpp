#pragma once

#include <chrono>

#include "engine/backends/gpu/driver.hpp"
#include "engine/solver/backend.hpp"
#include "engine/trace/print.hpp"

namespace wakelab::gpu {

/// All that CUDA and OpenCL have in common: the solver, its kernels and their variants. Each adds
/// its devices, a compiler and a queue.
class GpuBackend : public Backend {
 public:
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
  [[nodiscard]] std::unique_ptr<Solver> make_solver(const Workload& work,
                                                    const Share& share) const override;

  [[nodiscard]] virtual trace::Dialect dialect() const = 0;
  /// The device's binary. `resident_threads` should fit on a multiprocessor at once.
  [[nodiscard]] virtual std::string compile(const Device& device, const std::string& source,
                                            int resident_threads) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Module> load(const Device& device,
                                                     const std::string& binary) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Queue> make_queue(const Device& device) const = 0;

  /// A driver that takes longer over a build is taken to hang.
  [[nodiscard]] virtual std::chrono::seconds patience() const { return std::chrono::seconds(180); }
};

inline const GpuBackend& backend_of(const Device& device) {
  return dynamic_cast<const GpuBackend&>(*device.backend);
}

}  // namespace wakelab::gpu
