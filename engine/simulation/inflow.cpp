#include "engine/simulation/inflow.hpp"

#include <algorithm>
#include <numeric>

namespace wakelab {
namespace {

/// Of a profile's values, against the shape that the links hold.
struct Fit {
  double scale = 1;
  double mean = 1;
  double peak = 1;
};

Fit fit_of(const std::vector<double>& shape, const std::vector<double>& values) {
  if (shape.empty()) return {};
  const auto with_shape = [&](const std::vector<double>& other) {
    return std::inner_product(shape.begin(), shape.end(), other.begin(), 0.0);
  };
  return {with_shape(values) / (with_shape(shape) + 1e-8),
          std::reduce(values.begin(), values.end()) / static_cast<double>(values.size()),
          std::abs(std::ranges::max(values, {}, [](double value) { return std::abs(value); }))};
}

/// Held to what the lattice can carry.
Fit limited_fit(const InflowController& inflow, const Setup& setup, const Units& units,
                double time) {
  if (inflow.shape.empty()) return {};
  const Fit fit = fit_of(inflow.shape, setup.profile.sample(time));
  const double share =
      std::min(1.0, strained_speed * units.speed() / std::max(fit.peak * inflow.speed, 1e-300));
  return {share * fit.scale, share * fit.mean, share * fit.peak};
}

}  // namespace

InflowController::Step InflowController::step(const Setup& setup, const Clock& clock) {
  const Case& spec = setup.spec;
  const Reference& reference = setup.reference;
  const double fastest = 2 * spec.solver.lattice_speed * clock.units.speed() *
                         std::max(1.0, spec.inflow.speed / reference.pacing_speed);
  const double goal = std::min(spec.inflow.speed, std::max(fastest, speed));
  const double lag = std::clamp(5 * reference.length / clock.units.metres, 50.0, 400.0);
  const double before = speed;
  leading_speed += (goal - leading_speed) / lag;
  speed += (leading_speed - speed) / lag;
  if (std::abs(goal - speed) + std::abs(goal - leading_speed) < 1e-7 * reference.speed)
    leading_speed = speed = goal;

  const Fit fit = limited_fit(*this, setup, clock.units, clock.midstep());
  const double mean_before = std::exchange(last_mean, fit.mean);
  const Vec3 direction = spec.free_stream_direction();
  const Vec3 carried =
      spec.has_open_side() ? direction * (shape.empty() ? setup.profile.mean() : 1) : Vec3(0);
  return {speed * fit.scale, speed * fit.mean * direction,
          carried * ((speed - before) * mean_before + speed * (fit.mean - mean_before)),
          carried * speed * (fit.mean - mean_before)};
}

InflowController::Step InflowController::standing(const Setup& setup, const Clock& clock) const {
  const Fit fit = limited_fit(*this, setup, clock.units, clock.time());
  return {speed * fit.scale, speed * fit.mean * setup.spec.free_stream_direction(), Vec3(0),
          Vec3(0)};
}

void InflowController::take_shape(const Setup& setup, double time) {
  shape = setup.profile.sample(time);
  shape_time = shape.empty() ? 0 : time;
}

void InflowController::start_profile(const Setup& setup, double time) {
  take_shape(setup, time);
  last_mean = fit_of(shape, shape).mean;
}

void InflowController::continue_from(const InflowController& other, const Setup& setup,
                                     const Clock& clock) {
  leading_speed = other.leading_speed;
  speed = other.speed;
  last_mean = limited_fit(*this, setup, clock.units, clock.time()).mean;
  refit(setup, clock);
}

void InflowController::refit(const Setup& setup, const Clock& clock) try {
  const double soon = clock.time() + clock.units.seconds * control_interval / 2;
  const std::vector<double> values = setup.profile.sample(soon);
  const Fit fit = fit_of(shape, values);
  const auto fits = [&](double value, double held) {
    return std::abs(value - fit.scale * held) <= 3e-3 * std::max(1.0, fit.peak);
  };
  if (std::abs(fit.scale) > 50 || !std::ranges::equal(values, shape, fits)) take_shape(setup, soon);
} catch (const InputError&) {
  return;  // the run may end before the profile has no value
}

}  // namespace wakelab
