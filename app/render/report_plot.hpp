#pragma once

#include "app/render/readings.hpp"

namespace wakelab {

PlotAxes time_axes(const Report& report);

/// The numbers that sum a report up: means or an instrument's terms, and in a comparison both
/// flows'.
std::vector<std::string> headlines_of(const Report& report);

/// Those over as many of its plots as have room.
void draw_report(ImDrawList& list, const Rect& area, const Report& report, const PlotInks& inks);

}  // namespace wakelab
