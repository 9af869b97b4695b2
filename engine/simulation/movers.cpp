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

/// The frame that turns with a body that is displaced.
BodyFrame displaced_frame(const Pose& pose, const Displacement& by) {
  return axial_frame({pose.at + Vec3(by), pose.angle - glm::degrees(by.w), pose.axis});
}

/// What carries a body there from its pose.
BodyFrame motion_of(const Pose& pose, const Displacement& by) {
  return displaced_frame(pose, by) * axial_frame(pose).inverse();
}

std::vector<Obstacle> members_of(const Obstacles& obstacles, const BodyGroup& group) {
  std::vector<Obstacle> members;
  members.reserve(group.members.size());
  for (const size_t index : group.members) members.push_back(obstacles.all()[index]);
  return members;
}

Box bounds_of(const std::vector<Obstacle>& members) {
  Box bounds;
  for (const Obstacle& member : members) bounds = bounds | member.solid->bounds();
  return bounds;
}

double distance_to(const std::vector<Obstacle>& members, const Vec3& point) {
  double nearest = infinity;
  for (const Obstacle& member : members) nearest = std::min(nearest, member.solid->distance(point));
  return nearest;
}

/// How the scene has moved a group, if it has not reshaped it.
std::optional<Displacement> jump_between(const std::vector<Obstacle>& before,
                                         const std::vector<Obstacle>& now) {
  if (before.size() != now.size()) return std::nullopt;
  const Body& first = before[0].body;
  const Displacement jump(now[0].body.at - first.at,
                          -glm::radians(std::remainder(now[0].body.angle - first.angle, 360)));
  const BodyFrame motion = motion_of(first, jump);
  for (size_t n = 0; n < now.size(); ++n) {
    const Body& moved = before[n].body;
    const Body& body = now[n].body;
    const BodyFrame error = (motion * own_frame(moved)).inverse() * own_frame(body);
    if (glm::length(error.origin) > 1e-7 * now[n].solid->reach() ||
        error.turn[0][0] + error.turn[1][1] < 2 - 1e-12 || !body.is_shaped_like(moved) ||
        body.name != moved.name)
      return std::nullopt;
  }
  return now[0].body.axis == first.axis ? std::optional(jump) : std::nullopt;
}

/// In cells of this size.
DistanceField field_of(const std::vector<Obstacle>& members, const Grid& grid) {
  const BodyFrame frame = axial_frame(members[0].body);
  // Of a huge body, only the part that is nearest to the grid.
  const Box whole = bounds_of(members);
  const Vec3 nearest = glm::clamp(grid.bounds().centre(), whole.low, whole.high);
  const Box world = whole & Box{nearest, nearest}.grown(1.5 * glm::length(grid.bounds().size()));
  Box local = frame.inverse().around(world);
  local = {local.low / grid.spacing, local.high / grid.spacing};
  const auto is_endless = [&](const Obstacle& member) {
    return member.body.is_flat() && !member.body.span &&
           glm::cross(member.body.axis, members[0].body.axis) == Vec3(0);
  };
  if (grid.dimension() == 2 || std::ranges::all_of(members, is_endless))
    local.low.z = local.high.z = 0;
  const auto distance = [&](const Vec3& p) {
    return distance_to(members, frame.to_world(p * grid.spacing)) / grid.spacing;
  };
  return sample_distances(distance, local);
}

/// Of the group with its members at these poses, which are their own if none are given.
std::shared_ptr<const MovingBody> moving_body(const Setup& setup, const BodyGroup& group,
                                              std::vector<Pose> poses = {}) {
  std::vector<Obstacle> members = members_of(setup.obstacles, group);
  for (size_t n = 0; n < members.size(); ++n) {
    Pose& pose = members[n].body;
    if (n == poses.size()) poses.push_back(pose);
    if (std::exchange(pose, poses[n]) != poses[n])
      members[n].solid = std::make_shared<Solid>(members[n].body, setup.grid.dimension());
  }
  auto fields = std::make_shared<std::vector<DistanceField>>();
  for (int level = setup.spec.finest_level(); level > 0; --level)
    fields->push_back(field_of(members, setup.grid.halved(level)));
  for (const Block& block : setup.outer | std::views::reverse)
    fields->push_back(field_of(members, block.grid));
  return std::make_shared<MovingBody>(
      MovingBody{group, members_of(setup.obstacles, group), std::move(fields), std::move(poses)});
}

const DistanceField& field_at(const MovingBody& body, const Setup& setup, int level) {
  return (*body.fields)[setup.spec.finest_level() - level];
}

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
  trajectory.aim(
      body.first(),
      std::isfinite(body.group.reach) ? body.group.reach : body.members[0].solid->reach(), time);
}

}  // namespace

const Movers::Mover* Movers::find(const std::string& name) const {
  const auto found = std::ranges::find_if(
      movers_, [&](const Mover& mover) { return mover.body->group.name == name; });
  return found == movers_.end() ? nullptr : &*found;
}

void Movers::retarget(const Obstacles& before, const Setup& setup, bool glide, double time) {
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
    if (glides) mover.trajectory.lag_behind(*jump);
    mover.body = jump && known != nullptr
                     ? std::make_shared<MovingBody>(
                           MovingBody{group, members, known->body->fields, known->body->sampled_at})
                     : moving_body(setup, group);

    aim(mover.trajectory, *mover.body, time);
  }
  // Where there are too many, those that would only glide jump instead.
  std::ranges::stable_partition(movers, [](const Mover& mover) { return mover.body->group.moves; });
  movers.resize(std::min<size_t>(movers.size(), physics::max_movers));
  movers_ = std::move(movers);
}

