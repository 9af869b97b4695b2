#include "engine/instruments/heat_theory.hpp"

#include <cmath>

#include "engine/analysis/published.hpp"

namespace wakelab {
namespace {

/// The integral of (f'' / f''(0))^Pr from 0 to eta. Over its limit, it is the share by which the
/// temperature has gone from the wall's to the stream's (Pohlhausen 1921).
double pohlhausen(double eta, double prandtl) {
  constexpr int steps = 60;
  const Vec3 edge = blasius(8);
  const auto integrand = [&](double at) {
    // Outside the layer f is straight, and f'' = exp(-integral of f / 2).
    const double beyond = std::max(at - 8, 0.0);
    return std::pow((at < 8 ? blasius(at).z : edge.z) / blasius(0).z, prandtl) *
           std::exp(-prandtl * beyond * (edge.x + beyond / 2) / 2);
  };
  double sum = 0;
  for (int n = 0; n < steps; ++n) sum += integrand(eta * (n + 0.5) / steps) * eta / steps;
  return sum;
}

double layer_edge(double prandtl) { return 9 / std::pow(prandtl, prandtl < 1 ? 0.5 : 1.0 / 3); }

ProfileTheory thermal_layer(const Sampler& flow, const Plate& plate, double x) {
  const Case& spec = flow.spec;
  const HeatScales& scales = flow.reference.heat.value();
  const auto wall =
      (spec.bodies.empty() ? spec.sides[2].thermal : spec.bodies[0].thermal).temperature;
  const double reynolds = spec.inflow.speed * (x - plate.start) / flow.reference.viscosity;
  if (!wall || x > plate.end || reynolds * std::min(scales.prandtl, 1.0) < 200) return {};
  const double unit = (x - plate.start) / std::sqrt(reynolds);
  const double edge = layer_edge(scales.prandtl);
  const double whole = pohlhausen(edge, scales.prandtl);
  return {"Pohlhausen",
          [=](const Vec3& at) {
            const double eta = std::min(std::abs(at.y - plate.y) / unit, edge);
            return std::lerp(*wall, scales.ambient, pohlhausen(eta, scales.prandtl) / whole);
          },
          {},
          0,
          std::abs(*wall - scales.ambient)};
}

/// Between two sides at set temperatures, less what is left of a uniform start. It holds while no
/// fluid crosses the layers, and otherwise shows what convection has changed.
ProfileTheory across_a_layer(const Sampler& flow, int axis) {
  const Case& spec = flow.spec;
  const HeatScales& scales = flow.reference.heat.value();
  for (int side = 0; side < 2 * spec.dimension(); ++side) {
    const Side& own = spec.sides[side];
    if (side / 2 == axis
            ? !own.is_closed() || !own.thermal.temperature
            : !own.thermal.is_insulated() || own.is_open() || own.kind == SideKind::inflow)
      return {};
  }
  const double low = spec.sides[2L * axis].thermal.temperature.value();
  const double high = spec.sides[2L * axis + 1].thermal.temperature.value();
  const double height = spec.domain.size[axis];
  const Formula start = spec.initial.temperature.value_or(Formula{scales.ambient});
  const bool is_from_the_start = flow.view.monitors().unchanged_since() == 0 && start.text.empty();
  const double age =
      is_from_the_start ? flow.view.time() * scales.diffusivity / (height * height) : infinity;
  return {"Conduction alone",
          [=](const Vec3& at) {
            const double y = at[axis] / height;
            return less_transient(std::lerp(low, high, y), y, age, [&](double /*k*/, double sign) {
              return low - start.constant - sign * (high - start.constant);
            });
          },
          {},
          0,
          std::max(std::abs(high - low), std::abs(low - start.constant))};
}

}  // namespace

ProfileTheory temperature_theory(const Sampler& flow, const Instrument& line) {
  const Vec3 size = line.box().size();
  const int axis = longest_axis(size);
  if (size[axis] < 0.999 * glm::length(size)) return {};
  if (const auto plate = plate_in(flow); plate && axis == 1)
    return thermal_layer(flow, *plate, line.from.x);
  return flow.spec.bodies.empty() ? across_a_layer(flow, axis) : ProfileTheory{};
}

std::optional<Curve> local_nusselt_theory(const Sampler& flow, const Body& body) {
  const HeatScales& scales = flow.reference.heat.value();
  const std::optional<Plate> plate = plate_in(flow);
  if (!plate || !body.thermal.temperature) return std::nullopt;
  const double length = plate->end - plate->start;
  const double reynolds = flow.spec.inflow.speed * length / flow.reference.viscosity;
  if (reynolds * std::min(scales.prandtl, 1.0) < 700) return std::nullopt;
  const double slope = 1 / pohlhausen(layer_edge(scales.prandtl), scales.prandtl);
  Curve theory{"Pohlhausen", "", {}, Curve::Style::dashed};
  for (int n = 2; n <= 100; ++n)
    theory.add(n / 100.0, slope * std::sqrt(reynolds * 100 / n) * scales.length / length);
  return theory;
}

std::optional<double> published_nusselt(const Sampler& flow, const Body& body) {
  const HeatScales& scales = flow.reference.heat.value();
  if (flow.spec.textbook_body() == nullptr || !is_round(body) || !body.thermal.temperature ||
      body.span)
    return std::nullopt;
  const double reynolds = flow.spec.inflow.speed * body.diameter / flow.reference.viscosity;
  const bool is_sphere = flow.grid.dimension() == 3 && body.shape == ShapeKind::sphere;
  const bool is_air = std::abs(scales.prandtl - 0.7) < 0.03;
  if (reynolds > 200 || (!is_sphere && !is_air)) return std::nullopt;
  return scales.length / body.diameter *
         (is_sphere ? published::sphere_nusselt(reynolds, scales.prandtl)
                    : published::cylinder_nusselt(reynolds));
}

}  // namespace wakelab
