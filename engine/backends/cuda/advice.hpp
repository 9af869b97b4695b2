// What to tell the owner of an NVIDIA card that CUDA cannot use.
#pragma once

#include "engine/base/system.hpp"
#include "engine/solver/backend.hpp"

namespace wakelab::cuda {

/// The compute capability of the oldest GPUs that the kernels suit: Pascal, as in the GTX 10
/// series.
constexpr int oldest_capability = 60;

/// What a GPU needs, under a driver for this major version of CUDA.
std::string advice_on_compiler(int capability, int driver);

/// Where the driver cannot be used. That matters only if there is a card for it.
Devices without_devices(const std::string& cause,
                        const std::vector<system::GraphicsCard>& cards = system::graphics_cards());

}  // namespace wakelab::cuda
