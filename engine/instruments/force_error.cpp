#include "engine/instruments/force_error.hpp"

#include <fmt/format.h>

#include <numbers>

#include "engine/analysis/settling.hpp"
#include "engine/analysis/statistics.hpp"
#include "engine/setup/blockage.hpp"

namespace wakelab {
namespace {

constexpr const char* refine = "Raise the resolution.";

/// It is exact, so it has no part in the error.
Vec3 buoyancy_of(const FlowView& flow, size_t group) {
  const Vec3 weight = flow.spec().fluid.acceleration - driving_acceleration(flow.spec());
  return -flow.reference().density * flow.monitors().displaced_volume(group) * weight;
}

Exposure exposure_of(const FlowView& flow, size_t index, double start, const Obstacles& placed) {
  const BodyGroup& group = flow.obstacles().groups()[index];
  const Box& now = placed.groups()[index].bounds;
  const Vec3 home = placed.images().shift_home(now.centre());
  const Box place = now + home;
  const Grid grid = flow.tunnel_around(place);
  const double peak = flow.peak_speed();
  const bool is_at_rest = peak < 1e-6 * flow.reference().speed;
  Exposure body{index,
                flow.obstacles().groups().size() == 1 ? "the body" : group.name,
                grid.spacing,
                SurfaceSurvey(flow.obstacles(), group, grid),
                Vec3(0),
                0,
                is_at_rest ? 0 : std::max(peak, flow.reference().pacing_speed) / 1.5};
  for (int axis = 0; axis < flow.grid().dimension(); ++axis) {
    const Statistics found =
        tapered_statistics_of(flow.monitors().bodies()[index].signal(fx + axis, start));
    body.force[axis] = found.mean;
    body.swing = std::hypot(body.swing, found.rms);
  }
  body.force -= buoyancy_of(flow, index);
  const Vec3 extent = flow.obstacles().axial_size(group, grid);
  body.is_blunt =
      flow.obstacles().volume(group, grid) > 0.3 * std::pow(std::max(extent.x, extent.y), 2) *
                                                 (flow.grid().dimension() == 3 ? extent.z : 1);
  body.is_cut = crosses_a_level(flow, place);
  // A jet's edge is a corner of the flow, whatever the shape.
  if (flow.obstacles().first_of(group).is_jet()) body.surface.sharpness = 1;
  return body;
}

/// First order: the grid places a wall to a part of a cell, and a corner less well than that. A
/// corner that moves visits every place in a cell, and half of its error cancels. The corners of a
/// blunt body carry less of its load than a plate's edges.
ErrorTerm shape_error(const FlowView& flow, const Exposure& body) {
  const double cells = body.surface.size / body.spacing;
  const double reynolds = body.speed * body.surface.size / flow.reference().viscosity;
  const bool moves = flow.obstacles().groups()[body.group].moves;
  const double corners = body.surface.sharpness * (0.28 + 0.13 * std::sqrt(reynolds)) *
                         (moves           ? 0.55
                          : body.is_blunt ? 0.7
                                          : 1);
  // Two levels see a wall a part of a cell apart, which leaves a step in it where they meet.
  const double step = body.is_cut ? 0.2 : 0;
  const bool has_corners = body.surface.sharpness > 0.5 && cells > 8;
  return {(0.17 + corners + step) / cells,
          fmt::format("{:.0f} cells across {}{}", cells, body.name,
                      body.is_cut   ? ", which crosses the edge of a level"
                      : has_corners ? ", which has corners"
                                    : ""),
          refine};
}

/// The two overlap, since a corner in a gap counts in both. A wall slips more as the relaxation
/// time nears 1, where the lattice viscosity is 1 / 6.
ErrorTerm resolution_error(const FlowView& flow, const Exposure& body, const ErrorTerm& gap) {
  const ErrorTerm shape = shape_error(flow, body);
  const double viscous = 6 * flow.reference().viscosity / (flow.units().speed() * body.spacing);
  ErrorTerm term = gap.share > shape.share ? gap : shape;
  term.share =
      (term.share + 0.4 * std::min(gap.share, shape.share)) * (0.9 + 0.3 * viscous * viscous) +
      (flow.spec().scheme().precision == Precision::half ? 0.003 : 0);
  return term;
}

/// Second order: the cell against a steady layer, sqrt(nu D / U), and against Stokes's, sqrt(nu /
/// omega).
ErrorTerm layer_error(const FlowView& flow, const Exposure& body, double unsteady) {
  const Reference& reference = flow.reference();
  const double diffusing = std::pow(body.spacing, 2) / reference.viscosity;
  const double steady = diffusing * body.speed / body.surface.size;
  const double swinging = diffusing * reference.frequency * unsteady;
  return {0.11 * steady + 0.15 * swinging,
          fmt::format("The boundary layer on {} is thin for this grid", body.name),
          "Raise the resolution, or lower the Reynolds number."};
}

/// Only a flow that changes feels the lattice's compressibility: by (omega D / c)^2, near the
/// lowest note of the tank, and by the Mach number squared. A body that swings drags its Stokes
/// layer along, so it sounds as one that is larger by sqrt(2 nu / omega).
ErrorTerm sound_error(const FlowView& flow, const Exposure& body, double unsteady) {
  const double sound = physics::sound_speed * flow.units().speed();
  const double frequency = flow.reference().frequency;
  const double wavenumber = frequency / sound;
  const double layer = frequency > 0 ? std::sqrt(2 * flow.reference().viscosity / frequency) : 0;
  const double size = body.surface.size + std::min(layer, body.surface.size);
  const double tank = echo_length(flow.spec());
  const double pitch = std::pow(wavenumber * tank / std::numbers::pi, 2);
  const double echo = pitch == 0 ? 0
                                 : 2.5 * std::pow(size / tank, flow.grid().dimension()) * pitch /
                                       std::max(1 - pitch, 1e-3);
  const double mach = 1.5 * body.speed / sound;
  const double compact =
      (flow.grid().dimension() == 2 ? 0.45 : 0.25) * std::pow(wavenumber * size, 2);
  // A gust must reach the body through the tunnel.
  const double tunnel = flow.profile().is_steady() ? 0 : flow.spec().tunnel_length();
  return {unsteady * (compact + echo) + 0.015 * std::pow(wavenumber * tunnel, 2) +
              (unsteady > 0.02 ? 0.12 * mach * mach : 0),
          "Sound is slow for a flow that changes so quickly", "Lower solver.lattice_speed."};
}

/// In newtons: what a period cut short, or the scatter of a flow that does not repeat, adds.
double averaging_error(const FlowView& flow, const Exposure& body, double start, bool of_swing,
                       std::optional<double> period) {
  double squares = 0;
  for (int axis = 0; axis < flow.grid().dimension(); ++axis) {
    const Signal signal = flow.monitors().bodies()[body.group].signal(fx + axis, start);
    const Statistics plain = statistics_of(signal);
    const Statistics tapered = tapered_statistics_of(signal);
    const double scatter = period > signal.duration() / 4 ? 0 : uncertainty_of(signal, period) / 2;
    squares += std::pow(std::max({std::abs(plain.mean - tapered.mean), scatter,
                                  of_swing ? std::abs(plain.rms - tapered.rms) : 0}),
                        2);
  }
  return std::sqrt(squares);
}

/// The loads that err, which may be larger than their sum: a swing, a couple, pressure and friction
/// that oppose, and what the body would feel if it were not sheltered by a neighbour.
double gross_load(const FlowView& flow, std::span<const Exposure> bodies, const Exposure& body,
                  double start) {
  const Series& series = flow.monitors().bodies()[body.group];
  const auto mean = [&](size_t channel) {
    return std::abs(statistics_of(series.signal(channel, start)).mean);
  };
  const Reference& reference = flow.reference();
  double gross = std::max(
      {glm::length(body.force), 0.5 * body.swing, 0.6 * mean(shaft_torque) / body.surface.size,
       0.7 * mean(cd_friction) * reference.dynamic_pressure() * reference.area});
  const std::vector<BodyGroup>& groups = flow.obstacles().groups();
  for (const Exposure& other : bodies) {
    const double apart = glm::distance(groups[other.group].centre, groups[body.group].centre);
    if (apart > 6 * other.surface.size ||
        is_duct_wall(flow.spec(), flow.obstacles(), groups[other.group]))
      continue;
    const double sizes = std::min(1.0, body.surface.size / other.surface.size);
    gross = std::max(gross,
                     0.6 * glm::length(other.force) * std::pow(sizes, flow.grid().dimension() - 1));
  }
  return gross;
}

/// Whether nothing but the fluid acts on it along any axis, so that its mean force is about zero.
bool drifts(const FlowView& flow, const Exposure& body) {
  const Freedom& free = flow.obstacles().first_of(flow.obstacles().groups()[body.group]).free;
  const FluidProperties& fluid = flow.spec().fluid;
  const bool has_weight =
      fluid.acceleration != Vec3(0) ||
      (fluid.gravity != Vec3(0) && free.density.value_or(fluid.density) != fluid.density);
  return std::ssize(free.along) >= flow.spec().dimension() && !free.held && !has_weight &&
         free.stiffness == Vec3(0) && free.damping == Vec3(0);
}

/// Of a free body, as far as its place and its angle tell.
BodyFrame recorded_motion(const FlowView& flow, const Body& body, double time) {
  const Series& motion = *std::ranges::find(flow.monitors().motions(), body.name, &Series::name);
  const auto value = [&](size_t channel, double at_first) {
    const Signal signal = motion.signal(channel, time);
    return signal.values.empty() ? at_first : signal.values[0];
  };
  return axial_frame(
             {{value(motion_x, body.at.x), value(motion_y, body.at.y), value(motion_z, body.at.z)},
              value(motion_angle, body.angle),
              body.axis}) *
         axial_frame(body).inverse();
}

}  // namespace

void ErrorEstimate::keep_if_worse(std::vector<ErrorTerm> own, double averaging) {
  own.push_back({averaging, "The averages are of too few swings",
                 "Let it run on, or average over whole periods."});
  double sum = 0;
  for (const ErrorTerm& term : own) sum += term.share;
  if (sum > total) std::tie(total, terms) = std::pair(sum, std::move(own));
}

std::vector<Obstacles> places_since(const FlowView& flow, double start) {
  std::vector<Placement> placements = flow.placements();
  std::vector<Obstacles> places{placed_obstacles(flow.spec(), placements, flow.obstacles())};
  const std::vector<Body>& bodies = flow.spec().bodies;
  for (int n = 1; n < 24 && std::ranges::any_of(flow.obstacles().groups(), &BodyGroup::moves);
       ++n) {
    // Steps of the golden ratio never fall in with a period.
    const double time = std::lerp(start, flow.time(), std::fmod(n * std::numbers::phi, 1));
    for (size_t b = 0; b < bodies.size(); ++b) {
      const BodyGroup& group = flow.obstacles().groups()[flow.obstacles().all()[b].group];
      if (!group.moves) continue;
      const Body& first = flow.obstacles().first_of(group);
      const BodyFrame motion =
          group.rigid ? recorded_motion(flow, first, time) : prescribed_motion(first, time);
      placements[b] = {carried(bodies[b], motion), bodies[b].name};
    }
    places.push_back(placed_obstacles(flow.spec(), placements, places.back()));
  }
  return places;
}

ForceError::ForceError(const FlowView& flow, double start, std::span<const Obstacles> places,
                       bool has_settled) {
  std::vector<Exposure> bodies;
  for (size_t n = 0; n < flow.obstacles().groups().size(); ++n) {
    Exposure body = exposure_of(flow, n, start, places[0]);
    if (body.surface.size == 0) continue;
    if (const double cells = body.surface.size / body.spacing; cells < fewest_cells)
      std::tie(fewest_cells, spacing, smallest) = std::tuple(cells, body.spacing, body.name);
    bodies.push_back(std::move(body));
  }
  Sampler sampler(flow, 0);
  const Confinement confinement(flow, bodies);
  const auto period = period_of(flow.monitors(), start, flow.reference());
  for (const Exposure& body : bodies) {
    const double mean = glm::length(body.force + buoyancy_of(flow, body.group));
    const double gross = gross_load(flow, bodies, body, start);
    if (body.speed == 0 || gross == 0) continue;
    // Where the mean vanishes the swing is what counts, and where that does too the moment.
    const bool is_of_moment = std::hypot(mean, body.swing) < 0.03 * gross;
    const bool is_of_swing = !is_of_moment && mean < 0.05 * body.swing;
    // However the loads on a drifting body err, it moves so that they cancel.
    const double scale = std::max(is_of_moment  ? gross
                                  : is_of_swing ? body.swing
                                                : mean,
                                  drifts(flow, body) ? gross : 0);

    const double unsteady =
        body.swing / std::hypot(body.swing, glm::length(body.force), 1e-3 * gross);

    std::vector<ErrorTerm> own{resolution_error(flow, body, gap_error(sampler, body, places)),
                               layer_error(flow, body, unsteady),
                               sound_error(flow, body, unsteady),
                               {},
                               {}};
    for (const Obstacles& placed : places) {
      const auto [side, outlet] = confinement.errors(body, placed);
      if (side.share > own[3].share) own[3] = side;
      if (outlet.share > own[4].share) own[4] = outlet;
    }
    // The weight of the warm fluid within a cell of the wall is uncertain at first order.
    if (const Reference& reference = flow.reference(); reference.heat)
      own.push_back({0.6 * reference.density * reference.heat->buoyancy * reference.heat->rise *
                         std::pow(body.surface.size, flow.spec().dimension() - 1) * body.spacing /
                         gross,
                     "Buoyancy is strong beside " + body.name, refine});
    for (ErrorTerm& term : own)
      term.share *= is_of_swing ? std::max(1.0, gross / scale) : gross / scale;
    keep_if_worse(
        std::move(own),
        has_settled ? averaging_error(flow, body, start, is_of_swing, period) / scale : 0);
  }
}

}  // namespace wakelab
