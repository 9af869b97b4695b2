#include "engine/backends/cpu/backend.hpp"
#include "engine/backends/cuda/backend.hpp"
#include "engine/backends/opencl/backend.hpp"
#include "engine/backends/registry.hpp"

namespace wakelab {

std::span<const Backend* const> backends() {
  static const cuda::CudaBackend cuda;
  static const opencl::OpenclBackend opencl;
  static const cpu::CpuBackend cpu;
  static const auto list = std::to_array<const Backend*>({&cuda, &opencl, &cpu});
  return list;
}

int leave_with(int status) {
  if (!gpu::is_building()) return status;
  std::fflush(nullptr);
  std::_Exit(status);
}

}  // namespace wakelab
