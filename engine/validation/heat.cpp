// Conduction, and forced and natural convection. Lengths, differences of temperature and the
// fluid's conductivity are 1.

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "engine/analysis/published.hpp"
#include "engine/instruments/instruments.hpp"
#include "engine/validation/tools.hpp"

namespace wakelab::validation {
namespace {

/// In a box of walls. With no other speed, time is in units of L^2 / alpha or of free fall.
Scene heated_box(const Settings& settings) {
  return parse_scene(R"(domain.size = [1, 1]
                        heat = { conductivity = 1, expansion = 1, temperature = 0.5 }
                        sides = { left = "wall", right = "wall", bottom = "wall", top = "wall" })",
                     "validation", settings);
}

double side_value(const Simulation& flow, int side, HeatChannel channel) {
  return flow.monitors().heat().sides()[side].last()[channel];
}

/// The solid conducts five times as well, and ends between two cells.
Comparisons two_layers(const Bench& bench) {
  Simulation flow(
      heated_box({"domain={size=[1, 0.25], cells=8}", "fluid.viscosity=0.71",
                  "sides.left.temperature=1", "sides.right.temperature=0",
                  "body.solid={shape='box', at=[0, 0.1], size=[0.74, 1], conductivity=5}"}),
      bench.device);
  flow.advance_towards(2);
  const double flux = 1 / (0.37 / 5 + 0.63);
  return {{"heat from the hot side", side_value(flow, 0, heat_flow), flux / 4, 0.005},
          {"heat into the cold side", -side_value(flow, 1, heat_flow), flux / 4, 0.005},
          {"fall in the solid", 1 - flow.value_at({0.25, 0.1, 0}).temperature, flux * 0.05, 0.005},
          {"rise in the fluid", flow.value_at({0.6, 0.1, 0}).temperature, flux * 0.4, 0.005}};
}

Comparisons between_cylinders(const Bench& bench) {
  const auto annulus = [&](const std::string& surface) {
    auto flow = std::make_unique<Simulation>(
        heated_box({"domain.cells=64", "fluid.viscosity=0.71",
                    "body.outer={at=[0.5, 0.5], diameter=0.9, hollow=true, temperature=0}",
                    "body.inner={at=[0.5, 0.5], diameter=0.3, " + surface + "}"}),
        bench.device);
    flow->advance_towards(0.6);
    return flow;
  };
  const auto held = annulus("temperature=1");
  const auto heated = annulus("heat_flux=1");
  const std::vector<Series>& bodies = held->monitors().heat().bodies();
  const double heat = 2 * std::numbers::pi / std::log(3);
  const Vec3 between(0.68, 0.74, 0);
  return {{"heat from the inner", bodies[1].last()[heat_flow], heat, 0.005},
          {"heat into the outer", -bodies[0].last()[heat_flow], heat, 0.005},
          {"temperature between", held->value_at(between).temperature, std::log(1.5) / std::log(3),
           0.005},
          {"the same with a heat flux", heated->value_at(between).temperature, 0.15 * std::log(1.5),
           0.005}};
}

/// Of one component of the velocity, along the centre line across it.
double peak_on_centre_line(const Simulation& flow, int component) {
  // A parabola through the three fastest cells, since interpolation would cut the peak off.
  const int cells = flow.grid().size.y;
  std::vector<double> speeds;
  for (int n = 0; n < cells; ++n) {
    Vec3 at(0.5, 0.5, 0);
    at[1 - component] = (n + 0.5) / cells;
    speeds.push_back(flow.value_at(at).velocity[component]);
  }
  const auto top = std::max_element(speeds.begin() + 1, speeds.end() - 1);
  return *top + std::pow(top[1] - top[-1], 2) / (8 * (2 * *top - top[1] - top[-1]));
}

Comparisons heated_cavity(const Bench& bench, double rayleigh, int cells, const Vec3& known) {
  const auto flow = develop(
      heated_box({fmt::format("domain.cells={}", cells), fmt::format("fluid.rayleigh={}", rayleigh),
                  "fluid.gravity=[0, -1]", "sides.left.temperature=1", "sides.right.temperature=0",
                  "solver.lattice_speed=0.1"}),
      bench.device, 20 + std::sqrt(rayleigh) / 8, 40 + std::sqrt(rayleigh) / 5);
  const double unit = flow->reference().heat.value().diffusivity;
  return {{"Nu", side_value(*flow, 0, nusselt), known.x, 0.01},
          {"greatest u", peak_on_centre_line(*flow, 0) / unit, known.y, 0.01},
          {"greatest v", peak_on_centre_line(*flow, 1) / unit, known.z, 0.01}};
}

/// One pair of rolls, of wave number 3.117.
Scene benard_layer(double rayleigh) {
  return heated_box({"domain={size=[2.016, 1], cells=62}",
                     fmt::format("fluid.rayleigh={}", rayleigh), "fluid.gravity=[0, -1]",
                     "sides.bottom.temperature=1", "sides.top.temperature=0", "sides.left=periodic",
                     "sides.right=periodic", "initial.temperature='1 - y'"});
}

/// The onset is where the rolls' rate of growth passes 0.
Comparisons rayleigh_benard(const Bench& bench) {
  const auto growth = [&](double rayleigh) {
    Simulation flow(benard_layer(rayleigh), bench.device);
    const auto size = [&](double time) {
      flow.advance_towards(time);
      const auto rising = [&](double x) { return flow.value_at({x, 0.5, 0}).velocity.y; };
      return std::hypot(rising(0.25) - rising(1.258), rising(0.754) - rising(1.762));
    };
    const double before = size(40);
    return std::log(size(80) / before);
  };
  const double below = growth(1680);
  const double above = growth(1740);
  Simulation rolls(benard_layer(1e4), bench.device);
  rolls.advance_towards(150);
  return {{"Ra at the onset", std::lerp(1680, 1740, below / (below - above)), 1707.76, 0.01},
          {"Nu at Ra 10^4", side_value(rolls, 2, nusselt), 2.661, 0.015}};
}

Comparisons heated_cylinder(const Bench& bench) {
  Comparisons found;
  for (const auto& [reynolds, known] :
       {std::pair(20.0, 2.4653), {40.0, 3.2825}, {100.0, published::cylinder_nusselt(100)}}) {
    const auto flow =
        develop(open_cylinder(reynolds, {"heat.prandtl=0.7", "body.circle.temperature=21"}),
                bench.device, 160, 210);
    const Signal signal =
        flow->monitors().heat().bodies()[0].signal(nusselt, flow->whole_periods_since(185));
    found.push_back(
        {fmt::format("Nu at Re {}", reynolds), statistics_of(signal).mean, known, 0.03});
  }
  return found;
}

/// By the duct instrument, at a Peclet number of 100 on the hydraulic diameter, which is 1.
double duct_nusselt(const Bench& bench, bool is_round, const std::string& surface) {
  const std::string text = is_round ? fmt::format(R"(domain = {{ size = [10, 1, 1], cells = 24 }}
            sides = {{ bottom = "wall", top = "wall", back = "wall", front = "wall" }}
            body = [{{ at = [0, 0.5, 0.5], diameter = 1, axis = [1, 0, 0], hollow = true, {} }}]
            instrument = [{{ kind = "duct", from = [7.5, 0.5, 0.5], to = [9, 0.5, 0.5] }}])",
                                                  surface)
                                    : fmt::format(R"(domain = {{ size = [6, 0.5], cells = 32 }}
            sides = {{ bottom = {{ {0} }}, top = {{ {0} }} }}
            instrument = [{{ kind = "duct", from = [3.5, 0.25], to = [5, 0.25] }}])",
                                                  surface);
  const Scene scene = parse_scene(
      text, "validation", {"fluid.viscosity=0.02", "heat.prandtl=2", "inflow.profile=developed"});
  const auto flow = develop(scene, bench.device, 35, 55);
  const std::vector<Term> terms = Instruments().read(*flow, scene).at(0).terms;
  const auto found = std::ranges::find(terms, "nusselt", &Term::key);
  return found == terms.end() ? 0 : found->value;
}

