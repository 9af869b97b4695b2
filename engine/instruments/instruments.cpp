#include "engine/instruments/instruments.hpp"

#include "engine/instruments/noise.hpp"
#include "engine/io/csv.hpp"

namespace wakelab {
namespace {

void note_noise(Reading& reading, const Reference& reference) {
  for (Term& term : reading.terms) term.noise = noise_in(term.unit, reference);
  for (Budget& budget : reading.budgets) {
    for (Term& term : budget.terms) term.noise = noise_in(budget.unit, reference);
  }
  for (Chart& chart : reading.charts) {
    if (!chart.curves.empty())
      chart.least_room = std::max(chart.least_room, 10 * noise_in(chart.curves[0].unit, reference));
  }
}

}  // namespace

void Instruments::prepare(const FlowView& view, const Scene& scene) {
  Sampler flow(view, scene.slice());
  prepared_.clear();
  step_ = view.step();
  for (const Instrument& instrument : scene.instruments) {
    if (instrument.kind == InstrumentKind::volume)
      prepared_.emplace_back(instrument, balance_of(flow, instrument));
  }
}

std::vector<Reading> Instruments::read(const FlowView& view, const Scene& scene) const {
  if (scene.instruments.empty()) return {};
  Sampler flow(view, scene.slice());
  const bool is_prepared = view.step() > step_ && view.step() <= step_ + 2L * lead;
  std::vector<Reading> readings;
  for (const Instrument& instrument : scene.instruments) {
    Reading& reading =
        readings.emplace_back(Reading{instrument.name, instrument.kind, view.time()});
    const auto before =
        std::ranges::find(prepared_, instrument, &std::pair<Instrument, Balance>::first);
    switch (instrument.kind) {
      case InstrumentKind::line: read_line(flow, instrument, reading); break;
      case InstrumentKind::surface: read_surface(flow, instrument, reading); break;
      case InstrumentKind::volume:
        read_volume(flow, instrument,
                    is_prepared && before != prepared_.end() ? &before->second : nullptr, reading);
        break;
      case InstrumentKind::duct: read_duct(flow, instrument, reading); break;
      case InstrumentKind::loop: read_loop(flow, instrument, reading); break;
      case InstrumentKind::streamline: read_streamline(flow, instrument, reading); break;
    }
    note_noise(reading, view.reference());
  }
  return readings;
}

std::string csv_of(const Reading& reading) {
  const auto heading = [](const std::string& name, const std::string& unit) {
    return unit.empty() ? name : name + " (" + unit + ")";
  };
  std::vector<std::pair<std::string, Signal>> columns;
  std::vector<std::pair<std::string, double>> constants;
  for (const Chart& chart : reading.charts) {
    for (const Curve& curve : chart.curves)
      columns.emplace_back(heading(curve.label, curve.unit), curve.signal);
  }
  for (const Term& term : reading.all_terms()) constants.emplace_back(term.key, term.value);
  if (!columns.empty()) {
    constants.emplace_back("time", reading.time);
    return csv_of(heading(reading.charts[0].x_name, reading.charts[0].x_unit), columns, constants);
  }
  for (const auto& [key, value] : constants)
    columns.emplace_back(key, Signal{{reading.time}, {value}});
  return csv_of("time", columns);
}

}  // namespace wakelab
