// The ways to step a grid. They differ in speed, and give the same flow to rounding.
#pragma once

#include <bit>
#include <string>
#include <vector>

#include "engine/base/names.hpp"

namespace wakelab {

enum class Traversal {
  plain,      // each cell pulls from its neighbours, one step a pass
  wavefront,  // GPU, 2D: several steps a pass, in registers
  march,      // GPU, 3D, stored moments: tiles that march in z
  patches,    // GPU, small grids: patches cover the grid, so a pass is one launch
  tiles,      // CPU: several steps a pass over tiles that stay in cache
};

constexpr auto names(Traversal /*tag*/) {
  using enum Traversal;
  return std::to_array<Named<Traversal>>({{plain, "plain"},
                                          {wavefront, "wavefront"},
                                          {march, "march"},
                                          {patches, "patches"},
                                          {tiles, "tiles"}});
}

/// `variant_keys` explains the numbers.
struct Variant {
  Traversal traversal = Traversal::plain;
  int steps = 1;
  int cells = 1;
  int block_x = 128;
  int block_y = 1;
  int layers = 0;
  int resident = 1;
  int shared = -1;
  int patch_cells = 0;
  int patch_threads = 0;

  /// Whether a patch holds the cells around its boundary nodes too.
  [[nodiscard]] bool fills_patches() const { return steps > 1 || traversal == Traversal::patches; }
  /// Whether a GPU has a bulk kernel for passes of this length. The steps between two controls, or
  /// two moves of the free bodies, are a power of two, which the shorter passes make up.
  [[nodiscard]] bool has_passes_of(int length) const {
    return length == 1 ||
           (length <= steps &&
            length >= static_cast<int>(std::bit_floor(static_cast<unsigned>(steps))));
  }
  /// Of the next pass, when this many are left, and none may be longer than `most`.
  [[nodiscard]] int steps_in_a_pass(int left, int most) const;
  bool operator==(const Variant&) const = default;
};

struct VariantKey {
  std::string_view name;
  int Variant::*member;
  int low;
  int high;
  unsigned traversals;  // a bit for each that has this key
  const char* help;

  [[nodiscard]] bool belongs_to(Traversal traversal) const {
    return ((traversals >> static_cast<int>(traversal)) & 1U) != 0;
  }
};

std::span<const VariantKey> variant_keys();

/// As in "tiles,steps=4,block_x=512,block_y=1".
std::string text_of(const Variant& variant);

/// These read that text: the traversal, then the keys, which change `base`. They throw InputError.
Traversal traversal_in(std::string_view text);
Variant with_keys_in(std::string_view text, Variant base);

}  // namespace wakelab
