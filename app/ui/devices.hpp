#pragma once

#include "engine/live/controller.hpp"

namespace wakelab {

/// What the window may run on.
struct DeviceOffer {
  Device first;
  bool is_automatic;                // that was not asked for
  std::vector<Device> all;          // for the panel; the CPU is the last
  std::vector<Device> chosen_from;  // `first`, and any other that `auto` may take
  std::function<Device(const Scene&)> choose;
  std::string idle_gpu;  // why one is not used
};

/// Keeps devices able to write into this thread's OpenGL buffers.
class Sharing {
 public:
  explicit Sharing(std::span<const Device> devices) { prepare(devices); }

  /// Before a solver is made on one. If that fails, its pictures go through the host.
  void prepare(std::span<const Device> devices) {
    for (const Device& device : devices) {
      if (auto kept = device.backend->prepare_to_share(device)) kept_.push_back(std::move(kept));
    }
  }

 private:
  std::vector<std::shared_ptr<void>> kept_;
};

}  // namespace wakelab
