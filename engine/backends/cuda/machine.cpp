#include <fmt/format.h>

#include "engine/backends/cuda/advice.hpp"
#include "engine/backends/cuda/api.hpp"
#include "engine/backends/cuda/backend.hpp"
#include "engine/backends/cuda/compiler.hpp"

namespace wakelab::cuda {
namespace {

std::string cuda_version(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

/// Its version. Throws RunError with what to do, if it cannot be used.
int start_driver() {
  int version = 0;
  try {
    api().version(&version);
  } catch (const RunError&) {
    throw RunError("NVIDIA's driver is not installed, or is older than 535.");
  }
  if (version < oldest_driver)
    throw RunError(fmt::format("The driver supports CUDA {}. Update it to 535 or later.",
                               cuda_version(version)));
  const Status status = api().init(0);
  if (status == no_device)
    throw RunError(
        "The driver sees no GPU. Check nvidia-smi, and CUDA_VISIBLE_DEVICES if it is set.");
  if (status != 0)
    throw RunError(fmt::format(
        "The driver reports: {}. After a driver update, restart the computer.", text_of(status)));
  return version;
}

void add_gpu(const Backend& backend, int index, int driver, const std::vector<Compiler>& compilers,
             Devices& gpus) {
  int device = 0;
  std::array<char, 256> name{};
  check(api().device(&device, index), "describe a GPU");
  check(api().device_name(name.data(), name.size() - 1, device), "describe a GPU");
  const auto number = [&](DeviceAttribute attribute) {
    int value = 0;
    check(api().device_attribute(&value, attribute, device), "describe a GPU");
    return value;
  };
  const int capability = 10 * number(DeviceAttribute::major) + number(DeviceAttribute::minor);
  for (const Compiler& compiler : compilers) {
    const std::optional<int> architecture = compiler.architecture_for(capability);
    if (!architecture) continue;
    gpus.usable.push_back(
        {.backend = &backend,
         .name = name.data(),
         .label = std::string("CUDA: ") + name.data(),
         .is_gpu = true,
         .index = index,
         .limits = {.processors = number(DeviceAttribute::processors),
                    .threads_per_processor = number(DeviceAttribute::threads_per_processor),
                    .shared_per_processor = number(DeviceAttribute::shared_per_processor),
                    .shared_per_block = number(DeviceAttribute::shared_per_block),
                    .lanes = 32,
                    .overlaps_launches = *architecture >= 90 && driver >= overlapping_driver,
                    .architecture = *architecture,
                    .compiler = compiler.release().first},
         .driver = fmt::format("CUDA {}, NVRTC {}", cuda_version(driver), compiler.version())});
    return;
  }
  gpus.remarks.push_back(fmt::format("No NVRTC here builds for the {}. {}", name.data(),
                                     advice_on_compiler(capability, driver / 1000)));
}

Devices find_gpus(const Backend& backend) try {
  const int driver = start_driver();
  const std::vector<Compiler> compilers = Compiler::installed(driver / 1000);
  int count = 0;
  check(api().device_count(&count), "count the GPUs");
  Devices gpus;
  for (int index = 0; index < count; ++index) add_gpu(backend, index, driver, compilers, gpus);
  gpus.leaves_one_idle = gpus.usable.empty();
  return gpus;
} catch (const RunError& error) {
  return without_devices(error.what());
}

}  // namespace

Devices CudaBackend::find_devices(std::optional<int> /*threads*/) const {
  static const Devices found = find_gpus(*this);
  return found;
}

}  // namespace wakelab::cuda
