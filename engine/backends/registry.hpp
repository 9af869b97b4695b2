// The back ends of this build, and the choice of a device among theirs.
#pragma once

#include "engine/solver/backend.hpp"

namespace wakelab {

/// In the order in which `auto` tries them. The CPU is the last.
std::span<const Backend* const> backends();

/// What --backend takes, and what it stands for. Null is `auto`.
std::vector<std::string> backend_keys();
std::optional<const Backend*> backend_named(std::string_view key);

struct DeviceRequest {
  const Backend* backend = nullptr;
  std::optional<int> index;
  std::optional<int> threads;
};

/// The first usable GPU, else the CPU. Throws InputError if what was asked for is not there.
Device choose_device(const DeviceRequest& request);
Device cpu_device(std::optional<int> threads = {});
std::vector<Device> usable_devices(std::optional<int> threads);

/// Why a GPU that the machine has cannot be used; empty if there is no such one.
std::string why_a_gpu_is_idle();

}  // namespace wakelab
