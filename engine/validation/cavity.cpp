// The lid-driven cavity: a unit square whose top slides in +x at unit speed.
#include <fmt/format.h>

#include <cmath>

#include "engine/analysis/published.hpp"
#include "engine/validation/tools.hpp"

namespace wakelab::validation {
namespace {

using published::ghia;
using published::Profiles;
using published::Stations;
using published::u_stations;
using published::v_stations;

// Botella and Peyret (1998), Computers & Fluids 27, 421, mirrored to this direction of the lid.
struct Extrema {
  double u_min;
  double v_max;
  double v_min;
};
constexpr Extrema botella_100{-0.2140424, 0.1795728, -0.2538030};
constexpr Extrema botella_1000{-0.3885698, 0.3769447, -0.5270771};

// Erturk, Corke and Gökçöl (2005), Int. J. Numer. Meth. Fluids 48, 747, tables VI and VII, at
// Re 2500 on 601 x 601 points: u on x = 0.5 against y, and v on y = 0.5 against x.
using Table = std::array<std::array<double, 2>, 21>;
constexpr Table erturk_u{{{0.99, 0.7704},  {0.98, 0.5924},  {0.97, 0.4971},  {0.96, 0.4607},
                          {0.95, 0.4506},  {0.94, 0.4470},  {0.93, 0.4424},  {0.92, 0.4353},
                          {0.91, 0.4256},  {0.9, 0.4141},   {0.5, -0.0403},  {0.2, -0.3228},
                          {0.18, -0.3439}, {0.16, -0.3688}, {0.14, -0.3965}, {0.12, -0.4200},
                          {0.1, -0.4250},  {0.08, -0.3979}, {0.06, -0.3372}, {0.04, -0.2547},
                          {0.02, -0.1517}}};
constexpr Table erturk_v{{{0.985, -0.1675}, {0.97, -0.3725}, {0.955, -0.5192}, {0.94, -0.5603},
                          {0.925, -0.5268}, {0.91, -0.4741}, {0.895, -0.4321}, {0.88, -0.4042},
                          {0.865, -0.3843}, {0.85, -0.3671}, {0.5, 0.0160},    {0.15, 0.3918},
                          {0.135, 0.4078},  {0.12, 0.4187},  {0.105, 0.4217},  {0.09, 0.4142},
                          {0.075, 0.3950},  {0.06, 0.3649},  {0.045, 0.3238},  {0.03, 0.2633},
                          {0.015, 0.1607}}};

std::unique_ptr<Simulation> developed_cavity(const Bench& bench, double reynolds, int cells,
                                             double end) {
  const Scene scene = load_built_in_scene(
      "cavity", {fmt::format("fluid.reynolds={}", reynolds), fmt::format("domain.cells={}", cells),
                 "solver.lattice_speed=0.1"});
  return develop(scene, bench.device, 0.6 * end, end);
}

/// On the centre lines, to a cell of the domain.
Comparisons compare_extrema(const Simulation& flow, const Extrema& known, double tolerance) {
  Extrema measured{0, 0, 0};
  for (int n = 0; n < flow.grid().size.y; ++n) {
    const double at = (n + 0.5) / flow.grid().size.y;
    const double u = flow.value_at({0.5, at, 0}).velocity.x;
    const double v = flow.value_at({at, 0.5, 0}).velocity.y;
    measured = {std::min(measured.u_min, u), std::max(measured.v_max, v),
                std::min(measured.v_min, v)};
  }
  return {{"least u", measured.u_min, known.u_min, tolerance},
          {"greatest v", measured.v_max, known.v_max, tolerance},
          {"least v", measured.v_min, known.v_min, tolerance}};
}

/// The corner that the lid runs into has two more levels.
Comparisons refined_cavity(const Bench& bench) {
  Simulation flow(
      load_built_in_scene("cavity", {"fluid.reynolds=100", "domain.cells=64",
                                     "refinement=[{ from = [0.8, 0.8], to = [1, 1], level = 2 }]"}),
      bench.device);
  flow.advance_towards(30);
  Comparisons found = compare_extrema(flow, botella_100, 0.005);
  flow.check_health();
  found.push_back({"share of mass gained", flow.reduction().mean_density(), 0, 1e-5,
                   Comparison::Kind::absolute});
  return found;
}

Comparisons converged_cavity(const Bench& bench) {
  const auto simulation = developed_cavity(bench, 2500, 384, 400);
  Vec2 gaps(0);
  for (const auto& [y, u] : erturk_u)
    gaps.x = std::max(gaps.x, std::abs(simulation->value_at({0.5, y, 0}).velocity.x - u));
  for (const auto& [x, v] : erturk_v)
    gaps.y = std::max(gaps.y, std::abs(simulation->value_at({x, 0.5, 0}).velocity.y - v));
  return {{"largest gap in u", gaps.x, 0, 0.01, Comparison::Kind::absolute},
          {"largest gap in v", gaps.y, 0, 0.01, Comparison::Kind::absolute}};
}

Comparisons cavity(const Bench& bench, const Profiles& table, const std::optional<Extrema>& extrema,
                   int cells, double end) {
  const auto simulation = developed_cavity(bench, table.reynolds, cells, end);

  const auto u = [&](double y) { return simulation->value_at({0.5, y, 0}).velocity.x; };
  const auto v = [&](double x) { return simulation->value_at({x, 0.5, 0}).velocity.y; };

  Comparisons found = extrema ? compare_extrema(*simulation, *extrema, 0.01) : Comparisons();
  const auto largest_gap = [](const Stations& stations, const Stations& values, auto velocity) {
    double gap = 0;
    for (size_t n = 0; n < stations.size(); ++n) {
      if (!std::isnan(values[n])) gap = std::max(gap, std::abs(velocity(stations[n]) - values[n]));
    }
    return gap;
  };
  found.push_back({"largest gap in u", largest_gap(u_stations, table.u, u), 0, 0.03,
                   Comparison::Kind::absolute});
  found.push_back({"largest gap in v", largest_gap(v_stations, table.v, v), 0, 0.03,
                   Comparison::Kind::absolute});
  for (Comparison& comparison : found) {
    if (table.reynolds == 3200)
      comparison.remark =
          "Near the walls the published values, from 129 x 129 points, are themselves this far "
          "from the converged flow. See docs/validation.md.";
  }
  return found;
}

}  // namespace

std::vector<ValidationCase> cavity_cases() {
  using enum ValidationCase::Cost;
  constexpr std::string_view both = "Botella and Peyret 1998; Ghia, Ghia and Shin 1982";
  constexpr std::string_view profiles = "Ghia, Ghia and Shin 1982";
  return {{"cavity-100", both, quick,
           [](const Bench& b) { return cavity(b, ghia[0], botella_100, b.quick ? 64 : 128, 40); }},
          {"cavity-400", profiles, quick,
           [](const Bench& b) { return cavity(b, ghia[1], {}, b.quick ? 64 : 192, 80); }},
          {"levels-cavity", "Botella and Peyret 1998", quick, refined_cavity},
          {"cavity-1000", both, full,
           [](const Bench& b) { return cavity(b, ghia[2], botella_1000, 256, 160); }},
          {"cavity-2500", "Erturk, Corke and Gökçöl 2005", full, converged_cavity},
          {"cavity-3200", profiles, full,
           [](const Bench& b) { return cavity(b, ghia[3], {}, 256, 450); }}};
}

}  // namespace wakelab::validation
