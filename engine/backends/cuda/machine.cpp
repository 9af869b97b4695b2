#include <fmt/format.h>

#include "engine/backends/cuda/advice.hpp"
#include "engine/backends/cuda/backend.hpp"
#include "engine/backends/cuda/compiler.hpp"
#include "engine/backends/cuda/runtime.hpp"
#include "engine/base/timing.hpp"

namespace wakelab::cuda {
namespace {

std::string cuda_version(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

std::string explain(cudaError_t status) {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) return "NVIDIA's driver is not installed.";
  if (status == cudaErrorInsufficientDriver) {
    return fmt::format("The driver supports CUDA {}, and this build needs {}. Update the driver.",
                       cuda_version(driver), cuda_version(CUDART_VERSION));
  }
  if (status == cudaErrorNoDevice)
    return "The driver sees no GPU. Check nvidia-smi, and CUDA_VISIBLE_DEVICES if it is set.";
  return fmt::format("The driver reports: {}. After a driver update, restart the computer.",
                     cudaGetErrorString(status));
}

}  // namespace

Devices CudaBackend::find_devices(std::optional<int> /*threads*/) const {
  constexpr int toolkit = CUDART_VERSION / 1000;
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess)
    return without_devices(explain(status), toolkit);
  Devices gpus;
  try {
    const Compiler compiler;
    for (int index = 0; index < count; ++index) {
      cudaDeviceProp gpu{};
      check(cudaGetDeviceProperties(&gpu, index), "describe a GPU");
      if (const auto architecture = compiler.architecture_for(10 * gpu.major + gpu.minor)) {
        compiler.try_out(*architecture);
        const GpuLimits limits{*architecture, gpu.multiProcessorCount,
                               gpu.maxThreadsPerMultiProcessor,
                               static_cast<int>(gpu.sharedMemPerMultiprocessor),
                               static_cast<int>(gpu.sharedMemPerBlockOptin)};
        gpus.usable.push_back(
            {this, gpu.name, std::string("CUDA: ") + gpu.name, true, index, 1, limits});
      } else {
        gpus.remarks.push_back(fmt::format(
            "CUDA {} cannot build Wakelab's kernels for the {} (compute capability {}.{}). {}",
            compiler.version(), gpu.name, gpu.major, gpu.minor,
            gpu.major < 8 ? advice_on_age(10 * gpu.major + gpu.minor, toolkit)
                          : "Install a later toolkit."));
      }
    }
  } catch (const RunError& error) {
    gpus.remarks.push_back(fmt::format(
        "Kernels cannot be built: {} Install NVIDIA's CUDA toolkit {}.", error.what(), toolkit));
  }
  if (!gpus.usable.empty()) return gpus;
  return {{}, {left_unused, fmt::format("{}", fmt::join(gpus.remarks, " "))}, true};
}

uint64_t CudaBackend::free_memory(const Device& device) const {
  check(cudaSetDevice(device.index), "select the GPU");
  size_t free = 0;
  size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "report its memory");
  return free;
}

double CudaBackend::copy_bandwidth(const Device& device) const {
  constexpr int copies = 10;
  const size_t bytes = std::min<size_t>(size_t{2} << 30U, free_memory(device) / 4);
  const Stream stream(device.index);
  DeviceArray<std::byte> source;
  DeviceArray<std::byte> target;
  source.clear(bytes, stream);
  const double seconds = median_seconds(5, [&] {
    for (int n = 0; n < copies; ++n) target.copy_from(source, bytes, stream);
    stream.wait();
  });
  return 2.0 * copies * static_cast<double>(bytes) / seconds;
}

}  // namespace wakelab::cuda
