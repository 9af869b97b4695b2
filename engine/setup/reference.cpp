#include "engine/setup/reference.hpp"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <numbers>

#include "engine/setup/ambient_pressure.hpp"
#include "engine/setup/cross_section.hpp"
#include "engine/setup/imposed.hpp"

namespace wakelab {
namespace {

/// How much of its box a body blocks, seen along an axis.
double frontal_share(const Solids& solids, const Body& body, const Box& box, int axis) {
  const bool is_end_on = body.is_flat() && std::abs(axis_of(body).direction[axis]) > 1e-9;
  if (!solids[0]->has_sheets() && !is_end_on &&
      (solids.size() == 1 || body.shape == ShapeKind::stroke))
    return body.shape == ShapeKind::sphere ? std::atan(1.0) : 1;
  CellBox lines{Cell(0), Cell(128)};
  lines.high[axis] = 1;
  int blocked = 0;
  lines.for_each([&](const Cell& line) {
    Vec3 from = glm::mix(box.low, box.high, (Vec3(line) + 0.5) / 128.0);
    Vec3 to = from;
    from[axis] = box.low[axis] - box.size().y;
    to[axis] = box.high[axis] + box.size().y;
    const auto blocks = [&](const Solid* solid) {
      return solid->first_entry(from, to).has_value();
    };
    blocked += std::ranges::any_of(solids, blocks) ? 1 : 0;
  });
  // Sheets that are seen edge-on, as the wall of a tube is, block nothing to base a coefficient on.
  const double share = blocked / static_cast<double>(lines.count());
  return share < 0.02 ? 1 : share;
}

/// A body that spins is measured across the circle that it sweeps, and one that swings about its
/// axis or is an airfoil along its length. Any other is measured along the axis `across`.
double length_of(const Body& body, const BodyGroup& group, const Box& box, int across) {
  if ((body.spin != 0 && group.moves) || (body.free.turn && group.members.size() > 1))
    return 2 * group.reach;
  if (body.shape == ShapeKind::airfoil) return body.chord;
  if (!body.free.turns() && body.motion.angle.is_zero() &&
      (!body.oscillation.is_on() || body.oscillation.angle == 0))
    return box.size()[across];
  Body level = body;
  level.angle = 0;
  Vec3 size = Solid(level, box.size().z > 0 ? 3 : 2).bounds().size();
  size[longest_axis(glm::abs(body.axis))] = 0;
  return size[longest_axis(size)];
}

/// The opening by which the fluid most likely enters, if there is one.
std::optional<CrossSection> entrance_of(const Case& spec, const Obstacles& obstacles) {
  if (!spec.has_passage() && !spec.has_side(SideKind::pressure)) return std::nullopt;
  for (const SideKind kind : {SideKind::inflow, SideKind::pressure, SideKind::periodic}) {
    for (int side = 0; side < 2 * spec.dimension(); ++side) {
      if (spec.sides[side].kind != kind) continue;
      if (CrossSection opening = CrossSection::of_side(spec, obstacles, side);
          opening.hydraulic_diameter() > 0)
        return opening;
    }
  }
  return std::nullopt;
}

void measure_frontal_size(const Case& spec, const Obstacles& obstacles,
                          const std::optional<CrossSection>& entrance, Reference& reference) {
  const Box domain{Vec3(0), spec.domain.size};
  reference.length = 0;
  const bool has_plain_body = !std::ranges::all_of(spec.bodies, &Body::is_jet);
  for (const auto& group : obstacles.groups()) {
    const Box box = obstacles.images().part_inside(group.bounds, domain);
    const Obstacle& first = obstacles.all()[group.members.front()];
    if (box.empty() || (first.body.is_jet() && has_plain_body)) continue;
    const Vec3 way = glm::abs(spec.is_fed() ? spec.free_stream_direction()
                                            : imposed_by(obstacles, first, spec).direction);
    const int along = way.y > way.x ? 1 : 0;
    // The length is across the stream and the body's axis, and the span is along the rest.
    const int axis = longest_axis(glm::abs(first.body.axis));
    const int spanwise = axis == 1 - along && (first.body.is_flat() || group.moves) ? axis : 2;
    const double length = length_of(first.body, group, box, 3 - along - spanwise);
    if (length <= reference.length) continue;
    reference.body = group.name;
    reference.length = length;
    const bool is_rotor = axis == along && (first.body.spin != 0 || first.body.free.turn);
    reference.area = is_rotor ? std::atan(1.0) * length * length
                              : length * box.size()[spanwise] *
                                    frontal_share(obstacles.solids_of(group), first.body,
                                                  group.bounds & domain, along);
  }

  if (entrance && spec.has_passage()) {
    reference.body = obstacles.passage_wall()->body.name;
    // The sampling of the section is good to this many digits.
    reference.length = rounded(entrance->hydraulic_diameter(), entrance->hydraulic_diameter(), 3);
    reference.area = entrance->area();
  }
  if (reference.length == 0) {
    reference.length = domain.high.y;
    reference.area = domain.high.y * domain.high.z;
  }
  // A size typed as 0.1 must not come back as 0.10000000000000003.
  reference.length =
      spec.reference.length.value_or(rounded(reference.length, reference.length, 12));
  reference.area =
      spec.dimension() == 2 ? reference.length : spec.reference.area.value_or(reference.area);
}

double initial_speed(const Case& spec) {
  if (!spec.initial.velocity) return 0;
  const VectorEvaluator velocity(*spec.initial.velocity);
  const Cell samples = spec.dimension() == 2 ? Cell(48, 48, 1) : Cell(16);
  double speed = 0;
  CellBox{Cell(0), samples}.for_each([&](const Cell& sample) {
    // Just off the simple fractions, where waves peak but singular points also lie.
    const Vec3 share = (Vec3(sample) + 1e-7) / Vec3(samples);
    speed = std::max(speed, glm::length(velocity(share * spec.domain.size)));
  });
  return speed;
}

/// The mean speed of a plane channel as wide as the domain under this force.
double forced_speed(const Case& spec, double length) {
  const double drive =
      glm::length(driving_acceleration(spec)) * spec.domain.size.y * spec.domain.size.y / 12;
  if (spec.fluid.viscosity) return drive / *spec.fluid.viscosity;
  return std::sqrt(drive * spec.fluid.reynolds.value_or(default_reynolds) / length);
}

/// The mean speed that a difference of pressure gives in a straight duct of this section, by
///     dp = f (L / D) rho U^2 / 2,    with f the laminar one, but at least 0.03.
/// With no walls, it is Bernoulli's.
double driven_speed(const Case& spec, const std::optional<CrossSection>& entrance,
                    const Imposed& pressure, double length) {
  const double head = 2 * pressure.speed / spec.fluid.density;
  if (!entrance || head == 0) return std::sqrt(head);
  const double diameter = entrance->hydraulic_diameter();
  const double lengths = glm::dot(glm::abs(pressure.direction), spec.domain.size) / diameter;
  const double constant = DevelopedFlow(*entrance).friction_constant();
  const double laminar = spec.fluid.viscosity
                             ? head * diameter / (constant * lengths * *spec.fluid.viscosity)
                             : std::sqrt(head * spec.fluid.reynolds.value_or(default_reynolds) *
                                         diameter / (length * constant * lengths));
  // A pressure that swings has only so long to push.
  const double pushed = pressure.frequency > 0 && pressure.drift < 0.1 * pressure.speed
                            ? head / (2 * pressure.frequency * lengths * diameter)
                            : infinity;
  return std::min({laminar, pushed, std::sqrt(head / (0.03 * lengths))});
}

/// `forced` is the speed of whatever drives the flow, or 0. Without one it is that of free fall, or
/// else of diffusion. The speed and the viscosity may each depend on the other, but only weakly.
void set_speed_and_fluid(const Case& spec, double forced, Reference& reference) {
  const FluidProperties& fluid = spec.fluid;
  std::optional<double> viscosity = fluid.viscosity;
  std::optional<HeatScales>& heat = reference.heat;
  if (spec.heat) {
    heat.emplace(spec, reference.length);
    if (fluid.rayleigh) viscosity = heat->viscosity_at(*spec.heat, *fluid.rayleigh);
  }
  for (int round = 0; round < (heat ? 8 : 1); ++round) {
    double estimate = forced;
    if (forced == 0 && heat && spec.heat) {
      estimate = std::max(heat->free_fall_speed(reference.length),
                          viscosity ? spec.heat->diffusivity_at(*viscosity) / reference.length : 0);
    }
    reference.speed = spec.reference.speed.value_or(estimate > 0 ? estimate : 1);
    reference.viscosity = viscosity.value_or(reference.speed * reference.length /
                                             fluid.reynolds.value_or(default_reynolds));
    if (heat && spec.heat) heat->take_fluid(*spec.heat, reference.viscosity, forced);
  }
}

/// Of fluid that rises through the whole domain.
double buoyant_speed(const Case& spec, const Reference& reference) {
  if (!spec.is_buoyant() || !reference.heat) return 0;
  const HeatScales& heat = *reference.heat;
  const double height = glm::dot(glm::abs(glm::normalize(spec.fluid.gravity)), spec.domain.size);
  return std::sqrt(heat.buoyancy * height *
                   std::max({heat.rise, heat.hottest - heat.ambient, heat.ambient - heat.coldest}));
}

/// `all` is what the inflow imposes, then the walls, then each body.
void set_time_scales(const Case& spec, const Obstacles& obstacles, const std::vector<Imposed>& all,
                     Reference& reference) {
  constexpr double turn = 2 * std::numbers::pi;
  const double spacing = finest_grid_of(spec).spacing;
  reference.frequency = std::ranges::max(all, {}, &Imposed::frequency).frequency;
  reference.signal_speed = std::max(reference.frequency * spacing,
                                    all[0].frequency * spec.tunnel_length() / (1.5 * turn));
  // Sides that hold their pressures reflect sound, so the duct between them must be short for it.
  if (spec.is_driven_by_pressure())
    reference.signal_speed =
        std::max(reference.signal_speed,
                 all[0].frequency * spec.domain.size[longest_axis(spec.domain.size)] / 3);
  for (size_t n = 0; n < obstacles.all().size(); ++n) {
    if (obstacles.all()[n].body.hollow) continue;
    Vec3 size = glm::min(obstacles.all()[n].solid->bounds().size(), spec.domain.size);
    std::swap(size.z, size[longest_axis(glm::abs(obstacles.all()[n].body.axis))]);
    reference.signal_speed =
        std::max(reference.signal_speed, std::max(all[0].frequency, all[n + 2].frequency) / 1.2 *
                                             std::max({size.x, size.y, echo_length(spec) / turn}));
  }
  const auto drifts = [](const Imposed& one) { return one.drift > 0.1 * one.speed; };
  if (std::ranges::none_of(all, drifts) && driving_acceleration(spec) == Vec3(0) && !spec.heat &&
      !spec.initial.velocity) {
    for (const Imposed& one : all) {
      if (one.frequency > 0)
        reference.period = std::max(reference.period.value_or(0), turn / one.frequency);
    }
  }
  reference.fastest_swing =
      std::max(reference.pacing_speed / (8 * spacing), 2.5 * reference.frequency / turn);
  const double sound = reference.stepping_speed() / spec.solver.lattice_speed / std::numbers::sqrt3;
  reference.deepest_note = sound / (4 * spec.domain.size[longest_axis(spec.domain.size)]);
}

}  // namespace

Reference reference_of(const Case& spec, const Obstacles& obstacles) {
  Reference reference;
  const std::optional<CrossSection> entrance = entrance_of(spec, obstacles);
  measure_frontal_size(spec, obstacles, entrance, reference);

  std::vector<Imposed> all{imposed_by_inflow(spec), imposed_by_walls(spec)};
  double body_speed = 0;
  for (const Obstacle& obstacle : obstacles.all())
    body_speed =
        std::max(body_speed, all.emplace_back(imposed_by(obstacles, obstacle, spec)).speed);
  const Imposed pressure = imposed_by_pressures(spec);
  if (spec.is_driven_by_pressure()) {
    const double speed = driven_speed(spec, entrance, pressure, reference.length);
    all[0] = {speed, pressure.frequency, Vec3(0),
              speed * pressure.drift / std::max(pressure.speed, 1e-300)};
  }
  const std::array given{spec.is_fed() ? spec.inflow.speed : all[0].speed, all[1].speed, body_speed,
                         initial_speed(spec)};

  const auto first = std::ranges::find_if(given, [](double speed) { return speed > 0; });
  set_speed_and_fluid(spec, first != given.end() ? *first : forced_speed(spec, reference.length),
                      reference);
  const double squeezed =
      std::sqrt(std::max(InitialPressure(spec).swing, pressure.speed) / spec.fluid.density);
  reference.pacing_speed =
      std::max({reference.speed, all[0].speed / 2, given[1] / 2, given[2] / 2, given[3] / 2,
                squeezed / 2, buoyant_speed(spec, reference) / 2});
  set_time_scales(spec, obstacles, all, reference);
  reference.density = spec.fluid.density;
  return reference;
}

double echo_length(const Case& spec) {
  double length = 0;
  for (int axis = 0; axis < spec.dimension(); ++axis) {
    if (!spec.sides[2L * axis].is_open() && !spec.sides[2L * axis + 1].is_open())
      length = std::max(length, spec.domain.size[axis]);
  }
  return length;
}

double pace_of(const Scene& scene, const Reference& reference) {
  constexpr double seconds_to_cross = 4;
  return scene.view.pace.value_or(std::max(scene.domain.size.x, scene.domain.size.y) /
                                  reference.speed / seconds_to_cross);
}

}  // namespace wakelab
