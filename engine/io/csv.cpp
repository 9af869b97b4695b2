#include "engine/io/csv.hpp"

#include <fmt/format.h>
#include <map>

namespace wakelab {

std::string csv_field(std::string_view text) {
  std::string field = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return text.find_first_of(",;\"\t\r\n") == std::string_view::npos ? field : '"' + field + '"';
}

SeriesCsv::SeriesCsv(const std::filesystem::path& path, const Monitors& monitors, int dimension)
    : output_(path), file_(output_.path(), std::ios::binary), monitors_(monitors) {
  std::string header = "step,time";
  const auto add_columns = [&](const std::vector<Series>* list, const std::string& name,
                               std::span<const Quantity> quantities, size_t first = 0) {
    Columns& columns = columns_.emplace_back(Columns{list, name, {}});
    for (size_t channel = first; channel < quantities.size(); ++channel) {
      if (quantities[channel].dimension > dimension) continue;
      columns.channels.push_back(channel);
      header +=
          "," + csv_field(fmt::format("{}{}{}", list == &monitors.heat().sides() ? "sides." : "",
                                      list == nullptr ? "" : name + ".", quantities[channel].key));
    }
  };
  const auto add_bodies = [&](std::span<const Quantity> quantities, size_t first) {
    // The total has bare names, which no body's columns can clash with.
    if (!monitors.bodies().empty()) add_columns(nullptr, "", quantities, first);
    for (const Series& body : monitors.bodies())
      add_columns(&monitors.bodies(), body.name(), quantities, first);
  };
  add_bodies(std::span(body_quantities).first(first_body_channels), 0);
  for (const Series& probe : monitors.probes())
    add_columns(&monitors.probes(), probe.name(),
                std::span(probe_quantities).first(probe_temperature));
  add_bodies(body_quantities, first_body_channels);
  for (const Series& body : monitors.motions())
    add_columns(&monitors.motions(), body.name(), motion_quantities);
  const HeatMonitors& heat = monitors.heat();
  const std::span reported = std::span(heat_quantities).first(heat_to_fluid);
  for (const Series& body : heat.bodies()) add_columns(&heat.bodies(), body.name(), reported);
  for (const Series& side : heat.sides()) add_columns(&heat.sides(), side.name(), reported);
  for (const Series& probe : heat.sides().empty() ? std::span<const Series>() : monitors.probes())
    add_columns(&monitors.probes(), probe.name(), probe_quantities, probe_temperature);
  write(header + "\n");
}

void SeriesCsv::add(int64_t step, double time) {
  std::string row = fmt::format("{},{:.12g}", step, time);
  std::map<std::pair<const std::vector<Series>*, std::string_view>, const Series*> by_name;
  for (const auto* list : {&monitors_.bodies(), &monitors_.probes(), &monitors_.motions(),
                           &monitors_.heat().bodies(), &monitors_.heat().sides()}) {
    for (const Series& series : *list) by_name[{list, series.name()}] = &series;
  }
  for (const auto& [list, name, channels] : columns_) {
    const Series* series = list == nullptr ? &monitors_.total() : by_name[{list, name}];
    for (const size_t channel : channels)
      row += series == nullptr ? "," : fmt::format(",{:.8g}", series->last()[channel] + 0.0);
  }

  waiting_.emplace_back(step, row + "\n");
}

void SeriesCsv::release(int64_t healthy_step) {
  std::string rows;
  for (; !waiting_.empty() && waiting_.front().first < healthy_step; waiting_.pop_front())
    rows += waiting_.front().second;
  write(rows);
}

void SeriesCsv::finish() {
  file_.close();
  output_.commit();
}

void SeriesCsv::write(std::string_view text) {
  if (!(file_ << text).flush()) output_.fail();
}

std::string csv_of(const std::string& axis,
                   const std::vector<std::pair<std::string, Signal>>& columns,
                   const std::vector<std::pair<std::string, double>>& constants) {
  std::vector<std::string> header{csv_field(axis)};
  std::map<double, std::vector<std::string>> rows;
  const auto put = [&](double place, double value) {
    std::vector<std::string>& row = rows[place];
    row.resize(columns.size() + constants.size());
    row[header.size() - 1] = fmt::format("{:.8g}", value + 0.0);
  };
  for (const auto& [name, signal] : columns) {
    for (size_t n = 0; n < signal.times.size(); ++n) put(signal.times[n], signal.values[n]);
    header.push_back(csv_field(name));
  }
  for (const auto& [name, value] : constants) {
    put(rows.empty() ? 0 : rows.begin()->first, value);
    header.push_back(csv_field(name));
  }
  std::string text = fmt::format("{}\n", fmt::join(header, ","));
  for (const auto& [place, row] : rows)
    text += fmt::format("{:.12g},{}\n", place, fmt::join(row, ","));
  return text;
}

}  // namespace wakelab
