#include "engine/backends/registry.hpp"

#include <fmt/format.h>

#include <thread>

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

/// The ranks of a machine share its cores.
Device processor_for(const DeviceRequest& request) {
  if (request.threads || request.ranks == nullptr) return cpu_device(request.threads);
  const int cores = static_cast<int>(std::thread::hardware_concurrency());
  return cpu_device(
      std::clamp(cores / request.ranks->on_this_machine().count, 1, cpu_device().threads));
}

/// Those that the request may number. The real GPUs come first.
std::vector<Device> devices_for(const DeviceRequest& request) {
  if (request.backend == backends().back()) return {processor_for(request)};
  Devices found = request.backend != nullptr ? request.backend->find_devices({}) : first_gpus();
  if (request.backend != nullptr && found.usable.empty())
    throw InputError(fmt::format("{} cannot be used. {} Use --backend cpu.",
                                 request.backend->names().title, fmt::join(found.remarks, " ")));
  if (found.usable.empty()) return {processor_for(request)};
  std::ranges::stable_sort(found.usable, {}, &Device::is_the_processor);
  return found.usable;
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
  if (request.backend == nullptr && request.indices.empty()) return std::nullopt;
  const std::vector<Device> usable = devices_for(request);
  const bool is_one = request.indices.size() == 1;
  std::vector<Device> named;
  for (const int index : request.indices) {
    const auto found = std::ranges::find(usable, index, &Device::index);
    if (found != usable.end()) {
      named.push_back(*found);
    } else if (!is_one || request.backend != backends().back()) {
      throw InputError(
          fmt::format("--device{} {}: there is no {}. `wakelab info` lists them.",
                      is_one ? "" : "s", fmt::join(request.indices, ","),
                      is_one ? "such usable GPU" : fmt::format("usable GPU {}", index)));
    }
  }
  // Unless they are named, a rank has one of the GPUs, and a lone process the first.
  const bool are_named = !named.empty();
  if (!are_named)
    std::ranges::copy_if(usable, std::back_inserter(named), [&](const Device& one) {
      return one.is_the_processor == usable[0].is_the_processor;
    });
  const auto [rank, ranks] =
      request.ranks != nullptr ? request.ranks->on_this_machine() : Ranks::Place{};
  const size_t each = are_named ? std::max<size_t>(named.size() / ranks, 1) : 1;
  const auto first = named.begin() + static_cast<ptrdiff_t>(rank * each % named.size());
  Device device = *first;
  device.others.assign(first + 1, first + static_cast<ptrdiff_t>(each));
  device.processes = request.ranks;
  device.updates_in_place = request.in_place;
  return device;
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