Comparisons heated_ducts(const Bench& bench) {
  return {
      {"plates, fixed temperature: Nu", duct_nusselt(bench, false, "temperature = 21"), 7.5407,
       0.015},
      {"plates, fixed flux: Nu", duct_nusselt(bench, false, "heat_flux = 1"), 140.0 / 17, 0.015},
      {"pipe, fixed temperature: Nu", duct_nusselt(bench, true, "temperature = 21"), 3.6568, 0.015},
      {"pipe, fixed flux: Nu", duct_nusselt(bench, true, "heat_flux = 1"), 48.0 / 11, 0.015}};
}

}  // namespace

std::vector<ValidationCase> heat_cases() {
  using enum ValidationCase::Cost;
  constexpr std::string_view exact = "exact solution";
  constexpr std::string_view hortmann = "Hortmann, Peric and Scheuerer 1990";
  const auto cavity = [](double rayleigh, int cells, const Vec3& known) {
    return [=](const Bench& bench) { return heated_cavity(bench, rayleigh, cells, known); };
  };
  return {
      {"conduction-layers", exact, quick, two_layers},
      {"conduction-cylinders", exact, quick, between_cylinders},
      {"heated-cavity-1e3", "de Vahl Davis 1983", quick, cavity(1e3, 64, {1.118, 3.649, 3.697})},
      {"heated-cavity-1e4", hortmann, quick, cavity(1e4, 64, {2.24475, 16.1759, 19.6242})},
      {"heated-cavity-1e5", hortmann, full, cavity(1e5, 128, {4.52164, 34.7385, 68.6359})},
      {"heated-cavity-1e6", hortmann, full, cavity(1e6, 192, {8.82513, 64.8340, 220.473})},
      {"rayleigh-benard", "Chandrasekhar 1961; Clever and Busse 1974", full, rayleigh_benard},
      {"heated-cylinder", "Bharti, Chhabra and Eswaran 2007; Lange, Durst and Breuer 1998", full,
       heated_cylinder},
      {"heated-ducts", "Shah and London 1978", full, heated_ducts}};
}

}  // namespace wakelab::validation
