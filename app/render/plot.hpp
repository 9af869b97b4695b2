#pragma once

#include <optional>
#include <span>

#include "app/render/gui.hpp"
#include "engine/analysis/chart.hpp"

namespace wakelab {

struct PlotAxes {
  std::string x_name;
  std::string x_unit;
  bool y_from_zero = false;
  /// Before this x, only values that last a tenth of the plot are kept in range. So a jolt does not
  /// flatten the curve, but the level from before a change stays in sight.
  double scale_from = -infinity;
  double least_room = 1e-9;            // above and below the values
  std::span<const double> marks = {};  // upright lines
};

struct PlotInks {
  ImU32 text;
  ImU32 grid;
  ImU32 theory;
  std::array<ImU32, 3> curves;
};

/// A line plot with axes and a key. If `pointer` is over it, it is marked, and the values there
/// are returned.
std::string draw_plot(ImDrawList& list, const Rect& area, std::span<const Curve> curves,
                      const PlotAxes& axes, const PlotInks& inks,
                      const std::optional<Vec2>& pointer = {});

/// The ranges of the two axes.
Rect extent_of(std::span<const Curve> curves, const PlotAxes& axes);

}  // namespace wakelab
