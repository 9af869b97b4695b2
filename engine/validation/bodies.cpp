// Flows around bodies.
#include <fmt/format.h>

#include "engine/analysis/published.hpp"
#include "engine/analysis/settling.hpp"
#include "engine/validation/tools.hpp"

namespace wakelab::validation {
namespace {

/// The first body's loads, from `start` to the end of a run.
struct Loads {
  Loads(const Simulation& simulation, double start) {
    const Series& body = simulation.monitors().bodies().at(0);
    const auto shedding = strouhal_number(body, start, simulation.reference());
    start = simulation.whole_periods_since(start);
    strouhal = shedding.value_or(0);
    drag = statistics_of(body.signal(cd, start));
    lift = statistics_of(body.signal(cl, start));
  }

  double strouhal;
  Statistics drag;
  Statistics lift;
};

/// Schäfer and Turek (1996), Notes on Numerical Fluid Mechanics 52, 547: a cylinder 0.1 m across,
/// just off the axis of a channel. `cells` are across the cylinder.
Scene channel_cylinder(double speed, int cells, Settings settings) {
  settings.insert(settings.begin(), {fmt::format("inflow.speed={}", speed),
                                     fmt::format("domain.cells={}", 41 * cells / 10)});
  return parse_scene(R"(domain.size = [2.2, 0.41]
                        fluid.viscosity = 1e-3
                        inflow.profile = "parabolic"
                        sides = { bottom = "wall", top = "wall" }
                        body = [{ name = "cylinder", at = [0.2, 0.2], diameter = 0.1 }])",
                     "validation", settings);
}

Comparisons steady_channel(const Bench& bench) {
  const auto simulation = develop(channel_cylinder(0.2, bench.quick ? 40 : 80, {}), bench.device,
                                  12, bench.quick ? 17 : 20);
  const double difference =
      simulation->value_at({0.15, 0.2, 0}).pressure - simulation->value_at({0.25, 0.2, 0}).pressure;
  return {{"Cd", Loads(*simulation, simulation->time() - 1).drag.mean, 5.57953523, 0.005},
          {"pressure difference (Pa)", difference, 0.11752017, 0.01}};
}

Loads shedding_channel(const Bench& bench, int cells, const std::string& setting) {
  return {*develop(channel_cylinder(1, cells, {setting}), bench.device, 7, 13), 11};
}

Comparisons unsteady_channel(const Bench& bench) {
  const Loads loads = shedding_channel(bench, 80, "solver.lattice_speed=0.025");
  return {{"greatest Cd", loads.drag.max, 3.22739, 0.01},
          {"greatest Cl", loads.lift.max, 0.98657, 0.02},
          {"St", loads.strouhal, 0.30184, 0.01}};
}

Comparisons unsteady_channel_in_half(const Bench& bench) {
  const Loads single = shedding_channel(bench, 40, "solver.precision=single");
  const Loads half = shedding_channel(bench, 40, "solver.precision=half");
  return {{"greatest Cd", half.drag.max, single.drag.max, 0.01},
          {"greatest Cl", half.lift.max, single.lift.max, 0.02},
          {"St", half.strouhal, single.strouhal, 0.01}};
}

Comparisons duct(const Bench& bench, Lattice lattice) {
  const Scene scene = channel_cylinder(
      0.2, 40,
      {"domain.size=[2.5, 0.41, 0.41]", "sides.back=wall", "sides.front=wall",
       "body.cylinder.at=[0.5, 0.2]", fmt::format("solver.lattice={}", name_of(lattice))});
  return {{"Cd", Loads(*develop(scene, bench.device, 10, 14), 13.5).drag.mean, 6.18533, 0.02}};
}

/// A body 1 m across in a stream of 1 m/s, on the axis of a box of this size.
Scene open_flow(const Vec3& size, double upstream, int cells, double reynolds,
                const Settings& settings = {}) {
  const std::string depth = size.z > 0 ? fmt::format(", {}", size.z) : "";
  return parse_scene(
      fmt::format("domain = {{ size = [{}, {}{}], cells = {} }}\nfluid.reynolds = {}\nbody = [{{ "
                  "shape = 'sphere', at = [{}, {}], diameter = 1 }}]",
                  size.x, size.y, depth, size.y * cells, reynolds, upstream, size.y / 2),
      "validation", settings);
}

Scene open_cylinder(double reynolds) {
  return open_flow({80, 80, 0}, 40, 32, reynolds, {"solver.lattice_speed=0.08"});
}

Comparisons steady_cylinder(const Bench& bench) {
  const auto simulation = develop(open_cylinder(40), bench.device, 200, 260);
  const auto speed = [&](double behind) {
    return simulation->value_at({40.5 + behind, 40, 0}).velocity.x;
  };
  double inside = 0.5;
  double outside = 5;
  while (outside - inside > 1e-4)
    (speed((inside + outside) / 2) < 0 ? inside : outside) = (inside + outside) / 2;
  return {{"Cd", Loads(*simulation, 250).drag.mean, 1.4931, 0.02},
          {"wake length / D", inside, 2.2360, 0.02}};
}

Comparisons shedding_cylinder(const Bench& bench, double reynolds, double strouhal, double drag) {
  const Loads loads(*develop(open_cylinder(reynolds), bench.device, 160, 240), 195);
  return {{"St", loads.strouhal, strouhal, 0.02}, {"mean Cd", loads.drag.mean, drag, 0.02}};
}

double sphere_drag(const Bench& bench, int cells, const std::string& setting) {
  return Loads(*develop(
                   open_flow({16, 10, 10}, 6, cells, 100, {setting, "solver.lattice_speed=0.08"}),
                   bench.device, 30, 45),
               42)
      .drag.mean;
}

Comparisons sphere(const Bench& bench, Lattice lattice) {
  return {{"Cd", sphere_drag(bench, 32, fmt::format("solver.lattice={}", name_of(lattice))),
           published::sphere_drag(100), 0.03}};
}

Comparisons sphere_in_half(const Bench& bench) {
  return {{"Cd", sphere_drag(bench, 16, "solver.precision=half"),
           sphere_drag(bench, 16, "solver.precision=single"), 0.01}};
}

}  // namespace

