#include "engine/choice/automatic.hpp"

#include <fmt/format.h>

#include "engine/choice/self_test.hpp"
#include "engine/solver/memory.hpp"
#include "engine/tuning/resolution.hpp"
#include "engine/tuning/tuner.hpp"

namespace wakelab {
namespace {

/// 0 if the device cannot run it.
double rate_if_able(const Workload& work) try {
  return fits_in_memory(work.device, {work.scheme, work.size}) ? rate_of(work) : 0;
} catch (const std::runtime_error&) {
  return 0;
}

}  // namespace

Contenders contenders_among(const std::vector<Device>& usable) {
  Contenders found;
  for (const Device& device : usable) {
    const auto is_the_same_card = [&](const Device& other) {
      return other.name == device.name && other.backend != device.backend;
    };
    if (device.is_the_processor || std::ranges::any_of(found.devices, is_the_same_card)) continue;
    const std::string fault = device.is_gpu ? self_test_fault(device) : "";
    if (fault.empty()) {
      found.devices.push_back(device);
    } else if (found.idle_gpu.empty()) {
      found.idle_gpu = fmt::format("The {} has failed its self-test under {}: {}", device.name,
                                   device.backend->names().title, fault);
    }
  }
  if (found.devices.size() > 1) found.idle_gpu.clear();
  return found;
}

Contenders find_contenders(std::optional<int> threads) {
  Contenders found = contenders_among(usable_devices(threads));
  for (const Backend* backend : backends()) {
    if (const Devices own = backend->find_devices({});
        own.leaves_one_idle && found.devices.size() == 1 && found.idle_gpu.empty())
      found.idle_gpu = fmt::format("{}", fmt::join(own.remarks, " "));
  }
  return found;
}

Device fastest_for(const Scene& scene, const std::vector<Device>& devices) {
  if (devices.size() == 1) return devices.front();
  Workload work = workload_of(scene, devices.front());
  // A grid that follows the device is as large as that allows.
  if (scene.domain.fits_pace) work.size = work.flat() ? Cell(2048, 1024, 1) : Cell(128);
  Device fastest = devices.front();
  double highest = 0;
  for (const Device& device : devices) {
    work.device = device;
    if (const double rate = rate_if_able(work); rate > highest) {
      highest = rate;
      fastest = device;
    }
  }
  return fastest;
}

Device choose_device(const DeviceRequest& request, const Scene& scene) {
  if (request.backend != nullptr || !request.indices.empty() || request.ranks != nullptr)
    return choose_device(request);
  Device device = fastest_for(scene, find_contenders(request.threads).devices);
  device.updates_in_place = request.in_place;
  return device;
}

Device choose_device(const DeviceRequest& request) {
  if (const std::optional<Device> asked = requested_device(request)) return *asked;
  const Device first = find_contenders(request.threads).devices.front();
  DeviceRequest narrowed = request;
  narrowed.backend = first.backend;
  if (request.ranks == nullptr) narrowed.indices = {first.index};
  return requested_device(narrowed).value();
}

}  // namespace wakelab
