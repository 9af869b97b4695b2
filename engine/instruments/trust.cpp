#include "engine/instruments/trust.hpp"

#include <fmt/format.h>

#include <cmath>

#include "engine/analysis/settling.hpp"
#include "engine/import/figures.hpp"
#include "engine/instruments/force_error.hpp"
#include "engine/instruments/heat_error.hpp"
#include "engine/physics/boundary_condition.hpp"
#include "engine/physics/moment_schemes.hpp"
#include "engine/setup/blockage.hpp"
#include "engine/setup/rules.hpp"

namespace wakelab {
namespace {

constexpr double fewest_cells_to_judge = 7.5;
/// `rough` and `poor` are the values past which it is so, in whichever direction they run.
Finding graded(double value, double rough, double poor, std::string fact, std::string advice) {
  const double sign = poor > rough ? 1 : -1;
  const Trust level = sign * value > sign * poor    ? Trust::poor
                      : sign * value > sign * rough ? Trust::rough
                                                    : Trust::good;
  return {level, std::move(fact), level == Trust::good ? "" : std::move(advice)};
}

void assess_grid(const FlowView& flow, const ForceError& error, std::vector<Finding>& findings) {
  const Reference& reference = flow.reference();
  // The estimate of the forces judges a body that has 8 cells or more.
  const bool has_body = !error.smallest.empty();
  const double spacing = has_body ? error.spacing : flow.spacing_around(flow.grid().bounds());
  const double cells = has_body ? error.fewest_cells : reference.length / spacing;
  if (!has_body || cells < fewest_cells_to_judge)
    findings.push_back(
        graded(cells, 15.5, fewest_cells_to_judge,
               fmt::format("{:.{}f} cells across {}", cells, cells < 3 ? 1 : 0,
                           has_body ? error.smallest : "the reference length"),
               "The shape is only roughly resolved. Raise the resolution to give it 16 or more."));
  if (flow.spec().bodies.empty() && !flow.spec().has_side(SideKind::wall)) return;
  // A thin plate along the stream has a layer that goes by its length, not by its thickness.
  const double length = has_body ? std::max(reference.length, cells * spacing) : reference.length;
  const double rate = std::max(reference.speed / length, reference.frequency / 2);
  const double layer = std::min(length, std::sqrt(reference.viscosity / rate)) / spacing;
  findings.push_back(
      graded(layer, 1.5, 0.7,
             fmt::format("{:.{}f} cells across the boundary layer", layer, layer < 1 ? 2 : 1),
             "Friction and separation are not resolved. Raise the resolution, or lower the "
             "Reynolds number."));
}

void assess_places(const FlowView& flow, std::span<const Obstacles> places, const Lesson& lesson,
                   std::vector<Finding>& findings) {
  for (size_t n = 0; n < flow.obstacles().groups().size(); ++n) {
    const BodyGroup& group = flow.obstacles().groups()[n];
    const auto is_outside = [&](const Obstacles& placed) {
      return placed.room_for(placed.groups()[n], flow.tunnel()).empty();
    };
    if (std::ranges::none_of(places, is_outside)) continue;
    findings.push_back(
        group.moves
            ? Finding{Trust::poor, fmt::format("The body {} has left the tunnel", group.name),
                      "It feels no force outside. End the run sooner, or make the sides periodic."}
            : Finding{Trust::poor, "A body is outside the tunnel",
                      "It feels no force there. Move it inside."});
    break;
  }
  if (flow.spec().bodies.empty()) return;
  for (const Ruling& ruling : rule_on_bodies(lesson, flow.spec(), flow.obstacles())) {
    if (!ruling.is_met)
      findings.push_back({Trust::poor, ruling.text, "That breaks a rule of the lesson."});
  }
}

void assess_sides(const FlowView& flow, const Obstacles& placed, std::vector<Finding>& findings) {
  const Case& spec = flow.spec();
  const Vec3 driving = driving_acceleration(spec);
  bool stands_for_open_flow = false;
  bool leaks = false;
  for (int side = 0; side < 2 * spec.dimension(); ++side) {
    const SideKind kind = spec.sides[side].kind;
    const bool is_along =
        side < 4 && glm::dot(inward_normal(side), spec.free_stream_direction()) == 0;
    stands_for_open_flow = stands_for_open_flow ||
                           (is_along && (kind == SideKind::free_stream || kind == SideKind::slip));
    for (int axis = 0; axis < spec.dimension(); ++axis)
      leaks = leaks || (spec.sides[side].is_open() && axis != side / 2 && driving[axis] != 0 &&
                        spec.sides[2L * axis].kind != SideKind::periodic);
  }
  if (leaks)
    findings.push_back({Trust::rough, "The fluid's weight drives it through an open side",
                        "Such a side has one pressure at every height. Close it, or leave "
                        "fluid.acceleration out."});

  const double blockage = blockage_of(spec, placed);
  if (blockage == 0) return;
  const std::string fact = fmt::format("{:.3g} % blockage", 100 * blockage);
  if (stands_for_open_flow && !spec.has_passage()) {
    findings.push_back(graded(blockage, open_flow_blockage, 0.5, fact,
                              "The tunnel raises the forces above those in open flow. To match "
                              "tables, make it 20 or more times as wide as the body."));
  } else {
    findings.push_back(
        {Trust::good, fact,
         blockage > open_flow_blockage
             ? "The forces are those in this channel, and above those in tables of open flow."
             : ""});
  }
}

/// An incompressible fluid has no solution for that, and the lattice lets the surplus go.
void assess_sources(const Case& spec, std::vector<Finding>& findings) {
  const auto any_body = [&](double sign) {
    return std::ranges::any_of(spec.bodies,
                               [&](const Body& body) { return sign * body.blowing > 0; });
  };
  if (spec.has_open_side() || (!any_body(1) && !any_body(-1))) return;
  findings.push_back(
      {any_body(1) == any_body(-1) || spec.has_side(SideKind::inflow) ? Trust::rough : Trust::poor,
       "A body blows or sucks in a closed tank",
       "Whatever does not balance has nowhere to go, and is not kept. Open a side."});
}

std::string how_far_off(double error) {
  const double percent = 100 * error;
  return error <= promised_error ? fmt::format("within about {:.1f} %", std::max(percent, 0.1))
         : percent < 100 ? fmt::format("may be {:.{}f} % off", percent, percent < 10 ? 1 : 0)
                         : "may be far off";
}

/// If the estimate is too large, the terms that make it so.
void name_causes(const ErrorEstimate& error, std::vector<Finding>& findings) {
  for (const ErrorTerm& term : error.terms) {
    if (error.total > promised_error && term.share > std::min(0.25 * error.total, promised_error))
      findings.push_back({Trust::rough, term.fact, term.advice});
  }
}

void assess_forces(const ForceError& error, std::vector<Finding>& findings) {
  if (error.smallest.empty()) return;
  const double passing = error.terms.empty() ? 0 : error.terms.back().share;
  findings.push_back(graded(error.total, promised_error, 0.6 + passing,
                            "Forces " + how_far_off(error.total),
                            "To be quoted, they must be within 3 % of the converged answer."));
  if (error.fewest_cells >= fewest_cells_to_judge) name_causes(error, findings);
}

void assess_heat(const FlowView& flow, const HeatError& error, std::vector<Finding>& findings) {
  if (flow.limits_buoyancy())
    findings.push_back({Trust::poor, "Buoyancy is being held back",
                        "A heat flux has made the fluid hotter than the lattice can bear. Let the "
                        "heat out, or lower solver.lattice_speed."});
  if (error.terms.empty()) return;
  const std::string layer = fmt::format(", with {:.1f} cells across its layer", error.layer_cells);
  findings.push_back(
      graded(error.total, promised_error, 0.6,
             "Heat " + how_far_off(error.total) + (error.total <= promised_error ? layer : ""),
             "To be quoted, it must be within 3 % of the converged answer."));
  name_causes(error, findings);
}

/// An open side stops a free body, as nothing would in the flow that it stands for.
void assess_free_bodies(const FlowView& flow, std::span<const Obstacles> places,
                        std::vector<Finding>& findings) {
  const Case& spec = flow.spec();
  const Box room = flow.grid().bounds().grown(-flow.finest_grid().spacing);
  for (size_t n = 0; n < flow.obstacles().groups().size(); ++n) {
    const BodyGroup& group = flow.obstacles().groups()[n];
    if (!group.rigid || flow.obstacles().first_of(group).free.along.empty()) continue;
    for (int side = 0; side < 2 * spec.dimension(); ++side) {
      const auto is_there = [&](const Obstacles& placed) {
        const double gap = room_at(side, placed.groups()[n].bounds, room);
        return gap < 0 && gap > -2 * flow.finest_grid().spacing;
      };
      if (spec.sides[side].is_closed() || spec.sides[side].kind == SideKind::periodic ||
          std::ranges::none_of(places, is_there))
        continue;
      return findings.push_back(
          {Trust::poor, fmt::format("The {} side has stopped {}", side_names[side], group.name),
           "A free body cannot leave. Hold it with a spring, or make the sides periodic."});
    }
  }
}

void assess_limiters(const FlowView& flow, std::vector<Finding>& findings) {
  const physics::Reduction& reduction = flow.reduction();
  const size_t before = findings.size();
  if (const double share = flow.monitors().inflow_delivered(); share < 0.995) {
    findings.push_back(
        graded(share, 0.995, 0.9,
               fmt::format("The inlet delivers {:.3g} m/s, {:.0f} % of the inflow asked for",
                           share * flow.spec().inflow.speed, 100 * share),
               "The tunnel is so blocked that its fan stalls. Open a wider gap, or lower "
               "solver.lattice_speed."));
  }
  if (std::sqrt(reduction.peak_speed_squared) >= 0.999 * physics::speed_limit &&
      flow.spec().scheme().stores_moments()) {
    findings.push_back({Trust::poor, "The speed limiter is at work",
                        "A jet is faster than the lattice can carry. Lower solver.lattice_speed."});
  }
  if (reduction.peak_density >= 0.99 * physics::density_limit) {
    findings.push_back({Trust::poor, "The pressure limiter is at work",
                        fmt::format("Fluid is squeezed in a gap with no way out, and {:.2g} kg has "
                                    "been let go. Move the bodies apart.",
                                    std::abs(flow.monitors().limited_mass()))});
  }
  if (reduction.saturated > 0) {
    findings.push_back(
        {Trust::rough, "Half precision has clipped some values",
         "Its ranges follow the flow a little late. If this lasts, use single precision."});
  }
  if (flow.models_turbulence()) {
    findings.push_back({Trust::rough, "The turbulence model is on",
                        "Eddies smaller than a cell are stood in for, not computed."});
  }
  if (findings.size() == before) findings.push_back({Trust::good, "No limiter at work", ""});
}

}  // namespace

std::vector<Finding> assess(const FlowView& flow, double average_from, const Lesson& lesson) {
  const double mach = std::sqrt(flow.reduction().peak_speed_squared) / physics::sound_speed;
  std::vector<Finding> findings{
      graded(mach, 0.3, 0.5, fmt::format("Mach {:.2f} on the lattice", mach),
             "The fluid is no longer nearly incompressible. Lower solver.lattice_speed.")};
  const std::vector<Obstacles> places = places_since(flow, average_from);
  const bool has_settled = is_settled(flow.monitors(), average_from, flow.spec(), flow.reference());
  const ForceError error(flow, average_from, places, has_settled);
  assess_forces(error, findings);
  if (flow.spec().heat)
    assess_heat(flow, HeatError(flow, average_from, error, has_settled), findings);
  assess_grid(flow, error, findings);
  assess_free_bodies(flow, places, findings);
  assess_places(flow, places, lesson, findings);
  assess_sides(flow, places[0], findings);
  assess_sources(flow.spec(), findings);
  for (const Body& body : flow.spec().bodies) {
    if (const std::string repairs = repairs_to(body);
        !repairs.empty() && body.options.holes == Holes::automatic)
      findings.push_back({Trust::good, repairs, R"(To let the flow in, set its holes to "open".)"});
  }
  if (has_settled) {
    findings.push_back({Trust::good, "The averages have settled", ""});
  } else {
    findings.push_back(
        {Trust::rough, "The averages have not settled",
         "The flow is still changing, or has not been watched for long enough. Let it run on."});
  }
  assess_limiters(flow, findings);
  return findings;
}

Trust overall(const std::vector<Finding>& findings) {
  return findings.empty() ? Trust::rough : std::ranges::max(findings, {}, &Finding::level).level;
}

std::string_view verdict(Trust level) {
  switch (level) {
    case Trust::good: return "These numbers can be quoted.";
    case Trust::rough: return "These numbers are a rough guide.";
    case Trust::poor: break;
  }
  return "Do not quote these numbers.";
}

std::vector<std::string> warnings_from(const std::vector<Finding>& findings) {
  std::vector<std::string> warnings;
  for (const Finding& finding : findings) {
    if (!finding.advice.empty()) warnings.push_back(finding.fact + ". " + finding.advice);
  }
  return warnings;
}

}  // namespace wakelab
