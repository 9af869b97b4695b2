#include "engine/base/linux/fast_graphics.hpp"

#include <gtest/gtest.h>

namespace wakelab {
namespace {

TEST(FastGraphics, are_asked_for_only_where_a_slower_card_drives_the_screen) {
  const system::GraphicsCard intel{0x8086, 0x9A49, true, "i915"};
  const system::GraphicsCard radeon{0x1002, 0x73FF, false, "amdgpu"};
  const auto first = [](const std::vector<system::GraphicsCard>& cards, bool has_battery) {
    const system::Variables variables = system::fast_graphics_variables(cards, has_battery);
    return std::string(variables.empty() ? "" : variables[0].first);
  };
  EXPECT_EQ(first({intel, {0x10DE, 0x25A2, false, "nvidia"}}, true), "__NV_PRIME_RENDER_OFFLOAD");
  EXPECT_EQ(first({intel, {0x10DE, 0x25A2, false, "nouveau"}}, true), "");
  EXPECT_EQ(first({radeon, {0x10DE, 0x2503, true, "nvidia"}}, false), "");
  EXPECT_EQ(first({intel, radeon}, true), "DRI_PRIME");
  EXPECT_EQ(first({intel, radeon}, false), "");
  EXPECT_EQ(first({intel}, true), "");
}

}  // namespace
}  // namespace wakelab
