// The line probe: a profile of velocity and pressure.
#include "engine/instruments/heat_theory.hpp"
#include "engine/instruments/instruments.hpp"
#include "engine/instruments/theory.hpp"

namespace wakelab {
namespace {

/// `error` has the key and the label of its term.
void add_theory(const ProfileTheory& theory, std::vector<Curve>& curves, Term error,
                Reading& reading) {
  const Signal measured = curves[theory.component].signal;
  Curve curve{theory.name,
              curves[0].unit,
              {},
              theory.points.empty() ? Curve::Style::dashed : Curve::Style::dots};
  for (const Vec2& point : theory.points) curve.add(point.x, point.y);
  for (size_t n = 0; theory.value && n < reading.path.size(); ++n) {
    if (const auto value = theory.value(reading.path[n])) curve.add(measured.times[n], *value);
  }
  Vec2 squares(0);
  double scale = theory.scale;
  for (size_t n = 0; n < curve.signal.times.size(); ++n) {
    if (const auto own = interpolated(measured, curve.signal.times[n]))
      squares += Vec2(std::pow(*own - curve.signal.values[n], 2), 1);
    if (theory.scale == 0) scale = std::max(scale, std::abs(curve.signal.values[n]));
  }
  if (squares.y == 0 || scale == 0) return;
  curves.push_back(curve);
  error.value = std::sqrt(squares.x / squares.y) / scale;
  reading.terms.insert(reading.terms.begin(), error);
}

/// Its chart comes second, before the pressure's.
void add_temperature(Sampler& flow, const Instrument& line, int axis, Reading& reading) {
  Chart chart{reading.charts[0].x_name, "m", {{"Temperature", "°C"}}};
  for (const Vec3& at : reading.path) {
    if (const auto value = flow.temperature_at(at)) chart.curves[0].add(at[axis], *value);
  }
  const Signal& signal = chart.curves[0].signal;
  if (signal.values.empty()) return;
  const auto [least, most] = std::ranges::minmax(signal.values);
  reading.terms.insert(reading.terms.begin(), {{"temperature_max", "Most T", most, "°C"},
                                               {"temperature_min", "Least T", least, "°C"}});
  if (const ProfileTheory theory = temperature_theory(flow, line); !theory.name.empty())
    add_theory(theory, chart.curves, {"temperature_error", "Error in T", 0, "%"}, reading);
  reading.charts.insert(reading.charts.begin() + 1, std::move(chart));
}

}  // namespace

void read_line(Sampler& flow, const Instrument& line, Reading& reading) {
  const int axis = longest_axis(line.box().size());
  const auto [from, to] = line.from[axis] <= line.to[axis] ? std::pair(line.from, line.to)
                                                           : std::pair(line.to, line.from);
  const double length = glm::distance(from, to);
  if (length < flow.grid.spacing) {
    reading.note = "The line is shorter than a cell.";
    return;
  }
  // To the right of a line that runs up, and up from one that runs to the right.
  const Vec3 across = Vec3(to.y - from.y, from.x - to.x, 0) / length * (axis == 0 ? -1.0 : 1.0);
  const int count =
      static_cast<int>(std::clamp(std::round(length / flow.grid.spacing), 8.0, 256.0));
  Chart velocity{{"xyz"[axis]}, "m"};
  Chart pressure{
      velocity.x_name, "m", {{"Pressure", "Pa"}}, {}, 0.02 * flow.reference.dynamic_pressure()};
  for (int k = 0; k < flow.grid.dimension(); ++k) velocity.curves.push_back({{"uvw"[k]}, "m/s"});
  double rate = 0;
  Vec2 range(infinity, -infinity);
  for (int n = 0; n < count; ++n) {
    const Vec3 at = reading.path.emplace_back(glm::mix(from, to, (n + 0.5) / count));
    const std::optional<PointValue> value = flow.at(at);
    const Vec3 u = reading.velocities.emplace_back(value.value_or(PointValue{}).velocity);
    for (int k = 0; k < flow.grid.dimension(); ++k) velocity.curves[k].add(at[axis], u[k]);
    if (value) pressure.curves[0].add(at[axis], value->pressure);
    rate += glm::dot(u, across) * length / count;
    range = {std::min(range.x, u.x), std::max(range.y, u.x)};
  }
  reading.charts = {velocity, pressure};
  reading.terms = {{"flow_rate", "Flow", rate, "m²/s"},
                   {"u_max", "Most u", range.y, "m/s"},
                   {"u_min", "Least u", range.x, "m/s"},
                   {"v_max", "Most v", std::ranges::max(velocity.curves[1].signal.values), "m/s"}};
  const ProfileTheory theory = theory_along(flow, line);
  reading.note = theory.why_not;
  if (!theory.name.empty())
    add_theory(theory, reading.charts[0].curves, {"error", "Error", 0, "%"}, reading);
  if (flow.reference.heat) add_temperature(flow, line, axis, reading);
}

}  // namespace wakelab
