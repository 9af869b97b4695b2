#include "engine/backends/cuda/advice.hpp"

#include <fmt/format.h>

namespace wakelab::cuda {

std::string advice_on_compiler(int capability, int driver) {
  if (capability < oldest_capability)
    return "It is older than the GTX 10 series, so only OpenCL can use it.";
  if (capability < 75)
    return "For CUDA, install the NVRTC of a toolkit 12. CUDA 13 has dropped cards of its age.";
  return fmt::format("For CUDA, install the NVRTC of a recent toolkit {}.", driver);
}

Devices without_devices(const std::string& cause, const std::vector<system::GraphicsCard>& cards) {
  if (std::ranges::none_of(cards, &system::GraphicsCard::is_nvidia))
    return {{}, {"No NVIDIA card is in use.", cause}};
  return {{}, {"An NVIDIA card is fitted, but CUDA cannot use it.", cause}, true};
}

}  // namespace wakelab::cuda
