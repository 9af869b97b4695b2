#include "app/render/report_plot.hpp"

#include <fmt/format.h>

namespace wakelab {
namespace {

/// In at most this many lines. Returns the height that they take.
double draw_headlines(ImDrawList& list, const Rect& area, const Report& report, int lines,
                      ImU32 ink) {
  Vec2 at = area.low;
  for (const std::string& text : headlines_of(report)) {
    if (at.x > area.low.x && at.x + size_of(text).x > area.high.x) {
      if (--lines == 0) break;
      at = {area.low.x, at.y + em(1.1F)};
    }
    draw_text(list, at, Vec2(0), ink, text);
    at.x += size_of(text).x + em(1.2F);
  }
  return at == area.low ? 0 : at.y + em(1.35F) - area.low.y;
}

}  // namespace

PlotAxes time_axes(const Report& report) {
  return {"t", "s", report.source.kind == Source::Kind::energy, report.scale_from,
          10 * report.noise};
}

std::vector<std::string> headlines_of(const Report& report) {
  std::vector<std::string> lines;
  for (const Change& change : report.changes()) lines.push_back(text_of(change));
  if (!lines.empty() || report.source.kind == Source::Kind::energy) return lines;
  const Reading* reading = report.reading();
  const std::vector<Term> means = reading != nullptr ? std::vector<Term>() : report.means();
  for (const Term& term : reading != nullptr ? reading->shown_terms() : means)
    lines.push_back(text_of(term));
  if (report.strouhal) lines.push_back(fmt::format("St {:.3f}", *report.strouhal));
  return lines;
}

void draw_report(ImDrawList& list, const Rect& area, const Report& report, const PlotInks& inks) {
  const Reading* reading = report.reading();
  const bool has_budgets = reading != nullptr && reading->charts.empty();
  // A profile is read from its first plot, which needs the room.
  const bool is_profile = reading != nullptr && reading->kind == InstrumentKind::line;
  const int lines = area.size().y > em(14) ? 4 : has_budgets || is_profile ? 1 : 2;
  Rect rest = area;
  rest.low.y += draw_headlines(list, area, report, lines, inks.theory);
  if (reading == nullptr) {
    std::vector<Curve> curves = report.curves();
    std::ranges::move(report.curves(true), std::back_inserter(curves));
    rest.high.y = std::min(rest.high.y, rest.low.y + rest.size().x);
    draw_plot(list, rest, curves, time_axes(report), inks);
    return;
  }
  const size_t count = has_budgets ? reading->budgets.size() : reading->charts.size();
  const Vec2 least =
      has_budgets ? Vec2(em(16), em(9)) : Vec2(em(is_profile ? 16 : 10.5F), em(6.5F));
  const Vec2 fitting = glm::max(glm::floor(rest.size() / least), 1.0);
  const int axis = fitting.y > fitting.x ? 1 : 0;
  const size_t shown = std::min(count, static_cast<size_t>(fitting[axis]));
  // A control volume's budget of mass says the least.
  const size_t first = has_budgets && shown < count ? 1 : 0;
  for (size_t n = 0; n < shown; ++n) {
    Rect part = rest;
    const double length = (rest.size()[axis] + em(0.6F)) / static_cast<double>(shown);
    part.low[axis] += static_cast<double>(n) * length;
    part.high[axis] = part.low[axis] + length - em(0.6F);
    part.high.y = std::min(part.high.y, part.low.y + part.size().x);
    if (has_budgets)
      draw_budgets(list, part, std::span(reading->budgets).subspan(first + n, 1), inks);
    if (!has_budgets) draw_charts(list, part, std::span(reading->charts).subspan(n, 1), inks);
  }
}

}  // namespace wakelab
