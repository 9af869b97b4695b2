#include "engine/instruments/report.hpp"

#include "engine/analysis/settling.hpp"
#include "engine/analysis/statistics.hpp"
#include "engine/instruments/noise.hpp"

namespace wakelab {
namespace {

/// The longest stretch that is plotted and averaged.
double longest_window(const FlowView& flow) {
  const double passing = flow.reference().passing_time();
  return std::max(2 * renewal_time(flow.spec(), flow.reference()),
                  std::min(60 * passing, 30'000 * flow.units().seconds));
}

/// A source, and the series that hold its quantities in turn.
struct Offer {
  Source source;
  std::vector<const Series*> series;
};

std::vector<Offer> offers_of(const FlowView& flow, std::span<const Reading> readings) {
  using enum Source::Kind;
  const Monitors& monitors = flow.monitors();
  const bool has_heat = flow.spec().heat.has_value();
  std::vector<Offer> offers;
  const auto offer = [&](Source::Kind kind, const Series& one, bool is_warm = false) -> Offer& {
    return offers.emplace_back(Offer{{kind, one.name(), false, is_warm}, {&one}});
  };
  for (size_t n = 0; n < monitors.bodies().size(); ++n) {
    auto& [source, series] = offer(body, monitors.bodies()[n], has_heat);
    const auto motion = std::ranges::find(monitors.motions(), source.name, &Series::name);
    source.moves = motion != monitors.motions().end();
    if (source.moves) series.push_back(&*motion);
    if (has_heat) series.push_back(&monitors.heat().bodies()[n]);
  }
  if (monitors.bodies().size() > 1) offer(total, monitors.total());
  for (size_t n = 0; n < monitors.heat().sides().size(); ++n) {
    if (!flow.spec().sides[n].thermal.is_insulated()) offer(side, monitors.heat().sides()[n], true);
  }
  for (const Series& one : monitors.probes()) offer(probe, one, has_heat);
  for (const Reading& reading : readings) offers.push_back({{instrument, reading.name}, {}});
  offer(energy, monitors.energy());
  return offers;
}

/// A coordinate that stays would flatten the others' swing.
void drop_fixed_axes(Report& report) {
  const auto is_fixed = [&](size_t channel) {
    const std::vector<double>& values = report.signals[channel].values;
    return std::ranges::adjacent_find(values, std::not_equal_to()) == values.end();
  };
  if (!std::ranges::all_of(report.group.channels, is_fixed))
    std::erase_if(report.group.channels, is_fixed);
}

/// Visits each quantity that is plotted, as a curve that has no points yet and the signal for it.
void for_each_plotted(const Report& report, bool of_twin,
                      const std::function<void(Curve, const Signal&)>& visit) {
  const std::vector<Signal>& signals = of_twin ? report.twin_signals : report.signals;
  if (signals.empty()) return;
  const std::vector<Quantity> quantities = report.source.quantities();
  for (int ink = 0; const size_t channel : report.group.channels) {
    const Quantity& quantity = quantities[channel];
    if (quantity.dimension > report.dimension || (of_twin && signals[channel].times.empty()))
      continue;
    Curve curve{std::string(quantity.label), std::string(quantity.unit)};
    // In 2D, forces and heat are those on a metre of depth.
    if ((curve.unit.starts_with('N') || curve.unit == "W") && report.dimension == 2)
      curve.unit += "/m";
    if (of_twin) {
      curve.label += " before";
      curve.style = Curve::Style::dashed;
      curve.ink = ink++;
    }
    visit(std::move(curve), signals[channel]);
  }
}

}  // namespace

std::vector<Quantity> Source::quantities() const {
  std::vector<Quantity> found;
  const auto add = [&](bool is_measured, std::span<const Quantity> more) {
    if (is_measured) found.insert(found.end(), more.begin(), more.end());
  };
  add(has_forces(), body_quantities);
  add(moves, motion_quantities);
  add(has_heat && kind != Kind::probe, std::span(heat_quantities).first(heat_to_fluid));
  add(kind == Kind::probe,
      std::span(probe_quantities).first(probe_temperature + (has_heat ? 1 : 0)));
  add(kind == Kind::energy, flow_quantities);
  return found;
}

std::vector<PlotGroup> Source::groups() const {
  using enum Plotted;
  const std::vector<Quantity> own = quantities();
  std::vector<PlotGroup> found;
  const auto offer = [&](Plotted key, const char* label, std::initializer_list<const char*> keys) {
    std::vector<size_t> channels;
    for (const char* wanted : keys) {
      if (const auto one = std::ranges::find(own, wanted, &Quantity::key); one != own.end())
        channels.push_back(one - own.begin());
    }
    if (!channels.empty()) found.push_back({key, label, channels});
  };
  offer(drag_and_lift, "Drag and lift", {"cd", "cl", "cs"});
  offer(drag_parts, "Parts of drag", {"cd_pressure", "cd_friction"});
  offer(cm, "Moment", {"cm"});
  offer(force, "Force (N)", {"fx", "fy", "fz"});
  offer(moment, "Moment (N m)", {"mx", "my", "mz"});
  offer(torque, "Torque (N m)", {"torque"});
  offer(power, "Power (W)", {"power"});
  offer(position, "Position", {"x", "y", "z"});
  offer(velocity, "Velocity", {"u", "v", "w", "vx", "vy", "vz"});
  offer(angle, "Angle", {"angle"});
  offer(spin, "Spin", {"spin"});
  offer(nusselt, "Nusselt number", {"nusselt"});
  offer(heat, "Heat flow (W)", {"heat"});
  offer(pressure, "Pressure", {"pressure"});
  offer(temperature, "Temperature", {"temperature"});
  offer(energy, "Kinetic energy", {"kinetic"});
  return found;
}

std::vector<Curve> Report::curves(bool of_twin) const {
  std::vector<Curve> found;
  for_each_plotted(*this, of_twin, [&](Curve curve, const Signal& signal) {
    curve.signal = signal;
    found.push_back(std::move(curve));
  });
  return found;
}

std::vector<Term> Report::means(bool of_twin) const {
  std::vector<Term> found;
  for_each_plotted(*this, of_twin, [&](const Curve& curve, const Signal& signal) {
    const Statistics recent = statistics_of(averaged_part(signal));
    // What is left of a swing about zero is no mean.
    found.push_back(
        {"", curve.label, recent.mean, curve.unit, false, 10 * noise + 0.03 * recent.rms});
  });
  return found;
}

std::vector<Change> Report::changes() const {
  std::vector<Change> found;
  if (const Reading* own = reading()) {
    const auto other = std::ranges::find(twin_readings, own->name, &Reading::name);
    if (other == twin_readings.end()) return found;
    for (const Term& term : own->shown_terms()) {
      if (const auto same = std::ranges::find(other->terms, term.key, &Term::key);
          same != other->terms.end() && term.unit != "%")
        found.push_back({term, same->shown()});
    }
    return found;
  }
  if (twin_signals.empty()) return found;
  const std::vector<Term> after = means();
  for (const Term& before : means(true)) found.push_back({after[found.size()], before.shown()});
  return found;
}

double live_average_from(const FlowView& flow) {
  return std::max((flow.monitors().unchanged_since() + flow.time()) / 2,
                  flow.time() - longest_window(flow));
}

Report report_on(const FlowView& flow, const View& view, std::vector<Reading> readings) {
  const Monitors& monitors = flow.monitors();
  Report report;
  const std::vector<Offer> offers = offers_of(flow, readings);
  for (const Offer& offer : offers) report.sources.push_back(offer.source);
  report.readings = std::move(readings);
  report.dimension = flow.spec().dimension();

  const size_t chosen =
      (std::ranges::find(report.sources, view.plot, &Source::name) - report.sources.begin()) %
      report.sources.size();
  report.source = report.sources[chosen];
  const std::vector<const Series*>& series = offers[chosen].series;
  if (series.empty()) return report;
  const std::vector<PlotGroup> groups = report.source.groups();
  const auto named = std::ranges::find(groups, view.quantity, &PlotGroup::key);
  report.group = named == groups.end() ? groups.front() : *named;
  report.noise =
      noise_in(report.source.quantities()[report.group.channels[0]].unit, flow.reference());
  report.average_from = live_average_from(flow);
  report.passing_time = flow.reference().passing_time();
  for (const Series* one : series) {
    for (size_t channel = 0; channel < one->last().size(); ++channel)
      report.signals.push_back(one->signal(channel, flow.time() - longest_window(flow)));
  }
  report.signals.resize(report.source.quantities().size());
  if (report.group.key == Plotted::position) drop_fixed_axes(report);
  if (report.source.kind == Source::Kind::energy) {
    for (double& value : report.signals[0].values) value *= std::pow(flow.reference().speed, 2) / 2;
    return report;
  }
  // Over a shorter time, only the sound from an edit can show several periods.
  if (report.source.has_forces() && flow.time() - report.average_from > 4 * report.passing_time)
    report.strouhal = strouhal_number(*series[0], report.average_from, flow.reference());
  report.average_from = flow.whole_periods_since(report.average_from);
  const double first = std::max(monitors.unchanged_since(), flow.time() - longest_window(flow));
  report.scale_from = std::min(report.average_from, std::lerp(first, flow.time(), 0.25));
  return report;
}

}  // namespace wakelab