void Movers::continue_from(const Movers& other, const Setup& setup) {
  for (const BodyGroup& group : setup.obstacles.groups()) {
    const Mover* old = other.find(group.name);
    if (old == nullptr || old->body->first() != setup.obstacles.first_of(group)) continue;
    if (const Mover* own = find(group.name)) {
      movers_[own - movers_.data()] = {own->body, old->trajectory};
    } else if (movers_.size() < physics::max_movers) {
      movers_.push_back({moving_body(setup, group), old->trajectory});
    }
  }
}

void Movers::plan(double time, const Units& units) {
  std::erase_if(movers_, [&](const Mover& mover) { return mover.trajectory.is_at_rest(units); });
  for (Mover& mover : movers_) mover.trajectory.set_time(time);
}

void Movers::fit_bands(const Setup& setup, const Units& units, double glide_speed) {
  const int finest = setup.spec.finest_level();
  const Grid grid = setup.grid.halved(finest);
  for (Mover& mover : movers_) {
    Trajectory ahead = mover.trajectory;
    const Displacement now = ahead.displacement();
    double travel = 0;
    for (int n = 0; n < control_interval << finest; ++n) {
      try {
        ahead.step(units.of_level(finest), glide_speed);
      } catch (const InputError&) {
        break;  // the run may end before a formula has no value
      }
      travel = std::max(travel, ahead.travel(ahead.displacement(), now));
    }
    const BodyFrame motion = motion_of(mover.body->first(), now);
    mover.place = motion.around(bounds_of(mover.body->members)).grown(travel);
    const Box needed =
        mover.place.grown((1 + 2 * field_at(*mover.body, setup, finest).spacing) * grid.spacing);
    if ((mover.band | needed) != mover.band)
      mover.band = widened(mover.band, needed.grown(2 * travel + 2 * grid.spacing), grid);
  }
}

Movers::Paths Movers::step(const Setup& setup, const Units& units, double glide_speed) {
  const int finest = setup.spec.finest_level();
  Paths paths;
  for (Mover& mover : movers_) {
    std::vector<Displacement>& path = paths.emplace_back(1, mover.trajectory.displacement());
    for (int n = 0; n < 1 << finest; ++n) {
      mover.trajectory.step(units.of_level(finest), glide_speed);
      path.push_back(mover.trajectory.displacement());
    }
  }
  return paths;
}

void Movers::place(const Paths& paths, const Setup& setup, const Block& block, int n,
                   StepInputs& inputs) const {
  const Grid& grid = block.grid;
  for (int m = 0; m < std::ssize(movers_); ++m) {
    const MovingBody& body = *movers_[m].body;
    const Body& frame = body.first();
    const size_t length = (paths[m].size() - 1) >> std::max(block.level, 0);
    Displacement before = paths[m][n * length];
    const Displacement& after = paths[m][(n + 1) * length];
    double turn = std::remainder(after.w - before.w, 2 * std::numbers::pi);
    if (block.level < 0) {
      turn = std::ldexp(turn, -block.level);
      before = after - Displacement(Vec3(after - before) * std::ldexp(1.0, -block.level), turn);
    }

    // Populations meet the wall half way through the step.
    const Displacement middle(Vec3(before + after) / 2.0, before.w + turn / 2);
    const double angle = middle.w - glm::radians(frame.angle);
    const Vec3 centre = axial_frame(frame).to_local(body.group.centre);
    const auto centre_at = [&](const Displacement& by) {
      return displaced_frame(frame, by).to_world(centre);
    };
    const Vec3 jet = motion_of(frame, middle).turn * jet_of(frame);
    inputs.movers[m] = {
        as_vector(grid.coordinates(setup.obstacles.images().at_home(centre_at(middle)))),
        as_vector(centre / grid.spacing - field_at(body, setup, block.level).low),
        as_vector((centre_at(after) - centre_at(before) + jet * inputs.seconds) / grid.spacing),
        std::cos(angle),
        std::sin(angle),
        turn};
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

MoverFields Movers::fields(const Setup& setup, int level) const {
  MoverFields all;
  for (const Mover& mover : movers_) {
    const DistanceField& field = field_at(*mover.body, setup, level);
    const glm::mat3 axes = alignment_to(mover.body->first().axis);
    all.fields.push_back({static_cast<int>(all.distances.size()),
                          as_vector(field.size),
                          static_cast<float>(1 / field.spacing),
                          mover.body->index(),
                          mover.body->members[0].id,
                          {{as_vector(axes[0]), as_vector(axes[1]), as_vector(axes[2])}}});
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
    const Displacement by = mover->trajectory.displacement();
    const Body& first = mover->body->first();
    static_cast<Pose&>(own) =
        body.name == first.name
            ? Pose{body.at + Vec3(by), body.angle - glm::degrees(by.w), body.axis}
            : carried(body, motion_of(first, by));
  }
  return placed;
}

bool Movers::has_same_bands(const Movers& other) const {
  const auto band = [](const Mover& m) {
    return std::tuple(m.body->index(), m.band.low, m.band.high);
  };
  return std::ranges::equal(movers_, other.movers_, {}, band, band);
}

bool Movers::has_same_fields(const Movers& other) const {
  const auto field = [](const Mover& m) {
    return std::tuple(m.body->fields.get(), m.body->index(), m.body->members[0].id);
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
    std::vector<Pose> poses = mover.body->sampled_at;
    for (size_t n = 0; n < poses.size(); ++n) {
      own("sampled" + std::to_string(n), poses[n].at, poses[n].angle);
      own("axis" + std::to_string(n), poses[n].axis);
    }
    if (poses != mover.body->sampled_at) mover.body = moving_body(setup, groups[index], poses);
  }
  movers_ = std::move(movers);
}

}  // namespace wakelab
