#include "engine/base/linux/fast_graphics.hpp"

#include <algorithm>
#include <array>

namespace wakelab::system {

Variables fast_graphics_variables(const std::vector<GraphicsCard>& cards, bool has_battery) {
  const auto primary = std::ranges::find(cards, true, &GraphicsCard::is_primary);
  if (cards.size() < 2 || primary == cards.end() || primary->is_nvidia()) return {};
  if (std::ranges::count(cards, "nvidia", &GraphicsCard::driver) > 0)
    return {{"__NV_PRIME_RENDER_OFFLOAD", "1"}, {"__GLX_VENDOR_LIBRARY_NAME", "nvidia"}};
  // Mesa's means "the other card", which on a desktop may be the slow one.
  const bool has_other = std::ranges::any_of(
      cards, [](const GraphicsCard& card) { return !card.is_primary && !card.is_nvidia(); });
  return has_battery && has_other ? Variables{{"DRI_PRIME", "1"}} : Variables{};
}

bool with_fast_graphics(const std::function<bool()>& open) {
  std::error_code absent;
  const bool has_battery = std::ranges::any_of(
      std::filesystem::directory_iterator("/sys/class/power_supply", absent),
      [](const auto& supply) { return supply.path().filename().string().starts_with("BAT"); });
  const Variables variables = fast_graphics_variables(graphics_cards(), has_battery);
  if (variables.empty() ||
      std::ranges::any_of(
          std::array{"DRI_PRIME", "__NV_PRIME_RENDER_OFFLOAD", "__GLX_VENDOR_LIBRARY_NAME"},
          [](const char* name) { return environment(name).has_value(); }))
    return open();
  for (const auto& [name, value] : variables) set_environment(name, value);
  if (open()) return true;
  for (const auto& [name, value] : variables) unsetenv(name);
  return open();
}

}  // namespace wakelab::system
