#include "engine/backends/registry.hpp"

#include <fmt/format.h>

namespace wakelab {
namespace {

/// Those of the first back end that has a real one.
Devices first_gpus() {
  for (const Backend* backend : backends().first(backends().size() - 1)) {
    Devices found = backend->find_devices({});
    if (!std::ranges::all_of(found.usable, &Device::is_the_processor)) return found;
  }
  return {};
}

}  // namespace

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

std::optional<Device> requested_device(const DeviceRequest& request) {
  if (request.backend == backends().back()) return cpu_device(request.threads);
  if (request.backend == nullptr && !request.index) return std::nullopt;
  Devices found = request.backend != nullptr ? request.backend->find_devices({}) : first_gpus();
  if (request.backend != nullptr && found.usable.empty())
    throw InputError(fmt::format("{} cannot be used. {} Use --backend cpu.",
                                 request.backend->names().title, fmt::join(found.remarks, " ")));
  if (found.usable.empty() && request.index == 0) return cpu_device(request.threads);
  std::ranges::stable_sort(found.usable, {}, &Device::is_the_processor);
  for (const Device& device : found.usable) {
    if (request.index.value_or(device.index) == device.index) return device;
  }
  throw InputError(fmt::format(
      "--device {}: there is no such usable GPU. `wakelab info` lists them.", *request.index));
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

}  // namespace wakelab
