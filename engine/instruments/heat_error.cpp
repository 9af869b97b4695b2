#include "engine/instruments/heat_error.hpp"

#include <fmt/format.h>

#include "engine/analysis/quantities.hpp"
#include "engine/analysis/settling.hpp"
#include "engine/analysis/statistics.hpp"

namespace wakelab {
namespace {

/// A side or a group of bodies that is not insulated.
struct HeatedSurface {
  const Series* series;
  Box bounds;
  std::optional<double> temperature;
  const BodyGroup* group = nullptr;
  double heat = 0;
};

std::vector<HeatedSurface> heated_surfaces(const FlowView& flow, double start) {
  const HeatMonitors& monitors = flow.monitors().heat();
  std::vector<HeatedSurface> found;
  for (int side = 0; side < std::ssize(monitors.sides()); ++side) {
    const Side& own = flow.spec().sides[side];
    Box face = flow.tunnel().bounds();
    face.low[side / 2] = face.high[side / 2] = (side % 2 == 0 ? face.low : face.high)[side / 2];
    if (own.kind == SideKind::inflow) {
      found.push_back(
          {nullptr, face, own.thermal.temperature.value_or(flow.spec().heat.value().temperature)});
    } else if (own.is_closed() && !own.thermal.is_insulated()) {
      found.push_back({&monitors.sides()[side], face, own.thermal.temperature});
    }
  }
  for (size_t n = 0; n < monitors.bodies().size(); ++n) {
    const BodyGroup& group = flow.obstacles().groups()[n];
    for (const size_t member : group.members) {
      const Obstacle& one = flow.obstacles().all()[member];
      if (!one.body.thermal.is_insulated())
        found.push_back({&monitors.bodies()[n], one.solid->bounds() & flow.tunnel().bounds(),
                         one.body.thermal.temperature, &group});
    }
  }
  for (HeatedSurface& one : found) {
    if (one.series != nullptr) one.heat = statistics_of(one.series->signal(heat_flow, start)).mean;
  }
  return found;
}

/// Where two temperatures meet, each halving of the cells adds about k dT / 2 of heat for each
/// metre of the seam. This counts two of them.
ErrorTerm seam_error(const FlowView& flow, const HeatedSurface& own,
                     std::span<const HeatedSurface> all, double spacing) {
  double watts = 0;
  for (const HeatedSurface& other : all) {
    const Box seam = own.bounds.grown(spacing) & other.bounds.grown(spacing);
    if (!own.temperature || !other.temperature || seam.empty()) continue;
    const double length = flow.spec().dimension() == 2 ? 1 : seam.longest_side();
    watts += flow.spec().heat.value().conductivity *
             std::abs(*own.temperature - *other.temperature) * length;
  }
  return {watts / std::abs(own.heat), "Two temperatures meet at " + own.series->name(),
          "The heat between them grows without limit as the cells shrink. Leave an insulated gap."};
}

/// The thickness that would conduct the mean flux, L / Nu, in cells.
double layer_of(const FlowView& flow, const HeatedSurface& own, double start, double spacing) {
  const double number = std::abs(statistics_of(own.series->signal(nusselt, start)).mean);
  return flow.reference().length / std::max(number, 1.0) / spacing;
}

std::vector<ErrorTerm> errors_of(const FlowView& flow, const HeatedSurface& own, double layer,
                                 double spacing, const ForceError& forces) {
  const Case& spec = flow.spec();
  const HeatScales& scales = flow.reference().heat.value();
  // In a liquid metal that buoyancy drives, the velocity's layer is the thinner.
  const double thinnest =
      layer * (scales.rayleigh > 0 ? std::min(1.0, std::sqrt(scales.prandtl)) : 1);
  const double mach_squared = 3 * flow.reduction().peak_speed_squared;
  std::vector<ErrorTerm> terms{
      {0.5 / (thinnest * thinnest) +
           (own.group != nullptr && own.group->moves ? 0.012 + 0.15 / layer : 0.02 / layer),
       fmt::format("{:.1f} cells across the thermal layer of {}", layer, own.series->name()),
       "Raise the resolution, or lower the Prandtl, Rayleigh or Reynolds number."},
      {0.1 * mach_squared, "The fluid is a little compressible", "Lower solver.lattice_speed."}};
  if (own.group != nullptr) {
    const double cells = own.bounds.longest_side() / spacing;
    const bool is_smooth =
        own.group->members.size() == 1 && is_round(flow.obstacles().first_of(*own.group));
    terms.push_back({is_smooth ? 1 / (cells * cells) : 0.5 * std::pow(cells, -4.0 / 3),
                     fmt::format("{:.0f} cells along {}", cells, own.series->name()),
                     "Heat crowds at its edges. Raise the resolution."});
  }
  // Nu goes as about the root of the speed, and a force as at least the speed.
  if (spec.is_fed())
    terms.push_back({forces.total / 2, "The flow that carries the heat is unsure",
                     "Raise the resolution, and keep the bodies far from the open sides."});
  if (scales.rayleigh > 0 && !spec.is_fed() && spec.has_open_side())
    terms.push_back({0.05, "Open sides stand for a still room",
                     "The draught that buoyancy draws depends on where they are. To quote the "
                     "heat, close them."});
  return terms;
}

}  // namespace

HeatError::HeatError(const FlowView& flow, double start, const ForceError& forces,
                     bool has_settled) {
  const std::vector<HeatedSurface> all = heated_surfaces(flow, start);
  double most = 0;
  for (const HeatedSurface& one : all) most = std::max(most, std::abs(one.heat));
  const std::optional<double> period = period_of(flow.monitors(), start, flow.reference());
  for (const HeatedSurface& one : all) {
    if (std::abs(one.heat) <= 0.02 * most || one.bounds.empty()) continue;
    const double spacing = flow.spacing_around(one.bounds);
    const double layer = layer_of(flow, one, start, spacing);
    layer_cells = std::min(layer_cells, layer);
    std::vector<ErrorTerm> own = errors_of(flow, one, layer, spacing, forces);
    own.push_back(seam_error(flow, one, all, spacing));
    const double scatter =
        has_settled ? uncertainty_of(one.series->signal(heat_flow, start), period) : 0;
    keep_if_worse(std::move(own), scatter / std::abs(one.heat));
  }
}

}  // namespace wakelab
