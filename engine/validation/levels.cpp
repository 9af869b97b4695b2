// Flows that cross the edge of a level.
#include <fmt/format.h>

#include "engine/validation/tools.hpp"

namespace wakelab::validation {
namespace {

/// A periodic strip 6 m long and 32 cells high, which is refined from x = 1 to 3.
Simulation strip(const Bench& bench, const std::string& initial) {
  return {parse_scene(R"(domain = { size = [6, 1], cells = 32 }
                         refinement = [{ from = [1, 0], to = [3, 1] }]
                         sides = { left = "periodic", right = "periodic", bottom = "periodic", top = "periodic" }
                         fluid.viscosity = 2e-4
                         reference.speed = 1
                         )" +
                          initial,
                      "validation"),
          bench.device};
}

/// The greatest of something, in the metre that lies before the edge at `edge`.
double greatest_before(const Simulation& flow, double edge,
                       const std::function<double(const PointValue&)>& size) {
  const Box metre{{edge - 1, 0, 0}, {edge, 1, 0}};
  const size_t block = flow.block_around(metre);
  double greatest = 0;
  for (const PointValue& value : flow.read(block, flow.blocks()[block].grid.cells_of(metre)))
    greatest = std::max(greatest, size(value));
  return greatest;
}

/// A Gaussian pulse, whose standard deviation is 3 coarse cells.
double sound_reflected(const Bench& bench, double edge) {
  constexpr double peak = 0.1;  // Pa
  const double sound = physics::sound_speed / SolverChoice().lattice_speed;
  const std::string pulse = fmt::format("{} * exp(-((x - {}) * 32 / 3)^2 / 2)", peak, edge - 0.5);
  Simulation flow = strip(
      bench,
      fmt::format("initial = {{ pressure = '{0}', velocity = ['{0} / {1}', 0] }}", pulse, sound));
  flow.advance_towards(1 / sound);
  return greatest_before(flow, edge, [&](const PointValue& value) {
    return std::abs(value.pressure - sound * value.velocity.x) / 2 / peak;
  });
}

/// Taylor's vortex, which swirls at 0.3 of the stream 3 coarse cells from its centre. Once that
/// centre is 5 such radii past the edge, all that is left behind counts as reflected.
double vortex_reflected(const Bench& bench, double edge) {
  constexpr double swirl = 0.3;
  constexpr double radius = 3.0 / 32;
  const std::string x = fmt::format("((x - {}) / {})", edge - 0.5, radius);
  const std::string y = fmt::format("((y - 0.5) / {})", radius);
  const std::string fall = fmt::format("{} * exp((1 - {}^2 - {}^2) / 2)", swirl, x, y);
  Simulation flow = strip(
      bench,
      fmt::format(
          "initial = {{ pressure = '-({0})^2 / 2', velocity = ['1 - {2} * {0}', '{1} * {0}'] }}",
          fall, x, y));
  flow.advance_towards(0.5 + 5 * radius);
  return greatest_before(flow, edge, [&](const PointValue& value) {
    return glm::distance(value.velocity, Vec3(1, 0, 0)) / swirl;
  });
}

ValidationCase reflecting(std::string_view name, double (*reflected)(const Bench&, double)) {
  return {
      name, "no reflection", ValidationCase::Cost::quick, [=](const Bench& bench) -> Comparisons {
        return {
            {"reflected by finer cells", reflected(bench, 1), 0, 0.01, Comparison::Kind::absolute},
            {"reflected by coarser cells", reflected(bench, 3), 0, 0.01,
             Comparison::Kind::absolute}};
      }};
}

/// Two levels lie on one of the walls, for a part of its length.
Comparisons poiseuille(const Bench& bench) {
  Simulation flow(parse_scene(R"(domain = { size = [2, 1], cells = 24 }
                                 refinement = [{ from = [0.8, 0], to = [1.2, 0.3], level = 2 }]
                                 sides = { left = "periodic", right = "periodic", bottom = "wall", top = "wall" }
                                 fluid = { viscosity = 0.02, acceleration = [0.16, 0] }
                                 reference.speed = 1)",
                              "validation"),
                  bench.device);
  flow.advance_towards(60);
  double worst = 0;
  for (size_t block = 0; block < flow.blocks().size(); ++block) {
    const Block& own = flow.blocks()[block];
    const std::vector<PointValue> values = flow.read(block, own.interior);
    own.interior.for_each([&](const Cell& cell) {
      const double y = own.grid.position(cell).y;
      worst = std::max(worst, glm::distance(values[own.interior.index(cell)].velocity,
                                            Vec3(4 * y * (1 - y), 0, 0)));
    });
  }
  return {{"largest velocity error", worst, 0, 0.005, Comparison::Kind::absolute}};
}

}  // namespace

std::vector<ValidationCase> level_cases() {
  return {reflecting("levels-sound", sound_reflected),
          reflecting("levels-vortex", vortex_reflected),
          {"levels-poiseuille", "exact solution", ValidationCase::Cost::quick, poiseuille}};
}

}  // namespace wakelab::validation
