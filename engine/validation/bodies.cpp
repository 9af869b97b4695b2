// Flows around bodies in a channel.
#include <fmt/format.h>

#include "engine/validation/tools.hpp"

namespace wakelab::validation {
namespace {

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

}  // namespace

std::vector<ValidationCase> body_cases() {
  using enum ValidationCase::Cost;
  using enum Lattice;
  constexpr std::string_view turek = "Schäfer and Turek 1996, with later converged values";
  constexpr std::string_view itself = "the same run in single precision";
  return {
      {"schaefer-turek-2d-1", turek, quick, steady_channel},
      {"schaefer-turek-2d-2", turek, full, unsteady_channel},
      {"schaefer-turek-3d-1z-d3q19", turek, full, [](const Bench& b) { return duct(b, d3q19); }},
      {"schaefer-turek-3d-1z-d3q27", turek, full, [](const Bench& b) { return duct(b, d3q27); }},
      {"half-schaefer-turek-2d-2", itself, full, unsteady_channel_in_half}};
}

}  // namespace wakelab::validation
