#include "app/render/readings.hpp"

#include <fmt/format.h>

namespace wakelab {
namespace {

Rect column_of(const Rect& area, size_t n, size_t count) {
  const double width = (area.size().x + em(0.8F)) / static_cast<double>(count);
  const double left = area.low.x + static_cast<double>(n) * width;
  return {{left, area.low.y}, {left + width - em(0.8F), area.high.y}};
}

void draw_budget(ImDrawList& list, const Rect& area, const Budget& budget, double largest,
                 const PlotInks& inks) {
  const double row =
      std::min<double>(em(1.3F), area.size().y / static_cast<double>(budget.terms.size() + 1));
  draw_text(list, area.low + Vec2(0, row / 2), {0, 0.5}, inks.text,
            fmt::format("{} ({})", budget.title, budget.unit));
  Vec2 range(0);
  double labels = 0;
  for (const Term& term : budget.terms) {
    range = {std::min(range.x, term.value), std::max(range.y, term.value)};
    labels = std::max(labels, size_of(term.label).x);
  }
  range.y = std::max(range.y, range.x + largest);
  const int decimals = std::clamp(2 - static_cast<int>(std::floor(std::log10(largest))), 0, 8);
  const double values =
      area.low.x + labels + em(0.5F) + size_of(fmt::format("{:.{}f}", -largest, decimals)).x;
  const auto place = [&](double value) {
    return std::lerp(values + em(0.5F), area.high.x,
                     (value - range.x) / std::max(range.y - range.x, 1e-12));
  };
  double y = area.low.y + 1.5 * row;
  for (const Term& term : budget.terms) {
    const ImU32 colour = term.is_total ? inks.curves[0] : inks.theory;
    draw_text(list, {area.low.x, y}, {0, 0.5}, colour, term.label);
    draw_text(list, {values, y}, {1, 0.5}, colour,
              fmt::format("{:.{}f}", rounded(term.shown(), 1, decimals + 1) + 0.0, decimals));
    if (area.high.x > values + em(1.5F))
      list.AddRectFilled(im({place(std::min(term.value, 0.0)), y - 0.3 * row}),
                         im({place(std::max(term.value, 0.0)) + 1, y + 0.3 * row}),
                         inks.curves[term.is_total ? 0 : 1]);
    y += row;
  }
}

/// With a dark edge, so that it shows on any field.
void trace(const Page& page, const std::vector<Vec3>& points, ImU32 colour) {
  for (const bool is_edge : {true, false}) {
    for (const Vec3& point : points) page.list.PathLineToMergeDuplicate(im(page.place(point)));
    page.list.PathStroke(is_edge ? im(page.look.surround, 0.55) : colour, 0,
                         em(is_edge ? 0.26F : 0.11F));
  }
}

void trace_box(const Page& page, const Box& box, ImU32 colour) {
  for_each_edge(box, [&](const Vec3& from, const Vec3& to) { trace(page, {from, to}, colour); });
}

void draw_profile(const Page& page, const Subject& subject, const Reading& reading, ImU32 colour) {
  const double length = glm::distance(reading.path.front(), reading.path.back());
  const double seconds =
      std::min(0.6 * length, page.camera.area.size().x / 7) / subject.reference.speed;
  const size_t stride = ceil_div(reading.path.size(), 14);
  std::vector<Vec3> tips;
  for (size_t n = 0; n < reading.path.size(); ++n) {
    tips.push_back(reading.path[n] + seconds * reading.velocities[n]);
    if (n % stride == stride / 2)
      page.arrow(page.place(reading.path[n]), page.place(tips.back()), colour, em(0.09F));
  }
  trace(page, tips, colour);
}

void draw_instrument(Page& page, const Subject& subject, const Instrument& instrument,
                     const Reading* reading) {
  const bool is_plotted = subject.scene.view.plot == instrument.name;
  const ImU32 colour = is_plotted ? page.ink() : page.ink(0.55);
  using enum InstrumentKind;
  if (instrument.is_straight()) trace(page, {instrument.from, instrument.to}, colour);
  if (instrument.kind == volume || instrument.kind == loop)
    trace_box(page, instrument.box(), colour);
  if (instrument.kind == streamline)
    page.list.AddCircle(im(page.place(instrument.from)), em(0.35F), colour, 24, em(0.12F));
  if (reading == nullptr || reading->path.empty()) return;
  if (instrument.kind == line) draw_profile(page, subject, *reading, colour);
  if (instrument.kind == streamline) trace(page, reading->path, colour);
  for (size_t n = 1; instrument.kind == loop && n < reading->path.size(); ++n)
    page.arrow(page.place(reading->path[n - 1]),
               page.place(glm::mix(reading->path[n - 1], reading->path[n], 0.53)), colour,
               em(0.14F));
  for (const Vec3& mark : reading->marks) {
    const Vec2 at = page.place(mark);
    page.list.AddCircleFilled(im(at), em(0.36F), im(page.look.surround, 0.8));
    page.list.AddCircleFilled(im(at), em(0.24F), im(page.look.accents[2], 1));
    if (is_plotted && &mark == reading->marks.data())
      page.label(at + Vec2(em(0.4F), -em(0.7F)), {0, 1},
                 instrument.kind == surface ? "Separation" : "Bernoulli fails from here",
                 im(page.look.accents[2], 1));
  }
}

}  // namespace

std::string text_of(const Term& term) {
  if (term.unit == "%")
    return fmt::format("{} {:.{}f} %", term.label, 100 * term.shown(),
                       std::abs(term.value) < 0.01 ? 2 : 1);
  return fmt::format("{} {}{}{}", term.label, brief(term.shown()),
                     term.unit == "°" || term.unit.empty() ? "" : " ", term.unit);
}

std::string text_of(const Change& change) {
  const Term& after = change.after;
  const double rise = after.shown() - change.before;
  const bool has_share =
      std::abs(change.before) > 0.2 * std::abs(rise) && change.before * after.shown() > 0;
  return fmt::format("{} {} → {}{}{} ({})", after.label, brief(change.before), brief(after.shown()),
                     after.unit.empty() ? "" : " ", after.unit,
                     has_share
                         ? fmt::format("{:+.1f} %", rounded(100 * rise / change.before, 1, 2) + 0.0)
                         : fmt::format("{:+.2g}", rise));
}

std::string draw_charts(ImDrawList& list, const Rect& area, std::span<const Chart> charts,
                        const PlotInks& inks, const std::optional<Vec2>& pointer) {
  std::string values;
  for (size_t n = 0; n < charts.size(); ++n) {
    const Chart& chart = charts[n];
    values += draw_plot(list, column_of(area, n, charts.size()), chart.curves,
                        {.x_name = chart.x_name,
                         .x_unit = chart.x_unit,
                         .least_room = chart.least_room,
                         .marks = chart.marks},
                        inks, pointer);
  }
  return values;
}

void draw_budgets(ImDrawList& list, const Rect& area, std::span<const Budget> budgets,
                  const PlotInks& inks) {
  std::map<std::string, double> largest;  // by unit, so that a budget of next to nothing looks so
  for (const Budget& budget : budgets) {
    for (const Term& term : budget.terms)
      largest[budget.unit] =
          std::max({largest[budget.unit], std::abs(term.value), 100 * term.noise, 1e-12});
  }
  for (size_t n = 0; n < budgets.size(); ++n)
    draw_budget(list, column_of(area, n, budgets.size()), budgets[n], largest[budgets[n].unit],
                inks);
}

void draw_instruments(Page& page, const Subject& subject, const Report* report) {
  if (const std::optional<Rect>& area = subject.scene.lesson.area) {
    trace_box(page, {{area->low, subject.scene.slice()}, {area->high, subject.scene.slice()}},
              im(page.look.accents[2], 0.9));
    page.label(page.place({area->low.x, area->high.y, subject.scene.slice()}) - Vec2(0, em(0.3F)),
               {0, 1}, "Draw in here", im(page.look.accents[2], 1));
  }
  for (const Instrument& instrument : subject.scene.instruments) {
    const Reading* own = nullptr;
    for (size_t n = 0; report != nullptr && n < report->readings.size(); ++n) {
      if (report->readings[n].name == instrument.name &&
          report->readings[n].kind == instrument.kind)
        own = &report->readings[n];
    }
    draw_instrument(page, subject, instrument, own);
  }
}

}  // namespace wakelab
