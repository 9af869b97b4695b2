// What the instruments show, in the plots and on the picture.
#pragma once

#include "app/render/overlays.hpp"

namespace wakelab {

/// "Error 0.40 %"
std::string text_of(const Term& term);

/// "Cd 1.32 → 1.1 (-16.7 %)". From next to nothing, the change is a difference and not a share.
std::string text_of(const Change& change);

/// Side by side. Returns the values under the pointer, as `draw_plot` does.
std::string draw_charts(ImDrawList& list, const Rect& area, std::span<const Chart> charts,
                        const PlotInks& inks, const std::optional<Vec2>& pointer = {});
/// Side by side, as bars.
void draw_budgets(ImDrawList& list, const Rect& area, std::span<const Budget> budgets,
                  const PlotInks& inks);

/// And a lesson's drawing area. `report` may be null.
void draw_instruments(Page& page, const Subject& subject, const Report* report);

}  // namespace wakelab
