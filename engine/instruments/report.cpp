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

}  // namespace

std::span<const Quantity> Source::quantities() const {
  if (has_forces()) return body_quantities;
  if (kind == Kind::probe) return probe_quantities;
  if (kind == Kind::energy) return flow_quantities;
  return {};
}

std::vector<PlotGroup> Source::groups() const {
  using enum Plotted;
  if (kind == Kind::instrument) return {};
  if (kind == Kind::energy) return {{energy, "Kinetic energy", {0}}};
  if (kind == Kind::probe)
    return {{velocity, "Velocity", {probe_u, probe_v, probe_w}},
            {pressure, "Pressure", {probe_pressure}}};
  return {{drag_and_lift, "Drag and lift", {cd, cl, cs}},
          {drag_parts, "Parts of drag", {cd_pressure, cd_friction}},
          {cm, "Moment", {BodyChannel::cm}},
          {force, "Force (N)", {fx, fy, fz}},
          {moment, "Moment (N m)", {mx, my, mz}},
          {torque, "Torque (N m)", {shaft_torque}},
          {power, "Power (W)", {shaft_power}}};
}

std::vector<Curve> Report::curves(bool of_twin) const {
  std::vector<Curve> found;
  for (const size_t channel : group.channels) {
    const Quantity& quantity = source.quantities()[channel];
    if (quantity.dimension > dimension || (of_twin && twin_signals.empty())) continue;
    Curve curve{std::string(quantity.label), std::string(quantity.unit),
                (of_twin ? twin_signals : signals)[channel]};
    // In 2D, forces are those on a metre of depth.
    if (source.has_forces() && !curve.unit.empty() && dimension == 2) curve.unit += "/m";
    if (of_twin) {
      curve.label += " before";
      curve.style = Curve::Style::dashed;
      curve.ink = static_cast<int>(found.size());
    }
    found.push_back(std::move(curve));
  }
  return found;
}

std::vector<Term> Report::means(bool of_twin) const {
  std::vector<Term> found;
  for (const Curve& curve : curves(of_twin)) {
    const Signal& signal = curve.signal;
    const double start = std::min(average_from, signal.times.empty() ? 0 : signal.times.back());
    const Statistics recent = statistics_of(signal.between(start, infinity));
    // What is left of a swing about zero is no mean.
    found.push_back(
        {"", curve.label, recent.mean, curve.unit, false, 10 * noise + 0.03 * recent.rms});
  }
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
  std::vector<const Series*> series;
  const auto offer = [&](Source::Kind kind, const Series& one) {
    report.sources.push_back({kind, one.name()});
    series.push_back(&one);
  };
  for (const Series& body : monitors.bodies()) offer(Source::Kind::body, body);
  if (monitors.bodies().size() > 1) offer(Source::Kind::total, monitors.total());
  for (const Series& probe : monitors.probes()) offer(Source::Kind::probe, probe);
  for (const Reading& reading : readings) {
    report.sources.push_back({Source::Kind::instrument, reading.name});
    series.push_back(nullptr);
  }
  offer(Source::Kind::energy, monitors.energy());
  report.readings = std::move(readings);
  report.dimension = flow.spec().dimension();

  const size_t chosen =
      (std::ranges::find(report.sources, view.plot, &Source::name) - report.sources.begin()) %
      report.sources.size();
  report.source = report.sources[chosen];
  if (series[chosen] == nullptr) return report;
  const std::vector<PlotGroup> groups = report.source.groups();
  const auto named = std::ranges::find(groups, view.quantity, &PlotGroup::key);
  report.group = named == groups.end() ? groups.front() : *named;
  report.noise =
      noise_in(report.source.quantities()[report.group.channels[0]].unit, flow.reference());
  report.average_from = live_average_from(flow);
  report.passing_time = flow.reference().passing_time();
  for (size_t channel = 0; channel < series[chosen]->last().size(); ++channel) {
    report.signals.push_back(series[chosen]->signal(channel, flow.time() - longest_window(flow)));
  }
  if (report.source.kind == Source::Kind::energy) {
    for (double& value : report.signals[0].values) value *= std::pow(flow.reference().speed, 2) / 2;
    return report;
  }
  // Over a shorter time, only the sound from an edit can show several periods.
  if (report.source.has_forces() && flow.time() - report.average_from > 4 * report.passing_time)
    report.strouhal = strouhal_number(*series[chosen], report.average_from, flow.reference());
  report.average_from = flow.whole_periods_since(report.average_from);
  const double first = std::max(monitors.unchanged_since(), flow.time() - longest_window(flow));
  report.scale_from = std::min(report.average_from, std::lerp(first, flow.time(), 0.25));
  return report;
}

}  // namespace wakelab
