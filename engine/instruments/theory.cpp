#include "engine/instruments/theory.hpp"

#include <fmt/format.h>

#include <complex>
#include <numbers>

#include "engine/analysis/published.hpp"

namespace wakelab {
namespace {

using std::numbers::pi;

bool is_still_wall(const Side& side) {
  return side.kind == SideKind::wall && std::ranges::all_of(side.velocity, &Formula::is_zero);
}

ProfileTheory boundary_layer(const Sampler& flow, const Plate& plate, double x) {
  const double speed = flow.spec.inflow.speed;
  const double unit = std::sqrt(flow.reference.viscosity * std::max(0.0, x - plate.start) / speed);
  if (x > plate.end || speed * (x - plate.start) / flow.reference.viscosity < 300)
    return {.name = "",
            .why_not = "Blasius's layer needs a place on the plate where Re on x is above 300."};
  if (15 * unit > flow.spec.domain.size.y - plate.y)
    return {.name = "", .why_not = "The layer is too thick for this tunnel to be Blasius's."};
  return {"Blasius", [=](const Vec3& at) {
            return speed * blasius(std::min(9.0, std::abs(at.y - plate.y) / unit)).y;
          }};
}

/// The steady flow between sliding walls under a force, less what is left of a start from rest.
ProfileTheory between_walls(const Sampler& flow) {
  const Case& spec = flow.spec;
  const double height = spec.domain.size.y;
  const double bottom = spec.sides[2].velocity[0].constant;
  const double top = spec.sides[3].velocity[0].constant;
  const double bulge = spec.fluid.acceleration.x * height * height / flow.reference.viscosity;
  const bool is_from_rest = flow.view.monitors().unchanged_since() == 0 && !spec.initial.velocity;
  const double age =
      is_from_rest ? flow.view.time() * flow.reference.viscosity / height / height : infinity;
  return {bulge == 0                ? "Couette"
          : top == 0 && bottom == 0 ? "Poiseuille"
                                    : "Couette-Poiseuille",
          [=](const Vec3& at) {
            const double y = at.y / height;
            const double steady = bottom + (top - bottom) * y + bulge * y * (1 - y) / 2;
            return less_transient(steady, y, age, [&](double k, double sign) {
              return bottom - sign * top + bulge * (1 - sign) / k / k;
            });
          },
          {},
          0,
          std::max({std::abs(top), std::abs(bottom), std::abs(bulge) / 8})};
}

/// If the floor's speed is a sine wave. Any such f has f(t - h) + f(t + h) = 2 cos(w h) f(t).
ProfileTheory stokes_layer(const Sampler& flow) try {
  const Evaluator formula(flow.spec.sides[2].velocity[0]);
  const double h = 4 * flow.view.units().seconds;
  const auto f = [&](double later) { return formula({}, flow.view.time() + later); };
  Vec2 sums(0);
  for (int n = 1; n < 20; ++n)
    sums += f(n * h) * Vec2(f((n - 1) * h) + f((n + 1) * h), 2 * f(n * h));
  const double rate = std::acos(sums.x / sums.y) / h;
  const std::complex<double> now(f(0), (f(0) * std::cos(rate * h) - f(h)) / std::sin(rate * h));
  for (int n = 0; n < 20; ++n) {
    if (!(rate > 0) || !(std::abs(f(n * 0.7 / rate) - (now * std::polar(1.0, n * 0.7)).real()) <
                         1e-4 * std::abs(now)))
      return {};
  }
  const std::complex<double> k = std::sqrt(std::complex(0.0, rate / flow.reference.viscosity));
  return {"Stokes",
          [=, height = flow.spec.domain.size.y](const Vec3& at) {
            return (now * (std::exp(-k * at.y) - std::exp(k * (at.y - 2 * height))) /
                    (1.0 - std::exp(-2.0 * k * height)))
                .real();
          },
          {},
          0,
          std::abs(now)};
} catch (const InputError&) {
  return {};  // the formula has no value later on, so it is no sine wave
}

ProfileTheory fed_channel(const Sampler& flow, double x) {
  const Case& spec = flow.spec;
  const InflowProfile profile(spec);
  const double height = spec.domain.size.y;
  const double mean = spec.inflow.speed * profile.mean();
  const double reynolds = std::abs(mean) * height / flow.reference.viscosity;
  if (!profile.is_steady() || reynolds > 2000) return {};
  // Durst, Ray, Ünsal and Bayoumi (2005), J. Fluids Eng. 127, 1154.
  const double entrance =
      height * std::pow(std::pow(0.631, 1.6) + std::pow(0.0442 * reynolds, 1.6), 1 / 1.6);
  if (x < entrance && spec.inflow.kind() != ProfileKind::parabolic && !spec.fits_inflow())
    return {.name = "",
            .why_not = fmt::format(
                "Poiseuille's parabola holds only past the entrance length, {:.2g} m.", entrance)};
  return {"Poiseuille",
          [=](const Vec3& at) { return 6 * mean * at.y / height * (1 - at.y / height); }};
}

ProfileTheory lid_cavity(const Sampler& flow, const Instrument& line) {
  const double side = flow.spec.domain.size.y;
  const double lid = flow.spec.sides[3].velocity[0].constant;
  const Box box = line.box();
  const int along = box.size().x > box.size().y ? 0 : 1;
  const bool is_central =
      std::abs(box.low[1 - along] - side / 2) + std::abs(box.high[1 - along] - side / 2) <
      0.02 * side;
  for (const published::Profiles& table : published::ghia) {
    if (!is_central || std::abs(lid * side / flow.reference.viscosity / table.reynolds - 1) > 0.03)
      continue;
    ProfileTheory theory{"Ghia and others", {}, {}, 1 - along, lid};
    for (size_t n = 0; n < table.u.size(); ++n) {
      const Vec2 point = along == 1 ? Vec2(published::u_stations[n], table.u[n])
                                    : Vec2(published::v_stations[n], table.v[n]);
      if (!std::isnan(point.y)) theory.points.push_back(point * Vec2(side, lid));
    }
    return theory;
  }
  return {.name = "",
          .why_not = "Ghia's values are for the two centre lines, at Re 100, 400, 1000 and 3200."};
}

}  // namespace

Vec3 blasius(double eta) {
  constexpr int steps = 100;
  const auto slope = [](const Vec3& f) { return Vec3(f.y, f.z, -f.x * f.z / 2); };
  Vec3 f(0, 0, 0.332057336);
  for (int n = 0; n < steps; ++n) f += eta / steps * slope(f + eta / steps / 2 * slope(f));
  return f;
}

double less_transient(double steady, double y, double age,
                      const std::function<double(double k, double sign)>& c) {
  double value = steady;
  for (int n = 1; n < 400 && n * n * age < 2; ++n) {
    const double k = n * pi;
    value -= 2 / k * c(k, n % 2 == 0 ? 1 : -1) * std::sin(k * y) * std::exp(-k * k * age);
  }
  return value;
}

std::optional<Plate> plate_in(const Sampler& flow) {
  const Case& spec = flow.spec;
  if (spec.dimension() == 3 || flow.view.models_turbulence() || spec.is_buoyant())
    return std::nullopt;
  if (spec.textbook_body() != nullptr) {
    const Box box = flow.obstacles.groups()[0].bounds;
    if (box.size().y < 0.015 * box.size().x && box.low.x > 0)
      return Plate{box.low.x, box.high.x, box.centre().y};
  }
  const bool is_floor = spec.bodies.empty() && is_still_wall(spec.sides[2]) &&
                        spec.sides[3].kind == SideKind::free_stream &&
                        spec.sides[0].kind == SideKind::inflow &&
                        spec.inflow.kind() == ProfileKind::uniform;
  return is_floor ? std::optional(Plate{0, spec.domain.size.x, 0}) : std::nullopt;
}

ProfileTheory theory_along(const Sampler& flow, const Instrument& line) {
  const Case& spec = flow.spec;
  if (line.theory) {
    return {"Theory",
            [formula = std::make_shared<Evaluator>(*line.theory),
             time = flow.view.time()](const Vec3& at) -> std::optional<double> {
              try {
                return (*formula)(at, time);
              } catch (const InputError&) {
                return std::nullopt;  // a gap in the curve
              }
            }};
  }
  const bool is_upright = line.box().size().x <= 0.02 * line.box().size().y;
  if (const auto plate = plate_in(flow); plate && is_upright)
    return boundary_layer(flow, *plate, line.from.x);
  const auto& [left, right, bottom, top, back, front] = spec.sides;
  if (spec.dimension() == 3 || !spec.bodies.empty() || spec.is_buoyant() ||
      bottom.kind != SideKind::wall || top.kind != SideKind::wall ||
      !top.velocity[0].text.empty() || flow.view.models_turbulence())
    return {};
  if (is_still_wall(left) && is_still_wall(right) && is_still_wall(bottom) &&
      flow.grid.size.x == flow.grid.size.y)
    return lid_cavity(flow, line);
  if (!is_upright) return {};
  if (left.kind == SideKind::inflow && right.kind == SideKind::outflow && is_still_wall(bottom) &&
      is_still_wall(top))
    return fed_channel(flow, line.from.x);
  if (left.kind != SideKind::periodic) return {};
  if (bottom.velocity[0].text.empty()) return between_walls(flow);
  return is_still_wall(top) && spec.fluid.acceleration.x == 0 ? stokes_layer(flow)
                                                              : ProfileTheory{};
}

}  // namespace wakelab
