#include "engine/setup/obstacles.hpp"

#include <algorithm>
#include <glm/trigonometric.hpp>
#include <numbers>
#include "engine/setup/surroundings.hpp"

namespace wakelab {
namespace {

bool can_join(const Body& body, const std::set<std::string>& wholes) {
  return body.shape == ShapeKind::stroke && !keeps_moving(body, false) && !body.is_jet() &&
         !body.hollow && body.part_of.empty() && !wholes.contains(body.name);
}

Bulk whole_bulk(const Box& box) {
  if (box.empty()) return {};
  const double volume = box.size().x * box.size().y * (box.size().z > 0 ? box.size().z : 1);
  return {volume, volume * box.centre()};
}

double grain_of(const Grid& grid) { return grid.spacing / (grid.dimension() == 2 ? 16 : 2); }
Box tail_bounds(const BodyFrame& frame, const std::vector<Vec2>& path, size_t kept, double width) {
  Rect tail;
  for (size_t i = std::max<size_t>(kept, 1) - 1; i < path.size() && kept < path.size(); ++i)
    tail.include(path[i]);
  return frame.around(
      {Vec3(tail.low - width / 2, -infinity), Vec3(tail.high + width / 2, infinity)});
}

/// The box around what the brush has added, if that is all that changed.
std::optional<Box> brushed_part(const Body& before, const Body& after) {
  Body grown = before;
  Box box;
  if (before.shape == ShapeKind::stroke && starts_with(after.points, before.points)) {
    grown.points = after.points;
    box = tail_bounds(own_frame(after), after.points, before.points.size(), after.width);
  }
  for (size_t i = 0; i < after.erased.size(); ++i) {
    const Erasure& cut = after.erased[i];
    if (i == grown.erased.size())
      grown.erased.push_back({{}, cut.width, cut.span, cut.z, cut.axis});
    if (!starts_with(cut.points, grown.erased[i].points)) return std::nullopt;
    box = box |
          tail_bounds(frame_of(cut, after), cut.points, grown.erased[i].points.size(), cut.width);
    grown.erased[i].points = cut.points;
  }
  return grown.is_shaped_like(after) && grown.Pose::operator==(after) ? std::optional(box)
                                                                      : std::nullopt;
}

}  // namespace

Obstacles::Obstacles(const Case& spec, const Obstacles& before, Contacts contacts)
    : domain_(spec.domain), sides_(spec.sides), images_(spec) {
  std::set<int> ids;
  for (const Obstacle& old : before.obstacles_) ids.insert(old.id);
  int next_id = 0;
  std::vector<bool> changed;
  const bool has_same_passages = before.has_passages_of(spec);
  const Body* wall = first_hollow(spec);
  for (const Body& body : spec.bodies) {
    const bool is_wall = &body == wall;
    if (is_wall) wall_index_ = obstacles_.size();
    indices_.emplace(body.name, obstacles_.size());
    const Obstacle* old = before.find(body.name);
    const bool is_same = old != nullptr && old->body == body &&
                         before.domain_.size == domain_.size && (!body.hollow || has_same_passages);
    changed.push_back(!is_same);
    if (is_same) {
      obstacles_.push_back(*old);
      continue;
    }
    while (ids.contains(next_id)) ++next_id;
    obstacles_.push_back({body,
                          std::make_shared<Solid>(is_wall       ? Solid::around_passages(spec)
                                                  : body.hollow ? Solid::nothing()
                                                                : Solid(body, spec.dimension())),
                          old != nullptr ? old->id : next_id++, 0,
                          old != nullptr ? old->touching : std::set<int>()});
  }
  if (contacts == Contacts::found) find_contacts(spec, changed);
  form_groups(spec);
  free_groups(spec, before, contacts);
  for (Obstacle& obstacle : obstacles_) obstacle.heat = {};
  if (spec.heat) give_heat(spec, *spec.heat);
}

void Obstacles::free_groups(const Case& spec, const Obstacles& before, Contacts contacts) {
  for (BodyGroup& group : groups_) {
    const Body& first = first_of(group);
    const Freedom& free = first.free;
    if (!free.is_on()) continue;
    if (const Obstacle* old = before.find(group.name)) {
      const BodyGroup& known = before.groups_[old->group];
      if (contacts == Contacts::kept ||
          (before.domain_ == domain_ && before.solids_of(known) == solids_of(group)))
        group.rigid = known.rigid;
    }
    if (!group.rigid)
      group.rigid =
          std::make_shared<RigidShape>(solids_of(group), axial_frame(first),
                                       outer_blocks(spec).back().bounds(), finest_grid_of(spec));
    if (!free.turns()) continue;
    group.spin = Vec3(0);
    const Vec3 across = first.is_flat() && !first.span ? 1.0 - glm::abs(glm::normalize(first.axis))
                                                       : Vec3(1, 1, spec.dimension() - 2);
    const bool is_loose = (1.0 - mask_of(free.along)) * across == Vec3(0) &&
                          free.stiffness + free.damping == Vec3(0) && free.hinge == Vec3(0);
    group.centre = is_loose ? axial_frame(first).to_world(group.rigid->centroid)
                            : own_frame(first).to_world(free.hinge);
  }
}

/// An insulated part has the surface of its whole.
void Obstacles::give_heat(const Case& spec, const Heat& heat) {
  const Obstacle* wall = passage_wall();
  const bool passages_differ = std::ranges::any_of(spec.bodies, [&](const Body& body) {
    return body.hollow && body.thermal != wall->body.thermal;
  });
  for (Obstacle& obstacle : obstacles_) {
    const Body& body = obstacle.body;
    const bool inherits = !body.part_of.empty() && body.thermal.is_insulated();
    obstacle.heat =
        thermal_wall((inherits ? first_of(groups_[obstacle.group]) : body).thermal, heat);
    if (!body.hollow || !passages_differ) {
      obstacle.passage = nullptr;
    } else if (!obstacle.passage) {
      obstacle.passage = std::make_shared<Solid>(body, spec.dimension());
    }
  }
}

const Obstacle& Obstacles::thermal_owner(const Obstacle& obstacle, const Vec3& at) const {
  if (!obstacle.passage) return obstacle;
  return *std::ranges::min_element(obstacles_, {}, [&](const Obstacle& one) {
    return one.passage ? one.passage->distance(at) : infinity;
  });
}

physics::ThermalWall<double> thermal_wall(const ThermalSurface& surface, const Heat& heat) {
  return {surface.temperature.value_or(heat.temperature) - heat.temperature,
          surface.temperature ? 1.0 : 0.0, surface.heat_flux.value_or(0) / heat.conductivity,
          surface.conductivity.value_or(0) / heat.conductivity};
}

const Obstacle* Obstacles::find(const std::string& name) const {
  const auto found = indices_.find(name);
  return found == indices_.end() ? nullptr : &obstacles_[found->second];
}

bool Obstacles::has_passages_of(const Case& spec) const {
  auto own = obstacles_.begin();
  const auto next_hollow = [&] {
    own = std::find_if(own, obstacles_.end(), [](const Obstacle& one) { return one.body.hollow; });
    return own == obstacles_.end() ? nullptr : &own++->body;
  };
  for (const Body& body : spec.bodies) {
    if (!body.hollow) continue;
    if (const Body* known = next_hollow(); known == nullptr || *known != body) return false;
  }
  return next_hollow() == nullptr && domain_ == spec.domain &&
         std::ranges::equal(sides_, spec.sides, {}, &Side::kind, &Side::kind);
}

void Obstacles::find_contacts(const Case& spec, const std::vector<bool>& changed) {
  const Box domain{Vec3(0), spec.domain.size};
  const double grain = domain.high.y / 2000;
  const std::set<std::string> wholes = spec.wholes();
  std::set<int> stale;
  std::vector<std::pair<Box, size_t>> strokes;
  for (size_t n = 0; n < obstacles_.size(); ++n) {
    const bool joins = can_join(obstacles_[n].body, wholes);
    if (changed[n] || !joins) stale.insert(obstacles_[n].id);
    if (!joins) obstacles_[n].touching.clear();
    if (joins) strokes.emplace_back(obstacles_[n].solid->bounds().grown(grain), n);
  }
  for (Obstacle& obstacle : obstacles_)
    std::erase_if(obstacle.touching, [&](int id) { return stale.contains(id); });
  // Sweep and prune: only strokes whose boxes overlap along x are compared.
  std::ranges::sort(strokes, {}, [](const auto& stroke) { return stroke.first.low.x; });
  for (auto one = strokes.begin(); one != strokes.end(); ++one) {
    for (auto other = one + 1; other != strokes.end() && other->first.low.x <= one->first.high.x;
         ++other) {
      const auto [i, j] = std::minmax(one->second, other->second);
      if ((changed[i] || changed[j]) && obstacles_[i].body.thermal == obstacles_[j].body.thermal &&
          touch(*obstacles_[j].solid, *obstacles_[i].solid, domain, grain)) {
        obstacles_[i].touching.insert(obstacles_[j].id);
        obstacles_[j].touching.insert(obstacles_[i].id);
      }
    }
  }
}

void Obstacles::form_groups(const Case& spec) {
  std::vector<bool> grouped(obstacles_.size());
  std::unordered_map<int, size_t> by_id;
  std::unordered_map<std::string_view, std::vector<size_t>> parts;
  const Obstacle* wall = passage_wall();
  for (size_t n = 0; n < obstacles_.size(); ++n) {
    const Body& body = obstacles_[n].body;
    const std::string& whole = body.hollow ? wall->body.name : body.part_of;
    by_id[obstacles_[n].id] = n;
    grouped[n] = !whole.empty() && whole != body.name;
    if (grouped[n]) parts[whole].push_back(n);
  }
  for (size_t first = 0; first < obstacles_.size(); ++first) {
    if (grouped[first]) continue;
    const Body& body = obstacles_[first].body;
    const std::vector<size_t>& own = parts[body.name];
    const Line axis = axis_of(body);
    BodyGroup group{body.name,
                    {first},
                    {},
                    body.at,
                    -body.spin * axis.direction,
                    keeps_moving(body, !body.hollow && !own.empty())};
    group.members.insert(group.members.end(), own.begin(), own.end());
    grouped[first] = true;
    for (size_t n = 0; n < group.members.size(); ++n) {
      Obstacle& member = obstacles_[group.members[n]];
      member.group = static_cast<int>(groups_.size());
      group.bounds = group.bounds | member.solid->surface_bounds();
      group.reach =
          std::max(group.reach, n == 0 ? member.solid->reach() : member.solid->reach_from(axis));
      const auto known = std::ssize(group.members);
      for (const int id : member.touching) {
        const auto other = by_id.find(id);
        if (other == by_id.end() || grouped[other->second]) continue;
        grouped[other->second] = true;
        group.members.push_back(other->second);
      }
      std::sort(group.members.begin() + known, group.members.end());
    }

    // For these shapes `at` is only an offset, often to a point far away.
    const Box inside = group.bounds & Box{Vec3(0), spec.domain.size};
    if (!body.points.empty() && body.spin == 0 && body.oscillation.angle == 0 &&
        body.motion.angle.is_zero() && !inside.empty())
      group.centre = inside.centre();
    groups_.push_back(std::move(group));
  }
}

std::vector<Box> Obstacles::changes_since(const Obstacles& before) const {
  std::vector<Box> boxes;
  for (const Obstacle& old : before.obstacles_) {
    if (find(old.body.name) == nullptr) boxes.push_back(old.solid->bounds());
  }
  for (const Obstacle& now : obstacles_) {
    const Obstacle* old = before.find(now.body.name);
    if (old != nullptr && old->heat.conductivity != now.heat.conductivity)
      boxes.push_back(now.solid->bounds());
    if (old != nullptr && old->solid == now.solid) continue;
    if (old != nullptr && old->body.hollow && now.body.hollow &&
        old->solid->bounds() == now.solid->bounds() && before.domain_ == domain_ &&
        std::ranges::equal(before.sides_, sides_, {}, &Side::kind, &Side::kind)) {
      // A passage may go on beyond a side, so the box does too.
      Box box = old->solid->surface_bounds() | now.solid->surface_bounds();
      const Box inside = Box{Vec3(0), domain_.size}.grown(-domain_.size.y / domain_.cells);
      box.low = glm::mix(box.low, Vec3(-infinity), glm::lessThan(box.low, inside.low));
      box.high = glm::mix(box.high, Vec3(infinity), glm::greaterThan(box.high, inside.high));
      boxes.push_back(box);
      continue;
    }
    const auto brushed =
        old != nullptr && !now.body.hollow ? brushed_part(old->body, now.body) : std::nullopt;
    if (old != nullptr && !brushed) boxes.push_back(old->solid->bounds());
    boxes.push_back(brushed.value_or(now.solid->bounds()) & now.solid->bounds());
  }
  std::erase_if(boxes, [](const Box& box) { return box.empty(); });
  return boxes;
}

Solids Obstacles::solids_of(const BodyGroup& group) const {
  Solids solids;
  solids.reserve(group.members.size());
  for (const size_t member : group.members) solids.push_back(obstacles_[member].solid.get());
  return solids;
}

double Obstacles::volume(const BodyGroup& group, const Grid& grid) const {
  const Box room = room_for(group, grid);
  const double volume = bulk_of(solids_of(group), room, grain_of(grid)).volume;
  return first_of(group).hollow ? whole_bulk(room).volume - volume : volume;
}

Box Obstacles::room_for(const BodyGroup& group, const Grid& grid) const {
  const Box inside = images_.part_inside(group.bounds, grid.bounds());
  const Vec3 home = images_.shift_home(group.bounds.centre());
  return {inside.low - home, inside.high - home};
}

Vec3 Obstacles::axial_size(const BodyGroup& group, const Grid& grid) const {
  Vec3 size = room_for(group, grid).size();
  std::swap(size.z, size[longest_axis(glm::abs(first_of(group).axis))]);
  return size;
}

Bulk Obstacles::displaced(const BodyGroup& group, const Grid& grid) const {
  Solids earlier;
  for (size_t n = 0; n < group.members[0] && !group.moves; ++n) {
    const Obstacle& other = obstacles_[n];
    if (!groups_[other.group].moves && &groups_[other.group] != &group &&
        !(other.solid->bounds() & group.bounds).empty())
      earlier.push_back(other.solid.get());
  }
  const Box room = room_for(group, grid);
  const Bulk bulk = bulk_of(solids_of(group), room, grain_of(grid), earlier);
  // A hollow body bears the weight of the fluid in it.
  return first_of(group).hollow ? bulk - whole_bulk(room) : bulk;
}

BodyFrame prescribed_motion(const Body& body, double time) {
  const Oscillation& swing = body.oscillation;
  const double share = std::sin(2 * std::numbers::pi * swing.frequency * time);
  const Pose moved{
      body.at + share * swing.amplitude + VectorEvaluator(body.motion.offset)({}, time),
      body.angle + share * swing.angle + glm::degrees(body.spin * time) +
          Evaluator(body.motion.angle)({}, time),
      body.axis};
  return axial_frame(moved) * axial_frame(body).inverse();
}

Obstacles placed_obstacles(const Case& spec, const std::vector<Placement>& placements,
                           const Obstacles& before) {
  Case moved;
  moved.domain = spec.domain;
  moved.sides = spec.sides;
  moved.bodies = spec.bodies;
  moved.heat = spec.heat;
  std::unordered_map<std::string_view, const Placement*> by_name;
  for (const Placement& placement : placements) by_name[placement.name] = &placement;
  const std::set<std::string> wholes = spec.wholes();
  for (Body& body : moved.bodies) {
    const Placement* placement = by_name[body.name];
    if (placement == nullptr || body.hollow) continue;
    static_cast<Pose&>(body) = *placement;
    if (spec.dimension() == 2) body.at.z = 0;
    // Parts cross a periodic side with their whole.
    const Placement* whole = by_name[body.part_of];
    body.at += PeriodicImages(spec).shift_home(whole != nullptr && !body.part_of.empty() ? whole->at
                                               : body.points.empty() || wholes.contains(body.name)
                                                   ? body.at
                                                   : own_frame(body).to_world({body.points[0], 0}));
  }
  return {moved, before, Obstacles::Contacts::kept};
}

}  // namespace wakelab
