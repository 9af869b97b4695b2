#include "engine/analysis/monitors.hpp"

#include <cmath>
#include <numbers>
#include <utility>
#include "engine/solver/convert.hpp"

namespace wakelab {
namespace {

Vec3 vector_at(const Accumulator& accumulator, int at) {
  return {accumulator[at], accumulator[at + 1], accumulator[at + 2]};
}

}  // namespace

PointValue value_of(const CellState& state, const Units& units, const VelocityLead& lead) {
  const Vec3 stored(state[physics::velocity_at], state[physics::velocity_at + 1],
                    state[physics::velocity_at + 2]);
  const double temperature = state[physics::temperature_at];
  return {(stored - lead.uniform - temperature * lead.buoyant) * units.speed(),
          state[physics::density_at] * units.pressure(), units.celsius(temperature)};
}

void Monitors::retarget(const Setup& setup, double time) {
  const Case& spec = setup.spec;
  const Obstacles& obstacles = setup.obstacles;
  const Reference& reference = setup.reference;
  if (reference.speed != reference_.speed)
    energy_.scale(std::pow(reference_.speed / reference.speed, 2));
  reference_ = reference;
  unchanged_since_ = time;
  drag_direction_ = spec.drag_direction();
  match_series(bodies_, obstacles.groups(), body_quantities.size());
  match_series(probes_, spec.probes, probe_quantities.size());
  std::vector<BodyGroup> moving;
  moving_.clear();
  for (size_t n = 0; const BodyGroup& group : obstacles.groups()) {
    if (group.moves || group.spin != Vec3(0)) {
      moving.push_back(group);
      moving_.push_back(n);
    }
    ++n;
  }
  match_series(motions_, moving, motion_quantities.size());
  heat_.retarget(setup);
  if (recent_only_) keep_only_recent();

  last_loads_.assign(bodies_.size(), std::nullopt);
  images_ = obstacles.images();
  places_.clear();
  for (const BodyGroup& group : obstacles.groups()) {
    Bulk bulk = setup.ambient.gradient != Vec3(0) || !setup.profile.is_steady()
                    ? obstacles.displaced(group, setup.tunnel)
                    : Bulk{};
    bulk.moment -= bulk.volume * group.centre;
    const Body& first = obstacles.first_of(group);
    const glm::dmat3 turn = axial_frame(first).turn;
    bulk.moment = bulk.moment * turn;
    places_.push_back({group.centre, turn, bulk, group.spin, group.spin,
                       (first.at - group.centre) * turn, -glm::radians(first.angle)});
  }
  probe_places_.resize(spec.probes.size());
  std::ranges::transform(spec.probes, probe_places_.begin(), &Probe::at);
}

Monitors::Load Monitors::Place::buoyancy(const Vec3& gradient) const {
  const Vec3 moment = turn * displaced.moment;
  return {-displaced.volume * gradient, -glm::cross(moment, gradient),
          -displaced.volume * gradient};
}

void Monitors::take(const Batch& batch, const Listener& listener) {
  const Readings& readings = batch.readings;
  const std::span inputs = batch.inputs;
  // About 40 samples while the free stream passes a body, and in an imposed period. An even count
  // hides any flicker between steps.
  const double seconds = std::min(reference_.passing_time(),
                                  2 * std::numbers::pi / std::max(reference_.frequency, 1e-300));
  const int steps_per_sample =
      2 * static_cast<int>(std::clamp(seconds / batch.units.seconds / 80, 1.0, 8.0));

  const size_t owners = physics::first_body_accumulator + bodies_.size();
  const size_t per_step = readings.accumulators.size() / inputs.size();
  auto probe_cell = readings.probe_cells.begin();
  VelocityLead lead = batch.velocity_lead;
  for (size_t n = 0; n < inputs.size(); ++n) {
    const double time = batch.time + static_cast<double>(n) * batch.units.seconds;
    for (size_t m = 0; m < batch.movers.size(); ++m) {
      const BodyState& state = batch.states[n * batch.movers.size() + m];
      Place& place = places_[batch.movers[m]];
      place.centre = state.centre;
      place.turn = state.axes;
      place.angle = state.angle;
      place.velocity = state.velocity[0];
      place.spin = state.velocity[1];
    }
    take_motions(time, batch.units.seconds, steps_per_sample);
    const std::span sums = std::span(readings.accumulators).subspan(n * per_step, per_step);
    take_loads(time, batch.units, batch.ambient[n].gradient, sums, steps_per_sample);
    heat_.take(time, batch.units, sums.subspan(owners), steps_per_sample);
    for (size_t p = 0; p < probes_.size(); ++p) {
      PointValue sum;
      for (const auto& [cell, weight, conducts] : batch.probe_weights[p]) {
        PointValue value = value_of(*probe_cell++, batch.units, lead);
        value.pressure += batch.ambient[n].at(probe_places_[p]);
        sum.add(weight, conducts ? PointValue{.temperature = value.temperature} : value);
      }
      probes_[p].add(
          time,
          std::array{sum.velocity.x, sum.velocity.y, sum.velocity.z, sum.pressure, sum.temperature},
          steps_per_sample);
    }
    lead = {as_vec3(inputs[n].fluid.force) / 2.0, as_vec3(inputs[n].fluid.heat.buoyancy) / 2.0};
    if (listener) listener(batch.step + static_cast<int64_t>(n), time);
  }
  // A body that has come to rest is a mover no longer.
  for (const int group : batch.movers) {
    places_[group].velocity = Vec3(0);
    places_[group].spin = places_[group].steady_spin;
  }
  double asked = 0;
  double given = 0;
  for (const Accumulator& side :
       std::span(readings.accumulators).last(per_step).first(physics::side_count)) {
    asked += side[physics::flux_asked_at];
    given += side[physics::flux_given_at];
  }
  inflow_delivered_ = asked > 0 ? given / asked : 1;
}

void Monitors::take_motions(double time, double seconds, int steps_per_sample) {
  for (size_t n = 0; n < motions_.size(); ++n) {
    Place& place = places_[moving_[n]];
    const Vec3 arm = place.turn * place.at;
    const Vec3 at = place.centre + arm;
    const Vec3 velocity = place.velocity + glm::cross(place.spin, arm);
    const double spin = glm::dot(place.spin, place.turn[2]);
    motions_[n].add(time,
                    std::array{at.x, at.y, at.z, -glm::degrees(place.angle), velocity.x, velocity.y,
                               velocity.z, -spin},
                    steps_per_sample);
    place.angle += spin * seconds;  // which for a round body is all that tells
  }
}

void Monitors::take_loads(double time, const Units& units, const Vec3& gradient,
                          std::span<const Accumulator> accumulators, int steps_per_sample) {
  limited_mass_ += accumulators[0][physics::limited_mass_at] * units.mass();
  Load sum(0);
  Vec2 shafts(0);
  for (size_t b = 0; b < bodies_.size(); ++b) {
    const Accumulator& accumulator = accumulators[physics::first_body_accumulator + b];
    const Load exchanged = places_[b].buoyancy(gradient) +
                           Load(vector_at(accumulator, physics::force_at) * units.force(),
                                vector_at(accumulator, physics::torque_at) * units.torque(),
                                vector_at(accumulator, physics::pressure_force_at) * units.force());
    // Momentum is exchanged between steps, so the load at a step is the mean of that before and
    // that after. This also cancels the flicker from a cell that has just been uncovered.
    const Load load =
        (exchanged + std::exchange(last_loads_[b], exchanged).value_or(exchanged)) / 2.0;
    const Place& place = places_[b];
    const Vec2 shaft(-glm::dot(load[1], place.turn[2]),
                     glm::dot(load[0], place.velocity) + glm::dot(load[1], place.spin));
    bodies_[b].add(time, channels_of(load, shaft), steps_per_sample);
    shafts += shaft;
    sum += Load(load[0], load[1] + glm::cross(images_.at_home(place.centre), load[0]), load[2]);
  }
  total_.add(time, channels_of(sum, shafts), steps_per_sample);
}

std::array<double, body_quantities.size()> Monitors::channels_of(const Load& load,
                                                                 const Vec2& shaft) const {
  const Vec3& force = load[0];
  const Vec3& torque = load[1];
  const double scale = 1 / (reference_.dynamic_pressure() * reference_.area);
  const double drag = scale * glm::dot(force, drag_direction_);
  const double pressure_drag = scale * glm::dot(load[2], drag_direction_);
  return {drag,
          scale * glm::cross(drag_direction_, force).z,
          scale * force.z,
          -scale * torque.z / reference_.length,
          pressure_drag,
          drag - pressure_drag,
          force.x,
          force.y,
          force.z,
          torque.x,
          torque.y,
          torque.z,
          shaft.x,
          shaft.y};
}

void Monitors::take_reduction(double time, const physics::Reduction& reduction,
                              const Units& units) {
  const double mean = reduction.speed_squared_sum / std::max(reduction.cells, 1.0);
  energy_.add(time, std::array{mean * std::pow(units.speed() / reference_.speed, 2)}, 1);
  heat_.take_reduction(time, reduction, units);
}

void Monitors::keep_only_recent() {
  recent_only_ = true;
  for (Series* series : {&total_, &energy_}) series->keep_only_recent();
  for (auto* group : {&bodies_, &probes_, &motions_})
    std::ranges::for_each(*group, &Series::keep_only_recent);
  heat_.keep_only_recent();
}

void Monitors::serialize(Archive archive) {
  for (size_t n = 0; n < bodies_.size(); ++n) {
    bodies_[n].serialize(archive.under("body" + std::to_string(n)));
    archive("load" + std::to_string(n), last_loads_[n]);
  }
  for (size_t n = 0; n < probes_.size(); ++n)
    probes_[n].serialize(archive.under("probe" + std::to_string(n)));
  for (size_t n = 0; n < motions_.size(); ++n) {
    motions_[n].serialize(archive.under("motion" + std::to_string(n)));
    archive("angle" + std::to_string(n), places_[moving_[n]].angle);
  }
  total_.serialize(archive.under("total"));
  energy_.serialize(archive.under("energy"));
  heat_.serialize(archive.under("heat"));
  archive("state", inflow_delivered_, unchanged_since_);
  archive("limiter", limited_mass_);
}

}  // namespace wakelab
