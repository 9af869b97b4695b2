#include "engine/backends/cuda/advice.hpp"

namespace wakelab::cuda {
namespace {

/// The least of its generation. NVIDIA's PCI numbers rise with the generations, but for the P100's.
int capability_of(const system::GraphicsCard& card) {
  if (card.model >= 0x1E00) return 75;
  if (card.model >= 0x1D80) return 70;
  return card.model >= 0x1B00 || card.model >> 4U == 0x15F ? 60 : 50;
}

}  // namespace

std::string advice_on_age(int capability, int toolkit) {
  if (capability < oldest_capability)
    return "It is older than the GTX 10 series, so no driver or toolkit lets Wakelab use it.";
  if (capability >= 75 || toolkit == 12) return "";
  return "CUDA 13 has dropped cards of its age. Install the CUDA toolkit 12.8 or 12.9 and no later "
         "one, with a driver from 570 to 580, and run ./start again.";
}

Devices without_devices(const std::string& cause, int toolkit,
                        const std::vector<system::GraphicsCard>& cards) {
  int capability = 0;
  for (const system::GraphicsCard& card : cards) {
    if (card.is_nvidia()) capability = std::max(capability, capability_of(card));
  }
  if (capability == 0) return {{}, {"No NVIDIA card is in use.", cause}};
  const std::string age = advice_on_age(capability, toolkit);
  return {{}, {left_unused, age.empty() ? cause : age}, true};
}

}  // namespace wakelab::cuda
