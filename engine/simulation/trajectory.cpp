#include "engine/simulation/trajectory.hpp"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <numbers>

namespace wakelab {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;
constexpr double fastest = 0.25;  // cells a step

template <class T>
void follow(std::array<T, 2>& stages, const T& target, double lag) {
  stages[0] += (target - stages[0]) / lag;
  stages[1] += (stages[0] - stages[1]) / lag;
}

}  // namespace

Displacement Trajectory::formula_now() const {
  return formulas_ ? Displacement(formulas_->offset({}, time_),
                                  -glm::radians(formulas_->angle({}, time_)))
                   : Displacement(0);
}

void Trajectory::aim(const Body& body, double reach, double time) {
  time_ = time;
  if (const Motion& motion = body.motion; motion != (formulas_ ? formulas_->motion : Motion{})) {
    formulas_ = motion.is_on()
                    ? std::make_shared<Formulas>(
                          Formulas{motion, VectorEvaluator(motion.offset), Evaluator(motion.angle)})
                    : nullptr;
    Displacement jump = formula_now() - followed_;
    jump.w = std::remainder(jump.w, full_turn);
    followed_ = formula_now();
    if (time > 0) lag_behind(jump);
  }
  reach_ = reach;
  wanted_spin_ = -body.spin;
  const Oscillation& swing = body.oscillation;
  wanted_amplitude_ =
      swing.is_on() ? Displacement(swing.amplitude, -glm::radians(swing.angle)) : Displacement(0);
  if (swing.is_on()) frequency_ = swing.frequency;
}

void Trajectory::lag_behind(const Displacement& jump) {
  for (Displacement& stage : offset_) stage -= jump;
}

void Trajectory::step(const Units& units, double glide_speed) {
  // Long enough for sound to pass the body several times, so that a change makes no bang.
  const double lag = std::clamp(6 * reach_ / units.metres, 40.0, 400.0);
  const double longest = fastest * units.metres;
  const double way = travel(offset_[0], Displacement(0));
  offset_[0] *=
      1 - std::min(1 / lag, std::min(glide_speed * units.seconds, longest) / std::max(way, 1e-300));
  for (const size_t n : {1, 2}) offset_[n] += (offset_[n - 1] - offset_[n]) / lag;

  // A motion too fast for the present time step is held back until that has shortened.
  follow(amplitude_, wanted_amplitude_, 2 * lag);
  phase_ += std::min(full_turn * frequency_ * units.seconds,
                     longest / std::max(travel(amplitude_[1], Displacement(0)), 1e-300));
  time_ += units.seconds;
  const Displacement way_on = formula_now() - followed_;
  followed_ +=
      way_on *
      std::min(1.0,
               longest / std::max(glm::length(Vec3(way_on)) + reach_ * std::abs(way_on.w), 1e-300));
  follow(spin_, wanted_spin_, lag);
  turned_ += std::clamp(spin_[1] * units.seconds, -longest / reach_, longest / reach_);

  // Once it has stopped spinning, it glides back to its angle by the shorter way.
  if (wanted_spin_ == 0 && turned_ != 0 &&
      std::abs(spin_[1]) * units.seconds * reach_ < 1e-4 * units.metres) {
    lag_behind({0, 0, 0, -std::remainder(turned_, full_turn)});
    turned_ = 0;
    spin_ = {};
  }
}

Displacement Trajectory::displacement() const {
  return offset_.back() + followed_ + amplitude_[1] * std::sin(phase_) +
         Displacement(0, 0, 0, turned_);
}

bool Trajectory::is_idle() const {
  const auto is_zero = [](const Displacement& d) { return d == Displacement(0); };
  return !formulas_ && wanted_spin_ == 0 && turned_ == 0 && is_zero(wanted_amplitude_) &&
         std::ranges::all_of(offset_, is_zero) && std::ranges::all_of(amplitude_, is_zero);
}

bool Trajectory::is_at_rest(const Units& units) const {
  const auto is_small = [&](const Displacement& d) {
    return travel(d, Displacement(0)) < 2e-3 * units.metres;
  };
  return !formulas_ && wanted_spin_ == 0 && turned_ == 0 && wanted_amplitude_ == Displacement(0) &&
         std::ranges::all_of(offset_, is_small) && std::ranges::all_of(amplitude_, is_small);
}

double Trajectory::travel(const Displacement& a, const Displacement& b) const {
  return glm::distance(Vec3(a), Vec3(b)) + reach_ * std::abs(std::remainder(a.w - b.w, full_turn));
}

void Trajectory::serialize(Archive archive) {
  archive("path", offset_, amplitude_, spin_, phase_, turned_, followed_, time_);
  archive("frequency", frequency_);
}

}  // namespace wakelab
