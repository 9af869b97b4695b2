// The CUDA back end of a build without the toolkit. It offers no device, so nothing else is called.
#include "engine/backends/cuda/advice.hpp"
#include "engine/backends/cuda/backend.hpp"

namespace wakelab::cuda {
namespace {

[[noreturn]] void unreachable() { throw std::logic_error("this build has no CUDA"); }

}  // namespace

Devices CudaBackend::find_devices(std::optional<int> /*threads*/) const {
  const std::string found = WAKELAB_OLD_TOOLKIT;
  return without_devices(
      (found.empty()
           ? "This Wakelab was built without CUDA."
           : "This Wakelab was built without CUDA, because the toolkit " + found + " is too old.") +
          " Install NVIDIA's CUDA toolkit, 12.8 or later, and run ./start again.",
      0);
}

uint64_t CudaBackend::free_memory(const Device& /*device*/) const { unreachable(); }
double CudaBackend::copy_bandwidth(const Device& /*device*/) const { unreachable(); }
std::shared_ptr<Kernels> CudaBackend::build_kernels(const Workload& /*work*/,
                                                    const Variant& /*variant*/) const {
  unreachable();
}
std::unique_ptr<Solver> CudaBackend::make_solver(const Workload& /*work*/) const { unreachable(); }
std::unique_ptr<JobQueue> CudaBackend::make_job_queue(const Device& /*device*/,
                                                      std::string_view /*jobs*/) const {
  unreachable();
}
std::unique_ptr<SharedBuffer> CudaBackend::share_buffer(const Device& /*device*/,
                                                        unsigned /*gl_buffer*/) const {
  unreachable();
}

}  // namespace wakelab::cuda
