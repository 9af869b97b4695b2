#include "engine/simulation/movers.hpp"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <numbers>
#include <ranges>

#include "engine/simulation/time_step.hpp"
#include "engine/solver/convert.hpp"

namespace wakelab {
namespace {

/// A new band costs a GPU new patches. So a band keeps what it has covered, until that is far more
/// than is needed: then one around a body that swings or spins soon stops changing.
Box widened(const Box& band, const Box& needed, const Grid& grid) {
  constexpr int64_t most_waste = 10;
  const auto cells = [&](const Box& box) {
    return CellBox{Cell(0), Cell(glm::min(box.size() / grid.spacing, Vec3(grid.size)))}.count();
  };
  return cells(band | needed) <= most_waste * cells(needed) ? band | needed : needed;
}

void aim(Trajectory& trajectory, const MovingBody& body, double time) {
  // One that lies across its group's axis, and has no end, only ever glides.
  Body driven = body.first();
  if (driven.free.turns()) driven.spin = 0;
  trajectory.aim(
      driven, std::isfinite(body.group.reach) ? body.group.reach : body.members[0].solid->reach(),
      time);
}

/// Where it is after these steps, and the furthest that it gets from where it is now.
std::pair<Displacement, double> look_ahead(Trajectory ahead, int steps, const Units& units,
                                           double glide_speed) {
  const Displacement now = ahead.displacement();
  double travel = 0;
  for (int n = ahead.is_idle() ? steps : 0; n < steps; ++n) {
    try {
      ahead.step(units, glide_speed);
    } catch (const InputError&) {
      break;  // the run may end before a formula has no value
    }
    travel = std::max(travel, ahead.travel(ahead.displacement(), now));
  }
  return {ahead.displacement(), travel};
}

/// The mean from one to the other, which turns about its axis.
Twist velocity_between(const BodyState& from, const BodyState& to, double seconds) {
  return Twist(to.centre - from.centre,
               std::remainder(to.angle - from.angle, 2 * std::numbers::pi) * from.axes[2]) /
         seconds;
}

physics::MoverPose<double> pose_of(const MovingBody& body, const BodyState& state,
                                   const Setup& setup, const Units& units) {
  const Body& first = body.first();
  const Vec3 jet = first.jet == Vec3(0) ? first.jet : body.motion_to(state).turn * jet_of(first);
  return {as_vector(setup.obstacles.images().at_home(state.centre) / units.metres),
          as_vector(body.centre / units.metres),
          as_vector((state.velocity[0] + jet) / units.speed()),
          as_vector(state.velocity[1] * units.seconds),
          {{as_vector(state.axes[0]), as_vector(state.axes[1]), as_vector(state.axes[2])}}};
}

/// Whether an edit has moved it in a way in which no spring would take it along.
bool is_moved_loosely(const Body& before, const Body& now) {
  const Freedom& free = now.free;
  return (now.at - before.at) * mask_of(free.along) * (1.0 - glm::sign(free.stiffness)) !=
             Vec3(0) ||
         (now.angle != before.angle && free.turns() && free.torsion_stiffness == 0);
}

}  // namespace

BodyState Movers::Mover::state(int phase) const {
  return free ? free->drifted(*body, free->forecast(*body, carrier()), free->drift, phase)
              : carrier();
}

/// One that was free stays where it is, and in the ways that are no longer free glides back to its
/// place. Any other starts from its offset.
void Movers::Mover::retarget_freedom(const Mover* before, int phase, double glide_speed) {
  const Body& first = body->first();
  const Vec3 axis = glm::normalize(first.axis);
  BodyState actual =
      carrier().moved_by({first.free.offset, -glm::radians(first.free.angle) * axis}, axis);
  actual.velocity[1] = -first.spin * axis;
  const bool goes_on = before != nullptr && before->body->first().axis == first.axis;
  if (goes_on) {
    const Body& old = before->body->first();
    const Twist start = actual.velocity;
    actual = before->state(phase);
    actual.centre += actual.axes * (body->centre - before->body->centre);
    if (!old.free.turns() || old.spin != first.spin) actual.velocity[1] = start[1];
    if (old.free.turns() && !first.free.turns())
      trajectory.lag_behind(
          {0, 0, 0, std::remainder(carrier().angle - actual.angle, 2 * std::numbers::pi)});
    const Vec3 away = actual.centre - carrier().centre;
    trajectory.lag_behind({freedom_of(first).linear * away - away, 0});
  }
  if (!first.free.is_on()) return free.reset();
  if (!goes_on) free.emplace();
  free.value().start_from(*body, actual);
  if (goes_on && is_moved_loosely(before->body->first(), first))
    free->send_back((2 * glm::distance(actual.centre, body->group.centre) + 8 * reach_of(*body)) /
                    glide_speed);
}

const Movers::Mover* Movers::find(const std::string& name) const {
  const auto found = std::ranges::find_if(
      movers_, [&](const Mover& mover) { return mover.body->group.name == name; });
  return found == movers_.end() ? nullptr : &*found;
}

void Movers::retarget(const Obstacles& before, const Setup& setup, bool glide, const Clock& clock,
                      double glide_speed) {
  std::vector<Mover> movers;
  for (const BodyGroup& group : setup.obstacles.groups()) {
    const Mover* known = find(group.name);
    const auto old = std::ranges::find(before.groups(), group.name, &BodyGroup::name);
    const bool is_new = old == before.groups().end();
    const Obstacle& first = setup.obstacles.all()[group.members[0]];
    const bool is_untouched = !is_new && before.all()[old->members[0]].solid == first.solid;
    if (first.body.hollow || (is_untouched && known == nullptr && !group.moves)) continue;

    const std::vector<Obstacle> members = members_of(setup.obstacles, group);
    const auto jump = is_new ? std::nullopt : jump_between(members_of(before, *old), members);
    const bool glides = glide && jump && *jump != Displacement(0);
    if (!group.moves && !glides && !(glide && jump && known != nullptr)) continue;

    Mover& mover = movers.emplace_back(known != nullptr ? *known : Mover{});
    if (mover.free) mover.free->settle(*mover.body, phase_);
    const auto with_known_fields = [&] {
      return std::make_shared<MovingBody>(
          MovingBody{group, members, known->body->fields, known->body->sampled_at});
    };
    if (known != nullptr && is_untouched && known->body->group.rigid == group.rigid && mover.free) {
      mover.body = with_known_fields();
      continue;
    }
    if (glides) mover.trajectory.lag_behind(*jump);
    mover.body = jump && known != nullptr ? with_known_fields() : moving_body(setup, group);
    aim(mover.trajectory, *mover.body, clock.time());
    if (mover.free || first.body.free.is_on())
      mover.retarget_freedom(glide && known != nullptr && known->free ? known : nullptr, phase_,
                             glide_speed);
  }
  // Where there are too many, those that would only glide jump instead.
  std::ranges::stable_sort(movers, {}, [](const Mover& mover) {
    return mover.free ? 0 : mover.body->group.moves ? 1 : 2;
  });
  movers.resize(std::min<size_t>(movers.size(), physics::max_movers));
  movers_ = std::move(movers);
}

void Movers::continue_from(const Movers& other, const Setup& setup) {
  for (const BodyGroup& group : setup.obstacles.groups()) {
    const Mover* old = other.find(group.name);
    if (old == nullptr || old->body->first() != setup.obstacles.first_of(group)) continue;
    if (const Mover* own = find(group.name)) {
      Mover& mover = movers_[own - movers_.data()] = {own->body, old->trajectory, old->free};
      if (!mover.free) continue;
      mover.free->settle(*old->body, other.phase_);
      mover.free->impulse = {};
    } else if (movers_.size() < physics::max_movers) {
      movers_.push_back({moving_body(setup, group), old->trajectory});
    }
  }
}

void Movers::plan(const Setup& setup, const Clock& clock, double glide_speed) {
  const int finest = setup.spec.finest_level();
  std::erase_if(movers_, [&](const Mover& mover) {
    return !mover.free && mover.trajectory.is_at_rest(clock.units.of_level(finest));
  });
  for (Mover& mover : movers_) {
    mover.trajectory.set_time(clock.time());
    if (mover.free) mover.free->settle(*mover.body, phase_);
  }
  phase_ = static_cast<int>(clock.step % setup.coupling_interval) << finest;
  if (has_free()) plan_free(setup, clock, glide_speed);
}

void Movers::plan_free(const Setup& setup, const Clock& clock, double glide_speed) {
  const Units units = clock.units.of_level(setup.spec.finest_level());
  const int steps = plan_interval(setup.spec) << setup.spec.finest_level();
  const double horizon = steps * units.seconds;
  std::vector<Party> parties;
  std::vector<Outlook> outlooks;
  for (Mover& mover : movers_) {
    BodyState state = mover.carrier();
    const Displacement ahead = look_ahead(mover.trajectory, steps, units, glide_speed).first;
    state.velocity = velocity_between(state, mover.body->displaced(ahead), horizon);
    if (!mover.free) {
      parties.push_back({*mover.body, state});
      continue;
    }
    outlooks.push_back(mover.free->look_ahead(*mover.body, state, setup, units, glide_speed));
    parties.push_back({*mover.body, mover.free->forecast(*mover.body, state),
                       mover.free->inertia().reach * units.metres, outlooks.back().film});
  }
  const std::vector<Touch> touches = contacts_.solve(
      parties, find_contacts(parties, setup, clock.time(), horizon), outlooks, units, horizon);
  for (size_t n = 0; n < touches.size(); ++n)
    movers_[n].free.value().take_contacts(*movers_[n].body, setup, touches[n]);
}

void Movers::fit_bands(const Setup& setup, const Units& units, double glide_speed) {
  const int finest = setup.spec.finest_level();
  const Grid grid = setup.grid.halved(finest);
  for (Mover& mover : movers_) {
    const double travel = look_ahead(mover.trajectory, control_interval << finest,
                                     units.of_level(finest), glide_speed)
                              .second +
                          (mover.free ? mover.free->leeway(setup.spec) : 0);
    mover.place = mover.body->bounds_at(mover.state(phase_)).grown(travel);
    const Box needed =
        mover.place.grown((1 + 2 * mover.body->field_at(setup, finest).spacing) * grid.spacing);
    if ((mover.band | needed) != mover.band)
      mover.band = widened(mover.band, needed.grown(2 * travel + 2 * grid.spacing), grid);
  }
}

MoverBatch Movers::start_batch(const Setup& setup, int64_t step) const {
  const int finest = setup.spec.finest_level();
  MoverBatch batch;
  batch.rows = {static_cast<int>(movers_.size()), finest,
                has_free() && setup.outer.size() > 1 ? 1 : 0};
  batch.interval = setup.coupling_interval << finest;
  batch.phase = static_cast<int>(step % setup.coupling_interval) << finest;
  for (const Mover& mover : movers_) {
    if (!mover.free) break;
    batch.free.push_back(mover.free->inertia());
    batch.drifts.push_back(mover.free->drift);
    batch.impulses.push_back(mover.free->impulse);
  }
  return batch;
}

void Movers::step(const Setup& setup, const Clock& clock, double glide_speed, const Vec3& gain,
                  MoverBatch& batch, std::vector<BodyState>& states) {
  const int steps = 1 << batch.rows.halvings;
  const Units units = clock.units.of_level(batch.rows.halvings);
  const int first = std::exchange(batch.steps, batch.steps + steps);
  batch.poses.resize(batch.rows.first_of(batch.steps));
  phase_ = (batch.phase + batch.steps) % batch.interval;
  for (size_t m = 0; m < movers_.size(); ++m) {
    auto& [body, trajectory, free, place, band] = movers_[m];
    const bool is_idle = trajectory.is_idle();
    BodyState carrier = movers_[m].carrier();
    for (int n = 0; n < steps; ++n) {
      const Displacement before = trajectory.displacement();
      BodyState start = carrier;
      BodyState middle = carrier;
      if (!is_idle) {
        trajectory.step(units, glide_speed);
        const Displacement after = trajectory.displacement();
        const double turn = std::remainder(after.w - before.w, 2 * std::numbers::pi);
        // Populations meet the wall half way through the step.
        middle = body->displaced({Vec3(before + after) / 2.0, before.w + turn / 2});
        carrier = body->displaced(after);
        start.velocity = middle.velocity = carrier.velocity =
            velocity_between(start, carrier, units.seconds);
      }
      if (n == 0) states.push_back(free ? free->forecast(*body, start) : start);
      batch.poses[batch.rows.first_of(first + n) + m] =
          pose_of(*body, free ? free->forecast(*body, middle, 0.5) : middle, setup, units);
      if (free) free->step(gain / static_cast<double>(steps));
    }
    if (free && phase_ == 0) batch.kicks.push_back(free->kick(*body, carrier, setup));
    if (batch.rows.spare != 0)
      batch.poses[batch.poses.size() - movers_.size() + m] =
          batch.poses[batch.rows.first_of(batch.steps - 1) + m];
  }
}

void Movers::end_batch(const MoverBatch& batch, std::span<BodyState> states) {
  const size_t count = batch.free.size();
  for (size_t m = 0; m < count; ++m) {
    FreeMotion& free = movers_[m].free.value();
    for (size_t n = m, step = batch.phase; n < states.size();
         n += movers_.size(), step += 1U << batch.rows.halvings) {
      states[n] =
          free.drifted(*movers_[m].body, states[n], batch.drifts[step / batch.interval * count + m],
                       static_cast<double>(step % batch.interval));
    }
    free.drift = batch.drifts[batch.drifts.size() - count + m];
    free.impulse = batch.impulses[m];
  }
}

std::vector<Band> Movers::bands(const Setup& setup, int level) const {
  // A coarser level has a thicker field, and its step may have begun before the last control.
  const double wider = std::ldexp(setup.grid.spacing, -level) - setup.tunnel.spacing;
  std::vector<Band> bands;
  bands.reserve(movers_.size());
  for (const Mover& mover : movers_)
    bands.push_back({mover.body->index(), mover.band.grown(2.5 * wider)});
  return bands;
}

MoverFields Movers::fields(const Setup& setup, const Block& block) const {
  const int halvings = setup.spec.finest_level() - block.level;
  MoverFields all;
  for (const Mover& mover : movers_) {
    const DistanceField& field = mover.body->field_at(setup, block.level);
    const bool pushes = mover.free && block.level >= 0;
    all.fields.push_back(
        {static_cast<int>(all.distances.size()), as_vector(field.size),
         static_cast<float>(1 / field.spacing), as_vector(glm::vec3(field.low / field.spacing)),
         mover.body->index(), mover.body->members[0].id, std::ldexp(1.0F, -halvings),
         std::ldexp(1.0F, halvings), as_vector(glm::vec3(block.grid.coordinates(Vec3(0)))),
         pushes ? std::ldexp(1.0F, halvings * block.grid.dimension()) : 0});
    all.distances.insert(all.distances.end(), field.samples.begin(), field.samples.end());
  }
  return all;
}

std::vector<Box> Movers::places(const Obstacles& obstacles) const {
  std::vector<Box> places(obstacles.groups().size());
  std::ranges::transform(obstacles.groups(), places.begin(), &BodyGroup::bounds);
  for (const Mover& mover : movers_) places[mover.body->index()] = mover.place;
  return places;
}

std::vector<int> Movers::groups() const {
  std::vector<int> indices(movers_.size());
  std::ranges::transform(movers_, indices.begin(), [](const Mover& m) { return m.body->index(); });
  return indices;
}

std::vector<Placement> Movers::placements(const Obstacles& obstacles) const {
  std::vector<Placement> placed;
  for (const Obstacle& obstacle : obstacles.all()) {
    const Body& body = obstacle.body;
    const Mover* mover = find(obstacles.groups()[obstacle.group].name);
    Placement& own = placed.emplace_back(Placement{body, body.name});
    if (mover == nullptr) continue;
    const BodyState state = mover->state(phase_);
    const Body& first = mover->body->first();
    const Displacement by = mover->trajectory.displacement();
    if (body.name != first.name || !first.free.about.empty()) {
      static_cast<Pose&>(own) = carried(body, mover->body->motion_to(state));
    } else {
      own.at = mover->free ? mover->body->frame_of(state).origin : body.at + Vec3(by);
      own.angle = first.free.turn ? -glm::degrees(state.angle) : body.angle - glm::degrees(by.w);
    }
  }
  return placed;
}

std::optional<BodyState> Movers::free_state(const std::string& name) const {
  const Mover* mover = find(name);
  return mover != nullptr && mover->free ? std::optional(mover->state(phase_)) : std::nullopt;
}

bool Movers::has_same_bands(const Movers& other) const {
  const auto band = [](const Mover& m) {
    return std::tuple(m.body->index(), m.band.low, m.band.high);
  };
  return std::ranges::equal(movers_, other.movers_, {}, band, band);
}

bool Movers::has_same_fields(const Movers& other) const {
  const auto field = [](const Mover& m) {
    return std::tuple(m.body->fields.get(), m.body->index(), m.body->members[0].id,
                      m.free.has_value());
  };
  return std::ranges::equal(movers_, other.movers_, {}, field, field);
}

std::vector<Box> Movers::places_not_in(const Movers& other) const {
  std::vector<Box> places;
  for (const Mover& mover : movers_) {
    if (other.find(mover.body->group.name) == nullptr) places.push_back(mover.body->group.bounds);
  }
  return places;
}

void Movers::serialize(const Setup& setup, Archive archive) {
  const std::vector<BodyGroup>& groups = setup.obstacles.groups();
  std::vector<int> order = this->groups();
  archive("order", order);
  std::vector<Mover> movers;
  for (const int index : order) {
    if (index < 0 || index >= std::ssize(groups) || order.size() > physics::max_movers)
      throw InputError("its moving bodies are damaged.");
    const Mover* known = find(groups[index].name);
    Mover& mover =
        movers.emplace_back(known != nullptr ? *known : Mover{moving_body(setup, groups[index])});
    if (known == nullptr) aim(mover.trajectory, *mover.body, 0);
    Archive own = archive.under(std::to_string(index));

    mover.trajectory.serialize(own);
    if (mover.free) mover.free->serialize(own.under("free"));
    std::vector<Pose> poses = mover.body->sampled_at;
    for (size_t n = 0; n < poses.size(); ++n) {
      own("sampled" + std::to_string(n), poses[n].at, poses[n].angle);
      own("axis" + std::to_string(n), poses[n].axis);
    }
    if (poses != mover.body->sampled_at) mover.body = moving_body(setup, groups[index], poses);
  }
  if (!std::ranges::is_partitioned(movers,
                                   [](const Mover& mover) { return mover.free.has_value(); }))
    throw InputError("its moving bodies are damaged.");
  movers_ = std::move(movers);
  if (!has_free()) return;
  archive("phase", phase_);
  contacts_.serialize(archive.under("contact"));
}

}  // namespace wakelab
