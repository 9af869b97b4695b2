// Bernoulli's three pressures along the streamline through a point.
#include "engine/instruments/instruments.hpp"

namespace wakelab {
namespace {

/// By the midpoint rule, until it leaves the fluid, stops or closes.
std::vector<Vec3> follow(Sampler& flow, const Vec3& start, double step) {
  const auto heading = [&](const Vec3& at) {
    const auto value = flow.grid.bounds().distance(at) > 0 ? std::nullopt : flow.at(at);
    return value && glm::length(value->velocity) > 1e-4 * flow.reference.speed
               ? std::optional(glm::normalize(value->velocity))
               : std::nullopt;
  };
  std::vector<Vec3> points;
  for (Vec3 at = start; points.size() < 1500;) {
    const auto first = heading(at);
    const auto middle = first ? heading(at + *first * step / 2.0) : std::nullopt;
    if (first) points.push_back(at);
    if (!middle || glm::dot(*first, *middle) < 0 ||
        (points.size() > 4 && glm::distance(at, start) < std::abs(step)))
      break;
    at += *middle * step;
  }
  return points;
}

}  // namespace

void read_streamline(Sampler& flow, const Instrument& streamline, Reading& reading) {
  const double step = std::max(flow.grid.spacing, glm::length(flow.spec.domain.size) / 500);
  const std::vector<Vec3> ahead = follow(flow, streamline.from, step);
  const bool is_closed = ahead.size() > 4 && glm::distance(ahead.back(), streamline.from) < step;
  if (!is_closed) reading.path = follow(flow, streamline.from, -step);
  std::ranges::reverse(reading.path);
  if (!reading.path.empty()) reading.path.pop_back();
  const double here = static_cast<double>(reading.path.size()) * step;
  reading.path.insert(reading.path.end(), ahead.begin(), ahead.end());
  if (reading.path.size() < 3) {
    reading.note = "The fluid does not move there.";
    return;
  }
  Chart chart{
      "Distance along it", "m", {{"Static", "Pa"}, {"Dynamic", "Pa"}, {"Total", "Pa"}}, {here}};
  const double density = flow.reference.density;
  for (size_t n = 0; n < reading.path.size(); ++n) {
    const PointValue value = flow.at(reading.path[n]).value_or(PointValue{});
    const double dynamic = density * glm::dot(value.velocity, value.velocity) / 2;
    const double potential =
        -density * glm::dot(flow.spec.fluid.acceleration, reading.path[n] - reading.path[0]);
    const Vec3 parts(value.pressure, dynamic, value.pressure + dynamic + potential);
    for (int k = 0; k < 3; ++k) chart.curves[k].add(static_cast<double>(n) * step, parts[k]);
  }
  const Signal total = chart.curves[2].signal;
  const double peak = std::ranges::max(chart.curves[1].signal.values);
  chart.curves.push_back({"Bernoulli",
                          "Pa",
                          {{0, total.times.back()}, {total.values[0], total.values[0]}},
                          Curve::Style::dashed});
  reading.charts = {chart};
  // The losses are shares of the highest dynamic pressure on the way. They can pass 100 %, and
  // friction from faster fluid can give some back, so the screen has the pressures themselves.
  const double at_point = interpolated(total, here).value_or(total.values.back());
  reading.terms = {
      {"loss_to_point", "Loss up to here", (total.values[0] - at_point) / peak, "%"},
      {"loss", "Loss in all", (total.values[0] - total.values.back()) / peak, "%"},
      {"static_min", "Least static", std::ranges::min(chart.curves[0].signal.values), "Pa"},
      {"dynamic_max", "Most dynamic", peak, "Pa"},
      {"total_start", "Total upstream", total.values[0], "Pa"},
      {"total_at_point", "At its handle", at_point, "Pa"},
      {"total_end", "Downstream", total.values.back(), "Pa"}};
  reading.first_shown = 4;
  const auto strays = std::ranges::find_if(
      total.values, [&](double value) { return std::abs(value - total.values[0]) > 0.1 * peak; });
  if (strays != total.values.end()) reading.marks = {reading.path[strays - total.values.begin()]};
}

}  // namespace wakelab
