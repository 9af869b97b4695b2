#include "engine/setup/heat_links.hpp"

#include <algorithm>
#include <cmath>

#include "engine/physics/thermal_walls.hpp"

namespace wakelab {
namespace {

struct Meeting {
  const ObstacleImage* image = nullptr;
  double share = infinity;  // of the path
};

/// A cell whose centre lies on a surface is solid, though no path enters there.
Meeting first_met(const HeatPath& path, std::span<const ObstacleImage> near, bool conductors) {
  const double length = glm::distance(path.from, path.to);
  const int mark = conductors ? physics::conductor_mark : physics::solid_mark;
  Meeting first;
  for (const ObstacleImage& image : near) {
    if (image.obstacle->conducts() != conductors) continue;
    const Solid& solid = *image.obstacle->solid;
    const Vec3 from = path.from - image.shift;
    const Vec3 to = path.to - image.shift;
    const bool starts_inside = path.mark == mark && solid.distance(from) < 1e-6 * length;
    std::optional<double> entry = starts_inside ? 0 : solid.first_entry(from, to);
    if (!entry && path.beyond == mark && solid.distance(to) < 1e-6 * length) entry = 1;
    if (entry && *entry < first.share) first = {&image, *entry};
  }
  return first;
}

/// Up to this share of the path, over that of all of it in fluid.
double resistance_of(const HeatPath& path, std::span<const ObstacleImage> near, double end) {
  const Vec3 to = glm::mix(path.from, path.to, end);
  double solid = 0;
  double sum = 0;
  for (const auto& [obstacle, shift] : near) {
    if (!obstacle->conducts()) continue;
    const double share = obstacle->solid->share_inside(path.from - shift, to - shift);
    solid += share;
    sum += share / obstacle->heat.conductivity;
  }
  return end * (std::max(0.0, 1 - solid) + sum / std::max(solid, 1.0));
}

/// The part of the surface's normal along the path, in 255ths.
int facing_of(const HeatPath& path, const Meeting& met) {
  const auto distance = [&](double share) {
    return met.image->obstacle->solid->exact_distance(glm::mix(path.from, path.to, share) -
                                                      met.image->shift);
  };
  const double rise = (distance(met.share - 0.01) - distance(met.share)) / 0.01;
  return static_cast<int>(
      std::lround(255 * std::clamp(rise / glm::distance(path.from, path.to), 0.0, 1.0)));
}

}  // namespace

std::optional<physics::Link> heat_link(const HeatPath& path, std::span<const ObstacleImage> near,
                                       const Obstacles& obstacles) {
  const double reach = path.beyond ? 1 : 0.5;
  const Meeting wall = first_met(path, near, false);
  const Meeting conductor = first_met(path, near, true);
  const bool ends_at_wall = wall.share <= reach + 1e-9;
  const bool is_fluid = path.mark == physics::fluid_mark;
  if (!ends_at_wall && path.beyond && conductor.image == nullptr) return std::nullopt;

  const bool has_fluid = is_fluid || (!ends_at_wall && path.beyond == physics::fluid_mark);
  const double least = physics::least_heat_fraction /
                       (has_fluid || conductor.image == nullptr
                            ? 1
                            : std::max(conductor.image->obstacle->heat.conductivity, 1.0));
  const auto conductance = static_cast<float>(
      1 / std::max(resistance_of(path, near, std::min(wall.share, reach)), least));
  if (ends_at_wall) {
    const Obstacle& owner = obstacles.thermal_owner(
        *wall.image->obstacle, glm::mix(path.from, path.to, wall.share) - wall.image->shift);
    // What a body gives to its own parts counts when they pass it on.
    const bool counts =
        is_fluid || conductor.image == nullptr || conductor.image->obstacle->group != owner.group;
    return physics::Link::of_heat(true, owner.id, path.direction, conductance, counts,
                                  facing_of(path, wall));
  }
  if (!path.beyond)
    return physics::Link::of_heat(false, (path.direction - 1) ^ 1, path.direction, conductance,
                                  true, 255);
  return physics::Link::of_heat(true, conductor.image->obstacle->id, path.direction, conductance,
                                is_fluid, is_fluid ? facing_of(path, conductor) : 0);
}

}  // namespace wakelab
