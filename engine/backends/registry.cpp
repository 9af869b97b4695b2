#include "engine/backends/registry.hpp"

#include <fmt/format.h>

#include "engine/backends/cpu/backend.hpp"
#include "engine/backends/cuda/backend.hpp"

namespace wakelab {

std::span<const Backend* const> backends() {
  static const cuda::CudaBackend cuda;
  static const cpu::CpuBackend cpu;
  static const auto list = std::to_array<const Backend*>({&cuda, &cpu});
  return list;
}

std::vector<std::string> backend_keys() {
  std::vector<std::string> keys{"auto"};
  for (const Backend* backend : backends()) keys.emplace_back(backend->names().key);
  return keys;
}

std::optional<const Backend*> backend_named(std::string_view key) {
  for (const Backend* backend : backends()) {
    for (const std::string_view name : {backend->names().key, backend->names().alias}) {
      if (!name.empty() && same_ignoring_case(name, key)) return backend;
    }
  }
  return same_ignoring_case(key, "auto") ? std::optional<const Backend*>(nullptr) : std::nullopt;
}

Device choose_device(const DeviceRequest& request) {
  for (const Backend* backend : backends().first(backends().size() - 1)) {
    if (request.backend != nullptr && request.backend != backend) continue;
    const Devices found = backend->find_devices(request.threads);
    for (const Device& device : found.usable) {
      if (request.index.value_or(device.index) == device.index) return device;
    }
    if (!found.usable.empty())
      throw InputError(fmt::format(
          "--device {}: there is no such usable GPU. `wakelab info` lists them.", *request.index));
    if (request.backend != nullptr || request.index > 0)
      throw InputError(fmt::format("{} cannot be used. {} Use --backend cpu.",
                                   backend->names().title, fmt::join(found.remarks, " ")));
  }
  return cpu_device(request.threads);
}

Device cpu_device(std::optional<int> threads) {
  return backends().back()->find_devices(threads).usable.front();
}

std::vector<Device> usable_devices(std::optional<int> threads) {
  std::vector<Device> devices;
  for (const Backend* backend : backends())
    std::ranges::copy(backend->find_devices(threads).usable, std::back_inserter(devices));
  return devices;
}

std::string why_a_gpu_is_idle() {
  for (const Backend* backend : backends()) {
    if (const Devices found = backend->find_devices({}); found.leaves_one_idle)
      return fmt::format("{}", fmt::join(found.remarks, " "));
  }
  return "";
}

}  // namespace wakelab
