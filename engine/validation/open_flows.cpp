// Bodies 1 m across in an open stream of 1 m/s.
#include <fmt/format.h>

#include <numbers>

#include "engine/analysis/published.hpp"
#include "engine/validation/tools.hpp"

namespace wakelab::validation {
namespace {

/// At Re 100, with the finest cells of `open_cylinder`. The tunnel is about 16 x 10 x 10 diameters.
Scene open_sphere(const Settings& settings) {
  return parse_scene(R"(domain = { size = [10, 4, 4], cells = 32, refine = 2, surroundings = 3 }
                        fluid.reynolds = 100
                        solver.lattice_speed = 0.08
                        body = [{ shape = "sphere", at = [3, 2, 2], diameter = 1 }])",
                     "validation", settings);
}

/// The same tunnel, with the finest cells throughout.
Scene on_one_grid(Scene scene) {
  const Grid tunnel = tunnel_of(scene);
  scene.domain = {tunnel.bounds().size(), tunnel.size.y};
  scene.bodies[0].at -= tunnel.origin;
  return scene;
}

std::unique_ptr<Simulation> steady_wake(const Bench& bench, const Scene& scene) {
  return develop(scene, bench.device, 200, 260);
}

Loads shedding_loads(const Bench& bench, const Scene& scene) {
  return {*develop(scene, bench.device, 160, 240), 195};
}

double sphere_drag(const Bench& bench, const Scene& scene) {
  return Loads(*develop(scene, bench.device, 30, 45), 42).drag.mean;
}

Comparisons steady_cylinder(const Bench& bench) {
  const auto simulation = steady_wake(bench, open_cylinder(40));
  const double wake = last_where(0.5, 5, [&](double behind) {
    return simulation->value_at({4.5 + behind, 4, 0}).velocity.x < 0;
  });
  return {{"Cd", Loads(*simulation, 250).drag.mean, 1.4931, 0.02},
          {"wake length / D", wake, 2.2360, 0.02}};
}

Comparisons shedding_cylinder(const Bench& bench, double reynolds, double strouhal, double drag) {
  const Loads loads = shedding_loads(bench, open_cylinder(reynolds));
  return {{"St", loads.strouhal, strouhal, 0.02}, {"mean Cd", loads.drag.mean, drag, 0.02}};
}

Comparisons sphere(const Bench& bench, Lattice lattice) {
  return {{"Cd",
           sphere_drag(bench, open_sphere({fmt::format("solver.lattice={}", name_of(lattice))})),
           published::sphere_drag(100), 0.03}};
}

Comparisons sphere_in_half(const Bench& bench) {
  return {{"Cd", sphere_drag(bench, open_sphere({"domain.refine=1", "solver.precision=half"})),
           sphere_drag(bench, open_sphere({"domain.refine=1"})), 0.01}};
}

Comparisons against_one_grid(const Bench& bench) {
  constexpr double tolerance = 0.005;
  const auto steady_drag = [&](const Scene& scene) {
    return Loads(*steady_wake(bench, scene), 250).drag.mean;
  };
  Comparisons found{{"cylinder at Re 40: Cd", steady_drag(open_cylinder(40)),
                     steady_drag(on_one_grid(open_cylinder(40))), tolerance}};
  for (const int reynolds : {100, 150}) {
    const Loads nested = shedding_loads(bench, open_cylinder(reynolds));
    const Loads uniform = shedding_loads(bench, on_one_grid(open_cylinder(reynolds)));
    const std::string name = fmt::format("cylinder at Re {}: ", reynolds);
    found.push_back({name + "Cd", nested.drag.mean, uniform.drag.mean, tolerance});
    found.push_back({name + "St", nested.strouhal, uniform.strouhal, tolerance});
  }
  found.push_back({"sphere: Cd", sphere_drag(bench, open_sphere({})),
                   sphere_drag(bench, on_one_grid(open_sphere({}))), tolerance});
  return found;
}

/// The shear layer turns turbulent, and closes the bubble, about 2.7 diameters behind the centre.
/// That sets the pressure on the base, so the finest cells reach past it. The scheme's own damping
/// delays that transition; against the fluid's it falls as 1 / (lattice speed x cells^3). The drag
/// takes 60 s to forget the start, and 30 s to forget the coarser grid.
Comparisons turbulent_sphere(const Bench& bench) {
  Scene scene = open_sphere({"fluid.reynolds=3700", "domain.cells=88", "domain.refine=3",
                             "domain.surroundings=auto", "solver.lattice=D3Q27",
                             "solver.lattice_speed=0.15"});
  scene.refinements = {{{3, 1.1, 1.1}, {6, 2.9, 2.9}, 3}};
  bench.tune(scene);
  return {{"mean Cd", Loads(*develop(scene, bench.device, 80, 180), 110).drag.mean, 0.394, 0.06}};
}

/// Its span is pi diameters, which are 48 cells of the domain.
Comparisons turbulent_cylinder(const Bench& bench) {
  constexpr double span = std::numbers::pi;
  Scene scene = open_cylinder(3900);
  scene.domain = {{5 * span, 2 * span, span}, 96, false, 2, {0, true}};
  scene.sides[4] = scene.sides[5] = {SideKind::periodic};
  scene.solver.lattice = Lattice::d3q27;
  scene.bodies[0].at = {4, span, span / 2};
  bench.tune(scene);
  const Loads loads(*develop(scene, bench.device, 100, 400), 130);
  return {{"St", loads.strouhal, 0.208, 0.04}, {"mean Cd", loads.drag.mean, 1.015, 0.06}};
}

}  // namespace

std::vector<ValidationCase> open_flow_cases() {
  using enum ValidationCase::Cost;
  using enum Lattice;
  constexpr std::string_view qu = "Qu, Norberg, Davidson, Peng and Wang 2013";
  constexpr std::string_view clift = "Clift, Grace and Weber 1978";
  return {{"cylinder-40", "Gautier, Biau and Lamballais 2013", full, steady_cylinder},
          {"cylinder-100", qu, full,
           [](const Bench& b) { return shedding_cylinder(b, 100, 0.1649, 1.317); }},
          {"cylinder-150", qu, full,
           [](const Bench& b) { return shedding_cylinder(b, 150, 0.1837, 1.301); }},
          {"sphere-d3q19", clift, full, [](const Bench& b) { return sphere(b, d3q19); }},
          {"sphere-d3q27", clift, full, [](const Bench& b) { return sphere(b, d3q27); }},
          {"half-sphere", "the same run in single precision", full, sphere_in_half},
          {"levels-against-one-grid", "the same tunnel, with the finest cells throughout", gpu_only,
           against_one_grid},
          {"turbulent-sphere", "Rodriguez, Borell, Lehmkuhl, Perez Segarra and Oliva 2011",
           gpu_only, turbulent_sphere},
          {"turbulent-cylinder",
           "Parnaudeau and others 2008; the middle of the two states of Lehmkuhl and others 2013",
           gpu_only, turbulent_cylinder}};
}

}  // namespace wakelab::validation
