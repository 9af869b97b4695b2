// What `--backend auto` does.
#pragma once

#include "engine/backends/registry.hpp"
#include "engine/scene/scene.hpp"

namespace wakelab {

/// The devices that `auto` may take.
struct Contenders {
  std::vector<Device> devices;  // the CPU is the last
  std::string idle_gpu;         // why a GPU that the machine has is not among them; else empty
};

/// Each GPU once, through the first back end on which it passes the self-test.
Contenders contenders_among(const std::vector<Device>& usable);
Contenders find_contenders(std::optional<int> threads);

/// Of those that can hold the scene, the one with the highest rate on a grid of its size. Rates are
/// measured once and then kept, so a machine makes the same choice each time.
Device fastest_for(const Scene& scene, const std::vector<Device>& devices);

/// The one that was asked for, or else the fastest. Throws InputError if that is not there.
Device choose_device(const DeviceRequest& request, const Scene& scene);
/// For work of many sizes, or on several ranks: the one that was asked for, or else the first
/// contender.
Device choose_device(const DeviceRequest& request);

}  // namespace wakelab