std::vector<ValidationCase> body_cases() {
  using enum ValidationCase::Cost;
  using enum Lattice;
  constexpr std::string_view turek = "Schäfer and Turek 1996, with later converged values";
  constexpr std::string_view qu = "Qu, Norberg, Davidson, Peng and Wang 2013";
  constexpr std::string_view clift = "Clift, Grace and Weber 1978";
  constexpr std::string_view itself = "the same run in single precision";
  return {
      {"schaefer-turek-2d-1", turek, quick, steady_channel},
      {"schaefer-turek-2d-2", turek, full, unsteady_channel},
      {"cylinder-40", "Gautier, Biau and Lamballais 2013", full, steady_cylinder},
      {"cylinder-100", qu, full,
       [](const Bench& b) { return shedding_cylinder(b, 100, 0.1649, 1.317); }},
      {"cylinder-150", qu, full,
       [](const Bench& b) { return shedding_cylinder(b, 150, 0.1837, 1.301); }},
      {"schaefer-turek-3d-1z-d3q19", turek, full, [](const Bench& b) { return duct(b, d3q19); }},
      {"schaefer-turek-3d-1z-d3q27", turek, full, [](const Bench& b) { return duct(b, d3q27); }},
      {"sphere-d3q19", clift, full, [](const Bench& b) { return sphere(b, d3q19); }},
      {"sphere-d3q27", clift, full, [](const Bench& b) { return sphere(b, d3q27); }},

      {"half-schaefer-turek-2d-2", itself, full, unsteady_channel_in_half},
      {"half-sphere", itself, full, sphere_in_half}};
}

}  // namespace wakelab::validation
