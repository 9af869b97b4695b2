#include "engine/sweep/responses.hpp"

#include "engine/analysis/statistics.hpp"

namespace wakelab {
namespace {

constexpr auto motion_responses = std::to_array<Quantity>({{"amplitude", "Amplitude", "m"},
                                                           {"speed", "Speed", "m/s"},
                                                           {"angle_amplitude", "Swing", "°"},
                                                           {"spin", "Spin", "rad/s"},
                                                           {"power", "Power", "W"}});

std::optional<std::string> chosen_of(const std::vector<std::string>& names, const Scene& scene) {
  if (names.empty()) return std::nullopt;
  return std::ranges::count(names, scene.view.plot) > 0 ? scene.view.plot : names[0];
}

std::optional<std::string> heated_in(const Scene& scene) {
  std::vector<std::string> names;
  for (const Body& body : scene.bodies) {
    if (!body.thermal.is_insulated())
      names.push_back(body.part_of.empty() ? body.name : body.part_of);
  }
  for (int side = 0; side < 2 * scene.dimension(); ++side) {
    if (!scene.sides[side].thermal.is_insulated()) names.emplace_back(side_names[side]);
  }
  return chosen_of(names, scene);
}

const Body* free_in(const Scene& scene) {
  std::vector<std::string> names;
  for (const Body& body : scene.bodies) {
    if (body.free.is_on()) names.push_back(body.name);
  }
  const std::optional<std::string> name = chosen_of(names, scene);
  return name ? &*std::ranges::find(scene.bodies, *name, &Body::name) : nullptr;
}

const Series* named(std::span<const Series> all, const std::string& name) {
  const auto found = std::ranges::find(all, name, &Series::name);
  return found == all.end() ? nullptr : &*found;
}

}  // namespace

std::vector<Quantity> responses_of(const Scene& scene) {
  std::vector<Quantity> found;
  if (const Body* body = free_in(scene)) {
    const Freedom& free = body->free;
    found.assign(motion_responses.begin(), motion_responses.end());
    const int first = free.stiffness != Vec3(0)    ? 0
                      : !free.along.empty()        ? 1
                      : free.torsion_stiffness > 0 ? 2
                                                   : 3;
    std::rotate(found.begin(), found.begin() + first, found.begin() + first + 1);
  }
  if (heated_in(scene))
    found.insert(found.end(), {heat_quantities[nusselt], heat_quantities[heat_flow]});
  return found;
}

std::map<std::string_view, double> measure_responses(const FlowView& flow, const Scene& scene,
                                                     double start) {
  const Monitors& monitors = flow.monitors();
  std::map<std::string_view, double> found;
  const auto of = [&](const Series& series, size_t channel) {
    return statistics_of(series.signal(channel, start));
  };
  const Body* body = free_in(scene);
  if (const Series* motion = body != nullptr ? named(monitors.motions(), body->name) : nullptr) {
    const auto swing = [&](size_t channel) {
      const Statistics own = of(*motion, channel);
      return (own.max - own.min) / 2;
    };
    found["amplitude"] = std::max({swing(motion_x), swing(motion_y), swing(motion_z)});
    found["speed"] = std::hypot(of(*motion, motion_vx).mean, of(*motion, motion_vy).mean,
                                of(*motion, motion_vz).mean);
    found["angle_amplitude"] = swing(motion_angle);
    found["spin"] = of(*motion, motion_spin).mean;
    found["power"] = of(*named(monitors.bodies(), body->name), shaft_power).mean;
  }
  const std::string heated = heated_in(scene).value_or("");
  for (const auto* all : {&monitors.heat().sides(), &monitors.heat().bodies()}) {
    if (const Series* series = named(*all, heated)) {
      found["nusselt"] = of(*series, nusselt).mean;
      found["heat"] = of(*series, heat_flow).mean;
    }
  }
  return found;
}

}  // namespace wakelab
