#include "app/render/plot.hpp"

#include <fmt/format.h>

#include <cmath>

namespace wakelab {
namespace {

std::string with_unit(const std::string& label, const std::string& unit) {
  return unit.empty() ? label : fmt::format("{} ({})", label, unit);
}

/// Maps data to the window.
struct Frame2d {
  Rect data;
  Rect area;

  [[nodiscard]] Vec2 operator()(const Vec2& point) const {
    const Vec2 share = glm::clamp((point - data.low) / data.size(), -1.0, 2.0);
    return {area.low.x + share.x * area.size().x, area.high.y - share.y * area.size().y};
  }
};

/// Round values between `low` and `high`, about `count` of them.
std::vector<double> ticks_between(double low, double high, double count) {
  const double rough = (high - low) / std::max(count, 1.0);
  const double decade = std::pow(10, std::floor(std::log10(rough)));
  const double step = decade * (rough > 7 * decade     ? 10
                                : rough > 3 * decade   ? 5
                                : rough > 1.4 * decade ? 2
                                                       : 1);
  std::vector<double> ticks;
  for (int n = 0; n < 100 && (std::ceil(low / step) + n) * step <= high; ++n)
    ticks.push_back((std::ceil(low / step) + n) * step);
  return ticks;
}

void draw_axes(ImDrawList& list, const Frame2d& frame, const PlotAxes& axes, ImU32 ink,
               ImU32 faint) {
  const Rect& area = frame.area;
  std::string title = with_unit(axes.x_name, axes.x_unit);
  // The numbers matter more than the name.
  for (const std::string& shorter :
       {with_unit(axes.x_name.substr(0, axes.x_name.find(' ')), axes.x_unit), axes.x_unit}) {
    if (!axes.x_unit.empty() && size_of(title).x > 0.3 * area.size().x) title = shorter;
  }
  draw_text(list, area.high + Vec2(0, em(0.2F)), {1, 0}, ink, title);
  for (const double x : ticks_between(frame.data.low.x, frame.data.high.x, area.size().x / em(4))) {
    const double at = std::round(frame({x, 0}).x);
    list.AddRectFilled(im({at, area.low.y}), im({at + 1, area.high.y}), faint);
    if (at + em(1.6F) < area.high.x - ImGui::CalcTextSize(title.c_str()).x)
      draw_text(list, {at, area.high.y + em(0.2F)}, {0.5, 0}, ink, brief(x, 6));
  }
  double labelled = infinity;
  for (const double y :
       ticks_between(frame.data.low.y, frame.data.high.y, std::max(3.3, area.size().y / em(2)))) {
    const double at = std::round(frame({0, y}).y);
    list.AddRectFilled(im({area.low.x, at}), im({area.high.x, at + 1}), faint);
    if (labelled - at < em(0.85F)) continue;
    draw_text(list, {area.low.x - em(0.35F), at}, {1, 0.5}, ink, brief(y, 4));
    labelled = at;
  }
}

/// Of the points in each column of pixels, only the lowest and the highest are drawn.
void draw_curve(ImDrawList& list, const Frame2d& frame, const Signal& signal, ImU32 colour) {
  for (size_t first = 0, end = 0; first < signal.times.size(); first = end) {
    const double limit = signal.times[first] + 2 * frame.data.size().x / frame.area.size().x;
    end = std::max<size_t>(first + 1,
                           std::ranges::lower_bound(signal.times, limit) - signal.times.begin());
    const auto [low, high] =
        std::minmax_element(signal.values.begin() + first, signal.values.begin() + end);
    for (const auto at : {std::min(low, high), std::max(low, high)}) {
      list.PathLineToMergeDuplicate(im(frame({signal.times[at - signal.values.begin()], *at})));
    }
  }
  list.PathStroke(colour, 0, em(0.1F));
}

void draw_dashes(ImDrawList& list, const Frame2d& frame, const Signal& signal, ImU32 colour) {
  const double dash = em(0.35F);
  double gone = 0;
  for (size_t n = 1; n < signal.times.size(); ++n) {
    const Vec2 from = frame({signal.times[n - 1], signal.values[n - 1]});
    const Vec2 to = frame({signal.times[n], signal.values[n]});
    const double length = glm::distance(from, to);
    for (int k = static_cast<int>(gone / dash / 2); length > 0 && 2 * k * dash < gone + length;
         ++k) {
      const Vec2 part = glm::clamp((Vec2(2 * k, 2 * k + 1) * dash - gone) / length, 0.0, 1.0);
      if (part.y > part.x)
        list.AddLine(im(glm::mix(from, to, part.x) - 0.5), im(glm::mix(from, to, part.y) - 0.5),
                     colour, em(0.1F));
    }
    gone += length;
  }
}

void draw_dots(ImDrawList& list, const Frame2d& frame, const Curve& curve, ImU32 colour) {
  for (size_t n = 0; n < curve.signal.times.size(); ++n) {
    const Vec2 point(curve.signal.times[n], curve.signal.values[n]);
    const Vec2 error(0, n < curve.errors.size() ? curve.errors[n] : 0);
    list.AddLine(im(frame(point - error) - 0.5), im(frame(point + error) - 0.5), colour, em(0.1F));
    list.AddCircleFilled(im(frame(point)), em(curve.ink < 0 ? 0.16F : 0.24F), colour);
  }
}

ImU32 colour_of(std::span<const Curve> curves, size_t n, const PlotInks& inks) {
  const bool is_theory = curves[n].ink < 0 && curves[n].style != Curve::Style::line;
  return is_theory ? inks.theory
                   : inks.curves[(curves[n].ink < 0 ? n : curves[n].ink) % inks.curves.size()];
}

/// From `left`, or from further out if it is long. Names for which there is still no room are left
/// out.
void draw_key(ImDrawList& list, const Rect& area, double left, std::span<const Curve> curves,
              const PlotInks& inks) {
  std::vector<std::string> labels;
  double width = -em(0.8F);
  for (const Curve& curve : curves) {
    const bool shares_unit = !labels.empty() && curve.unit == curves[0].unit;
    width += size_of(labels.emplace_back(with_unit(curve.label, shares_unit ? "" : curve.unit))).x +
             em(0.8F);
  }
  Vec2 at(std::max(area.low.x, std::min(left, area.high.x - width)), area.low.y);
  for (size_t c = 0; c < labels.size() && (c == 0 || at.x + size_of(labels[c]).x < area.high.x + 1);
       ++c) {
    draw_text(list, at, Vec2(0), colour_of(curves, c, inks), labels[c]);
    at.x += size_of(labels[c]).x + em(0.8F);
  }
}

std::string show_values(ImDrawList& list, const Frame2d& frame, std::span<const Curve> curves,
                        const PlotAxes& axes, const PlotInks& inks, double at) {
  const double x =
      frame.data.low.x + (at - frame.area.low.x) / frame.area.size().x * frame.data.size().x;
  list.AddLine(im(frame({x, frame.data.low.y})), im(frame({x, frame.data.high.y})), inks.text);
  std::string text = fmt::format("{} = {:.5g} {}", axes.x_name, x, axes.x_unit);
  for (size_t c = 0; c < curves.size(); ++c) {
    const Signal& signal = curves[c].signal;
    const size_t n = std::ranges::lower_bound(signal.times, x) - signal.times.begin();
    if (n == signal.times.size()) continue;
    list.AddCircleFilled(im(frame({signal.times[n], signal.values[n]})), em(0.2F),
                         colour_of(curves, c, inks));
    text += fmt::format("\n{} = {:.5g} {}", curves[c].label, signal.values[n], curves[c].unit);
  }
  return text;
}

}  // namespace

Rect extent_of(std::span<const Curve> curves, const PlotAxes& axes) {
  Rect all;
  Rect scaled;
  for (const Curve& curve : curves) {
    for (size_t n = 0; n < curve.signal.times.size(); ++n) {
      const Vec2 point(curve.signal.times[n], curve.signal.values[n]);
      all.include(point);
      if (point.x >= axes.scale_from) scaled.include(point);
    }
    if (curve.signal.times.empty() || curve.signal.times[0] >= axes.scale_from) continue;
    std::vector<double> values = curve.signal.values;
    const auto tenth = std::ssize(values) / 10;
    for (const auto rank : {values.begin() + tenth, values.end() - 1 - tenth}) {
      std::ranges::nth_element(values, rank);
      scaled.include(Vec2(axes.scale_from, *rank));
    }
  }
  if (!all.empty() && curves[0].style == Curve::Style::dots) {
    const double margin = all.size().x > 0 ? all.size().x / 25 : std::abs(all.low.x) / 10 + 1e-3;
    all.low.x -= margin;
    all.high.x += margin;
  }
  if (all.empty() || all.size().x <= 0) return {Vec2(0), Vec2(1)};
  if (scaled.empty()) scaled = all;
  // A steady value is shown as flat, not as its rounding errors.
  const double room =
      std::max({0.12 * scaled.size().y, 0.01 * std::abs(scaled.centre().y), axes.least_room});
  return {{all.low.x, axes.y_from_zero ? 0 : scaled.low.y - room},
          {all.high.x, scaled.high.y + room}};
}

std::string draw_plot(ImDrawList& list, const Rect& area, std::span<const Curve> curves,
                      const PlotAxes& axes, const PlotInks& inks,
                      const std::optional<Vec2>& pointer) {
  const Frame2d frame{extent_of(curves, axes),
                      {area.low + Vec2(em(3.4F), em(1.4F)), area.high - Vec2(0, em(1.3F))}};
  if (frame.area.size().x < em(2) || frame.area.size().y < em(1)) return {};
  draw_axes(list, frame, axes, inks.text, inks.grid);

  draw_key(list, area, frame.area.low.x, curves, inks);
  list.PushClipRect(im(frame.area.low), im(frame.area.high), true);
  for (const double x : axes.marks)
    draw_dashes(list, frame, {{x, x}, {frame.data.low.y, frame.data.high.y}}, inks.text);
  for (size_t c = 0; c < curves.size(); ++c) {
    switch (curves[c].style) {
      case Curve::Style::line:
        draw_curve(list, frame, curves[c].signal, colour_of(curves, c, inks));
        break;
      case Curve::Style::dashed:
        draw_dashes(list, frame, curves[c].signal, colour_of(curves, c, inks));
        break;
      case Curve::Style::dots: draw_dots(list, frame, curves[c], colour_of(curves, c, inks)); break;
    }
  }
  std::string values;
  if (pointer && frame.area.distance(*pointer) == 0)
    values = show_values(list, frame, curves, axes, inks, pointer->x);
  list.PopClipRect();
  return values;
}

}  // namespace wakelab
