// What to tell the owner of an NVIDIA card that CUDA cannot use.
#pragma once

#include "engine/base/system.hpp"
#include "engine/solver/backend.hpp"

namespace wakelab::cuda {

/// The compute capability of the oldest GPUs that the kernels suit: Pascal, as in the GTX 10
/// series.
constexpr int oldest_capability = 60;

constexpr const char* left_unused = "An NVIDIA card is fitted, but it is left unused.";

/// What its age asks of a GPU's owner, if anything, under a toolkit of this major version; 0 is
/// none.
std::string advice_on_age(int capability, int toolkit);

/// A card's age comes before `cause`, since no driver or toolkit may help it.
Devices without_devices(const std::string& cause, int toolkit,
                        const std::vector<system::GraphicsCard>& cards = system::graphics_cards());

}  // namespace wakelab::cuda
