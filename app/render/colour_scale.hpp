#pragma once

#include "engine/pictures/frame.hpp"
#include "engine/setup/reference.hpp"

namespace wakelab {

std::string_view label_of(Field field);  // "Total pressure"
std::string_view unit_of(Field field);

/// Which colours stand for which values.
struct ColourScale {
  Field field = Field::speed;
  Colormap map = Colormap::aurora;  // never automatic
  Vec2 range{0, 1};
  double zero = 0;  // the ambient density, pressure or temperature

  /// The values at the ends of the palette, less `zero`, on which a diverging one is centred.
  [[nodiscard]] Vec2 palette_ends() const;
  bool operator==(const ColourScale&) const = default;
};

struct Scales {
  ColourScale field;
  ColourScale speed;  // of vortices, streamlines in 3D and arrows
  ColourScale haze;
  ColourScale surface = {};      // of the bodies in 3D
  ColourScale temperature = {};  // of isotherms
  bool operator==(const Scales&) const = default;
};

/// The scene's own range, or else a round one that moves only when the flow has clearly left it.
class AutoRange {
 public:
  /// Vorticity is scaled by this reference's length from now on, so that painting leaves it alone.
  explicit AutoRange(const Reference& reference) : length_(reference.length) {}

  Scales update(const Scene& scene, const Reference& reference, const Frame& frame);

  bool is_frozen = false;

 private:
  void follow_heat(const HeatScales& heat, const Frame& frame);
  [[nodiscard]] Vec2 range_of(Field field, const Reference& reference, const Frame& frame) const;

  double length_;
  double speed_ = 0;
  double pressure_ = 0;
  Vec2 warmth_{0};  // below the ambient temperature, and above it
};

}  // namespace wakelab
