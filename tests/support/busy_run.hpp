// A run in which everything happens, and all that there is to compare of it.
#pragma once

#include "tests/support/flows.hpp"

namespace wakelab {

/// On top of the busy scene: an unsteady inflow, jets, a formula's motion, and events.
Scene with_everything(const Scheme& scheme, const Settings& levels);

/// On the way, a user drags a body, paints and erases a stroke, and changes a side.
void use_until(Run& run, int64_t end);
constexpr int64_t last_step = 300;

/// Every stored bit of the fluid, the clock, the bodies' places and what has been measured.
struct Bits {
  std::vector<double> numbers;
  std::vector<std::pair<std::vector<uint8_t>, std::vector<std::byte>>> blocks;
  bool operator==(const Bits&) const = default;
};
Bits bits_of(const FlowView& flow);

}  // namespace wakelab
