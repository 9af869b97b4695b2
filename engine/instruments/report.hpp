#pragma once

#include "engine/instruments/reading.hpp"
#include "engine/instruments/trust.hpp"

namespace wakelab {

/// Quantities that share an axis.
struct PlotGroup {
  Plotted key = Plotted::drag_and_lift;
  std::string label;
  std::vector<size_t> channels;
};

/// Something that can be plotted.
struct Source {
  enum class Kind { total, body, side, probe, instrument, energy } kind = Kind::body;
  std::string name;
  bool moves = false;
  bool has_heat = false;

  [[nodiscard]] bool has_forces() const { return kind == Kind::total || kind == Kind::body; }
  /// An instrument has neither.
  [[nodiscard]] std::vector<Quantity> quantities() const;
  [[nodiscard]] std::vector<PlotGroup> groups() const;
  bool operator==(const Source&) const = default;
};

/// One quantity of two flows that are compared.
struct Change {
  Term after;
  double before;
};

/// A copy of what a running simulation has measured lately, for another thread to show.
struct Report {
  std::vector<Source> sources;
  Source source;                     // the one that the view names, or else the first
  std::vector<Signal> signals;       // one for each of its quantities
  std::vector<Signal> twin_signals;  // the same, of the flow that it is compared with
  std::vector<Reading> readings;
  std::vector<Reading> twin_readings;
  PlotGroup group;  // the one that the view names, or else the first
  int dimension = 2;
  double average_from = 0;
  double scale_from = 0;  // see PlotAxes
  std::optional<double> strouhal;
  double passing_time = 1;
  double noise = 1e-9;  // in the unit of the group

  /// The group's quantities against time, or those of the twin.
  [[nodiscard]] std::vector<Curve> curves(bool of_twin = false) const;

  [[nodiscard]] std::vector<Term> means(bool of_twin = false) const;
  /// The part of a curve that its mean is taken over.
  [[nodiscard]] Signal averaged_part(const Signal& all) const {
    return all.between(std::min(average_from, all.times.empty() ? 0 : all.times.back()), infinity);
  }
  /// Of the group's means, over the same time in both flows, or of the instrument's terms. Empty
  /// unless there is a twin.
  [[nodiscard]] std::vector<Change> changes() const;
  /// Of the source; null unless that is an instrument.
  [[nodiscard]] const Reading* reading() const {
    const auto found = std::ranges::find(readings, source.name, &Reading::name);
    return source.kind == Source::Kind::instrument && found != readings.end() ? &*found : nullptr;
  }
};

/// The second half of the time since the last change.
double live_average_from(const FlowView& flow);

Report report_on(const FlowView& flow, const View& view, std::vector<Reading> readings = {});

}  // namespace wakelab
