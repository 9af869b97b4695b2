// Loads that come from a body's own motion, and from the weight of the fluid.
#include <fmt/format.h>

#include <numbers>

#include "engine/analysis/statistics.hpp"
#include "engine/validation/tools.hpp"

namespace wakelab::validation {
namespace {

using std::numbers::pi;

/// A cylinder 1 m across goes along x = A sin(2 pi t), in fluid at rest in a box of this size.
/// Returns the first harmonic of the force, in phase with x and with -dx/dt, over that on the
/// displaced fluid.
Vec2 shaken(const Bench& bench, const Vec2& size, int cells, double viscosity, double amplitude,
            int periods) {
  const Scene scene = parse_scene(
      fmt::format(R"(domain = {{ size = [{}, {}], cells = {} }}
                     fluid.viscosity = {}
                     sides = {{ left = "slip", right = "slip", bottom = "slip", top = "slip" }}
                     body = [{{ at = [{}, {}], diameter = 1, oscillation.amplitude = [{}, 0] }}])",
                  size.x, size.y, size.y * cells, viscosity, size.x / 2, size.y / 2, amplitude),
      "validation");
  const Signal force = develop(scene, bench.device, periods - 3, periods)
                           ->monitors()
                           .total()
                           .signal(fx, periods - 2);
  const auto harmonic = [&](double phase) {
    Signal product = force;
    for (size_t n = 0; n < force.times.size(); ++n)
      product.values[n] *= 2 * std::sin(2 * pi * force.times[n] - phase);
    return statistics_of(product).mean / (pi * pi * pi * amplitude);
  };
  return {harmonic(0), harmonic(pi / 2)};
}

/// Stokes (1851), in the series of Wang (1968), with s = 1 / sqrt(pi beta) and beta = f D^2 / nu.
Comparisons added_mass(const Bench& bench) {
  constexpr double beta = 50;
  const double s = 1 / std::sqrt(pi * beta);
  const Vec2 found = shaken(bench, {20, 20}, 48, 1 / beta, 0.01, 5);
  return {{"added mass", found.x, 1 + 4 * s + s * s * s, 0.05},
          {"damping", found.y, 4 * s + 4 * s * s - s * s * s, 0.05}};
}

/// At Re 100 and KC 5. The first harmonic of cos |cos| is 8 / 3 pi of it.
Comparisons morison_coefficients(const Bench& bench) {
  constexpr double amplitude = 5 / (2 * pi);
  const Vec2 found = shaken(bench, {40, 30}, 48, 5.0 / 100, amplitude, 7);
  return {{"drag coefficient", found.y * 3 * pi * pi / (16 * amplitude), 2.09, 0.03},
          {"added mass", found.x, 1.45, 0.03}};
}

/// The worst of several places in a cell, of a body 16.3 cells across in a tank of water.
Comparison archimedes(const Bench& bench, const std::string& name, const std::string& shape,
                      int dimension, double volume) {
  Comparison worst{name + " (N)", 9810 * volume, 9810 * volume, 0.01};
  for (const double share : {0.0, 0.25, 0.5, 0.8}) {
    const std::string depth = dimension == 3 ? ", 2" : "";
    std::string text = fmt::format(
        "domain = {{ size = [2, 2{0}], cells = 32 }}\nfluid = {{ viscosity = 0.01, density = 1000, "
        "acceleration = [0, -9.81] }}\nbody = [{{ {1}, at = [{2}, {3}] }}]\n",
        depth, shape, 1 + share / 16, 1 + share * share / 16);
    for (int side = 0; side < 2 * dimension; ++side)
      text += fmt::format("sides.{} = 'wall'\n", side_names[side]);
    Simulation simulation(parse_scene(text, "validation"), bench.device);
    simulation.advance(256);
    const double force = simulation.monitors().total().last()[fy];
    if (std::abs(force - worst.published) >= std::abs(worst.measured - worst.published))
      worst.measured = force;
  }
  return worst;
}

Comparisons buoyancy(const Bench& bench) {
  constexpr double d = 1.02;
  return {archimedes(bench, "box", "shape = 'box', size = [1.02, 1.02]", 2, d * d),
          archimedes(bench, "circle", "diameter = 1.02", 2, pi / 4 * d * d),
          archimedes(bench, "sphere", "shape = 'sphere', diameter = 1.02", 3, pi / 6 * d * d * d)};
}

/// T = 4 pi mu Omega a^2 b^2 / (b^2 - a^2), between the radii a and b.
Comparisons taylor_couette(const Bench& bench) {
  Simulation simulation(parse_scene(R"(
      domain = { size = [1, 1], cells = 96 }
      fluid.viscosity = 0.02
      sides = { left = "wall", right = "wall", bottom = "wall", top = "wall" }
      body = [{ at = [0.5, 0.5], diameter = 0.4, spin = 1 },
              { at = [0.5, 0.5], diameter = 2, erased = [{ points = [[0, 0]], width = 0.8 }] }])",
                                    "validation"),
                        bench.device);
  simulation.advance_towards(4);
  const double torque = 4 * pi * 0.02 * 0.04 * 0.16 / (0.16 - 0.04);
  const auto& bodies = simulation.monitors().bodies();
  return {{"inner torque (N m)", bodies[0].last()[mz], torque, 0.01},
          {"outer torque (N m)", bodies[1].last()[mz], -torque, 0.01}};
}

}  // namespace

std::vector<ValidationCase> load_cases() {
  using enum ValidationCase::Cost;
  return {{"archimedes", "exact solution", quick, buoyancy},
          {"taylor-couette", "exact solution", quick, taylor_couette},
          {"added-mass", "Stokes 1851", full, added_mass},
          {"oscillating-cylinder", "Dütsch, Durst, Becker and Lienhart 1998", full,
           morison_coefficients}};
}

}  // namespace wakelab::validation
