#pragma once

#include "engine/live/controller.hpp"

namespace wakelab {

/// What the window may run on.
struct DeviceOffer {
  Device first;
  bool is_automatic;                // that was not asked for
  std::vector<Device> all;          // for the panel; the CPU is the last
  std::vector<Device> chosen_from;  // by `auto`, as far as that is known before it runs
  std::function<Device(const Scene&)> choose;
  std::string idle_gpu;  // why one is not used
};

/// Keeps devices able to write into this thread's OpenGL buffers.
class Sharing {
 public:
  explicit Sharing(const DeviceOffer& offer) {
    prepare(offer.first);
    for (const Device& device : offer.chosen_from) prepare(device);
  }

  /// Before a solver is made on it. If that fails, its pictures go through the host.
  void prepare(const Device& device) {
    if (auto kept = device.backend->prepare_to_share(device)) kept_.push_back(std::move(kept));
  }

 private:
  std::vector<std::shared_ptr<void>> kept_;
};

}  // namespace wakelab
