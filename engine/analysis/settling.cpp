#include "engine/analysis/settling.hpp"

#include <cmath>

#include "engine/analysis/statistics.hpp"

namespace wakelab {
namespace {

constexpr int parts = 4;
constexpr double drift_allowed = 2e-3;  // of the scale, over the whole signal
constexpr double visible_swing = 2e-3;  // r.m.s., of the scale
constexpr double faintest_swing = 1e-9;
constexpr double loudest_echo = 5e-3;
/// Half precision keeps mass only on average, so the pressure in a sealed pocket wanders.
constexpr double dither_noise = 1e-2;

double slowest_diffusion(const Reference& reference) {
  return std::min(reference.viscosity, reference.heat ? reference.heat->diffusivity : infinity);
}

/// The statistics of four stretches in a row, of whole periods if the signal has a period.
std::array<Statistics, parts> in_parts(const Signal& signal, std::optional<double> frequency) {
  const double quarter = signal.duration() / parts;
  const double length =
      frequency ? std::max(1.0, std::floor(quarter * *frequency)) / *frequency : quarter;
  std::array<Statistics, parts> found;
  for (int n = 0; n < parts; ++n) {
    const double start = signal.times.front() + n * (signal.duration() - length) / (parts - 1);
    found[n] = statistics_of(signal.between(start, start + length));
  }
  return found;
}

/// A body that feels only a moment has forces on it too, which cancel.
double force_scale(const Series& body, double start) {
  double scale = 1e-3;
  for (const auto& [channel, weight] : {std::pair(cd, 1), {cl, 1}, {cs, 1}, {cm, 2}}) {
    const Statistics found = statistics_of(body.signal(channel, start));
    scale = std::max({scale, weight * std::abs(found.mean), weight * found.rms});
  }
  return scale;
}

/// In hertz. A swing is not the flow's if the grid cannot hold its eddies, as when a moving body
/// crosses cells, or if it is faint and may be an echo.
std::optional<double> frequency_of(const Signal& signal, double scale, const Reference& reference) {
  const auto frequency = dominant_frequency(signal, visible_swing * scale);
  const bool is_sound =
      frequency > 0.9 * reference.deepest_note && statistics_of(signal).rms < loudest_echo * scale;
  return is_sound || frequency > reference.fastest_swing ? std::nullopt : frequency;
}

/// Each flow of heat is judged against the largest.
bool is_heat_settled(const HeatMonitors& heat, double start, const HeatScales& scales,
                     double noise) {
  std::vector<Signal> flows;
  double largest = 1e-300;
  for (const auto* list : {&heat.sides(), &heat.bodies()}) {
    for (const Series& one : *list)
      largest = std::max(
          largest, std::abs(statistics_of(flows.emplace_back(one.signal(heat_flow, start))).mean));
  }
  return is_settled(heat.warmth().signal(0, start), std::max(scales.rise, 1e-300), noise) &&
         std::ranges::all_of(flows,
                             [&](const Signal& one) { return is_settled(one, largest, noise); });
}

}  // namespace

bool is_settled(const Signal& signal, double scale, double noise) {
  if (signal.values.size() < 4UL * parts) return false;
  const auto frequency = dominant_frequency(signal, faintest_swing * scale);
  const auto part = in_parts(signal, frequency);
  const auto [lowest, highest] = std::ranges::minmax(part, {}, &Statistics::mean);
  const auto [calmest, wildest] = std::ranges::minmax(part, {}, &Statistics::rms);
  const auto runs_one_way = [&](auto member) {
    return std::ranges::is_sorted(part, std::less(), member) ||
           std::ranges::is_sorted(part, std::greater(), member);
  };

  // The means of a chaotic flow scatter; only a run in one direction is held to the tight limit.
  const double scatter =
      runs_one_way(&Statistics::mean) ? 0.05 * calmest.rms : 0.6 * calmest.rms + noise * scale;
  if (highest.mean - lowest.mean > drift_allowed * scale + scatter) return false;

  const bool grows =
      std::ranges::is_sorted(part, {}, &Statistics::rms) && wildest.rms > 1.03 * calmest.rms;
  if (wildest.rms < std::max(visible_swing, noise) * scale) return !(grows && frequency);
  return wildest.rms <= calmest.rms * (runs_one_way(&Statistics::rms) ? 1.03 : 1.6);
}

std::optional<double> strouhal_number(const Series& body, double start,
                                      const Reference& reference) {
  // In 3D a wake may shed in any plane.
  const Signal lift = body.signal(cl, start);
  const Signal side = body.signal(cs, start);
  const auto frequency =
      frequency_of(statistics_of(side).rms > statistics_of(lift).rms ? side : lift,
                   force_scale(body, start), reference);

  return frequency ? std::optional(*frequency * reference.passing_time()) : std::nullopt;
}

std::optional<double> period_of(const Monitors& monitors, double start,
                                const Reference& reference) {
  // Drag swings twice for each swing of lift, or the other way round, so the slowest counts.
  std::optional<double> period;
  for (const Series& body : monitors.bodies()) {
    const double scale = force_scale(body, start);
    for (const auto channel : {cd, cl, cs, cm}) {
      if (const auto frequency = frequency_of(body.signal(channel, start), scale, reference))
        period = std::max(period.value_or(0), 1 / *frequency);
    }
    if (period) return period;
  }

  for (const Series& probe : monitors.probes()) {
    for (const auto channel : {probe_v, probe_u}) {
      if (const auto frequency =
              frequency_of(probe.signal(channel, start), reference.speed, reference))
        return 1 / *frequency;
    }
  }
  return std::nullopt;
}

bool is_settled(const Monitors& monitors, double start, const Case& spec,
                const Reference& reference) {
  const Signal energy = monitors.energy().signal(0, start);
  if (start < monitors.unchanged_since() || energy.duration() < renewal_time(spec, reference))
    return false;
  const double noise = spec.solver.precision == Precision::half ? dither_noise : 0;
  if (!is_settled(energy, std::max(statistics_of(energy).mean, 1e-3), noise)) return false;
  for (const Series& body : monitors.bodies()) {
    const double scale = force_scale(body, start);
    if (!std::ranges::all_of(std::array{cd, cl, cs, cm}, [&](auto channel) {
          return is_settled(body.signal(channel, start), scale, noise);
        }))
      return false;
  }
  for (const Series& body : monitors.motions()) {
    const auto is_steady = [&](auto channel, double scale) {
      return is_settled(body.signal(channel, start), scale, noise);
    };
    if (!is_steady(motion_vx, reference.speed) || !is_steady(motion_vy, reference.speed) ||
        !is_steady(motion_vz, reference.speed) ||
        !is_steady(motion_spin, 2 / reference.passing_time()))
      return false;
  }
  if (reference.heat && !is_heat_settled(monitors.heat(), start, *reference.heat, noise))
    return false;
  return std::ranges::all_of(monitors.probes(), [&](const Series& probe) {
    return is_settled(probe.signal(probe_u, start), reference.speed, noise) &&
           is_settled(probe.signal(probe_v, start), reference.speed, noise);
  });
}

double renewal_time(const Case& spec, const Reference& reference) {
  const double swept = std::max(spec.domain.size.x, spec.domain.size.y) / reference.speed;
  // Shedding is slow: it takes some 30 passing times to show a few periods.
  const double watched =
      spec.bodies.empty() ? 3 * swept : std::max(swept, 30 * reference.passing_time());
  const double diffused =
      std::pow(tunnel_of(spec).bounds().size().y, 2) / slowest_diffusion(reference) / 10;
  // A flow that only goes to and fro repeats within a few periods, however slowly it moves.
  return std::min({watched, diffused, 4 * reference.period.value_or(infinity)});
}

double longest_wait(const Case& spec, const Reference& reference) {
  // Nothing is swept out of a closed box, so only viscosity settles it.
  const double diffusing = spec.domain.size.y * spec.domain.size.y / slowest_diffusion(reference);
  const double turnover =
      std::min(reference.passing_time(), reference.period.value_or(infinity) / 4);
  return std::max(25 * renewal_time(spec, reference), std::min(diffusing, 400 * turnover));
}

}  // namespace wakelab
