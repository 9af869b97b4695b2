// A sweep's points as rows and as charts.
#include <fmt/format.h>

#include "engine/io/csv.hpp"
#include "engine/sweep/sweep.hpp"

namespace wakelab {

double Sweep::place_of(const SweepPoint& point) const {
  return sets_reynolds(key_)
             ? point.reynolds
             : number_of(point.value)
                   .value_or(1 + std::ranges::find(values_, point.value) - values_.begin());
}

std::string Sweep::csv_header() const {
  std::string responses;
  for (const Quantity& response : responses_) responses += "," + std::string(response.key);
  return csv_field(key_) +
         ",reynolds,reference_length,cd,cd_uncertainty,cl,strouhal,cells,cells_per_length,time,"
         "settled,cd_published,cl_published,strouhal_published,cd_change,warnings,error" +
         responses + "\n";
}

std::string Sweep::csv_row(const SweepPoint& point) const {
  const auto cell = [&](const std::optional<double>& value) {
    return value && point.error.empty() ? fmt::format(",{:.7g}", *value) : ",";
  };
  std::string row = number_of(point.value) ? point.value : csv_field(point.value);
  for (const std::optional<double>& value : {std::optional(point.reynolds),
                                             {point.reference_length},
                                             {point.cd},
                                             {point.cd_uncertainty},
                                             {point.cl},
                                             point.strouhal,
                                             {point.cells},
                                             {point.cells_per_length},
                                             {point.time}})
    row += cell(value);
  row += point.settled ? ",true" : ",false";
  for (const std::optional<Curve>& curve : published_.curves)
    row += cell(curve ? interpolated(curve->signal, rounded(place_of(point), 1, 9)) : std::nullopt);
  std::string responses;
  for (const Quantity& response : responses_)
    responses +=
        point.responses.contains(response.key) ? cell(point.responses.at(response.key)) : ",";
  return fmt::format("{}{},{},{}{}\n", row, cell(point.cd_change),
                     csv_field(fmt::format("{}", fmt::join(point.warnings, " "))),
                     csv_field(point.error), responses);
}

std::vector<Chart> Sweep::charts(const std::vector<SweepPoint>& points) const {
  std::vector<SweepPoint> good = points;
  std::erase_if(good, [](const SweepPoint& point) { return !point.error.empty(); });
  std::ranges::stable_sort(good, {}, [&](const SweepPoint& point) { return place_of(point); });
  std::vector<Chart> both;
  for (const size_t quantity : {0, sets_reynolds(key_) ? 2 : 1}) {
    Chart& chart = both.emplace_back(
        Chart{sets_reynolds(key_) ? "Re" : key_,
              "",
              {{std::array{"Cd", "Cl", "St"}[quantity], "", {}, Curve::Style::dots, 0}}});
    for (const SweepPoint& point : good) {
      if (quantity == 2 && !point.strouhal) continue;
      if (point.is_finer && chart.curves.size() == 1)
        chart.curves.push_back({"Finer grid", "", {}, Curve::Style::dots, 1});
      Curve& curve = chart.curves[point.is_finer ? 1 : 0];
      curve.add(place_of(point), quantity == 0   ? point.cd
                                 : quantity == 1 ? point.cl
                                                 : *point.strouhal);
      curve.errors.push_back(quantity == 0 ? point.cd_uncertainty : 0);
    }
    if (published_.curves[quantity]) chart.curves.push_back(*published_.curves[quantity]);
  }
  if (responses_.empty()) return both;
  const Quantity& chief = responses_[0];
  Chart chart{sets_reynolds(key_) ? "Re" : key_,
              "",
              {{std::string(chief.label), std::string(chief.unit), {}, Curve::Style::dots, 0},
               {"Finer grid", std::string(chief.unit), {}, Curve::Style::dots, 1}}};
  for (const SweepPoint& point : good) {
    if (point.responses.contains(chief.key))
      chart.curves[point.is_finer ? 1 : 0].add(place_of(point), point.responses.at(chief.key));
  }
  if (chart.curves[1].signal.times.empty()) chart.curves.pop_back();
  return scene_.bodies.empty() ? std::vector{chart} : std::vector{chart, both[0]};
}

}  // namespace wakelab
