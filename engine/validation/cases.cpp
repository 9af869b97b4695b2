#include <fmt/format.h>
#include "engine/solver/memory.hpp"
#include "engine/validation/tools.hpp"

namespace wakelab {

std::vector<ValidationCase> validation_cases() {
  std::vector<ValidationCase> cases;
  for (const auto& family :
       {validation::exact_cases(), validation::cavity_cases(), validation::level_cases(),
        validation::pipe_cases(), validation::body_cases(), validation::open_flow_cases(),
        validation::load_cases(), validation::transition_cases(), validation::heat_cases(),
        validation::free_body_cases()}) {
    cases.insert(cases.end(), family.begin(), family.end());
  }
  return cases;
}

Scene validation::open_cylinder(double reynolds, Settings settings) {
  settings.push_back(fmt::format("fluid.reynolds={}", reynolds));
  return parse_scene(R"(domain = { size = [16, 8], cells = 64, refine = 2, surroundings = 36 }
                        solver.lattice_speed = 0.08
                        body = [{ at = [4, 4], diameter = 1 }])",
                     "validation", settings);
}

std::unique_ptr<Simulation> validation::develop(const Scene& scene, const Device& device,
                                                double refine_at, double end) {
  check_memory(device, Footprint(scene));
  Scene coarse_scene = scene;
  coarse_scene.domain.cells /= 2;
  Simulation coarse(coarse_scene, device);
  coarse.advance_towards(refine_at);
  auto fine = std::make_unique<Simulation>(scene, device);
  fine->continue_from(coarse.state(Keep::borrowed));
  fine->advance_towards(end);
  return fine;
}

}  // namespace wakelab
