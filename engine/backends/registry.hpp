// The back ends and their devices.
#pragma once

#include "engine/solver/backend.hpp"

namespace wakelab {

/// Of two that can use a GPU, the first is the better. The CPU is the last.
std::span<const Backend* const> backends();

/// What --backend takes, and what it stands for. Null is `auto`.
std::vector<std::string> backend_keys();
std::optional<const Backend*> backend_named(std::string_view key);

/// `main` returns this. While a compiler is still at work, the libraries must not be shut down
/// under it, and nobody should wait for it: the process then ends here.
int leave_with(int status);

struct DeviceRequest {
  const Backend* backend = nullptr;
  std::vector<int> indices = {};  // of the devices that share a flow on each machine
  std::optional<int> threads = {};
  bool in_place = false;
  Ranks* ranks = nullptr;
};

/// None if the choice is left to `auto`. Throws InputError if what was asked for is not there.
std::optional<Device> requested_device(const DeviceRequest& request);
Device cpu_device(std::optional<int> threads = {});
std::vector<Device> usable_devices(std::optional<int> threads);

}  // namespace wakelab
