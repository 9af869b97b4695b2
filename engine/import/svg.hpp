// An SVG drawing as an image. All that is painted is solid, except that white paint rubs out.
#pragma once

#include "engine/scene/figure.hpp"

namespace wakelab::svg {

using Outline = std::shared_ptr<const std::vector<Path>>;

/// The fill or the stroke of one shape, on the page.
struct Paint {
  Outline loops;
  bool is_even_odd = false;
  double paleness = 0;
  std::vector<Outline> clips = {};

  [[nodiscard]] bool is_white() const { return paleness >= 0.99; }
};

/// In the order in which they are laid on. Throws InputError.
std::vector<Paint> paints_of(std::string_view text);

/// Of just the part that has something in it, 2048 pixels long. Throws InputError.
Bitmap bitmap_of(const std::vector<Paint>& paints);

}  // namespace wakelab::svg
