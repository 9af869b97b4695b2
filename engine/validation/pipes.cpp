// A round pipe 1 m across, along x.
#include <fmt/format.h>

#include <complex>
#include <numbers>

#include "engine/validation/tools.hpp"

namespace wakelab::validation {
namespace {

using std::numbers::pi;

Scene pipe(double length, int cells, Settings settings) {
  settings.push_back(fmt::format("domain={{size=[{}, 1, 1], cells={}}}", length, cells));
  return parse_scene(
      R"(body = [{ at = [0, 0.5, 0.5], diameter = 1, axis = [1, 0, 0], hollow = true }]
                        sides = { bottom = "wall", top = "wall", back = "wall", front = "wall" })",
      "validation", settings);
}

double centre_speed(const Simulation& flow, double x) {
  return flow.value_at({x, 0.5, 0.5}).velocity.x;
}

/// Through a plane of cells.
double flow_rate(const Simulation& flow, double x) {
  CellBox plane = flow.grid().cells();
  plane.low.x = static_cast<int>(x / flow.grid().spacing);
  plane.high.x = plane.low.x + 1;
  double sum = 0;
  for (const PointValue& value : flow.read(plane)) sum += value.velocity.x;
  return sum * std::pow(flow.grid().spacing, 2);
}

/// At Re 20, where dp/dx = 32 mu U / D^2 is 1.6 for a mean speed of 1.
Comparisons hagen_poiseuille(const Bench& bench) {
  Simulation pushed(
      pipe(2, 32,
           {"fluid.viscosity=0.05", "sides.left={pressure=3.2}", "sides.right={pressure=0}"}),
      bench.device);
  pushed.advance_towards(12);
  Simulation fed(pipe(3, 32, {"fluid.viscosity=0.05", "inflow.profile=developed"}), bench.device);
  fed.advance_towards(16);
  const double drop = fed.value_at({1, 0.5, 0.5}).pressure - fed.value_at({2, 0.5, 0.5}).pressure;
  return {{"flow rate at a set pressure", flow_rate(pushed, 1), pi / 4, 0.01},
          {"centre speed", centre_speed(pushed, 1), 2, 0.01},
          {"flow rate of an inflow", flow_rate(fed, 1.5), pi / 4, 0.01},
          {"friction factor x Re", 2 * drop * 20, 64, 0.01}};
}

/// By its series.
std::complex<double> bessel_j(int order, std::complex<double> z) {
  std::complex<double> term = std::pow(z / 2.0, order);
  std::complex<double> sum = term;
  for (int n = 1; n < 60; ++n) sum += term *= -z * z / (4.0 * n * (n + order));
  return sum;
}

/// Under -dp/dx = 0.1 cos(t), ten times the speed is Real[(1 - J0(z r / R) / J0(z)) exp(i t) / i],
/// with z = alpha i^(3/2). Its mean over the section has 2 J1(z) / z in the place of J0(z r / R).
/// The stroke is kept shorter than the pipe, since fluid that enters takes its profile from inside.
Comparisons womersley(const Bench& bench, double alpha) {
  const double viscosity = 0.25 / (alpha * alpha);
  Simulation flow(pipe(0.25, 48,
                       {fmt::format("fluid.viscosity={}", viscosity),
                        "sides.left={pressure='0.025*cos(t)'}", "sides.right={pressure=0}"}),
                  bench.device);
  // The start dies away as exp(-5.78 t / alpha^2).
  const double start = 2 * pi * std::ceil(alpha * alpha / 8);
  constexpr int samples = 16;
  std::complex<double> rate;
  std::complex<double> centre;
  for (int n = 0; n < samples; ++n) {
    flow.advance_towards(start + 2 * pi * n / samples);
    const std::complex<double> weight = std::polar(20.0 / samples, -flow.time());
    rate += weight * flow_rate(flow, 0.125);
    centre += weight * centre_speed(flow, 0.125);
  }
  const std::complex<double> z = std::polar(alpha, 0.75 * pi);
  const std::complex<double> i(0, 1);
  const std::complex<double> exact_rate =
      pi / 4 * (1.0 - 2.0 * bessel_j(1, z) / z / bessel_j(0, z)) / i;
  const std::complex<double> exact_centre = (1.0 - 1.0 / bessel_j(0, z)) / i;
  const auto lag = [](std::complex<double> value) { return -180 / pi * std::arg(value); };
  return {{"flow rate: amplitude", std::abs(rate), std::abs(exact_rate), 0.02},
          {"flow rate: lag (degrees)", lag(rate), lag(exact_rate), 0.02},
          {"centre speed: amplitude", std::abs(centre), std::abs(exact_centre), 0.02},
          {"centre speed: lag (degrees)", lag(centre), lag(exact_centre), 0.02}};
}

/// From a uniform inflow at Re 50, to where the centre has 99 % of its final speed.
Comparisons entrance(const Bench& bench) {
  const auto flow = develop(pipe(9, 32, {"fluid.reynolds=50"}), bench.device, 40, 60);
  const double final_speed = centre_speed(*flow, 7.5);
  const double length =
      last_where(0, 7, [&](double x) { return centre_speed(*flow, x) < 0.99 * final_speed; });
  return {{"entrance length / D", length, 2.988, 0.05}};
}

}  // namespace

std::vector<ValidationCase> pipe_cases() {
  using enum ValidationCase::Cost;
  constexpr std::string_view exact = "Womersley 1955, exact solution";
  return {{"pipe-flow", "Hagen and Poiseuille, exact solution", full, hagen_poiseuille},
          {"pipe-womersley-4", exact, full, [](const Bench& b) { return womersley(b, 4); }},
          {"pipe-womersley-8", exact, full, [](const Bench& b) { return womersley(b, 8); }},
          {"pipe-entrance", "Durst, Ray, Ünsal and Bayoumi 2005", full, entrance}};
}

}  // namespace wakelab::validation
