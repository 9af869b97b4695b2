#include "engine/solver/variant.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <ranges>

#include "engine/base/error.hpp"
#include "engine/base/space.hpp"
#include "engine/physics/inputs.hpp"

namespace wakelab {
namespace {

constexpr unsigned bit(Traversal traversal) { return 1U << static_cast<int>(traversal); }
constexpr unsigned bulk = bit(Traversal::plain) | bit(Traversal::wavefront) | bit(Traversal::march);
constexpr unsigned gpu = bulk | bit(Traversal::patches);

constexpr auto keys = std::to_array<VariantKey>(
    {{"steps", &Variant::steps, 1, physics::max_steps,
      bit(Traversal::wavefront) | bit(Traversal::march) | bit(Traversal::patches) |
          bit(Traversal::tiles),
      "Steps in one pass over the grid."},
     {"cells", &Variant::cells, 1, 4, bulk, "Cells of one thread, along x."},
     {"block_x", &Variant::block_x, 1, 8192, bulk | bit(Traversal::tiles),
      "A block's threads along x. On the CPU, a tile's cells."},
     {"block_y", &Variant::block_y, 1, 256,
      bit(Traversal::plain) | bit(Traversal::march) | bit(Traversal::tiles),
      "A block's threads along y. On the CPU in 3D, a tile's rows."},
     {"layers", &Variant::layers, 0, 4096, bit(Traversal::wavefront) | bit(Traversal::march),
      "Rows or planes that a block walks through. 0 fills the GPU evenly."},
     {"resident", &Variant::resident, 1, 32, bulk,
      "Blocks that must fit on a multiprocessor, which caps the registers."},
     {"shared", &Variant::shared, -1, 100, bulk,
      "Percent of the L1 cache to use as shared memory. -1 leaves it to the driver."},
     {"patch_cells", &Variant::patch_cells, 1, 8192, gpu,
      "The most cells in a patch, which redoes the flow near a wall."},
     {"patch_threads", &Variant::patch_threads, 32, 1024, gpu, "Threads that work on one patch."}});

void set_key(std::string_view setting, Variant& variant) {
  const size_t equals = std::min(setting.size(), setting.find('='));
  const std::string_view name = trimmed(setting.substr(0, equals));
  const std::string_view number = trimmed(setting.substr(std::min(setting.size(), equals + 1)));
  const auto key = std::ranges::find(keys, name, &VariantKey::name);
  if (key == keys.end() || !key->belongs_to(variant.traversal)) {
    std::vector<std::string> known;
    for (const VariantKey& other : keys) {
      if (other.belongs_to(variant.traversal)) known.emplace_back(other.name);
    }
    throw InputError(fmt::format("{} has no setting '{}'. Use {}.", name_of(variant.traversal),
                                 name, list_in_words(known)));
  }
  int& value = variant.*key->member;
  const auto [end, error] = std::from_chars(number.data(), number.data() + number.size(), value);
  if (error != std::errc() || end != number.data() + number.size() || value < key->low ||
      value > key->high)
    throw InputError(
        fmt::format("{} must be a whole number from {} to {}.", name, key->low, key->high));
}

}  // namespace

int Variant::steps_in_a_pass(int left, int most) const {
  most = std::min({left, most, steps});
  if (traversal == Traversal::tiles || traversal == Traversal::patches) return most;
  const int even = ceil_div(left, ceil_div(left, most));
  return has_passes_of(even) ? even : 1;
}

std::span<const VariantKey> variant_keys() { return keys; }

std::string text_of(const Variant& variant) {
  std::string text(name_of(variant.traversal));
  for (const VariantKey& key : keys) {
    const bool is_automatic = key.low < 1 && variant.*key.member == key.low;
    if (key.belongs_to(variant.traversal) && !is_automatic)
      text += fmt::format(",{}={}", key.name, variant.*key.member);
  }
  return text;
}

Traversal traversal_in(std::string_view text) {
  const std::string_view name = trimmed(text.substr(0, text.find(',')));
  if (const auto traversal = from_name<Traversal>(name)) return *traversal;
  throw InputError(
      fmt::format("there is no kernel '{}'. Use {}.", name, list_in_words(all_names<Traversal>())));
}

Variant with_keys_in(std::string_view text, Variant base) {
  for (const auto setting : std::views::split(text, ',') | std::views::drop(1))
    set_key({setting.begin(), setting.end()}, base);
  return base;
}

}  // namespace wakelab
