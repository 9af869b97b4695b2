// Bodies that the flow moves.

#include <fmt/format.h>

#include <numbers>

#include "engine/analysis/chart.hpp"
#include "engine/validation/tools.hpp"

namespace wakelab::validation {
namespace {

Signal motion(const Simulation& flow, MotionChannel channel, double start = 0) {
  return flow.monitors().motions().at(0).signal(channel, start);
}

/// Its mass is 2 rho D^2, and the reduced speed is U / (f D) with its frequency in a vacuum. The
/// amplitude may lie 0.04 D outside the two published ones.
Comparisons cylinder_on_springs(const Bench& bench) {
  constexpr double mass = 2;
  Comparisons found;
  for (const Vec3& row :
       {Vec3(4, 0.529, 0.562), {5, 0.489, 0.523}, {6, 0.435, 0.451}, {7, 0.371, 0.381}}) {
    const std::string free =
        fmt::format("body.circle.free={{along=['y'], density={}, stiffness=[0, {}]}}",
                    4 * mass / std::numbers::pi, mass * std::pow(2 * std::numbers::pi / row.x, 2));
    const auto flow = develop(open_cylinder(150, {free}), bench.device, 120, 200);
    const Statistics swing = statistics_of(motion(*flow, motion_y, 170));
    found.push_back({fmt::format("amplitude / D at U* {}", row.x), (swing.max - swing.min) / 2,
                     (row.y + row.z) / 2, 0.04 + (row.z - row.y) / 2, Comparison::Kind::absolute});
  }
  return found;
}

/// A sphere of 15 mm, which is 24 of the finest cells.
Comparisons settling_sphere(const Bench& bench) {
  struct Oil {
    double density;
    double viscosity;  // dynamic
    double greatest_speed;
    double time;  // by which it has slowed again
  };
  Comparisons found;
  for (const Oil& oil : {Oil{970, 0.373, 0.03599, 2.2},
                         {965, 0.212, 0.05718, 1.8},
                         {962, 0.113, 0.08727, 1.35},
                         {960, 0.058, 0.12224, 1.1}}) {
    Simulation flow(
        parse_scene(R"(domain = { size = [0.1, 0.16, 0.1], cells = 64, refine = 2 }
            sides = { left = "wall", right = "wall", bottom = "wall", top = "wall", back = "wall", front = "wall" }
            [[body]]
            shape = "sphere"
            at = [0.05, 0.1275, 0.05]
            diameter = 0.015
            free = { along = ["x", "y", "z"], density = 1120 })",
                    "validation",
                    {fmt::format("fluid={{density={}, viscosity={}, gravity=[0, -9.81, 0]}}",
                                 oil.density, oil.viscosity / oil.density)}),
        bench.device);
    flow.advance_towards(oil.time);
    found.push_back({fmt::format("greatest speed, E{} (m/s)", found.size() + 1),
                     -statistics_of(motion(flow, motion_vy)).min, oil.greatest_speed, 0.04});
  }
  return found;
}

/// An ellipse of 2 by 1 at a shear rate of 1, for which a turn takes 2 pi (2 + 1/2). Re is 0.25.
Comparisons jeffery_orbit(const Bench& bench) {
  Simulation flow(parse_scene(R"(domain = { size = [8, 8], cells = 64, refine = 2 }
            fluid.viscosity = 4
            initial.velocity = ["y - 4", 0]
            body = [{ shape = "ellipse", at = [4, 4], size = [1, 0.5], angle = 70, free = { turn = true } }]
            [sides]
            left = "periodic"
            right = "periodic"
            bottom = { kind = "wall", velocity = [-4, 0] }
            top = { kind = "wall", velocity = [4, 0] })",
                              "validation", {}),
                  bench.device);
  flow.advance_towards(10);
  Signal angles = motion(flow, motion_angle);
  std::swap(angles.times, angles.values);
  const double half = interpolated(angles, 290).value_or(0) - interpolated(angles, 110).value_or(0);
  return {{"period x shear rate", 2 * half, 5 * std::numbers::pi, 0.03}};
}

}  // namespace

std::vector<ValidationCase> free_body_cases() {
  using enum ValidationCase::Cost;
  return {{"cylinder-on-springs", "Ahn and Kallinderis 2006; Borazjani, Ge and Sotiropoulos 2008",
           full, cylinder_on_springs},
          {"settling-sphere", "ten Cate, Nieuwstad, Derksen and Van den Akker 2002", full,
           settling_sphere},
          {"jeffery-orbit", "Jeffery 1922, exact solution", full, jeffery_orbit}};
}

}  // namespace wakelab::validation
